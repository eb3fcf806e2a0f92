// math.slang, through a real Slang: its values, and its derivatives against MPFR's differences.
#include "tests/support/slang.h"

#include <cfloat>
#include <cmath>
#include <iostream>
#include <map>
#include <numbers>

#include "tests/compilers/repaired.h"
#include "tests/languages/names.h"
#include "tests/languages/precise.h"
#include "tests/support/pipeline.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

// As in test_shaders/slang/derivatives.slang.
struct Results {
  double value;
  double forward_x;
  double forward_y;
  double backward_x;
  double backward_y;
  double second_x;
  double backward_second_x;
  double backward_second_y;
};

constexpr uint32_t kGroups = 2;
constexpr size_t kCount = size_t{kGroups} * 64;

Spirv CompileSlang(const std::string& file, const std::vector<std::string>& flags) {
  const TempFolder folder;
  std::vector<std::string> command = {
      Slangc(), SourcePath(file),      "-target", "spirv",
      "-I",     SourcePath("include"), "-o",      folder / "out.spv"};
  command.insert(command.end(), flags.begin(), flags.end());
  const ProcessResult result = RunProcess(command);
  if (result.exit_code != 0) throw std::runtime_error("slangc failed: " + result.err);
  EXPECT_EQ(result.err, "");
  return ReadSpirv(folder / "out.spv");
}

// With Slang's optimizer, which is the default and the harder case.
Spirv Differentiated(const std::string& call) {
  return CompileSlang("test_shaders/slang/derivatives.slang", {"-DCALL=" + call});
}

std::vector<Results> Evaluate(const std::string& call, std::vector<Input> inputs) {
  inputs.resize(kCount, inputs.front());
  return RunCompute<Results>(DriversWithDoubles().back(), Repaired(Differentiated(call)), inputs,
                             kCount, kGroups);
}

// As in test_shaders/slang/by_name.slang.
struct ByName {
  double value;
  double forward;
  double backward;
};

Spirv DifferentiatedByName(const std::string& call, const std::string& type) {
  return CompileSlang("test_shaders/slang/by_name.slang",
                      {"-DNAME=" + call.substr(0, call.find('(')), "-DTYPE=" + type,
                       call.ends_with("y)") ? "-DARITY=2" : "-DARITY=1"});
}

ByName EvaluateByName(const Spirv& module, Input at) {
  return RunCompute<ByName>(DriversWithDoubles().back(), Repaired(module), std::vector{at}, 1)[0];
}

// In ULP of the truth, or of `least` where that is larger.
double ErrorOf(double result, const Precise& truth, double least = DBL_MIN) {
  const double size = std::max(std::abs(truth.rounded()), least);
  const double error = ((result - truth) / std::ldexp(DBL_EPSILON, std::ilogb(size))).rounded();
  return std::isnan(error) ? HUGE_VAL : std::abs(error);
}

using Surface = std::function<Precise(const Precise&, const Precise&)>;

Surface Of(Precise::Unary function) {
  return [=](const Precise& x, const Precise&) { return x.Then(function); };
}

Surface Of(Precise::Binary function) {
  return [=](const Precise& x, const Precise& y) { return x.Then(function, y); };
}

// Newton's method, from the oracle's double.
Surface InverseOf(const Surface& forward, const char* name) {
  return [=](const Precise& x, const Precise&) {
    const Curve curve = [&](const Precise& y) { return forward(y, 0); };
    Precise y = Truth(name, {x.rounded()}).rounded();
    for (int step = 0; step < 3; ++step) y = y - (curve(y) - x) / Derivative(curve)(y);
    return y;
  };
}

int LogGamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

struct Reference {
  Surface function;
  double low;
  double high;
  // Where the derivative is delicate.
  std::vector<double> points = {};
};

