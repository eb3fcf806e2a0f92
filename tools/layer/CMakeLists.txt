# The Vulkan layer. It links no Vulkan library: the loader hands it the next layer's functions.

set(layer VkLayer_spirv_fix_f64)

# `run` finds the manifest, and the manifest the library, by relative paths: a prefix can be moved.
set(manifest_dir ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d)
file(RELATIVE_PATH tool_to_manifest ${CMAKE_INSTALL_FULL_BINDIR} ${manifest_dir})
file(RELATIVE_PATH manifest_to_library ${manifest_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE ../cli/run.cpp TARGET_DIRECTORY spirv-fix-f64
             PROPERTY COMPILE_DEFINITIONS LAYER_MANIFEST="${tool_to_manifest}/${layer}.json")

find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND OR NOT Vulkan_VERSION VERSION_GREATER_EQUAL 1.3.239)
  message(STATUS "spirv-fix-f64: not building the Vulkan layer, which needs Vulkan 1.3.239 headers")
  return()
endif()
include(StructureSizes.cmake)
write_structure_sizes(${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h
                      ${CMAKE_CURRENT_BINARY_DIR}/structure_sizes.inc)

add_library(${layer} MODULE chain.cpp devices.cpp fixer.cpp layer.cpp rewriter.cpp shaders.cpp)
target_link_libraries(${layer} PRIVATE spirv_fix_f64 spirv_fix_f64_spirv_headers Vulkan::Headers)
target_include_directories(${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(${layer} PRIVATE VK_NO_PROTOTYPES
                           LAYER_VERSION="${PROJECT_VERSION}")

# One exported symbol, so that the program's own SPIRV-Tools and ours never meet.
set(entry_point vkNegotiateLoaderLayerInterfaceVersion)
if(MSVC)
  target_link_options(${layer} PRIVATE /EXPORT:${entry_point})
elseif(APPLE)
  target_link_options(${layer} PRIVATE LINKER:-exported_symbol,_${entry_point})
elseif(UNIX)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${entry_point}; local: *; };\n")
  # nodelete keeps the fixed modules from one instance to the next.
  target_link_options(${layer} PRIVATE LINKER:--gc-sections,-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

function(write_manifest path library_path)
  file(READ manifest.json.in manifest)
  string(CONFIGURE "${manifest}" manifest @ONLY)
  file(GENERATE OUTPUT ${path} CONTENT "${manifest}")
endfunction()
write_manifest($<TARGET_FILE_DIR:spirv-fix-f64>/${tool_to_manifest}/${layer}.json
               $<TARGET_FILE:${layer}>)
write_manifest(${CMAKE_CURRENT_BINARY_DIR}/${layer}.json
               ${manifest_to_library}/$<TARGET_FILE_NAME:${layer}>)

if(SPIRV_FIX_F64_INSTALL)
  install(TARGETS ${layer} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${layer}.json
          DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()
