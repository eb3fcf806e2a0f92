# Part of spirv_fix_f64_passes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spirv_fix_f64_ir OBJECT ${sources})
target_link_libraries(spirv_fix_f64_ir PRIVATE spirv_fix_f64_opt_internals)
