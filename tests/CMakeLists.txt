find_package(GTest REQUIRED)
find_program(SPIRV_FIX_F64_CLANG NAMES clang++ clang++-19 REQUIRED
             DOC "The clang that compiles Metal source for the CPU")
find_package(Threads REQUIRED)

find_file(SPIRV_FIX_F64_SWIFTSHADER vk_swiftshader_icd.json DOC "SwiftShader's driver manifest"
          PATHS /usr/lib/chromium /opt/google/chrome /snap/chromium/current/usr/lib/chromium-browser)
if(NOT EXISTS "${SPIRV_FIX_F64_SWIFTSHADER}" AND NOT "$ENV{CI}" STREQUAL "true")
  message(WARNING "No SwiftShader: the tests that need it will be skipped. Install Chromium or "
          "Chrome, or set SPIRV_FIX_F64_SWIFTSHADER to a vk_swiftshader_icd.json.")
  add_library(spirv_fix_f64_optional_swiftshader OBJECT support/optional_swiftshader.cpp)
  target_link_libraries(spirv_fix_f64_optional_swiftshader PUBLIC GTest::gtest)
endif()

# One executable and one CTest entry a suite: NAME_test, from the given sources.
function(spirv_fix_f64_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  if(TARGET spirv_fix_f64_optional_swiftshader)
    target_link_libraries(${name}_test PRIVATE spirv_fix_f64_optional_swiftshader)
  endif()
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_subdirectory(support)
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/support/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
