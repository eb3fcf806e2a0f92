// What CubeCL and naga really emit, through the default command.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using Doubles = std::vector<double>;
using std::numbers::pi;
using testing::HasSubstr;

constexpr uint32_t kGroupSize = 64;

Spirv Original(const std::string& name) {
  return ReadSpirv(SourcePath("test_shaders/" + name + ".spv"));
}

Spirv Fixed(const std::string& name) {
  const TempFolder folder;
  RunOrThrow({TOOL, SourcePath("test_shaders/" + name + ".spv"), "-o", folder / "out.spv"});
  return ReadSpirv(folder / "out.spv");
}

class EveryModule : public testing::TestWithParam<const char*> {};
class OnRadv : public EveryModule {};

constexpr std::array kModules = {
    "cubecl/ln",   "cubecl/exp",   "cubecl/sin",       "cubecl/cos",     "cubecl/powf",
    "cubecl/watt", "cubecl/debug", "cubecl/logsumexp", "naga/functions", "cubecl/fastmath"};

std::string Stem(const testing::TestParamInfo<const char*>& name) {
  return std::filesystem::path(name.param).stem();
}

INSTANTIATE_TEST_SUITE_P(, EveryModule, testing::ValuesIn(kModules), Stem);
// RADV 22 has no float controls 2, which the last one needs.
INSTANTIATE_TEST_SUITE_P(, OnRadv, testing::ValuesIn(kModules.begin(), kModules.end() - 1), Stem);

TEST_P(EveryModule, IsInvalidBeforeAndValidAfter) {
  EXPECT_THAT(ValidationErrors(Original(GetParam()), "spv1.6"), HasSubstr("16 or 32-bit"));
  const Spirv fixed = Fixed(GetParam());
  EXPECT_EQ(ValidationErrors(fixed, "spv1.6"), "");

  // Vulkan's own rules, given the one device feature that CubeCL's uniform block relies on.
  const TempFolder folder;
  WriteSpirv(folder / "fixed.spv", fixed);
  std::vector<std::vector<std::string>> validators = {{TOOL, "--check"}};
  if (const auto conda = CondaPrefix()) validators.push_back({*conda / "bin/spirv-val"});
  for (auto& command : validators) {
    command.insert(command.end(), {"--target-env", "vulkan1.3", "--uniform-buffer-standard-layout",
                                   folder / "fixed.spv"});
    EXPECT_NO_THROW(RunOrThrow(command));
  }
}

TEST_P(OnRadv, TheCompilerFailsOnlyBefore) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH((ComputePipeline(Open(Radv()), {Original(GetParam())}), std::abort()), "ACO ERROR");

  const Spirv fixed = Fixed(GetParam());
  testing::internal::CaptureStderr();
  const auto statistics = ComputePipeline(Open(Radv()), {fixed}).Statistics();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(HasSubstr("ACO")));
  EXPECT_GT(statistics.at("Instructions"), 30);
}

class OnDriver : public testing::TestWithParam<Driver> {
 protected:
  // With the bindings of test_shaders/cubecl/README.md. naga's shader ignores the third.
  Doubles Run(const std::string& name, const Doubles& inputs, size_t count,
              const Doubles& scalars = {}) {
    const Device& device = Open(GetParam());
    const auto in_size = static_cast<uint32_t>(inputs.size());
    const auto out_size = static_cast<uint32_t>(count);
    std::vector<uint32_t> info(2 * scalars.size());
    std::ranges::copy(std::as_bytes(std::span(scalars)), reinterpret_cast<std::byte*>(info.data()));
    info.insert(info.end(), {in_size, out_size, in_size, out_size});
    const Buffer in(device, inputs);
    const Buffer out(device, count * sizeof(double));
    const Buffer uniforms(device, info);
    ComputePipeline(device, {Fixed(name)})
        .Run({.buffers = Bind(in, out, uniforms)}, (out_size + kGroupSize - 1) / kGroupSize);
    return out.Read<double>();
  }
};

INSTANTIATE_TEST_SUITE_P(, OnDriver, testing::ValuesIn(DriversWithDoubles()),
                         testing::PrintToStringParamName());

