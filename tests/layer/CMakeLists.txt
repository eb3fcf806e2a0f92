include(GNUInstallDirs)
# Vulkan's structures are meant to be zero where they are not named.
add_compile_options(-Wno-missing-field-initializers)

add_executable(layer_client client.cpp)
target_link_libraries(layer_client PRIVATE spirv_fix_f64_test_support)

spirv_fix_f64_add_test(layer SOURCES atomics_test.cpp device_test.cpp fake_driver.cpp
                       interception_test.cpp messages_test.cpp run_test.cpp
                       LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_test_support
                                 ${CMAKE_DL_LIBS})
add_dependencies(layer_test layer_client spirv-fix-f64 VkLayer_spirv_fix_f64)
target_compile_definitions(layer_test PRIVATE
  TOOL="$<TARGET_FILE:spirv-fix-f64>" LAYER="$<TARGET_FILE:VkLayer_spirv_fix_f64>"
  CLIENT="$<TARGET_FILE:layer_client>" CMAKE="${CMAKE_COMMAND}" NM="${CMAKE_NM}"
  LAYER_BUILD_DIR="${PROJECT_BINARY_DIR}/tools/layer" BIN_DIR="${CMAKE_INSTALL_BINDIR}")
