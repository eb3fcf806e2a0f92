cmake_minimum_required(VERSION 3.22)
project(spirv-fix-f64 VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Repairs and emulates double-precision math in SPIR-V")

option(SPIRV_FIX_F64_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(SPIRV_FIX_F64_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/Dependencies.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include_directories(${PROJECT_SOURCE_DIR})
# Contraction would change what the host computes when it folds constants.
if(MSVC)
  add_compile_options(/W4 /fp:precise $<$<BOOL:${SPIRV_FIX_F64_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off
                      $<$<BOOL:${SPIRV_FIX_F64_WERROR}>:-Werror>)
endif()

add_subdirectory(passes)
add_subdirectory(driver)
add_subdirectory(tools/cli)
add_subdirectory(tools/layer)

if(SPIRV_FIX_F64_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
