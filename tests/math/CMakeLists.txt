add_library(spirv_fix_f64_host_math STATIC host_math.cpp)
spirv_fix_f64_add_test(math
                       SOURCES accuracy_test.cpp budget.cpp budget_test.cpp division_test.cpp
                               rare_division_test.cpp usual_path_test.cpp
                       LIBRARIES spirv_fix_f64_host_math spirv_fix_f64_oracle)

add_executable(error-samples error_samples.cpp)
target_link_libraries(error-samples PRIVATE spirv_fix_f64_host_math spirv_fix_f64_oracle)
