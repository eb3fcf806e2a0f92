spirv_fix_f64_add_test(cli SOURCES cli_test.cpp LIBRARIES spirv_fix_f64_test_support)
target_compile_definitions(cli_test PRIVATE TOOL="$<TARGET_FILE:spirv-fix-f64>")
add_dependencies(cli_test spirv-fix-f64)
