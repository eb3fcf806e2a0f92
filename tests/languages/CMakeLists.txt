spirv_fix_f64_add_test(languages
  SOURCES ../compilers/repaired.cpp ../lower/lowering.cpp ../metal/job.cpp ../metal/stand_in.cpp
          black_scholes_test.cpp glsl_names_test.cpp opencl_test.cpp slang_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_passes spirv_fix_f64_oracle spirv_fix_f64_test_support
            Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(languages_test spirv-fix-f64 VkLayer_spirv_fix_f64)
target_compile_definitions(languages_test PRIVATE CLANG_PATH="${SPIRV_FIX_F64_CLANG}"
                                                  TOOL="$<TARGET_FILE:spirv-fix-f64>")