struct Function {
  std::string name;
  std::string cubecl_module;
  size_t naga_component;
};
const Function kLog = {"Log", "cubecl/ln", 0};
const Function kExp = {"Exp", "cubecl/exp", 1};
const Function kSin = {"Sin", "cubecl/sin", 2};
const Function kCos = {"Cos", "cubecl/cos", 3};

void ExpectUnderOneUlp(const std::string& function, const std::vector<Input>& inputs,
                       const Doubles& results) {
  const WorstCase worst = FindWorstCase(function, inputs, results);
  EXPECT_LT(worst.ulp, 1) << function << ": " << worst.Describe();
}

// A neutron transport code got NaN, 0.6534, -2.4e220 and twice 1.4e-289 for these.
TEST_P(OnDriver, TheFiveReportedValuesAreRight) {
  for (const auto& [function, x] :
       {std::pair{kExp, 1e-6}, {kLog, std::numbers::e}, {kSin, 0.0}, {kCos, pi}, {kSin, -pi / 2}}) {
    ExpectUnderOneUlp(function.name, {{x}}, Run(function.cubecl_module, {x}, 1));
    ExpectUnderOneUlp(function.name, {{x}},
                      {Run("naga/functions", {x}, 4)[function.naga_component]});
  }
}

TEST_P(OnDriver, EachFunctionIsUnderOneUlp) {
  for (const Function& function : {kLog, kExp, kSin, kCos}) {
    const std::vector<Input> inputs = AllInputs(function.name, 2000, 1);
    Doubles x(inputs.size());
    std::ranges::transform(inputs, x.begin(), &Input::x);
    ExpectUnderOneUlp(function.name, inputs, Run(function.cubecl_module, x, x.size()));

    const Doubles vectors = Run("naga/functions", x, 4 * x.size());
    Doubles results(x.size());
    for (size_t i = 0; i < x.size(); ++i) results[i] = vectors[4 * i + function.naga_component];
    ExpectUnderOneUlp(function.name, inputs, results);
  }
}

TEST_P(OnDriver, ExpIsUnderOneUlpWithDebugSymbolsAndFastMath) {
  std::vector<Input> inputs;
  Doubles x;
  for (int i = -1000; i <= 1000; ++i) inputs.push_back({x.emplace_back(i * 0.7)});
  ExpectUnderOneUlp("Exp", inputs, Run("cubecl/debug", x, x.size()));
  // The system's lavapipe may lack float controls 2.
  if (GetParam().name != Lavapipe().name) {
    ExpectUnderOneUlp("Exp", inputs, Run("cubecl/fastmath", x, x.size()));
  }
}

TEST_P(OnDriver, PowfIsUnderOneUlpForBasesOfBothSigns) {
  std::vector<Input> inputs;
  Doubles pairs;
  for (int i = -100; i <= 100; ++i) {
    for (const double y : {-31.0, -4.0, -3.0, -0.5, 0.0, 1.0, 2.0, 3.0, 7.3, 100.0}) {
      inputs.push_back({i * 0.37, y});
      pairs.insert(pairs.end(), {i * 0.37, y});
    }
  }
  ExpectUnderOneUlp("Pow", inputs, Run("cubecl/powf", pairs, inputs.size()));
}

double True(const Function& function, double x) { return Truth(function.name, {x}).rounded(); }

TEST_P(OnDriver, KernelsOfSeveralFunctionsKeepDoublePrecision) {
  constexpr double kA = 0.988;
  constexpr double kB = 2.249;
  const double cosine = True(kCos, pi / 2 * 0.3);
  const double maxwell = -kA * (True(kLog, 0.1) + True(kLog, 0.2) * cosine * cosine);
  EXPECT_DOUBLE_EQ(Run("cubecl/watt", {0.1, 0.2, 0.3, 0.75}, 1, {kA, kB}).front(),
                   maxwell + kA * kA * kB / 4 + 0.5 * std::sqrt(kA * kA * kB * maxwell));
  // It lays out shared memory explicitly.
  if (GetParam().name != Lavapipe().name) {
    EXPECT_DOUBLE_EQ(Run("cubecl/logsumexp", {1.5, 2.5}, 1).front(),
                     True(kLog, True(kExp, 1.5) + True(kExp, 2.5)));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