const Reference& ReferenceOf(std::string_view name) {
  constexpr double kZeroOfDigamma = 1.4616321449683622;
  const Surface normal = [](const Precise& x, const Precise&) { return NormalDistribution(x); };
  static const std::map<std::string_view, Reference> references = {
      {"Log1p", {Of(mpfr_log1p), -1, 9, {1e-20, 1e100}}},
      {"Expm1", {Of(mpfr_expm1), -40, 40, {700}}},
      {"Log10", {Of(mpfr_log10), 0, 100, {1e-100, 1e100}}},
      {"Exp10", {Of(mpfr_exp10), -200, 200}},
      {"Sinpi", {Of(mpfr_sinpi), -9, 9, {0.5 + 0x1p-30}}},
      {"Cospi", {Of(mpfr_cospi), -9, 9, {1 + 0x1p-30}}},
      {"Tanpi", {Of(mpfr_tanpi), -9, 9, {0.5 + 0x1p-30}}},
      {"Erf", {Of(mpfr_erf), -8, 8}},
      {"Erfc", {Of(mpfr_erfc), -5, 25}},
      {"Erfinv", {InverseOf(Of(mpfr_erf), "Erfinv"), -1, 1, {1 - 0x1p-50, -1 + 0x1p-40}}},
      {"Erfcinv", {InverseOf(Of(mpfr_erfc), "Erfcinv"), 0, 2, {1e-100, 1e-30, 2 - 0x1p-50}}},
      {"Normcdf", {normal, -35, 8}},
      {"Normcdfinv", {InverseOf(normal, "Normcdfinv"), 0, 1, {1e-100, 1e-30, 1 - 0x1p-50}}},
      {"Cbrt", {Of(mpfr_cbrt), -100, 100, {1e-100, 1e100}}},
      {"Hypot", {Of(mpfr_hypot), -100, 100}},
      {"Tgamma", {Of(mpfr_gamma), 0, 12, {1e-30, kZeroOfDigamma, 1.46, 170}}},
      {"Lgamma", {Of(LogGamma), 0, 12, {1e-30, kZeroOfDigamma, 1.46, 1e30}}},
      {"Fmod", {Of(mpfr_fmod), -100, 100, {1e12}}},
      {"Remainder", {Of(mpfr_remainder), -100, 100, {1e12}}},
  };
  return references.at(name);
}

std::vector<Input> InputsIn(double low, double high, const std::vector<double>& points = {}) {
  Random random(14);
  std::vector<Input> inputs(kCount);
  for (Input& input : inputs) input = {random.Uniform(low, high), random.Uniform(low, high)};
  for (size_t i = 0; i < points.size(); ++i) inputs[i].x = points[i];
  return inputs;
}

// The bounds that docs/slang.md states.
constexpr double kSlopeUlp = 8;
constexpr double kDigammaUlp = 5;

class Slang : public testing::Test {
 protected:
  void SetUp() override { RequireSlang(); }
};

class SlangName : public Slang, public testing::WithParamInterface<size_t> {};
INSTANTIATE_TEST_SUITE_P(, SlangName, testing::Range<size_t>(0, kCFunctions.size()),
                         [](const auto& row) { return std::string(kCFunctions[row.param].name); });

