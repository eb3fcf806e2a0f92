add_executable(bench-emulation kernels.cpp main.cpp ../math/vulkan_side.cpp)
target_link_libraries(bench-emulation PRIVATE spirv_fix_f64_workloads spirv_fix_f64_oracle
                                              CLI11::CLI11)

# Times nothing worth reading, but fails if a kernel does not run or is inaccurate.
add_test(NAME bench-emulation COMMAND bench-emulation --groups 1 add fma radians)
