// Whole programs under `spirv-fix-f64 run`, on real drivers and the real loader.

#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "spirv-fix-f64/fix.h"
#include "tests/atomics/tally.h"
#include "tests/layer/shaders.h"
#include "tests/layer/under_the_layer.h"
#include "tests/support/drivers.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;
using testing::HasSubstr;

// The scale has bits in both words, and the product is exact.
constexpr double kScaledArgument = 2 * 0x1.23456789abcdep+0;

ProcessResult RunClient(Strings launcher, const Driver& driver, const std::string& route,
                        const Spirv& code) {
  const TempFolder folder;
  WriteSpirv(folder / "module.spv", code);
  launcher.insert(launcher.end(),
                  {CLIENT, route, folder / "module.spv", "2", "0x1.23456789abcdep+0"});
  return RunProcess(launcher, {.environment = driver.environment});
}

ProcessResult RunExp(const Strings& launcher, const Driver& driver,
                     const std::string& route = "module") {
  return RunClient(launcher, driver, route,
                   ShaderOf("exp(x * scale)", route == "library" ? "vert" : "comp"));
}

// Also fails on a message from the validation layer, which writes to the standard output.
testing::AssertionResult PrintsExp(const ProcessResult& result, int times = 1) {
  const Truth truth("Exp", {kScaledArgument});
  std::istringstream lines(result.out);
  bool right = result.exit_code == 0;
  for (std::string line; std::getline(lines, line); --times) {
    right &= truth.ErrorOf(std::strtod(line.c_str(), nullptr)) < 1;
  }
  return testing::AssertionResult(right && times == 0) << "exit status " << result.exit_code << "\n"
                                                       << result.out << result.err;
}

Driver With(Driver driver, const Environment& variables) {
  driver.environment.insert(variables.begin(), variables.end());
  return driver;
}

Driver Validated(const Driver& driver) {
  return With(driver, {{"VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"}});
}

const fs::path kLayers = "share/vulkan/explicit_layer.d";
const fs::path kSystemLayers = "/usr" / kLayers;
const Strings kRun = {TOOL, "run", "--"};
const Strings kRunEmulated = {TOOL, "run", "--emulate-f64", "--"};

TEST(WithoutTheLayer, ExpIsWrongOrInvalidOrUnavailable) {
  EXPECT_FALSE(PrintsExp(RunExp({}, Lavapipe())));
  EXPECT_THAT(RunExp({}, Validated(Lavapipe())).out, HasSubstr("Validation Error"));
  EXPECT_THAT(RunExp({}, SwiftShader()).err, HasSubstr("the device has no doubles"));
}

TEST(Layer, FixesModulesAndPipelineLibrariesAndIsCleanUnderValidation) {
  for (const char* route : {"module", "library"}) {
    EXPECT_TRUE(PrintsExp(RunExp(kRun, Validated(Lavapipe()), route))) << route;
  }
}

TEST(Layer, EnablesInt64ForItsOwnCodeUnlessToldNotTo) {
  const Driver driver = Validated(Lavapipe());
  const Spirv with_int64 = fix(ShaderOf("exp(x * scale)"),
                               [] {
                                 Options options;
                                 options.device = "nvidia";
                                 options.allow_int64 = true;
                                 return options;
                               }())
                               .words;
  EXPECT_THAT(RunClient({}, driver, "module", with_int64).out, HasSubstr("Capability (Int64)"));

  for (const char* form : {"--emulate-f64", "--device=nvidia"}) {
    const ProcessResult on = RunExp({TOOL, "run", "--verbose", form}, driver);
    EXPECT_TRUE(PrintsExp(on)) << form;
    EXPECT_THAT(on.err, HasSubstr("--allow-int64"));
    const ProcessResult off = RunExp({TOOL, "run", "--verbose", "--no-int64", form}, driver);
    EXPECT_TRUE(PrintsExp(off)) << form;
    EXPECT_THAT(off.err, Not(HasSubstr("--allow-int64")));
  }
  EXPECT_EQ(RunProcess({TOOL, "run", "--no-int64", "--allow-int64", "true"}).exit_code, 2);
}

TEST(Layer, EmulatesDoublesAndTheirSpecializationConstantsOnSwiftShader) {
  for (const char* route : {"module", "library"}) {
    EXPECT_TRUE(PrintsExp(RunExp(kRun, Validated(SwiftShader()), route))) << route;
  }
}

