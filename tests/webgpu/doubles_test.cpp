// Doubles give the bits of --emulate-f64, whichever way the module takes.
#include <bit>
#include <cmath>

#include "spirv-fix-f64/devices.h"
#include "tests/compact/random_program.h"
#include "tests/support/large_kernels.h"
#include "tests/webgpu/routes.h"

namespace spirv_fix_f64::test {
namespace {

constexpr char kMath[] = R"(#include "spirv-fix-f64/math.glsl")";

const std::vector<std::string> kFunctions = {
    "radians(x)", "degrees(x)", "sin(x)",  "cos(x)",  "tan(x)",   "asin(x)",  "acos(x)",
    "atan(x)",    "sinh(x)",    "cosh(x)", "tanh(x)", "asinh(x)", "acosh(x)", "atanh(x)",
    "atan(x, y)", "pow(x, y)",  "exp(x)",  "log(x)",  "exp2(x)",  "log2(x)"};

const std::vector<std::string> kOperations = {"x + y",
                                              "x - y",
                                              "x * y",
                                              "x / y",
                                              "sqrt(x)",
                                              "inversesqrt(x)",
                                              "fma(x, y, x)",
                                              "mod(x, y)",
                                              "floor(x)",
                                              "roundEven(x)",
                                              "fract(x)",
                                              "min(x, y)",
                                              "sign(x)",
                                              "x < y",
                                              "isnan(x)",
                                              "ldexp(x, int(clamp(y, -2000, 2000)))",
                                              "double(float(x))",
                                              "double(uint(clamp(x, 0, 4e9lf)))",
                                              "double(int(unpackDouble2x32(x).x))"};

Kernel KernelOf(std::span<const std::string> formulas) {
  Kernel kernel = {2, formulas.size(), "double x = arg(0), y = arg(1);", kMath};
  for (const std::string& formula : formulas) kernel.body += "put(" + formula + ");";
  return kernel;
}

// Special values in pairs, any bits, and ordinary numbers.
std::vector<double> Pairs() {
  std::vector<double> pairs;
  constexpr double kEdges[] = {0,        0x1p-1074, 0x1p-1022, 1, 2.5, 0x1.fffffffffffffp1023,
                               HUGE_VAL, NAN};
  for (const double x : kEdges) {
    for (const double y : kEdges) pairs.insert(pairs.end(), {x, y, -x, y, x, -y});
  }
  Random random(13);
  while (pairs.size() < 2048) pairs.push_back(std::bit_cast<double>(random.Bits()));
  while (pairs.size() < 4096) pairs.push_back(random.Uniform(-1, 1));
  while (pairs.size() < 8192) pairs.push_back(random.Uniform(-700, 700));
  return pairs;
}

void ExpectSame(const Kernel& kernel, const std::vector<double>& inputs,
                const Options& options = {}) {
  SCOPED_TRACE(kernel.declarations + kernel.body);
  const Spirv module = kernel.Compile();
  // Each route has the same kernels.
  static std::map<Spirv, std::vector<double>> expected;
  if (!expected.contains(module)) {
    expected[module] = kernel.Run(SwiftShader(), {Emulate(module).words}, inputs);
  }
  const Spirv translated = Route::Translate(ForWebGpu(module, options));
  EXPECT_TRUE(AreSame(kernel.Run(SwiftShader(), {translated}, inputs), expected[module]));
}

TEST_P(Route, FunctionsAndOperationsGiveTheBitsOfEmulation) {
  constexpr size_t kAtOnce = 4;
  for (const std::span all : {std::span(kFunctions), std::span(kOperations)}) {
    for (size_t i = 0; i < all.size(); i += kAtOnce) {
      ExpectSame(KernelOf(all.subspan(i, std::min(kAtOnce, all.size() - i))), Pairs());
    }
  }
}

// Optimizing first makes phis, and the second is large enough for the loop.
TEST_P(Route, RandomProgramsGiveTheBitsOfEmulation) {
  Random random(1);
  std::vector<double> inputs(size_t{3} * kGroupSize);
  for (double& x : inputs) x = random.Uniform(-1, 1);
  const char* count = std::getenv("SPIRV_FIX_F64_WEBGPU_SEEDS");
  for (int seed = 0; seed < (count == nullptr ? 4 : std::stoi(count)); ++seed) {
    const Kernel kernel =
        RandomProgram(seed).Write(seed == 1 ? kBallast : "double ballast(double x) { return x; }");
    SCOPED_TRACE("seed " + std::to_string(seed));
    Options options;
    if (seed % 2 == 1) options.optimizer_flags = {"-O"};
    ExpectSame(kernel, inputs, options);
  }
}

TEST_F(Naga, TheOrbitKernelGivesTheBitsOfEmulation) {
  const Spirv kernel = LoadShader(SourcePath("test_shaders/kernels/orbit.comp"));
  const auto results = [](const Spirv& module) {
    return RunCompute<double>(SwiftShader(), module, LargeKernelInputs(1), kLargeKernelGroup);
  };
  const NagaOutput output = Through(ForWebGpu(kernel));
  ASSERT_EQ(output.error, "");
  EXPECT_TRUE(AreSame(results(output.from_wgsl), results(Emulate(kernel).words)));
}

TEST_P(Route, DoublesWorkInAFragmentShader) {
  const Spirv module = Glsl(std::string(kMath) + R"(
    layout(location = 0) out uvec4 bits;
    void main() {
      dvec2 c = dvec2(gl_FragCoord.xy) / 3;
      bits = uvec4(unpackDouble2x32(exp(c.x) * c.y), unpackDouble2x32(sqrt(c.y)));
    })",
                            "frag");
  const Job job = {.buffers = {}, .side = 8};
  EXPECT_EQ(
      FirstDifference(Run(module, job), RunOnVulkan(SwiftShader(), Emulate(module).words, job)),
      "");
}

// As MoltenVK does with it, for Metal.
TEST(SpirvCross, KeepsACallOfPlainEmulationBeforeALaterStore) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { double values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  bool was_small = values[i] < 0.5;
  float narrow = float(values[i]);
  values[i] = 7;
  values[i + 64] = was_small ? narrow : 9;
})",
                                     {"-Os"});
  const Spirv printed = CompileGlsl(GlslOf(Emulate(module).words));
  const Job job = {.buffers = {Pack(std::vector(128, 0.25))}};
  EXPECT_EQ(Unpack<double>(RunOnVulkan(SwiftShader(), printed, job)[0]).back(), 0.25);
}

