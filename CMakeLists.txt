cmake_minimum_required(VERSION 3.22)
project(spirv-fix-f64 VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Repairs and emulates double-precision math in SPIR-V")

option(SPIRV_FIX_F64_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(SPIRV_FIX_F64_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(SPIRV_FIX_F64_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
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

# GCC 12 sees an overlap that is not there in "text" + std::string, at -O3.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()

# Windows has none of MinGW's runtime libraries, and a program may bring other versions of them.
if(MINGW)
  add_link_options(-static)
endif()

add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(metal)
add_subdirectory(gpu)
add_subdirectory(driver)
add_subdirectory(probe)
add_subdirectory(tools/cli)
add_subdirectory(tools/layer)
if(MINGW)
  target_sources(spirv_fix_f64_passes PRIVATE numerics/mingw_math.cpp)
endif()

# The same names as in the installed package.
set_target_properties(spirv-fix-f64 PROPERTIES EXPORT_NAME tool)
set_target_properties(spirv_fix_f64_c PROPERTIES EXPORT_NAME c)
set_target_properties(spirv_fix_f64 PROPERTIES EXPORT_NAME cpp)
set_target_properties(spirv_fix_f64_passes PROPERTIES EXPORT_NAME passes)
add_executable(spirv-fix-f64::tool ALIAS spirv-fix-f64)
add_library(spirv-fix-f64::c ALIAS spirv_fix_f64_c)
add_library(spirv-fix-f64::cpp ALIAS spirv_fix_f64)
add_library(spirv-fix-f64::passes ALIAS spirv_fix_f64_passes)

# Everything that is installed, without the tests.
add_custom_target(spirv_fix_f64_product DEPENDS spirv-fix-f64 spirv_fix_f64_c VkLayer_spirv_fix_f64)

set(spirv_fix_f64_include_dir ${PROJECT_SOURCE_DIR}/include)
include(cmake/AddShaders.cmake)
if(SPIRV_FIX_F64_INSTALL)
  include(cmake/Install.cmake)
endif()

if(SPIRV_FIX_F64_BUILD_TESTS AND WIN32)
  add_subdirectory(tests/windows/programs)
elseif(SPIRV_FIX_F64_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples/five-values)
endif()
