add_executable(bench-atomics main.cpp)
target_link_libraries(bench-atomics PRIVATE spirv_fix_f64 spirv_fix_f64_test_support)
