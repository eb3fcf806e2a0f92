// SPIRV-Tools' own passes, before and after ours, must cost no accuracy.
#include "spirv-fix-f64/optimizer.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <regex>

#include "spirv-fix-f64/fix.h"
#include "tests/driver/samples.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

using Flags = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

constexpr uint32_t kGroups = 256;
constexpr const char* kFunctions[] = {"Exp", "Log", "Cos", "Pow", "Tanh", "Asin"};

// The double nearest to a multiple of pi/2. glibc's cos is wrong there.
constexpr double kHardAngle = 0x1.6ac5b262ca1ffp+849;

// SPIRV-Tools unrolls the loop, which drops decorations, and then sees that `angle` is constant.
const Spirv& MathKernel() {
  static const Spirv kernel = CompileGlsl(R"(#version 450
    #extension GL_EXT_control_flow_attributes : require
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 0) buffer In { dvec2 v[6][512]; };
    layout(binding = 1) buffer Out { double r[6][512]; double constant[2]; };
    double Logarithm(double x) { return log(x); }
    void main() {
      double angle = 5.319372648326541e+255lf;
      [[unroll]] for (int k = 0; k < 2; ++k) {
        uint i = gl_WorkGroupID.x * 2 + k;
        r[0][i] = exp(v[0][i].x);
        r[2][i] = cos(v[2][i].x);
        r[3][i] = pow(v[3][i].x, v[3][i].y);
        constant[k] = cos(angle);
      }
      [[unroll]] for (int k = 0; k < 2; ++k) {
        r[1][gl_WorkGroupID.x * 2 + k] = Logarithm(v[1][gl_WorkGroupID.x * 2 + k].x);
      }
      for (uint i = gl_WorkGroupID.x; i < 512; i += 256) {
        r[4][i] = tanh(v[4][i].x);
        r[5][i] = asin(v[5][i].x);
      }
    })");
  return kernel;
}

Spirv Edit(const Spirv& module, const std::vector<std::pair<const char*, const char*>>& edits) {
  std::string text = Disassemble(module);
  for (const auto& [pattern, replacement] : edits) {
    text = std::regex_replace(text, std::regex(pattern), replacement);
  }
  return Assemble(text);
}

// Allows everything on doubles.
Spirv WithFastMath(const Spirv& module) {
  return Edit(module, {{"OpCapability Float64",
                        "$&\nOpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\""},
                       {"OpExecutionMode %main .*",
                        "$&\nOpExecutionModeId %main FPFastMathDefault %double %all"},
                       {"%uint = OpTypeInt 32 0", "$&\n%all = OpConstant %uint 0x7000F"}});
}

// The same arithmetic, for drivers that lack SPV_KHR_float_controls2.
Spirv WithoutFastMath(const Spirv& module) {
  return Edit(module, {{"Op.*(FloatControls2|float_controls2|FPFastMathDefault).*", ""},
                       {"FPFastMathMode .*", "NoContraction"}});
}

void ExpectAccurate(const Spirv& module,
                    const std::vector<Driver>& drivers = DriversWithDoubles()) {
  constexpr size_t kCount = kGroups * 2;
  std::vector<Input> inputs;
  for (const char* function : kFunctions) {
    const std::vector<Input> some = RandomInputs(function, kCount, 1);
    inputs.insert(inputs.end(), some.begin(), some.begin() + kCount);
  }
  ASSERT_EQ(ValidationErrors(module), "");
  const Spirv portable = WithoutFastMath(module);
  for (const Driver& driver : drivers) {
    const auto results = RunCompute<double>(driver, portable, inputs, inputs.size() + 2, kGroups);
    for (size_t i = 0; i < std::size(kFunctions); ++i) {
      const WorstCase worst =
          FindWorstCase(kFunctions[i], std::span(inputs).subspan(i * kCount, kCount),
                        std::span(results).subspan(i * kCount, kCount));
      EXPECT_LT(worst.ulp, 1) << kFunctions[i] << " on " << driver << ": " << worst.Describe();
    }
    for (const double constant : std::span(results).last(2)) {
      EXPECT_LT(Truth("Cos", {kHardAngle}).ErrorOf(constant), 1) << driver;
    }
  }
}

Spirv Fixed(const Spirv& module, const Flags& flags) {
  Options options;
  options.optimizer_flags = flags;
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  return result.words;
}

