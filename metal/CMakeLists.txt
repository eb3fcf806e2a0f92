# Part of spirv_fix_f64.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spirv_fix_f64_metal OBJECT ${sources})
target_include_directories(spirv_fix_f64_metal PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spirv_fix_f64_metal PRIVATE spirv-cross-msl spirv_fix_f64_opt_internals)
