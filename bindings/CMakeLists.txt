# Installs the native files that the Python package and the Rust crate carry. pip and cargo pass
# no CMake variables, so the two settings come from the environment.
cmake_minimum_required(VERSION 3.22)
project(spirv-fix-f64-bindings NONE)

set(product_build $ENV{SPIRV_FIX_F64_BUILD_DIR})
if(NOT product_build)
  set(SPIRV_FIX_F64_DEPS_DIR "$ENV{SPIRV_FIX_F64_DEPS_DIR}" CACHE PATH "" FORCE)
  set(SPIRV_FIX_F64_INSTALL ON CACHE BOOL "")
  set(product_build ${PROJECT_BINARY_DIR}/product)
  add_subdirectory(.. ${product_build} EXCLUDE_FROM_ALL)
  add_custom_target(native_files ALL)
  add_dependencies(native_files spirv_fix_f64_product)
elseif(NOT IS_ABSOLUTE ${product_build} OR NOT EXISTS ${product_build}/cmake_install.cmake)
  message(FATAL_ERROR "SPIRV_FIX_F64_BUILD_DIR must be the full path of a CMake build of "
          "spirv-fix-f64, and ${product_build} is not")
endif()

install(CODE "set(product_build [[${product_build}]])
              set(whole [[${PROJECT_BINARY_DIR}/whole]])")
install(SCRIPT stage.cmake)
