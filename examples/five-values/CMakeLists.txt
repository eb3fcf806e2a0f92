add_executable(five-values main.cpp)
target_link_libraries(five-values PRIVATE spirv_fix_f64_oracle spirv_fix_f64_test_support)
add_test(NAME five-values COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR})
