# cmake "-DCOMPILE=compiler;argument..." -DSHADER=x.hlsl -DMODULE=x.spv -P CompileShader.cmake runs
# a compiler that writes MODULE, and fails where that compiler would pass an empty shader.
cmake_policy(VERSION 3.22)

execute_process(COMMAND ${COMPILE} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log
                ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE)
# For HLSL, glslang only warns of this, and writes an entry point that does nothing.
if(log MATCHES "Entry point not found")
  string(CONCAT problem "entry point not found (call it main, or name it with "
                        "GLSLANG_OPTIONS -e name)")
elseif(NOT status EQUAL 0)
  set(problem "the compiler failed (${status})")
else()
  return()
endif()
# Or the next build could take it as done.
file(REMOVE "${MODULE}")
# The leading space keeps CMake from breaking the line.
message(FATAL_ERROR " ${SHADER}: ${problem}")
