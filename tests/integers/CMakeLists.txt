spirv_fix_f64_add_test(integers
  SOURCES emulation.cpp division_test.cpp instructions_test.cpp kernels_test.cpp memory_test.cpp
          module_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_test_support)