TEST(Layer, FixesAndEmulatesChainedCodeAndShaderObjects) {
  // Debian 12's lavapipe and validation layer predate shader objects.
  const auto conda = CondaPrefix();
  if (!conda) GTEST_SKIP() << kNeedsConda;
  const Driver driver =
      With(Validated(DriversWithDoubles().back()),
           {{"VK_LAYER_PATH", *conda / kLayers}, {"LD_LIBRARY_PATH", *conda / "lib"}});
  for (const char* route : {"chained", "object"}) {
    EXPECT_THAT(RunExp({}, driver, route).out, HasSubstr("Validation Error"))
        << "is vulkan-validation-layers in " << *conda << "?";
    EXPECT_TRUE(PrintsExp(RunExp(kRun, driver, route))) << route;
    EXPECT_TRUE(PrintsExp(RunExp(kRunEmulated, driver, route))) << route;
  }
}

TEST(Layer, GivesEveryDriverAtomicsOnDoublesAndIsCleanUnderValidation) {
  const Spirv sum = ShaderOf("x; atomicAdd(data.x, scale); atomicMax(data.x, x)");
  const auto expect_sum = [&](const Strings& flags, const Driver& driver, bool uses_int64) {
    Strings launcher = {TOOL, "run", "--verbose"};
    launcher.insert(launcher.end(), flags.begin(), flags.end());
    const ProcessResult result = RunClient(launcher, Validated(driver), "module", sum);
    EXPECT_EQ(result.out, "0x1.91a2b3c4d5e6fp+1\n") << result.err;
    EXPECT_EQ(result.err.find("--allow-int64-atomics") != std::string::npos, uses_int64);
  };
  EXPECT_THAT(RunClient({}, Validated(Lavapipe()), "module", sum).out, HasSubstr("AtomicFloat64"));
  expect_sum({}, Lavapipe(), true);
  expect_sum({"--emulate-f64"}, Lavapipe(), true);
  expect_sum({"--no-int64"}, Lavapipe(), false);
  expect_sum({}, SwiftShader(), false);
}

TEST(Layer, RunsAMonteCarloTallyOnEveryDriver) {
  std::vector<Driver> drivers = DriversWithDoubles();
  drivers.push_back(SwiftShader());
  for (const Driver& driver : drivers) {
    SCOPED_TRACE(driver.name);
    ExpectRightTallies(Open(UnderTheLayer(driver)), TallyKernel(), 1 << 16);
  }
}

// The client gives the constant the bits of its scale.
TEST(Layer, EmulatesInt64AndItsSpecializationConstantsOnSwiftShader) {
  const Spirv code = CompileGlsl(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(buffer_reference) buffer Data { uint64_t x; };
    layout(push_constant) uniform Push { Data data; };
    layout(constant_id = 3) const uint64_t bits = 0;
    void main() { data.x += bits / 4096 - (0x3FFul << 40); })",
                                 "comp", {"--target-env", "vulkan1.2"});
  const ProcessResult result = RunClient(kRun, Validated(SwiftShader()), "module", code);
  EXPECT_EQ(result.out, "0x1.00023456789abp+1\n") << result.err;
}

TEST(Layer, EmulatesVertexAttributesOfDoublesAndInt64) {
  const Driver driver = UnderTheLayer(SwiftShader());
  const Spirv vertex = CompileGlsl(R"(#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(location = 0) in double a;
    layout(location = 1) in dvec2 b;
    layout(location = 2) in dvec3 c;
    layout(location = 4) in dvec4 d;
    layout(location = 6) in i64vec3 e;
    layout(std430, binding = 0) buffer Copy { dvec4 copies[4]; };
    void main() {
      copies = dvec4[](dvec4(a, c), dvec4(b, b), d, dvec4(int64BitsToDouble(e), a));
      gl_Position = vec4(0, 0, 0, 1);
      gl_PointSize = 1;
    })",
                                   "vert");
  const Spirv fragment = CompileGlsl(R"(#version 450
    layout(location = 0) out vec4 color;
    void main() { color = vec4(0); })",
                                     "frag");
  const Device& device = Open(driver);
  const Buffer doubles(device, std::vector{0.1, 0.2, 0.3, 0.4});
  const Buffer copies(device, 16 * sizeof(double));
  Draw(device, {.vertex = {vertex},
                .fragment = {fragment},
                .arguments = {.buffers = Bind(copies)},
                .vertex_count = 1,
                .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                .vertex_inputs = {{0, VK_FORMAT_R64_SFLOAT, 32, &doubles},
                                  {1, VK_FORMAT_R64G64_SFLOAT, 32, &doubles},
                                  {2, VK_FORMAT_R64G64B64_SFLOAT, 32, &doubles},
                                  {4, VK_FORMAT_R64G64B64A64_SFLOAT, 32, &doubles},
                                  {6, VK_FORMAT_R64G64B64_SINT, 32, &doubles}}});
  EXPECT_EQ(copies.Read<double>(), (std::vector{0.1, 0.1, 0.2, 0.3, 0.1, 0.2, 0.1, 0.2, 0.1, 0.2,
                                                0.3, 0.4, 0.1, 0.2, 0.3, 0.1}));
}

