#include "tests/support/spirv.h"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "tests/support/drivers.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

spv_target_env ParseEnvironment(const std::string& name) {
  spv_target_env environment = {};
  if (!spvParseTargetEnv(name.c_str(), &environment)) {
    throw std::runtime_error("unknown environment " + name);
  }
  return environment;
}

std::string OldestVulkanFor(const Spirv& module) {
  const uint32_t minor = module.at(1) >> 8 & 0xFF;
  return minor == 0   ? "vulkan1.0"
         : minor <= 3 ? "vulkan1.1"
         : minor <= 5 ? "vulkan1.2"
                      : "vulkan1.3";
}

// SPIRV-Tools, with its messages kept.
struct Tools : spvtools::SpirvTools {
  explicit Tools(const std::string& environment) : SpirvTools(ParseEnvironment(environment)) {
    SetMessageConsumer(
        [this](spv_message_level_t, const char*, const spv_position_t& at, const char* text) {
          if (at.line != 0) messages += "line " + std::to_string(at.line + 1) + ": ";
          messages.append(text).append("\n");
        });
  }
  std::string messages;
};

}  // namespace

Spirv Assemble(const std::string& text, const std::string& environment) {
  Tools tools(environment);
  Spirv module;
  if (!tools.Assemble(text, &module)) throw std::runtime_error(tools.messages);
  return module;
}

std::string Disassemble(const Spirv& module) {
  Tools tools("spv1.6");
  std::string text;
  if (!tools.Disassemble(module, &text)) throw std::runtime_error(tools.messages);
  return text;
}

std::string ValidationErrors(const Spirv& module, const std::string& environment) {
  const std::string target = environment.empty() ? OldestVulkanFor(module) : environment;
  Tools tools(target);
  if (!tools.Validate(module)) return "invalid: " + tools.messages;
#ifdef _WIN32
  return {};
#else
  const auto conda = CondaPrefix();
  if (!conda) return {};
  const TempFolder folder;
  WriteSpirv(folder / "module.spv", module);
  const ProcessResult second =
      RunProcess({*conda / "bin/spirv-val", "--target-env", target, folder / "module.spv"});
  return second.exit_code == 0 ? "" : "conda's spirv-val: " + second.out + second.err;
#endif
}

// Under Wine a test cannot start the programs of Linux.
#ifndef _WIN32

Spirv CompileGlsl(const std::string& source, const std::string& stage,
                  const std::vector<std::string>& flags) {
  const TempFolder folder;
  const std::string name = "shader." + stage;
  WriteFile(folder / name, source);
  std::vector<std::string> command = {
      "glslangValidator", "-V", name, "-o", "out.spv", "-I" + SourcePath("include").string()};
  command.insert(command.end(), flags.begin(), flags.end());
  if (std::ranges::count(flags, "--target-env") == 0) {
    command.insert(command.end(), {"--target-env", "vulkan1.1"});
  }
  RunOrThrow(command, {.directory = folder.path()});
  return ReadSpirv(folder / "out.spv");
}

std::filesystem::path SourcePath(const std::filesystem::path& relative) {
  return SOURCE_DIR / relative;
}

Spirv LoadShader(const std::filesystem::path& path) {
  if (path.extension() == ".spv") return ReadSpirv(path);
  if (path.extension() == ".spvasm") return Assemble(ReadFile(path));
  return CompileGlsl(ReadFile(path), path.extension().string().substr(1),
                     {"-I" + absolute(path).parent_path().string()});
}

#endif

}  // namespace spirv_fix_f64::test
