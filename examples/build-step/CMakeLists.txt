cmake_minimum_required(VERSION 3.22)
project(build-step-example C)

# An enclosing project may have added spirv-fix-f64 already.
if(NOT TARGET spirv-fix-f64::tool)
  find_package(spirv-fix-f64 0.1 REQUIRED)
endif()

spirv_fix_f64_add_shaders(kernels SHADERS shaders/decay.comp MSL C_ARRAY)

add_executable(write-module main.c)
target_link_libraries(write-module PRIVATE kernels)
