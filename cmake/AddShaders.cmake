# The build step, for projects that add this one and for the installed package. See
# docs/build-step.md. The includer sets spirv_fix_f64_include_dir.

cmake_policy(VERSION 3.22)
set_property(GLOBAL PROPERTY SPIRV_FIX_F64_INCLUDE_DIR "${spirv_fix_f64_include_dir}")

# The shader's path below the current build or source folder, else its bare name; less .spv(asm).
function(_spirv_fix_f64_stem shader result)
  cmake_path(GET shader FILENAME stem)
  foreach(base "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    cmake_path(IS_PREFIX base "${shader}" is_below)
    if(is_below)
      cmake_path(RELATIVE_PATH shader BASE_DIRECTORY "${base}" OUTPUT_VARIABLE stem)
      break()
    endif()
  endforeach()
  string(REGEX REPLACE "\\.[sS][pP][vV]([aA][sS][mM])?$" "" stem "${stem}")
  set(${result} "${stem}" PARENT_SCOPE)
endfunction()

# ARGN is the compiler's options. glslang and Slang spell the rest alike, but for `depfile_flag`.
function(_spirv_fix_f64_compile shader output compiler depfile_flag)
  get_property(include_dir GLOBAL PROPERTY SPIRV_FIX_F64_INCLUDE_DIR)
  cmake_path(GET output PARENT_PATH folder)
  # glslang lists a header as it found it, and the build would take a relative path as its own.
  set(options "")
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^-I([^$].*)")
      set(path "${CMAKE_MATCH_1}")
      cmake_path(ABSOLUTE_PATH path NORMALIZE)
      set(option "-I${path}")
    endif()
    list(APPEND options "${option}")
  endforeach()
  set(command "${compiler}" "${shader}" "-I${include_dir}" ${options}
              ${depfile_flag} "${output}.d" -o "${output}")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CompileShader.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${command}" "-DSHADER=${shader}" "-DMODULE=${output}"
            -P "${script}"
    DEPENDS "${shader}" "${compiler}" "${script}"
    DEPFILE "${output}.d"
    COMMENT "Compiling ${shader}"
    VERBATIM)
endfunction()

function(_spirv_fix_f64_compile_glsl shader output)
  find_program(SPIRV_FIX_F64_GLSLANG NAMES glslangValidator glslang REQUIRED)
  _spirv_fix_f64_compile("${shader}" "${output}" "${SPIRV_FIX_F64_GLSLANG}" --depfile -V --quiet
                         ${ARGN})
endfunction()

# The compilers' optimizers rearrange arithmetic on doubles, so the next two turn them off.
function(_spirv_fix_f64_compile_hlsl shader output)
  # The stage is in a name like blur.frag.hlsl. glslang itself would read only lower case.
  set(stages "vert|tesc|tese|geom|frag|comp|mesh|task|rgen|rint|rahit|rchit|rmiss|rcall")
  set(stage comp)
  string(TOLOWER "${shader}" lower_case)
  if(lower_case MATCHES "\\.(${stages})\\.hlsl$")
    set(stage ${CMAKE_MATCH_1})
  endif()
  _spirv_fix_f64_compile_glsl("${shader}" "${output}" -D -Od -e main -S ${stage} ${ARGN})
endfunction()

function(_spirv_fix_f64_compile_slang shader output)
  find_program(SPIRV_FIX_F64_SLANGC NAMES slangc HINTS "$ENV{VULKAN_SDK}/bin")
  if(NOT SPIRV_FIX_F64_SLANGC)
    message(FATAL_ERROR "${shader} needs Slang: put slangc in PATH, or set SPIRV_FIX_F64_SLANGC")
  endif()
  _spirv_fix_f64_compile("${shader}" "${output}" "${SPIRV_FIX_F64_SLANGC}" -depfile -target spirv
                         -O0 ${ARGN})
endfunction()

