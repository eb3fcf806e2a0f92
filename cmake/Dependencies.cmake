# Defines SPIRV-Tools-opt, spirv-cross-msl and spirv_fix_f64_opt_internals (the private headers of
# SPIRV-Tools, which no package installs).

set(SPIRV_FIX_F64_DEPS_DIR "" CACHE PATH "The folder that scripts/build-spirv-libraries.sh prints")

set(spirv-tools_SOURCE_DIR ${SPIRV_FIX_F64_DEPS_DIR}/spirv-tools)
set(spirv-tools_BINARY_DIR ${SPIRV_FIX_F64_DEPS_DIR}/spirv-tools-build)
set(SPIRV-Headers_SOURCE_DIR ${SPIRV_FIX_F64_DEPS_DIR}/spirv-headers)
list(PREPEND CMAKE_PREFIX_PATH ${SPIRV_FIX_F64_DEPS_DIR}/prefix)
foreach(package SPIRV-Tools-opt spirv_cross_core spirv_cross_glsl spirv_cross_msl)
  find_package(${package} REQUIRED CONFIG)
endforeach()

add_library(spirv_fix_f64_spirv_headers INTERFACE)
target_include_directories(spirv_fix_f64_spirv_headers SYSTEM INTERFACE
                           ${SPIRV-Headers_SOURCE_DIR}/include)

add_library(spirv_fix_f64_opt_internals INTERFACE)
target_include_directories(spirv_fix_f64_opt_internals SYSTEM INTERFACE
                           ${spirv-tools_SOURCE_DIR} ${spirv-tools_BINARY_DIR})
target_link_libraries(spirv_fix_f64_opt_internals INTERFACE
                      SPIRV-Tools-opt spirv_fix_f64_spirv_headers)
# SPIRV-Tools is built without RTTI, so its classes cannot be derived from with it.
target_compile_options(spirv_fix_f64_opt_internals INTERFACE
                       $<IF:$<CXX_COMPILER_ID:MSVC>,/GR-,-fno-rtti>)
