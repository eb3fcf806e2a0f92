# Installs `product_build` into the folder `whole`, and takes from there what the packages need.

file(REMOVE_RECURSE ${whole})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${product_build} --prefix ${whole} --strip
                        --config Release OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

# These find each other by relative paths, so they keep their places.
file(GLOB_RECURSE files RELATIVE ${whole} ${whole}/*VkLayer_spirv_fix_f64.* ${whole}/LICENSE*)
file(GLOB command RELATIVE ${whole} ${whole}/bin/spirv-fix-f64 ${whole}/bin/spirv-fix-f64.exe)
file(GLOB shader_headers RELATIVE ${whole} ${whole}/include/spirv-fix-f64/math.*)
foreach(file IN LISTS files command shader_headers)
  cmake_path(GET file PARENT_PATH folder)
  file(INSTALL ${whole}/${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/${folder} USE_SOURCE_PERMISSIONS)
endforeach()

# The C library is opened by its path, so one name serves on every system. A wheel holds no links.
file(GLOB_RECURSE library ${whole}/libspirv-fix-f64.so ${whole}/libspirv-fix-f64.dylib
     ${whole}/*spirv-fix-f64.dll)
file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/c_api.so)
file(REMOVE_RECURSE ${whole})