TEST_P(SlangName, HasItsValueAndItsDerivatives) {
  const std::string_view name = kCFunctions[GetParam()].name;
  const Reference& reference = ReferenceOf(name);
  const std::vector<Input> inputs = InputsIn(reference.low, reference.high, reference.points);
  const std::vector<Results> results = Evaluate(GlslCall(name), inputs);
  double worst = 0;
  double worst_second = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input at = inputs[i];
    const Results& result = results[i];
    SCOPED_TRACE(testing::Message() << std::hexfloat << at.x << ", " << at.y);
    EXPECT_LT(Truth(name, at).ErrorOf(result.value), 1);
    const Curve by_x = Derivative([&](const Precise& x) { return reference.function(x, at.y); });
    const Precise slope_x = by_x(at.x);
    const Precise slope_y =
        kCFunctions[GetParam()].arity == 1
            ? Precise(0)
            : Derivative([&](const Precise& y) { return reference.function(at.x, y); })(at.y);
    // The differences leave a trace where the truth is 0.
    const double least = std::abs(slope_x.rounded()) * 0x1p-40;
    const double error = std::max(
        {ErrorOf(result.forward_x, slope_x), ErrorOf(result.backward_x, slope_x),
         ErrorOf(result.forward_y, slope_y, least), ErrorOf(result.backward_y, slope_y, least)});
    EXPECT_LT(error, kSlopeUlp);
    worst = std::max(worst, error);
    // Slang's rules for a product or a quotient can cancel, so this one is judged by the first.
    if (i % 8 != 7) continue;
    const Precise bend = Derivative(by_x)(at.x);
    const double scale = std::abs((slope_x / at.x).rounded());
    const double second = std::max(ErrorOf(result.second_x, bend, scale),
                                   ErrorOf(result.backward_second_x, bend, scale));
    EXPECT_LT(second, 4 * kSlopeUlp);
    worst_second = std::max(worst_second, second);
  }
  std::cout << name << "'s derivatives: " << worst << " ULP, and " << worst_second << " ULP\n";
}

void ExpectDerivativesByName(const std::string& call, const std::string& type,
                             const Surface& function) {
  SCOPED_TRACE(call + " on " + type);
  constexpr Input kAt = {0.7, 0.3};
  const Curve curve = [&](const Precise& x) { return function(x, kAt.y); };
  const Spirv module = DifferentiatedByName(call, type);
  EXPECT_THAT(Names(check(module).findings, Finding::Kind::kMath),
              testing::Contains(testing::StartsWith("OpenCL.std ")));
  const ByName result = EvaluateByName(module, kAt);
  EXPECT_LT(ErrorOf(result.value, curve(kAt.x)), call == "digamma(x)" ? kDigammaUlp : 1);
  EXPECT_LT(ErrorOf(result.forward, Derivative(curve)(kAt.x)), kSlopeUlp);
  EXPECT_LT(ErrorOf(result.backward, Derivative(curve)(kAt.x)), kSlopeUlp);
}

TEST_P(SlangName, CanBeDifferentiatedByName) {
  const std::string_view name = kCFunctions[GetParam()].name;
  const Surface& function = ReferenceOf(name).function;
  ExpectDerivativesByName(GlslCall(name), "double", function);
  ExpectDerivativesByName(GlslCall(name), GetParam() % 2 == 0 ? "double2" : "double2x2", function);
}

TEST_F(Slang, DigammaCanBeDifferentiatedByName) {
  ExpectDerivativesByName("digamma(x)", "double", Of(mpfr_digamma));
  ExpectDerivativesByName("digamma(x)", "double2", Of(mpfr_digamma));
}

TEST_F(Slang, ItsOwnFunctionsOnFloatsCanStillBeDifferentiatedByName) {
  const std::pair<const char*, double> slopes[] = {{"log10(x)", 1 / (7 * std::numbers::ln10)},
                                                   {"fmod(x, y)", 1}};
  for (const auto& [call, slope] : slopes) {
    for (const char* type : {"float", "float2"}) {
      SCOPED_TRACE(std::string(call) + " on " + type);
      const Spirv module = DifferentiatedByName(call, type);
      EXPECT_THAT(Disassemble(module), testing::Not(testing::HasSubstr("OpenCL")));
      const ByName result = EvaluateByName(module, {7, 2});
      EXPECT_NEAR(result.forward, slope, 1e-6);
      EXPECT_NEAR(result.backward, slope, 1e-6);
    }
  }
}

