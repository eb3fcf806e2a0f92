// The formulas that compilers put in the place of functions that SPIR-V lacks.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <iostream>
#include <numbers>
#include <sstream>

#include "tests/compilers/repaired.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

using Doubles = std::vector<double>;
using enum Finding::Kind;
using std::numbers::ln2;
using std::numbers::log10e;
using std::numbers::log2e;
using std::numbers::pi;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr uint32_t kGroupSize = 64;
constexpr uint32_t kDxc = 14;
constexpr uint32_t kCubeCl = 15;
constexpr uint32_t kRustGpu = 27;
// -O3 gives the same module as -O2.
constexpr const char* kSlangLevels[] = {"O0", "O1", "O2"};

Spirv Slang(const std::string& level) {
  return ReadSpirv(SourcePath("test_shaders/slang/expansions-" + level + ".spv"));
}

Doubles RunCase(const Driver& driver, const Spirv& module, int which, std::vector<Input> inputs) {
  const size_t count = inputs.size();
  const auto groups = static_cast<uint32_t>((count + kGroupSize - 1) / kGroupSize);
  inputs.resize(size_t{groups} * kGroupSize);
  const Device& device = Open(driver);
  const Buffer in(device, inputs);
  const Buffer out(device, inputs.size() * sizeof(double));
  ComputePipeline(device, {.code = module, .specialization = {{0, BytesOf(which)}}})
      .Run({.buffers = Bind(in, out)}, groups);
  Doubles results = out.Read<double>();
  results.resize(count);
  return results;
}

void ExpectSlangsFunctions(const Driver& driver, const Spirv& module) {
  int which = 0;
  for (const char* shape : {"scalar", "vector"}) {
    SCOPED_TRACE(shape);
    for (const char* function : {"Log10", "Exp10", "Sinpi", "Cospi", "Tanpi", "Exp2"}) {
      const std::vector<Input> inputs = AllInputs(function, 300, 1);
      ExpectRight(function, inputs, RunCase(driver, module, which++, inputs));
    }
  }
}

// These round a few times, so they get the 4 ULP of EXPECT_DOUBLE_EQ. A float is 10^8 ULP off.
void ExpectSlangsFormulas(const Driver& driver, const Spirv& module) {
  constexpr double kX = 1.3;
  constexpr double kY = 7.7;
  Doubles expected = {20 * True("Log10", kX), True("Log10", kX) / 3,
                      True("Exp10", -kX),     True("Exp10", kX / 10),
                      True("Sinpi", 2 * kX),  True("Log10", kX) + True("Log10", kY),
                      kX * True("Exp2", kY)};
  const Doubles derivatives = {True("Exp2", kX) * ln2 * kY, log2e / kX * kY, log10e / kX * kY,
                               True("Radians", kY), True("Degrees", kY)};
  for (const int count : {5, 5, 4}) {
    expected.insert(expected.end(), derivatives.begin(), derivatives.begin() + count);
  }
  expected.push_back(True("Cos", True("Radians", kX)) * (pi / 180));
  expected.push_back(True("Sin", kY * static_cast<float>(pi)));
  int which = 12;
  for (const double value : expected) {
    EXPECT_DOUBLE_EQ(RunCase(driver, module, which, {{kX, kY}})[0], value) << "case " << which;
    ++which;
  }
}

TEST_P(OnDriver, SlangIsRightAtEachLevel) {
  for (const char* level : kSlangLevels) {
    SCOPED_TRACE(level);
    const Spirv module = Repaired(Slang(level));
    ExpectSlangsFunctions(GetParam(), module);
    ExpectSlangsFormulas(GetParam(), module);
  }
}

TEST(Slang, IsRightEmulated) {
  for (const char* level : {"O0", "O2"}) {
    SCOPED_TRACE(level);
    const Spirv module = Repaired(Slang(level), Emulated());
    ExpectSlangsFunctions(DriversWithDoubles().back(), module);
    ExpectSlangsFormulas(DriversWithDoubles().back(), module);
  }
}

TEST(Slang, KeepsTheProgrammersFloatsAndSaysSo) {
  for (const char* level : kSlangLevels) {
    const FixResult result = fix(Slang(level));
    EXPECT_THAT(Names(result.left, kFloatConstant), ElementsAre("pi")) << level;
    EXPECT_THAT(Names(result.left, kNarrowed), ElementsAre("Exp")) << level;
  }
}

