add_executable(bench-builds main.cpp measure.cpp modules.cpp)
target_link_libraries(bench-builds PRIVATE spirv_fix_f64_workloads CLI11::CLI11)

# Times nothing worth reading, but fails if a pipeline does not build or its results differ.
add_test(NAME bench-builds COMMAND bench-builds --driver lavapipe --groups 1 sites-10
                                   --forms generic emulated emulated-inline)