Spirv Optimized(const Spirv& module, const std::function<void(spvtools::Optimizer&)>& set_up) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](auto, auto, auto, const char* text) { ADD_FAILURE() << text; });
  set_up(optimizer);
  Spirv output;
  if (!RunOptimizer(optimizer, module, output)) throw std::runtime_error("the optimizer failed");
  return output;
}

class Accuracy : public testing::TestWithParam<bool> {
 protected:
  const Spirv kernel_ = GetParam() ? WithFastMath(MathKernel()) : MathKernel();
};
INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::Bool(),
                         [](const auto& test) { return test.param ? "FastMath" : "Plain"; });

TEST_P(Accuracy, SurvivesFlagsOnBothSides) {
  ExpectAccurate(Fixed(kernel_, {"-O", kLowerFlag, "-Os"}));
}

TEST_P(Accuracy, SurvivesTheLoopPasses) {
  ExpectAccurate(Fixed(kernel_, {kLowerFlag, "--ssa-rewrite", "--loop-unroll", "--loop-peeling",
                                 "--loop-unswitch", "--simplify-instructions"}));
}

// This stands for a later run of spirv-opt too.
TEST_P(Accuracy, SurvivesUnguardedPassesAfterTheToken) {
  ExpectAccurate(Optimized(kernel_, [](spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(CreateLowerF64MathPass()).RegisterPerformancePasses();
  }));
}

TEST_P(Accuracy, SurvivesGuardedPassesBeforeTheToken) {
  const Spirv module = Optimized(kernel_, [](spvtools::Optimizer& optimizer) {
    RegisterWithoutFloatFolding(optimizer, [&] { optimizer.RegisterPerformancePasses(); });
    optimizer.RegisterPass(CreateLowerF64MathPass());
  });
  EXPECT_THAT(Disassemble(module), Not(HasSubstr("RoundingMode")));
  ExpectAccurate(module);
}

TEST(Emulation, StaysAccurateAmongFlags) {
  ExpectAccurate(Fixed(MathKernel(), {"-O", kEmulateFlag, "--redundancy-elimination"}),
                 {SwiftShader()});
}

// Left alone, spirv-opt would rewrite each of these sums, products and quotients.
TEST(Emulation, StaysBitExactOnBothSidesOfOptimization) {
  const Spirv module = CompileGlsl(R"(#version 450
    layout(binding = 0) buffer In { dvec2 v[]; };
    layout(binding = 1) buffer Out { double r[][6]; };
    void main() {
      double x = v[gl_WorkGroupID.x].x, y = v[gl_WorkGroupID.x].y, tenth = 0.1lf;
      r[gl_WorkGroupID.x] = double[6](x / 3, (x + 1e10lf) - 1e10lf, (x - y) + y, x * tenth * 7,
                                      x * y + x * tenth, fma(sqrt(abs(x)), y, tenth + 0.2lf));
    })");
  const std::vector<Input> inputs = RandomInputs("Atan2", 2000, 1);
  for (const Flags& flags : {Flags{"-O", kEmulateFlag}, Flags{kEmulateFlag, "-O"},
                             Flags{kLowerFlag, "-Os", kEmulateFlag, "-Os"}}) {
    const auto results = RunCompute<double>(SwiftShader(), Fixed(module, flags), inputs,
                                            inputs.size() * 6, inputs.size());
    auto result = results.begin();
    for (const auto& [x, y] : inputs) {
      for (const double expected :
           {x / 3, (x + 1e10) - 1e10, (x - y) + y, x * 0.1 * 7, x * y + x * 0.1,
            std::fma(std::sqrt(std::abs(x)), y, 0.1 + 0.2)}) {
        const double got = *result++;
        if (std::isnan(got) && std::isnan(expected)) continue;
        ASSERT_EQ(std::bit_cast<uint64_t>(got), std::bit_cast<uint64_t>(expected))
            << testing::PrintToString(flags) << std::hexfloat << " at " << x << ", " << y;
      }
    }
  }
}

TEST(Folding, LeavesALoopThatStartsFromAConstantItsWork) {
  const Spirv module = CompileGlsl(R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 0) buffer In { int count; };
    layout(binding = 1) buffer Out { double r[]; };
    void main() {
      double x = 1;
      float f = 1;
      uint n = 140;
      for (int i = 0; i < count; ++i) { x = cos(x); f = cos(f); n -= min(n, 1u); }
      r[0] = x; r[1] = f; r[2] = n;
    })");
  // The fixed point of the cosine.
  constexpr double kDottie = 0.7390851332151607;
  for (const Flags& flags :
       {Flags{"-O"}, Flags{kLowerFlag, "-Os"}, Flags{"-O", kEmulateFlag, "-O"}}) {
    const auto results = RunCompute<double>(Lavapipe(), Fixed(module, flags), std::vector{100}, 3);
    EXPECT_NEAR(results[0], kDottie, 1e-15);
    EXPECT_NEAR(results[1], kDottie, 1e-6);
    EXPECT_EQ(results[2], 40);
  }
}

