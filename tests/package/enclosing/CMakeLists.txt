# A user's project. It takes spirv-fix-f64 by the ROUTE given, and uses every part of it.
cmake_minimum_required(VERSION 3.22)
project(enclosing C CXX)

if(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(spirv-fix-f64 GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(spirv-fix-f64)
elseif(ROUTE STREQUAL "add_subdirectory")
  add_subdirectory(${FOLDER} _deps/spirv-fix-f64-build)
else()
  find_package(spirv-fix-f64 REQUIRED)
endif()

add_subdirectory(build-step)

add_executable(optimize optimizer/optimize.cpp)
target_link_libraries(optimize PRIVATE spirv-fix-f64::cpp)
add_executable(version version.c)
target_link_libraries(version PRIVATE spirv-fix-f64::c)
