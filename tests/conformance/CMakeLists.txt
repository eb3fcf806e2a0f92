spirv_fix_f64_add_test(conformance SOURCES conformance.cpp instructions_test.cpp intrinsics_test.cpp
                       modes_test.cpp programs_test.cpp
                       LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_spirv_headers
                                 spirv_fix_f64_test_support)
