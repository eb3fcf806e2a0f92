// Calls that a compiler computes in float, between conversions from and to double.
#include <cmath>

#include "tests/compilers/repaired.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

using enum Finding::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uint32_t kDxc = 14;
constexpr double kX = 1.1;
constexpr double kY = 2.3;

Spirv Hlsl(const std::string& statements) {
  return CompileGlsl(R"(
    [[vk::binding(0)]] RWStructuredBuffer<double2> inputs;
    [[vk::binding(1)]] RWStructuredBuffer<double> outputs;
    [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
      double2 v = inputs[id.x];
      double x = v.x, y = v.y, result;
      )" + statements + "\noutputs[id.x] = result; }",
                     "comp", {"-D", "-e", "main", "-Od"});
}

Spirv Of(const std::string& expression) { return Hlsl("result = " + expression + ";"); }

void ExpectValue(const Driver& driver, const Spirv& module, Input input, double expected) {
  for (const Spirv& form : {module, Optimized(module)}) {
    const Spirv repaired = Repaired(form);
    EXPECT_DOUBLE_EQ(RunKernel(driver, repaired, {input})[0], expected);
  }
}

TEST_P(OnDriver, EachHlslFunctionIsUnderOneUlp) {
  for (const auto& [call, function] : {std::pair{"exp(x)", "Exp"},
                                       {"log10(x)", "Log10"},
                                       {"log10(v).x", "Log10"},
                                       {"atan2(x, y)", "Atan2"},
                                       {"pow(v, y).x", "Pow"}}) {
    const std::vector<Input> inputs = AllInputs(function, 300, 3);
    ExpectUnderOneUlp(GetParam(), Repaired(Of(call)), function, inputs);
    ExpectUnderOneUlp(GetParam(), Repaired(Optimized(Of(call))), function, inputs);
    ExpectUnderOneUlp(SwiftShader(), Repaired(WithGenerator(Of(call), kDxc), Emulated()), function,
                      inputs);
  }
}

TEST_P(OnDriver, HlslIsWidenedThoughItsSourceLanguageIsStripped) {
  Options options;
  options.optimizer_flags = {"--strip-debug", "-O"};
  const FixResult result = fix(Of("exp(x)"), options);
  ASSERT_TRUE(result.ok()) << result.error;
  ExpectUnderOneUlp(GetParam(), result.words, "Exp", AllInputs("Exp", 100, 3));
  EXPECT_EQ(CountOf(result.words, "OpName"), 0U);
}

TEST_P(OnDriver, EveryHlslIntrinsicIsWidened) {
  const double length = std::hypot(kX, kY);
  const double dot = kX * kX + kY * kY;
  const std::pair<const char*, double> cases[] = {
      {"sqrt(x)", std::sqrt(kX)},
      {"rsqrt(x)", 1 / std::sqrt(kX)},
      {"frac(x)", kX - 1},
      {"floor(x * 1e9 + 0.5)", 1100000000},
      {"ceil(x * 1e9 + 0.5)", 1100000001},
      {"int(floor(x * 1e9 + 1.5))", 1100000001},
      {"fmod(y, x)", kY - 2 * kX},
      {"length(v)", length},
      {"distance(v, -v)", 2 * length},
      {"normalize(v).x", kX / length},
      {"dot(v, v)", dot},
      {"cross(v.xyx, v.yxx).z", kX * kX - kY * kY},
      {"reflect(v, v).x", kX - 2 * dot * kX},
      {"lerp(x, y, 0.1)", kX + (kY - kX) * 0.1},
      {"smoothstep(0, y, x)", kX / kY * (kX / kY) * (3 - 2 * kX / kY)},
      {"step(x + 1e-12, x)", 0},
      {"min(x, y)", kX},
      {"max(x, y)", kY},
      {"clamp(y, 0, x)", kX},
      {"saturate(x - 1)", kX - 1},
      {"sign(x * 1e-100)", 1},
      {"isinf(x * 1e100)", 0},
      {"isfinite(x * 1e100)", 1},
      {"degrees(x)", True("Degrees", kX)}};
  for (const auto& [expression, value] : cases) {
    SCOPED_TRACE(expression);
    ExpectValue(GetParam(), Of(expression), {kX, kY}, value);
    EXPECT_EQ(CountOf(Repaired(Of(expression)), "OpFConvert %float"), 0U);
  }
  ExpectValue(GetParam(), Hlsl("double whole; result = modf(y, whole); result += whole * 4;"),
              {kX, kY}, kY - 2 + 8);
  ExpectValue(GetParam(), Hlsl("double s, c; sincos(x, s, c); result = s + c;"), {kX, kY},
              True("Sin", kX) + True("Cos", kX));
}

TEST_P(OnDriver, WideningPassesThroughSelectsPhisAndVariables) {
  const double e = True("Exp", kX);
  const std::pair<const char*, double> cases[] = {
      {"result = max(exp(x), 1);", e},
      {"result = exp(x) > exp(x + 1e-12) ? 0 : exp(x);", e},
      {"result = exp(x) < exp(x + 1e-12) ? exp(x) : 0;", e},
      {"float t = id.x; if (y > 0) t = exp(x); result = t;", e},
      {"float t = id.x; for (int i = 0; i < y; ++i) t += exp(x); result = t;", 3 * e},
      {"float2 t = 0; t.y = exp(x); result = t[id.x + 1];", e},
      {"float t[2]; t[id.x] = exp(x); t[1 - id.x] = 0; result = t[0];", e},
      {"float2x2 m = float2x2(exp(v), 1, 0); result = mul(m, float2(1, 0)).x;", e}};
  for (const auto& [statements, value] : cases) {
    SCOPED_TRACE(statements);
    ExpectValue(GetParam(), Hlsl(statements), {kX, kY}, value);
  }
}