TEST_F(Slang, DigammaIsWithinItsBound) {
  for (const auto& [low, high] :
       {std::pair(0.0, 3.0), {1.4616, 1.4617}, {3, 1e3}, {0, DBL_MAX}, {-50, 0}}) {
    const std::vector<Input> inputs = InputsIn(low, high);
    const std::vector<Results> results = Evaluate("digamma(x)", inputs);
    double worst = 0;
    double worst_slope = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const double x = inputs[i].x;
      // Below 0, it is a difference of two terms of about this size, and has zeros.
      const double least = x < 0 ? 1 + std::log1p(-x) : DBL_MIN;
      worst = std::max(worst, ErrorOf(results[i].value, Precise(x).Then(mpfr_digamma), least));
      const Precise slope = Derivative([](const Precise& at) { return at.Then(mpfr_digamma); })(x);
      // A driver may flush a subnormal.
      if (slope.rounded() < DBL_MIN) continue;
      worst_slope = std::max({worst_slope, ErrorOf(results[i].forward_x, slope),
                              ErrorOf(results[i].backward_x, slope)});
    }
    EXPECT_LT(worst, kDigammaUlp) << "from " << low << " to " << high;
    EXPECT_LT(worst_slope, kSlopeUlp) << "from " << low << " to " << high;
    std::cout << "digamma from " << low << " to " << high << ": " << worst
              << " ULP, and its derivative " << worst_slope << " ULP\n";
  }
}

TEST_F(Slang, DerivativesHaveTheirLimitsAtTheEnds) {
  const auto slope = [](const std::string& call, double x) {
    return Evaluate(call, {{x, 0}})[0].backward_x;
  };
  EXPECT_EQ(slope("normcdf(x)", -HUGE_VAL), 0);
  EXPECT_EQ(slope("normcdfinv(x)", 1), HUGE_VAL);
  EXPECT_EQ(slope("hypot(x, y)", 0), 0);
  EXPECT_EQ(slope("lgamma(x)", HUGE_VAL), HUGE_VAL);
  EXPECT_DOUBLE_EQ(Evaluate("hypot(x, y)", {{1.5e308, 1.5e308}})[0].backward_x, std::sqrt(0.5));
  EXPECT_EQ(Evaluate("fmod(x, y)", {{1e300, 1e-10}})[0].forward_x, 1);
}

// The results here are normal numbers or 0, but the plain formulas for them overflow or underflow.
class SlangAtExtremes : public Slang {
 protected:
  static void ForEach(const std::string& call, const std::vector<Input>& inputs,
                      const std::function<void(Input, const Results&)>& expect) {
    const Spirv module = Repaired(Differentiated(call));
    std::vector<Input> padded = inputs;
    padded.resize(kCount, inputs.front());
    for (const Driver& driver : DriversWithDoubles()) {
      const auto results = RunCompute<Results>(driver, module, padded, kCount, kGroups);
      for (size_t i = 0; i < inputs.size(); ++i) {
        SCOPED_TRACE(testing::Message() << call << " on " << driver << " at " << std::hexfloat
                                        << inputs[i].x << ", " << inputs[i].y);
        expect(inputs[i], results[i]);
      }
    }
  }
};

TEST_F(SlangAtExtremes, LgammaHasItsDerivatives) {
  const Curve slope = [](const Precise& x) { return x.Then(mpfr_digamma); };
  ForEach("lgamma(x)", {{1e-150}, {1e160}, {1e300}, {4e307}, {4.6e307}, {1e308}, {DBL_MAX}},
          [&](Input at, const Results& result) {
            EXPECT_LT(ErrorOf(result.forward_x, slope(at.x)), kSlopeUlp);
            EXPECT_LT(ErrorOf(result.backward_x, slope(at.x)), kSlopeUlp);
            const Precise second = Derivative(slope)(at.x);
            if (second.rounded() < DBL_MIN) return;
            EXPECT_LT(ErrorOf(result.second_x, second), kSlopeUlp);
            EXPECT_LT(ErrorOf(result.backward_second_x, second), kSlopeUlp);
          });
}

