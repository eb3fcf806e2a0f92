spirv_fix_f64_add_test(metal
  SOURCES atomics_test.cpp command_line_test.cpp constants_test.cpp job.cpp kernels_test.cpp
          layouts_test.cpp memory_order_test.cpp mesh_test.cpp numbers_test.cpp pointers_test.cpp
          runs.cpp source_test.cpp stages_test.cpp stand_in.cpp stand_in_test.cpp
          workgroup_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_test_support PkgConfig::MPFR
            Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(metal_test spirv-fix-f64)
target_compile_definitions(metal_test PRIVATE CLANG_PATH="${SPIRV_FIX_F64_CLANG}"
                                              TOOL_PATH="$<TARGET_FILE:spirv-fix-f64>")
