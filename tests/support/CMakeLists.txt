find_package(PkgConfig REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET GLOBAL mpfr>=4.2)

# The benchmarks and examples share this. It needs no GoogleTest.
find_package(Vulkan REQUIRED)
add_library(spirv_fix_f64_test_support STATIC
            device.cpp draw.cpp drivers.cpp files.cpp inlined_size.cpp large_kernels.cpp process.cpp
            spirv.cpp)
target_link_libraries(spirv_fix_f64_test_support PUBLIC spirv_fix_f64_runner Vulkan::Vulkan
                      PRIVATE SPIRV-Tools-static)
target_include_directories(spirv_fix_f64_test_support SYSTEM PRIVATE
                           "${SPIRV-Headers_SOURCE_DIR}/include")
# Vulkan's structures are meant to be zero where they are not named.
target_compile_options(spirv_fix_f64_test_support PRIVATE -Wno-missing-field-initializers)
set_source_files_properties(drivers.cpp PROPERTIES COMPILE_DEFINITIONS
  "HOST_PROCESSOR=\"${CMAKE_SYSTEM_PROCESSOR}\";SWIFTSHADER_MANIFEST=\"${SPIRV_FIX_F64_SWIFTSHADER}\"")
set_source_files_properties(spirv.cpp PROPERTIES COMPILE_DEFINITIONS
                            "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

spirv_fix_f64_add_test(support SOURCES support_test.cpp LIBRARIES spirv_fix_f64_test_support)

# One CTest entry a test, because CTest cannot show that a part of an entry was skipped.
include(GoogleTest)
add_executable(conda_test conda_test.cpp)
target_link_libraries(conda_test PRIVATE spirv_fix_f64_test_support GTest::gtest_main)
gtest_add_tests(TARGET conda_test TEST_LIST conda_tests)
set_tests_properties(${conda_tests} PROPERTIES SKIP_REGULAR_EXPRESSION "  SKIPPED ")

add_library(spirv_fix_f64_oracle STATIC oracle.cpp inputs.cpp)
target_link_libraries(spirv_fix_f64_oracle PUBLIC PkgConfig::MPFR)
target_compile_definitions(spirv_fix_f64_oracle PRIVATE
                           SPIRV_FIX_F64_VECTORS="${PROJECT_SOURCE_DIR}/../shared/vectors")

spirv_fix_f64_add_test(seeds SOURCES seeds_test.cpp LIBRARIES spirv_fix_f64_oracle)