TEST_F(Naga, TakesWhatEachCompilerWrites) {
  for (const char* file :
       {"cubecl/watt.spv", "cubecl/debug.spv", "cubecl/fastmath.spv", "cubecl/powf.spv",
        "cubecl/logsumexp.spv", "intrinsics/naga.spv", "intrinsics/slang.spv", "naga/functions.spv",
        "slang/expansions-O2.spv", "kernels/molecules.comp"}) {
    SCOPED_TRACE(file);
    EXPECT_NO_THROW({
      const Spirv output = ForWebGpu(LoadShader(SourcePath("test_shaders") / file));
      EXPECT_EQ(Through(output).error, "");
      EXPECT_EQ(Through(ForWebGpu(output)).error, "");
    });
  }
}

// naga drops NoContraction, and drivers then undo the very steps that make a function accurate.
TEST_F(Naga, RefusesTheOutputForEveryOtherDevice) {
  for (const std::string formula : {"(x + y) - x", "radians(x)", "pow(x, y)"}) {
    const Spirv module = KernelOf({&formula, 1}).Compile();
    ASSERT_EQ(Through(module, /*allow_f64=*/true).error, "");
    std::vector<Options> all(3);
    all[0].emulate_f64 = true;
    all[1].optimizer_flags = {"--lower-f64-math", "-O"};
    all[2].optimizer_flags = {"--strip-debug"};
    for (const std::string_view device : kDeviceNames) all.emplace_back().device = device;
    for (const Options& options : all) {
      EXPECT_THAT(Through(fix(module, options).words, /*allow_f64=*/true).error,
                  testing::HasSubstr("SpecConstantOp"))
          << formula << " on " << options.device;
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