TEST(Slang, KeepsItsFormulasWhenOnlyIllegalInstructionsAreAskedFor) {
  Options options;
  options.only_illegal = true;
  const FixResult result = fix(Slang("O1"), options);
  EXPECT_THAT(Names(result.fixed, kExpanded), IsEmpty());
  EXPECT_THAT(Names(result.fixed, kNarrowed), IsEmpty());
  EXPECT_NEAR(RunCase(Lavapipe(), result.words, 0, {{1000}})[0], 3.00000007, 1e-9);
}

void ExpectCubeCl(const Driver& driver, const Options& options) {
  Doubles x = {0.0, -0.0, 1e-300, -1e-20, 9e-6, 1.1e-5, 6.0, -30.0, 1500.0};
  for (int i = -200; i <= 200; ++i) x.push_back(i * i * i * 1.1e-7);
  const std::pair<std::string, double> columns[] = {
      {"Log1p", 1}, {"Expm1", 1},  {"Erf", 1},     {"Log1p", 1},   {"Expm1", 1},
      {"Erf", 1},   {"Log1p", -1}, {"Log1p", 0.5}, {"Expm1", 0.5}, {"Erf", -1}};
  for (const std::string name : {"expansions", "expansions-0.11", "expansions-0.12"}) {
    SCOPED_TRACE(name);
    const Doubles all = RunCubeCl(driver, Repaired(CubeCl(name), options), x);
    for (size_t column = 0; column < std::size(columns); ++column) {
      const auto& [function, factor] = columns[column];
      if (function == "Expm1" && name == "expansions") continue;
      std::vector<Input> inputs;
      Doubles results;
      for (size_t i = 0; i < x.size(); ++i) {
        // Drivers may negate a zero as 0 - x.
        if (x[i] == 0 && factor != 1) continue;
        inputs.push_back({factor * x[i]});
        results.push_back(all[16 * i + column]);
      }
      ExpectRight(function, inputs, results);
    }
    EXPECT_EQ(all[16 * 3 + 10], 0) << "exp(x) - 1 is the programmer's";
  }
}

TEST_P(OnDriver, CubeClIsRightInEachVersion) { ExpectCubeCl(GetParam(), {}); }

TEST_P(OnDriver, EveryFunctionThatSpirvLacksIsUnderOneUlp) {
  const auto check = [](const char* function, const auto& run) {
    const std::vector<Input> inputs = AllInputs(function, 30'000, 3);
    const WorstCase worst = FindWorstCase(function, inputs, run(inputs));
    EXPECT_LT(worst.ulp, 1) << function;
    std::cout << function << " on " << GetParam() << ": " << worst.Describe() << '\n';
  };
  const Spirv slang = Repaired(Slang("O1"));
  int which = 0;
  for (const char* function : {"Log10", "Exp10", "Sinpi", "Cospi", "Tanpi"}) {
    check(function,
          [&](const auto& inputs) { return RunCase(GetParam(), slang, which++, inputs); });
  }
  const Spirv cubecl = Repaired(CubeCl("expansions-0.11"));
  size_t column = 0;
  for (const char* function : {"Log1p", "Expm1", "Erf"}) {
    check(function, [&](const std::vector<Input>& inputs) {
      Doubles values;
      for (const Input& input : inputs) values.push_back(input.x);
      const Doubles all = RunCubeCl(GetParam(), cubecl, values);
      for (size_t i = 0; i < values.size(); ++i) values[i] = all[16 * i + column];
      return values;
    });
    ++column;
  }
}

TEST(CubeCl, IsRightEmulated) { ExpectCubeCl(DriversWithDoubles().back(), Emulated()); }

TEST(CubeCl, KeepsTheProgrammersFormulas) {
  const auto names = [](const std::string& name) {
    return Names(fix(CubeCl(name)).fixed, kExpanded);
  };
  EXPECT_THAT(names("expansions"),
              ElementsAre("Log1p", "Erf", "Log1p", "Erf", "Log1p", "Log1p", "Erf"));
  EXPECT_THAT(names("expansions-0.11"), ElementsAre("Log1p", "Expm1", "Erf", "Log1p", "Expm1",
                                                    "Erf", "Log1p", "Log1p", "Expm1", "Erf"));
  EXPECT_EQ(names("expansions-0.12"), names("expansions-0.11"));
}

// Written after rust-gpu's source, which needs a nightly compiler of its own to run.
Spirv RustGpu(const std::string& body) {
  const AssemblyKernel kernel = {.declarations = R"(
      %one = OpConstant %double 1
      %ten = OpConstant %double 10
      %ln10 = OpConstant %double 2.302585092994046
      %inverse_ln10 = OpConstant %double 0.43429448190325176)",
                                 .body = body};
  return WithGenerator(kernel.Assembled(), kRustGpu);
}

