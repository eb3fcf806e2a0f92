spirv_fix_f64_add_test(compact
  SOURCES ../emulate/emulation.cpp kernels_test.cpp looped.cpp programs_test.cpp shaders_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_test_support)
