#include "tests/webgpu/routes.h"

#include <cstdlib>
#include <spirv_glsl.hpp>
#include <stdexcept>
#include <string_view>

#include "spirv-fix-f64/devices.h"

namespace spirv_fix_f64::test {
namespace {

const char* NagaProgram() { return std::getenv("SPIRV_FIX_F64_NAGA"); }

void RequireNaga() {
  if (NagaProgram() != nullptr) return;
  constexpr char kHow[] =
      "naga is missing. To get it, with Rust:\n"
      "  cargo build --manifest-path tests/webgpu/naga/Cargo.toml\n"
      "  export SPIRV_FIX_F64_NAGA=$PWD/tests/webgpu/naga/target/debug/through-naga";
  const char* ci = std::getenv("CI");
  ASSERT_FALSE(ci != nullptr && std::string_view(ci) == "true") << kHow;
  GTEST_SKIP() << kHow;
}

}  // namespace

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Emulated);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EmulatedWithInt64);
INSTANTIATE_TEST_SUITE_P(, Route, testing::Values("Spirv", "Glsl", "Wgsl"),
                         [](const auto& route) { return route.param; });

Spirv ForWebGpu(const Spirv& module, Options options) {
  options.device = kWebGpuDevice;
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  const std::string errors = ValidationErrors(result.words);
  if (!errors.empty()) throw std::runtime_error(errors);
  const std::string text = Disassemble(result.words);
  for (const char* capability : {"OpCapability Float64", "OpCapability Int64"}) {
    if (text.find(capability) != std::string::npos) throw std::runtime_error(capability);
  }
  return result.words;
}

std::string GlslOf(const Spirv& module) {
  spirv_cross::CompilerGLSL compiler(module);
  spirv_cross::CompilerGLSL::Options options;
  options.vulkan_semantics = true;
  compiler.set_common_options(options);
  return compiler.compile();
}

void Naga::SetUp() { RequireNaga(); }

NagaOutput Naga::Through(const Spirv& module, bool allow_f64) {
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", module);
  std::vector<std::string> command = {NagaProgram(), folder.path()};
  if (allow_f64) command.insert(command.begin() + 1, "--f64");
  const ProcessResult result = RunProcess(command);
  if (result.exit_code != 0) return {"naga: " + result.err, {}, {}};
  return {"", ReadFile(folder / "out.wgsl"), ReadSpirv(folder / "out.spv")};
}

void Route::SetUp() {
  if (GetParam() == "Wgsl") RequireNaga();
}

Spirv Route::Translate(const Spirv& for_webgpu) {
  if (GetParam() == "Spirv") return for_webgpu;
  if (GetParam() == "Glsl") {
    const bool is_fragment =
        Disassemble(for_webgpu).find("OpEntryPoint Fragment") != std::string::npos;
    return CompileGlsl(GlslOf(for_webgpu), is_fragment ? "frag" : "comp");
  }
  const NagaOutput output = Naga::Through(for_webgpu);
  if (!output.error.empty()) throw std::runtime_error(output.error);
  return output.from_wgsl;
}

std::vector<Bytes> Route::Run(const Spirv& module, const Job& job, const Options& options) {
  return RunOnVulkan(SwiftShader(), Translate(ForWebGpu(module, options)), job);
}

}  // namespace spirv_fix_f64::test