constexpr char kLog1p[] = "%a = OpFAdd %double %x %one\n%result = OpExtInst %double %glsl Log %a";

TEST_P(OnDriver, RustGpuIsRight) {
  const std::pair<const char*, const char*> cases[] = {
      {"Log1p", kLog1p},
      {"Expm1", "%a = OpExtInst %double %glsl Exp %x\n%result = OpFSub %double %a %one"},
      {"Log10", "%a = OpExtInst %double %glsl Log %x\n%result = OpFMul %double %inverse_ln10 %a"},
      {"Exp10", "%a = OpFMul %double %x %ln10\n%result = OpExtInst %double %glsl Exp %a"}};
  for (const auto& [function, body] : cases) {
    const std::vector<Input> inputs = AllInputs(function, 300, 2);
    ExpectUnderOneUlp(GetParam(), Repaired(RustGpu(body)), function, inputs);
    ExpectUnderOneUlp(GetParam(), Repaired(Optimized(RustGpu(body))), function, inputs);
    ExpectUnderOneUlp(SwiftShader(), Repaired(RustGpu(body), Emulated()), function, inputs);
  }
}

TEST_P(OnDriver, RustGpuIsRightAfterItsOptimizerMovedASign) {
  const Spirv module = Repaired(Optimized(RustGpu(R"(
    %a = OpFNegate %double %x
    %b = OpFAdd %double %a %one
    %c = OpExtInst %double %glsl Log %b
    %d = OpExtInst %double %glsl Exp %y
    %e = OpFSub %double %d %one
    %f = OpFNegate %double %e
    %result = OpFMul %double %c %f)")));
  EXPECT_EQ(RunKernel(GetParam(), module, {{0x1p-70, 0x1p-80}})[0], 0x1p-150);
}

Spirv NotEqualFrom(uint32_t generator) {
  return WithGenerator(RustGpu(R"(
    %differ = OpFOrdNotEqual %bool %x %y
    %result = OpSelect %double %differ %one %ln10)"),
                       generator);
}

// naga's header is not laid out like the others.
Spirv NotEqualFromNaga() {
  Spirv module = NotEqualFrom(0);
  module[2] = ReadSpirv(SourcePath("test_shaders/naga/functions.spv"))[2];
  return module;
}

TEST_P(OnDriver, NanDiffersFromEverythingWhateverTheCompilerWrote) {
  const std::vector<Input> inputs = {{NAN, NAN},     {NAN, 2}, {2, NAN},
                                     {0x1p-1074, 0}, {2, 2},   {0.0, -0.0}};
  const auto as_in_c = ElementsAre(1, 1, 1, 1, testing::Ne(1), testing::Ne(1));
  for (const Spirv& module : {NotEqualFrom(kDxc), NotEqualFrom(kCubeCl), NotEqualFromNaga()}) {
    EXPECT_THAT(Names(check(module).findings, kExpanded), ElementsAre("!="));
    EXPECT_THAT(RunKernel(GetParam(), Repaired(module), inputs), as_in_c);
    EXPECT_THAT(RunKernel(SwiftShader(), Repaired(module, Emulated()), inputs), as_in_c);
  }
}

TEST_P(OnDriver, AnOrderedComparisonStaysWhereItCouldBeMeant) {
  Options least;
  least.only_illegal = true;
  for (const Spirv& module :
       {Repaired(NotEqualFrom(kRustGpu)), Repaired(NotEqualFromNaga(), least)}) {
    EXPECT_THAT(RunKernel(GetParam(), module, {{NAN, 2}, {1, 2}}), ElementsAre(testing::Ne(1), 1));
  }
}

TEST(Expansion, IsLeftWhereItsRoundingCouldBeMeant) {
  for (const char* body :
       {// log(1 + x) * x / ((1 + x) - 1), with one sum and with two.
        R"(%a = OpFAdd %double %x %one
              %b = OpExtInst %double %glsl Log %a
              %c = OpFSub %double %a %one
              %result = OpFDiv %double %b %c)",
        R"(%a = OpFAdd %double %x %one
              %b = OpExtInst %double %glsl Log %a
              %x_again = OpLoad %double %x_pointer
              %a_again = OpFAdd %double %one %x_again
              %c = OpFSub %double %a_again %one
              %result = OpFDiv %double %b %c)",
        // (u - 1) / log(u), with u = exp(x).
        R"(%a = OpExtInst %double %glsl Exp %x
              %b = OpFSub %double %a %one
              %c = OpExtInst %double %glsl Log %a
              %result = OpFDiv %double %b %c)",
        R"(%a = OpFAdd %double %x %one
              OpStore %y_pointer %a
              %result = OpExtInst %double %glsl Log %a)",
        // No compiler's order, and no compiler's constant.
        "%a = OpFAdd %double %one %x\n%result = OpExtInst %double %glsl Log %a",
        "%a = OpExtInst %double %glsl Log %x\n%result = OpFMul %double %ten %a"}) {
    EXPECT_THAT(Names(check(RustGpu(body)).findings, kExpanded), IsEmpty()) << body;
  }
}

