spirv_fix_f64_add_test(compilers SOURCES compilers_test.cpp
                       LIBRARIES spirv_fix_f64_test_support spirv_fix_f64_oracle)
add_dependencies(compilers_test spirv-fix-f64)
target_compile_definitions(compilers_test PRIVATE TOOL="$<TARGET_FILE:spirv-fix-f64>")

spirv_fix_f64_add_test(lost_digits
  SOURCES ../lower/lowering.cpp repaired.cpp expansions_test.cpp header_test.cpp narrowing_test.cpp
          cubecl_powers_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_passes spirv_fix_f64_oracle spirv_fix_f64_test_support)
add_dependencies(lost_digits_test spirv-fix-f64)
target_compile_definitions(lost_digits_test PRIVATE TOOL="$<TARGET_FILE:spirv-fix-f64>")
