# Other projects' code, whose warnings are none of ours.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -w)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest)

# Wine's own vulkan-1.dll loads no layers, so the layer's tests run on Khronos's. Every process under
# Wine has an administrator's rights, with which that one would ignore VK_ADD_LAYER_PATH.
set(LOADER_USE_UNSAFE_FILE_SEARCH ON)
set(USE_MASM OFF)
add_subdirectory(${SPIRV_FIX_F64_LOADER_SOURCE_DIR}/vulkan-headers vulkan-headers)
add_subdirectory(${SPIRV_FIX_F64_LOADER_SOURCE_DIR} vulkan-loader)
