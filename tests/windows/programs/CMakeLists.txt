# The tests' programs that are built for Windows, by scripts/test-windows.sh.

# Apart from the tool, which would otherwise find the loader below beside it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
set(tests ${PROJECT_SOURCE_DIR}/tests)

add_subdirectory(libraries EXCLUDE_FROM_ALL)

add_executable(c_api_test ${tests}/driver/c_api_test.cpp ${tests}/support/files.cpp
               ${tests}/support/spirv.cpp)
target_link_libraries(c_api_test PRIVATE spirv_fix_f64_c spirv_fix_f64 gmock gtest_main)

add_executable(layer_client ${tests}/layer/client.cpp ${tests}/support/files.cpp device.cpp)
target_link_libraries(layer_client PRIVATE spirv_fix_f64_runner vulkan)
target_compile_options(layer_client PRIVATE -Wno-missing-field-initializers)

add_executable(child child.cpp)
target_link_options(child PRIVATE -municode)

add_executable(stays_loaded stays_loaded.cpp)