TEST(Layer, FixesAModuleOnceForManyInstancesAndThreads) {
  const ProcessResult result = RunExp({TOOL, "run", "--verbose", "--"}, Lavapipe(), "threads");
  EXPECT_TRUE(PrintsExp(result, 6));
  EXPECT_THAT(result.err, testing::ContainsRegex("bytes: [0-9]+ fixed"));
  EXPECT_EQ(result.err.find("module of"), result.err.rfind("module of"));
}

TEST(Run, TellsNothingToFixFromNoVulkanAtAll) {
  const std::string without_vulkan = RunProcess({TOOL, "run", "--verbose", "true"}).err;
  EXPECT_THAT(without_vulkan, testing::MatchesRegex("[^\n]*never saw a Vulkan instance[^\n]*\n"));
  EXPECT_THAT(RunClient({TOOL, "run", "--verbose"}, Lavapipe(), "module", ShaderOf("scale")).err,
              testing::ContainsRegex("\nspirv-fix-f64: found a Vulkan instance\n.*nothing to fix"));
}

// The low half of a product is lost unless the Fma is fused.
TEST(Layer, KnowsWhetherTheRealDriverSplitsFma) {
  const Spirv code = ShaderOf(
      "x; precise double p = (x + scale) * scale, e = fma(x + scale, scale, -p); data.x = e");
  for (const Driver& driver : DriversWithDoubles()) {
    const bool splits = std::stod(RunClient({}, driver, "module", code).out) == 0;
    const std::string log = RunClient({TOOL, "run", "--verbose"}, driver, "module", code).err;
    EXPECT_EQ(log.find("--device=lavapipe") != std::string::npos, splits) << driver << log;
  }
}

TEST(Run, TakesTheDeviceInEitherSpellingAndChecksIt) {
  const Strings print = {"printenv", "SPIRV_FIX_F64_DEVICE"};
  EXPECT_EQ(RunOrThrow({TOOL, "run", "--device=nvidia", print[0], print[1]}), "nvidia\n");
  EXPECT_EQ(RunOrThrow({TOOL, "run", "--device", "nvidia", print[0], print[1]}), "nvidia\n");
  const ProcessResult mistyped = RunProcess({TOOL, "run", "--device=nvidea", "true"});
  EXPECT_EQ(mistyped.exit_code, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("unknown device 'nvidea'"));
}

TEST(Layer, FailsCreationWithAMessage) {
  const ProcessResult result = RunClient(kRun, Lavapipe(), "module", UnfixableShader());
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, testing::ContainsRegex("spirv-fix-f64: refusing .*DPdx"));
}

TEST(Layer, RepairsLegalInstructionsUnlessToldNotTo) {
  const Spirv code = ShaderOf("trunc(x + 1700000000.75lf)");
  EXPECT_EQ(std::stod(RunClient(kRun, Lavapipe(), "module", code).out), 1700000002);
  EXPECT_THAT(
      RunClient({TOOL, "run", "--only-illegal", "--verbose"}, Lavapipe(), "module", code).err,
      HasSubstr("nothing to fix"));
}

TEST(Layer, WidensOnlyOnRequest) {
  const Spirv code = ShaderOf("double(exp(float(x * scale)))");
  EXPECT_FALSE(PrintsExp(RunClient(kRun, Lavapipe(), "module", code)));
  EXPECT_TRUE(PrintsExp(RunClient({TOOL, "run", "--widen"}, Lavapipe(), "module", code)));
}

TEST(Layer, FixesAnOtherwiseInvalidModuleOnlyOnRequest) {
  Spirv code = ShaderOf("exp(x * scale)");
  code[1] = 0x10400;  // Too old a version for its buffer reference.
  EXPECT_THAT(RunClient(kRun, Lavapipe(), "module", code).err, HasSubstr("invalid SPIR-V"));
  EXPECT_TRUE(PrintsExp(RunClient({TOOL, "run", "--skip-validation"}, Lavapipe(), "module", code)));
}

