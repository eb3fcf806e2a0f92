add_library(spirv_fix_f64_c SHARED c_api.cpp packages.cpp)
set_target_properties(spirv_fix_f64_c PROPERTIES OUTPUT_NAME spirv-fix-f64
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(spirv_fix_f64_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(spirv_fix_f64_c PRIVATE SPIRV_FIX_F64_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirv_fix_f64_c PRIVATE spirv_fix_f64)

# Hidden visibility alone would still export the standard library's templates, and whatever a
# SPIRV-Tools built by someone else marks as public.
if(APPLE)
  target_link_options(spirv_fix_f64_c PRIVATE "LINKER:-exported_symbol,_spirv_fix_f64_*"
                      LINKER:-dead_strip)
elseif(UNIX)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(spirv_fix_f64_c PRIVATE LINKER:--version-script=${exports}
                      LINKER:--gc-sections)
  set_target_properties(spirv_fix_f64_c PROPERTIES LINK_DEPENDS ${exports})
endif()