// Once spirv-opt has inlined our code and found the operands, it evaluates our integer arithmetic.
TEST(Folding, OfGeneratedCodeChangesNoBit) {
  constexpr const char* kCalls[] = {"exp(-x * 20)", "log(y)",  "sin(x)",      "pow(x, -x)",
                                    "atan(y, -x)",  "x * y",   "y - x / 1e9", "ldexp(y, -900)",
                                    "mod(-x, y)",   "int(-x)", "float(y)",    "sqrt(y)"};
  std::string source = R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 1) buffer Out { double r[]; };
    void Compute(double x, double y) {)";
  for (size_t i = 0; i < std::size(kCalls); ++i) {
    source += "r[" + std::to_string(i) + "] = " + kCalls[i] + ";";
  }
  const Spirv module = CompileGlsl(source + "} void main() { Compute(36.3lf, 3e-41lf); }");
  for (const char* flag : {kLowerFlag, kEmulateFlag}) {
    const auto run = [&](const Flags& flags) {
      return RunCompute<uint64_t>(Lavapipe(), Fixed(module, flags), std::vector{0},
                                  std::size(kCalls));
    };
    const std::vector<uint64_t> plain = run({flag});
    const std::vector<uint64_t> optimized = run({flag, "-O"});
    for (size_t i = 0; i < plain.size(); ++i)
      EXPECT_EQ(optimized[i], plain[i]) << flag << " " << kCalls[i];
  }
}

TEST(Lowering, LeavesSpirvOptNoArithmeticToFoldUnderFastMath) {
  const std::string text = Disassemble(Fixed(WithFastMath(MathKernel()), {}));
  for (const char* opcode : {"OpFAdd %double", "OpFSub %double", "OpFMul %double"}) {
    EXPECT_FALSE(text.find(opcode) != std::string::npos) << opcode;
  }
}

TEST(Lowering, KeepsUnrollHintsForDriversWhereItCan) {
  const Spirv module = CompileGlsl(R"(#version 450
    #extension GL_EXT_control_flow_attributes : require
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 0) buffer Values { double v[4]; };
    void main() {
      [[unroll]] for (int i = 0; i < 4; ++i) v[i] += 1;
      [[unroll]] for (int i = 0; i < 4; ++i) v[i] = exp(v[i]);
    })",
                                   "comp", {"--target-env", "vulkan1.2"});
  const Spirv fixed = Fixed(module, {});
  EXPECT_EQ(ValidationErrors(fixed), "");
  EXPECT_THAT(Disassemble(fixed), testing::ContainsRegex(" Unroll\n.* Unroll.MinIterations 0\n"));
  for (const Driver& driver : DriversWithDoubles()) {
    const Buffer values(Open(driver), std::vector<double>(4, -1));
    ComputePipeline(Open(driver), {fixed}).Run({.buffers = Bind(values)});
    EXPECT_THAT(values.Read<double>(), testing::Each(1)) << driver;
  }
}

TEST(Flags, DoWhatSpirvOptDoesWhereThereAreNoDoubles) {
  const Spirv module = CompileGlsl(R"(#version 450
    layout(binding = 0) buffer Values { float x; };
    void main() { float two = 2; x = (x + two) + exp(two); })");
  const Spirv stock =
      Optimized(module, [](auto& optimizer) { optimizer.RegisterSizePasses(true); });
  EXPECT_THAT(Disassemble(stock), Not(HasSubstr("Exp")));
  EXPECT_EQ(Fixed(module, {"-Os"}), stock);
}

TEST(Flags, WorkInTheExample) {
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", kNeedsFixing.Words());
  RunOrThrow({OPTIMIZE_EXAMPLE, folder / "in.spv", folder / "out.spv", kLowerFlag, "-O"});
  EXPECT_EQ(ReadSpirv(folder / "out.spv"), Fixed(kNeedsFixing.Words(), {kLowerFlag, "-O"}));
  EXPECT_THAT(RunProcess({OPTIMIZE_EXAMPLE, folder / "in.spv", folder / "out.spv", "--what"}).err,
              HasSubstr("Unknown flag"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