function(_spirv_fix_f64_write_c_array module stem)
  string(MAKE_C_IDENTIFIER "${stem}_spv" name)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteCArray.cmake")
  add_custom_command(
    OUTPUT "${module}.h"
    COMMAND "${CMAKE_COMMAND}" "-DMODULE=${module}" "-DNAME=${name}" -P "${script}"
    DEPENDS "${module}" "${script}"
    VERBATIM)
endfunction()

function(spirv_fix_f64_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MSL;C_ARRAY;ALLOW_INT64" "OUTPUT_DIRECTORY;DEVICE"
                        "SHADERS;OPTIONS;GLSLANG_OPTIONS;SLANG_OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SHADERS OR "DEVICE" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: spirv_fix_f64_add_shaders(TARGET SHADERS file... [MSL] [C_ARRAY] "
            "[DEVICE name] [ALLOW_INT64] [OUTPUT_DIRECTORY folder] [OPTIONS flag...] "
            "[GLSLANG_OPTIONS flag...] [SLANG_OPTIONS flag...])")
  endif()
  if(DEFINED arg_DEVICE)
    list(APPEND arg_OPTIONS "--device=${arg_DEVICE}")
  endif()
  if(arg_ALLOW_INT64)
    list(APPEND arg_OPTIONS --allow-int64)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${target})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(tool "$<TARGET_FILE:spirv-fix-f64::tool>")
  if(SPIRV_FIX_F64_EXECUTABLE)
    set(tool "${SPIRV_FIX_F64_EXECUTABLE}")
  endif()
  set(configs ${arg_OPTIONS})
  list(FILTER configs INCLUDE REGEX "^-Oconfig=")
  list(TRANSFORM configs REPLACE "^-Oconfig=" "")

  set(shaders "")
  foreach(shader IN LISTS arg_SHADERS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    list(APPEND shaders "${shader}")
  endforeach()

  set(outputs "")
  foreach(shader IN LISTS shaders)
    _spirv_fix_f64_stem("${shader}" stem)
    cmake_path(SET base NORMALIZE "${arg_OUTPUT_DIRECTORY}/${stem}")
    if("${base}.spv" IN_LIST outputs OR "${base}.spv" IN_LIST shaders)
      message(FATAL_ERROR "${shader}: its output, ${base}.spv, is already an input or an output")
    endif()
    set(input "${shader}")
    set(legalize "")
    string(TOLOWER "${shader}" lower_case)
    if(NOT lower_case MATCHES "\\.spv(asm)?$")
      set(input "${CMAKE_CURRENT_BINARY_DIR}/${target}.unfixed/${stem}.spv")
      if(lower_case MATCHES "\\.slang$")
        _spirv_fix_f64_compile_slang("${shader}" "${input}" ${arg_SLANG_OPTIONS})
      elseif(lower_case MATCHES "\\.hlsl$")
        _spirv_fix_f64_compile_hlsl("${shader}" "${input}" ${arg_GLSLANG_OPTIONS})
        # glslang's optimizer would have done this.
        set(legalize --legalize-hlsl)
      else()
        _spirv_fix_f64_compile_glsl("${shader}" "${input}" ${arg_GLSLANG_OPTIONS})
      endif()
    endif()

    set(written "${base}.spv")
    set(metal "")
    if(arg_MSL)
      list(APPEND written "${base}.metal")
      set(metal --msl "${base}.metal")
    endif()
    cmake_path(GET base PARENT_PATH folder)
    add_custom_command(
      OUTPUT ${written}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${tool}" --quiet "${input}" -o "${base}.spv" ${metal} ${legalize} ${arg_OPTIONS}
      DEPENDS "${input}" "${tool}" ${configs}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Fixing ${stem}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs ${written})
    if(arg_C_ARRAY)
      _spirv_fix_f64_write_c_array("${base}.spv" "${stem}")
      list(APPEND outputs "${base}.spv.h")
    endif()
  endforeach()

  add_library(${target} INTERFACE ${outputs})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${arg_OUTPUT_DIRECTORY}>")
endfunction()
