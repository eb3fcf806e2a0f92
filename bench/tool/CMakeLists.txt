add_executable(tool_speed_probe probe.cpp)
target_link_libraries(tool_speed_probe PRIVATE spirv_fix_f64_c spirv_fix_f64_passes
                      spirv_fix_f64_test_support)

find_path(SPIRV_FIX_F64_PEER_FOLDER spirv-link HINTS ${SPIRV_FIX_F64_DEPS_DIR}/prefix/bin
          PATH_SUFFIXES bin DOC "The folder with spirv-link, spirv-opt and spirv-val")
add_executable(tool_speed modules.cpp tool_speed.cpp)
target_link_libraries(tool_speed PRIVATE spirv_fix_f64 spirv_fix_f64_test_support)
set_source_files_properties(tool_speed.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOOL=\"$<TARGET_FILE:spirv-fix-f64>\";PROBE=\"$<TARGET_FILE:tool_speed_probe>\";\
PEER_FOLDER=\"${SPIRV_FIX_F64_PEER_FOLDER}\"")
add_dependencies(tool_speed spirv-fix-f64 tool_speed_probe)
if(TARGET VkLayer_spirv_fix_f64)
  add_dependencies(tool_speed VkLayer_spirv_fix_f64)
endif()
