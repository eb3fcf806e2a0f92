spirv_fix_f64_add_test(webgpu
  SOURCES ../emulate/emulation.cpp ../metal/job.cpp doubles_test.cpp memory_test.cpp
          plain_code_test.cpp refusals_test.cpp routes.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_test_support spirv-cross-glsl)
