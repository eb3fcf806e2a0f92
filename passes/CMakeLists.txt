file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spirv_fix_f64_passes STATIC ${sources} $<TARGET_OBJECTS:spirv_fix_f64_ir>)
target_include_directories(spirv_fix_f64_passes PUBLIC
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spirv_fix_f64_passes
                      PUBLIC $<BUILD_INTERFACE:SPIRV-Tools-opt>
                      PRIVATE $<BUILD_INTERFACE:spirv_fix_f64_opt_internals>)