TEST_P(OnDriver, WideningTakesNoFloatConstantForExact) {
  const std::tuple<const char*, double, double> cases[] = {
      {"log10(x)", 1000, 3},
      {"20 * log10(x)", 1000, 60},
      {"-log10(x) / 3", 1000, -1},
      {"pow(x, 0.1)", 1e10, 10},
      {"pow(x, 1.0 / 3)", 1000, 10},
      {"log(x) / log(10.0)", 1000, 3},
      {"sqrt(x) * 273.15", 4, 546.3},
      {"sqrt(x) / 7.3", 4, 2 / 7.3},
      {"atan(x) * 180 / 3.141592653589793", 1, 45}};
  for (const auto& [expression, x, value] : cases) {
    SCOPED_TRACE(expression);
    EXPECT_DOUBLE_EQ(RunKernel(GetParam(), Repaired(Of(expression)), {{x}})[0], value);
    EXPECT_DOUBLE_EQ(RunKernel(GetParam(), Repaired(Optimized(Of(expression))), {{x}})[0], value);
  }
}

TEST_P(OnDriver, WideningNeverTakesOneOfTwoEqualOperands) {
  for (const char* statements :
       {"outputs[99] = (float)y; result = step(y, x) - 1;",
        "outputs[99] = (float)y; result = distance(x, y);",
        "float kept = y; result = 1; if (kept > 0) result = sqrt(x) - sqrt(y);",
        "float e = exp(x); outputs[99] = asint(e); result = e - exp(y);"}) {
    const Spirv module = Hlsl(statements);
    EXPECT_EQ(RunKernel(GetParam(), Repaired(module), std::vector<Input>(128, {0.3, 0.3}))[0], 0)
        << statements;
    EXPECT_THAT(Names(fix(module).left, kNarrowed), testing::Not(IsEmpty())) << statements;
  }
}

TEST(Narrowing, IsLeftWithANoteWhereWideningCouldDoHarm) {
  for (const char* statements :
       {"float hi = float(x); result = exp(hi) * (1 + (x - hi));",
        "result = exp(float(x)) * (1 + (x - float(x)));",
        "float f = float(x); result = f > 1 ? 0 : sqrt(1 - f);",
        "float hi = sqrt(x); inputs[id.x].x = asuint(hi); double h = hi; result = x - h * h;",
        "result = sqrt(x) == asfloat(id.y);", "result = floor(log(x) / log(7.0));"}) {
    SCOPED_TRACE(statements);
    for (const Spirv& module : {Hlsl(statements), Optimized(Hlsl(statements))}) {
      const FixResult result = fix(module, Widened());
      EXPECT_THAT(Names(result.fixed, kNarrowed), IsEmpty());
      EXPECT_THAT(Names(result.left, kNarrowed), testing::SizeIs(1));
    }
  }
}

TEST(Narrowing, IsNotSeenInACastAlone) {
  for (const char* expression : {"float(x)", "x - float(x)", "float(x) * 0.5 + exp(float(id.x))"}) {
    EXPECT_THAT(Names(check(Of(expression)).findings, kNarrowed), IsEmpty()) << expression;
  }
  // DXC has a max for doubles.
  EXPECT_THAT(Names(check(WithGenerator(Of("max(float(x), 1)"), kDxc)).findings, kNarrowed),
              IsEmpty());
}

TEST(Narrowing, IsUndoneInHlslUnlessThatIsTurnedOff) {
  const Spirv module = Of("exp(x)");
  for (const auto flag : {&Options::no_widen, &Options::only_illegal}) {
    Options options;
    options.*flag = true;
    const FixResult result = fix(module, options);
    EXPECT_EQ(CountOf(result.words, "OpExtInst %float"), 1U);
    EXPECT_THAT(Names(result.left, kNarrowed), ElementsAre("Exp"));
  }
  Options stripped;
  stripped.optimizer_flags = {"--strip-debug"};
  EXPECT_EQ(CountOf(fix(module, stripped).words, "OpExtInst %float"), 0U);
}

TEST_P(OnDriver, NarrowingInGlslIsUndoneOnRequest) {
  for (const char* statements :
       {"result = double(max(exp(float(x)), 1.0));",
        "float e = exp(float(x)); result = e > 1 ? e : 1;",
        "int n; float m = frexp(exp(float(x)), n); result = ldexp(m, n);"}) {
    const Spirv module = GlslKernel(statements);
    EXPECT_THAT(Names(fix(module).fixed, kNarrowed), IsEmpty());
    EXPECT_THAT(Names(fix(module).left, kNarrowed), testing::Not(IsEmpty()));
    ExpectUnderOneUlp(GetParam(), Repaired(module, Widened()), "Exp", {{kX}, {100.3}});
  }
  EXPECT_THAT(Names(check(GlslKernel("result = int(floor(float(x)));")).findings, kNarrowed),
              IsEmpty());
}

TEST(Narrowing, TheCommandNotesWhatItLeavesWithTheLine) {
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", CompileGlsl(R"(#version 450
    layout(binding = 0) buffer Data { double x, y; };
    void main() {
      x = exp(float(x));
      y *= 3.1415927410125732lf;
    })",
                                            "comp", {"-g"}));
  const ProcessResult result =
      RunProcess({TOOL, "--quiet", folder / "in.spv", "-o", folder / "out"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.err, HasSubstr(":4: note: Exp on a double is computed in float; --widen"));
  EXPECT_THAT(result.err, HasSubstr(":5: note: pi has only a float's digits"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
