// Makes, reads and validates modules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace spirv_fix_f64::test {

// Environments are named as for spirv-as and spirv-val: "spv1.3", "vulkan1.2", "opencl1.2".
// For Assemble() it sets the module's version.
Spirv Assemble(const std::string& text, const std::string& environment = "spv1.3");
// With friendly names and no header.
std::string Disassemble(const Spirv& module);

// Empty if the module is valid for our SPIRV-Tools and, given a CondaPrefix(), for its spirv-val.
// The default environment is the oldest Vulkan that takes the module's version.
std::string ValidationErrors(const Spirv& module, const std::string& environment = {});

// Runs glslangValidator for "comp", "vert", "frag"... It targets Vulkan 1.1 unless the flags have
// a --target-env. For the illegal instructions, the source says:
//   #extension GL_GOOGLE_include_directive : require
//   #include "spirv-fix-f64/math.glsl"
Spirv CompileGlsl(const std::string& source, const std::string& stage = "comp",
                  const std::vector<std::string>& flags = {});

// A path in the checkout, such as SourcePath("test_shaders/log.comp").
std::filesystem::path SourcePath(const std::filesystem::path& relative);

// Reads a .spv, assembles a .spvasm, and compiles any other file as the stage that it is named for.
Spirv LoadShader(const std::filesystem::path& path);

}  // namespace spirv_fix_f64::test
