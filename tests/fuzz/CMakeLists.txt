# scripts/sanitize.sh builds these two with the sanitizers.
find_package(Threads REQUIRED)
spirv_fix_f64_add_test(threads SOURCES threads_test.cpp
                       LIBRARIES spirv_fix_f64_c spirv_fix_f64_test_support Threads::Threads)

add_library(fuzz_target OBJECT fuzz_target.cpp)
target_link_libraries(fuzz_target PUBLIC spirv_fix_f64_c PRIVATE spirv_fix_f64_spirv_headers)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_target)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
