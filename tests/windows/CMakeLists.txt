# Not a CTest entry: scripts/test-windows.sh runs it, once it has made the build that it tests.
add_executable(wine_test EXCLUDE_FROM_ALL binaries_test.cpp files_test.cpp run_test.cpp wine.cpp)
target_link_libraries(wine_test PRIVATE spirv_fix_f64_oracle spirv_fix_f64_test_support
                                        GTest::gmock GTest::gtest_main)
target_compile_definitions(wine_test PRIVATE LINUX_TOOL="$<TARGET_FILE:spirv-fix-f64>"
                           CMAKE="${CMAKE_COMMAND}")
add_dependencies(wine_test spirv-fix-f64)