TEST(Expansion, IsTheProgrammersFormulaInOtherLanguages) {
  EXPECT_THAT(Names(check(WithGenerator(RustGpu(kLog1p), 8)).findings, kExpanded), IsEmpty());
  EXPECT_EQ(RunKernel(Lavapipe(), Repaired(GlslKernel("result = log(x + 1);")), {{1e-20}})[0], 0);
}

TEST(Expansion, LeavesNothingDeadBehind) {
  const Spirv both = RustGpu(R"(
    %a = OpExtInst %double %glsl Log %x
    OpStore %y_pointer %a
    %result = OpFMul %double %inverse_ln10 %a)");
  const Spirv alone = RustGpu(R"(
    %a = OpExtInst %double %glsl Log %x
    %result = OpFMul %double %inverse_ln10 %a)");
  EXPECT_LT(CountOf(Repaired(alone), "OpFunctionCall"), CountOf(Repaired(both), "OpFunctionCall"));
}

TEST(Expansion, IsRecognisedInLinearTime) {
  const auto ticks = [](int count) {
    std::ostringstream body;
    body << "%v0 = OpCopyObject %double %x\n";
    for (int i = 0; i < count; ++i) {
      body << "%s" << i << " = OpFAdd %double %v" << i << " %one\n%v" << i + 1
           << " = OpExtInst %double %glsl Log %s" << i << "\n";
    }
    const Spirv module = RustGpu(body.str() + "%result = OpCopyObject %double %x");
    Options options;
    options.skip_validation = true;
    const std::clock_t start = std::clock();
    EXPECT_EQ(Names(check(module, options).findings, kExpanded).size(), count);
    return static_cast<double>(std::clock() - start);
  };
  // Quadratic would be 256 times.
  EXPECT_LT(ticks(32000), 80 * ticks(2000));
}

TEST(FloatConstant, IsNotFoundInOurOwnCodeAndNeitherIsNarrowing) {
  Spirv module = Repaired(GlslKernel(R"(
    result = radians(x) + degrees(x) + sin(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan(x, y) +
             sinh(x) + tanh(x) + asinh(x) + acosh(x) + atanh(x) + pow(x, y) + exp(x) + log(x) +
             exp2(x) + log2(x) + sqrt(x) + inversesqrt(y) + x / y + mod(x, y) + float(x);)"));
  EXPECT_THAT(Names(check(module).findings, kNarrowed), IsEmpty());
  EXPECT_THAT(Names(check(module).findings, kFloatConstant), IsEmpty());
  module = Repaired(CubeCl("expansions-0.11"));
  EXPECT_THAT(Names(check(module).findings, kFloatConstant), IsEmpty());
  EXPECT_THAT(Names(check(Repaired(Slang("O1"))).findings, kFloatConstant), ElementsAre("pi"));
}

TEST(FloatConstant, IsFoundInProductsQuotientsAndVectors) {
  const AssemblyKernel kernel = {.declarations = R"(
      %float = OpTypeFloat 32
      %double2 = OpTypeVector %double 2
      %two_pi = OpConstant %double 6.2831854820251465
      %e = OpConstant %float 2.718281828
      %ln2 = OpConstant %double -0.69314718246459961
      %ln2s = OpConstantComposite %double2 %ln2 %ln2
      %full_pi = OpConstant %double 3.141592653589793)",
                                 .body = R"(
      %a = OpFMul %double %x %two_pi
      %wide_e = OpFConvert %double %e
      %b = OpFDiv %double %a %wide_e
      %v = OpCompositeConstruct %double2 %a %b
      %w = OpFMul %double2 %ln2s %v
      %result = OpFMul %double %b %full_pi)"};
  const FixResult result = fix(kernel.Assembled());
  EXPECT_THAT(Names(result.left, kFloatConstant), UnorderedElementsAre("pi", "e", "ln 2"));
  EXPECT_EQ(CountOf(result.words, "6.2831854820251465"), 1U);
}

}  // namespace
}  // namespace spirv_fix_f64::test
