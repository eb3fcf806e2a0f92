spirv_fix_f64_add_test(newer SOURCES extensions_test.cpp unknown_test.cpp
                       LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_spirv_headers
                                 spirv_fix_f64_test_support)
