# The Vulkan layer. It links no Vulkan library: the loader hands it the next layer's functions.

set(layer VkLayer_spirv_fix_f64)

# `run` finds the manifest, and the manifest the library, by relative paths that the build folder
# and a prefix share. So either can be moved.
set(manifest_dir ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d)
file(RELATIVE_PATH tool_to_manifest ${CMAKE_INSTALL_FULL_BINDIR} ${manifest_dir})
file(RELATIVE_PATH manifest_to_library ${manifest_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH tool_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(library_name ${CMAKE_SHARED_MODULE_PREFIX}${layer}${CMAKE_SHARED_MODULE_SUFFIX})
set_property(SOURCE ../cli/run.cpp TARGET_DIRECTORY spirv-fix-f64 PROPERTY COMPILE_DEFINITIONS
             LAYER_MANIFEST="${tool_to_manifest}/${layer}.json"
             LAYER_LIBRARY="${tool_to_library}/${library_name}")

include(StructureSizes.cmake)
write_structure_sizes(${vulkan_include_dir}/vulkan/vulkan_core.h
                      ${CMAKE_CURRENT_BINARY_DIR}/structure_sizes.inc)

add_library(${layer} MODULE atomics.cpp chain.cpp devices.cpp fixer.cpp gpu.cpp layer.cpp
            queries.cpp rewriter.cpp settings.cpp shaders.cpp ../cli/report.cpp)
target_link_libraries(${layer} PRIVATE spirv_fix_f64 spirv_fix_f64_vulkan_headers)
target_include_directories(${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(${layer} PRIVATE VK_NO_PROTOTYPES
                           LAYER_VERSION="${PROJECT_VERSION}")

# One exported symbol, so that the program's own SPIRV-Tools and ours never meet.
set(entry_point vkNegotiateLoaderLayerInterfaceVersion)
if(WIN32)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${entry_point}\n")
  target_sources(${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def stay_loaded.cpp)
elseif(APPLE)
  target_link_options(${layer} PRIVATE LINKER:-exported_symbol,_${entry_point})
elseif(UNIX)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${entry_point}; local: *; };\n")
  # nodelete keeps the fixed modules from one instance to the next.
  target_link_options(${layer} PRIVATE LINKER:--gc-sections,-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

set(tool_dir $<TARGET_FILE_DIR:spirv-fix-f64>)
set_target_properties(${layer} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${tool_dir}/${tool_to_library})
set(library_path ${manifest_to_library}/${library_name})
if(WIN32)
  # The loader takes a name without a backslash for a bare file name. JSON doubles each.
  string(REPLACE "/" "\\\\" library_path "${library_path}")
endif()
file(READ manifest.json.in text)
string(CONFIGURE "${text}" text @ONLY)
set(manifest ${tool_dir}/${tool_to_manifest}/${layer}.json)
file(GENERATE OUTPUT ${manifest} CONTENT "${text}")

if(SPIRV_FIX_F64_INSTALL)
  install(TARGETS ${layer} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${manifest} DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()
