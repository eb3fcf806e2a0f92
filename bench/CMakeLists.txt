find_program(SPIRV_FIX_F64_GLSLANG NAMES glslangValidator glslang REQUIRED)

add_subdirectory(math)
add_subdirectory(tool)
add_subdirectory(emulation)
add_subdirectory(builds)
add_subdirectory(atomics)
