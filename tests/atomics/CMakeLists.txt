spirv_fix_f64_add_test(atomics SOURCES contention_test.cpp forms.cpp modules_test.cpp
                       LIBRARIES spirv_fix_f64 spirv_fix_f64_test_support)
# A lock that is never released must fail the suite, and not stall it.
set_tests_properties(atomics PROPERTIES TIMEOUT 600)