TEST(Layer, SharesNoSymbolWithAnotherSpirvTools) {
  EXPECT_THAT(RunOrThrow({NM, "--dynamic", "--defined-only", LAYER}),
              testing::MatchesRegex("[0-9a-f]+ T vkNegotiateLoaderLayerInterfaceVersion\n"));
  EXPECT_THAT(RunOrThrow({NM, "--dynamic", "--undefined-only", LAYER}),
              testing::Not(testing::ContainsRegex("spv|spirv| vk")));
}

TEST(Installed, WorksFromAMovedPrefixThroughALinkAndByTheLoadersVariables) {
  const TempFolder folder;
  const fs::path prefix = folder / "a prefix";
  RunOrThrow({CMAKE, "--install", LAYER_BUILD_DIR, "--prefix", folder / "staged"});
  fs::rename(folder / "staged", prefix);
  fs::create_directories(prefix / BIN_DIR);
  fs::copy(TOOL, prefix / BIN_DIR);
  fs::create_symlink(prefix / BIN_DIR / "spirv-fix-f64", folder / "link");

  // As under /usr, the validation layer's manifest is beside ours.
  fs::copy(kSystemLayers / "VkLayer_khronos_validation.json", prefix / kLayers);

  const Driver logged = With(Validated(Lavapipe()), {{"VK_LOADER_DEBUG", "layer"}});
  const ProcessResult result = RunExp({folder / "link", "run", "--"}, logged);
  EXPECT_TRUE(PrintsExp(result));
  EXPECT_THAT(result.err, testing::ContainsRegex("a prefix/.*libVkLayer_spirv_fix_f64"));
  EXPECT_TRUE(
      PrintsExp(RunExp({}, With(Lavapipe(), {{"VK_ADD_LAYER_PATH", prefix / kLayers},
                                             {"VK_INSTANCE_LAYERS", "VK_LAYER_spirv_fix_f64"}}))));
}

TEST(Run, WorksWithinItselfAndBesideTheUsersLayerPath) {
  EXPECT_TRUE(PrintsExp(RunExp({TOOL, "run", TOOL, "run"}, Lavapipe())));
  const Environment path = {{"VK_LAYER_PATH", kSystemLayers}};
  EXPECT_TRUE(PrintsExp(RunExp(kRun, Validated(With(Lavapipe(), path)))));
}

TEST(Run, PassesOnArgumentsStreamsAndExitStatus) {
  const ProcessResult result =
      RunProcess({TOOL, "run", "--", "sh", "-c", "cat; printf '<%s>' \"$@\"; exit 42", "sh",
                  "[a,b]", "", "--", "--help"},
                 {.input = "in"});
  EXPECT_EQ(result.exit_code, 42);
  EXPECT_EQ(result.out, "in<[a,b]><><--><--help>");
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(RunProcess({TOOL, "run", "sh", "-c", "kill -PIPE $$"}).exit_code, 128 + SIGPIPE);
}

TEST(Run, SaysWhyItCannotStart) {
  const auto fails = [](const Strings& command, int status, const std::string& message) {
    const ProcessResult result = RunProcess(command);
    EXPECT_EQ(result.exit_code, status) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  };
  const TempFolder folder;
  fails({TOOL, "run"}, 2, "nothing to run");
  fails({TOOL, "run", "--"}, 2, "nothing to run");
  fails({TOOL, "run", "--wdien", "--", "true"}, 2, "--wdien");
  fails({TOOL, "run", "--", folder / "absent"}, 127, "absent: No such file");
  fails({TOOL, "run", "--", folder.path()}, 126, "Permission denied");
  fs::create_directory(folder / "bin");
  fs::copy(TOOL, folder / "bin");
  fails({folder / "bin/spirv-fix-f64", "run", "--", "true"}, 2, "the Vulkan layer is missing");
  // A manifest without its library, as when only the tool has been built.
  RunOrThrow({CMAKE, "--install", LAYER_BUILD_DIR, "--prefix", folder.path()});
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    if (entry.path().filename() == fs::path(LAYER).filename()) fs::remove(entry.path());
  }
  fails({folder / "bin/spirv-fix-f64", "run", "--", "true"}, 2, ".so: the Vulkan layer is missing");
  EXPECT_THAT(RunOrThrow({TOOL, "run", "--help"}), HasSubstr("COMMAND"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
