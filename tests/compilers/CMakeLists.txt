spirv_fix_f64_add_test(compilers SOURCES compilers_test.cpp
                       LIBRARIES spirv_fix_f64_test_support spirv_fix_f64_oracle)
add_dependencies(compilers_test spirv-fix-f64)
target_compile_definitions(compilers_test PRIVATE TOOL="$<TARGET_FILE:spirv-fix-f64>")