TEST_F(SlangAtExtremes, RemaindersHaveTheirGradients) {
  for (const char* name : {"Fmod", "Remainder"}) {
    ForEach(GlslCall(name),
            {{1.7e308, 1e308},
             {-DBL_MAX, 7e307},
             {DBL_MAX, -3},
             {5e-308, 3e-308},
             {4e-308, 3e-308},
             {1.5, 3e-308}},
            [&](Input at, const Results& result) {
              const Precise slope = (ReferenceOf(name).function(at.x, at.y) - at.x) / at.y;
              EXPECT_LT(ErrorOf(result.forward_y, slope), 1);
              EXPECT_LT(ErrorOf(result.backward_y, slope), 1);
            });
  }
}

TEST_F(SlangAtExtremes, HypotHasItsSecondDerivatives) {
  ForEach("hypot(x, y)", {{3, -4}, {3e200, 4e200}, {-3e-200, 4e-200}, {1, 1e-20}, {1e-100, 1e-300}},
          [](Input at, const Results& result) {
            const Precise distance = Precise(at.x).Then(mpfr_hypot, at.y);
            const Precise factor = at.y / (distance * distance * distance);
            EXPECT_LT(ErrorOf(result.second_x, factor * at.y), kSlopeUlp);
            EXPECT_LT(ErrorOf(result.backward_second_x, factor * at.y), kSlopeUlp);
            EXPECT_LT(ErrorOf(result.backward_second_y, factor * -at.x), kSlopeUlp);
          });
}

TEST_F(SlangAtExtremes, BellCurvesAreFlat) {
  for (const char* call : {"erf(x)", "normcdf(x)"}) {
    ForEach(call, {{41}, {1e200}, {-DBL_MAX}, {HUGE_VAL}}, [](Input, const Results& result) {
      EXPECT_THAT((std::vector{result.forward_x, result.backward_x, result.second_x,
                               result.backward_second_x}),
                  testing::Each(0));
    });
  }
}

// Slang has these built in, by formulas that lose digits.
TEST_F(Slang, EveryCallOnDoublesReachesOurFunction) {
  const std::pair<const char*, const char*> calls[] = {
      {"log10(double3(y, x, y)).y", "log10(x)"},
      {"exp10(double2x3(y, y, y, y, x, y))[1][1]", "exp10(x)"},
      {"fmod(double2(y, x), 2.0).y", "fmod(x, 2)"}};
  const std::vector<Input> inputs = InputsIn(0, 9);
  for (const auto& [call, scalar] : calls) {
    EXPECT_THAT(Names(check(Differentiated(call)).findings, Finding::Kind::kMath),
                testing::AllOf(testing::Not(testing::IsEmpty()),
                               testing::Each(testing::StartsWith("OpenCL.std "))));
    const std::vector<Results> results = Evaluate(call, inputs);
    const std::vector<Results> expected = Evaluate(scalar, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_EQ(results[i].value, expected[i].value) << call;
      EXPECT_EQ(results[i].forward_x, expected[i].forward_x) << call;
      EXPECT_EQ(results[i].backward_x, expected[i].backward_x) << call;
      EXPECT_DOUBLE_EQ(results[i].second_x, expected[i].second_x) << call;
      EXPECT_DOUBLE_EQ(results[i].backward_second_x, expected[i].backward_second_x) << call;
    }
  }
}

TEST_F(Slang, ACallOnFloatsStaysSlangsOwn) {
  EXPECT_THAT(Disassemble(Differentiated("double(log10(float(x)))")),
              testing::Not(testing::HasSubstr("OpenCL")));
}

TEST_F(Slang, TheJobCompilesAtEveryLevel) {
  for (const char* level : {"-O0", "-O1", "-O2"}) {
    const Spirv job = CompileSlang("test_shaders/kernels/black_scholes.slang", {level, "-g"});
    EXPECT_THAT(Names(fix(job).fixed, Finding::Kind::kMath),
                testing::Contains("OpenCL.std normcdfinv"))
        << level << ": " << fix(job).error;
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
