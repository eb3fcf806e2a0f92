find_package(nlohmann_json REQUIRED)
spirv_fix_f64_add_test(emulate
  SOURCES emulation.cpp constants_test.cpp grammar_test.cpp instructions_test.cpp layout_test.cpp
          module_test.cpp parallel_test.cpp random_test.cpp records_test.cpp stages_test.cpp
  LIBRARIES spirv_fix_f64 spirv_fix_f64_oracle spirv_fix_f64_test_support
            nlohmann_json::nlohmann_json)
set_source_files_properties(grammar_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "GRAMMAR_DIR=\"${SPIRV-Headers_SOURCE_DIR}/include/spirv/unified1\"")
