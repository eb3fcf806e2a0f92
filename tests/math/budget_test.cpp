// Checks the error budgets that the comments in numerics/math state, and prints their terms.
#include "tests/math/budget.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <iostream>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "numerics/algorithms.h"
#include "numerics/math/pow_constant.h"
#include "tests/math/host_math.h"
#include "tests/math/tracked.h"
#include "tests/support/oracle.h"

namespace spirv_fix_f64::test {
namespace {

TrackedForm FormOf(MathFunction function) {
  return {RowOf(function).name,
          [function]<class F>(F x, F y) { return kAlgorithms<F>[IndexOf(function)](x, y); }};
}

TrackedForm FormInGroup(MathFunction function) {
  return {RowOf(function).name, [function](auto x, auto) { return InGroup(function, x); }};
}

Input Positive(double x, double y) { return {std::fabs(x), y}; }
Input OnePlus(double t, double /*unused*/) { return {1 + std::fabs(t)}; }
Input OneMinus(double t, double /*unused*/) { return {std::copysign(1 - std::fabs(t), t)}; }
Input Turned(double quarters, double r) {
  return {std::round(quarters) * std::numbers::pi / 2 + r};
}
Input WholeTurns(double turns, double r) { return Turned(4 * std::round(turns), r); }
Input NearHalves(double halves, double f) { return {std::round(halves) / 2 + f}; }
// Near where e^x is 3/4 times a power of two.
Input NearSliver(double exponent, double offset) {
  return {std::round(exponent) * std::numbers::ln2 + std::log(0.75) + offset};
}
Input WithSlope(double x, double slope) { return {x * slope, x}; }
Input WithLog2OfPower(double x, double log2) {
  return {std::fabs(x), log2 / std::log2(std::fabs(x))};
}
// The budget is largest where the exponential's reduction takes a step. That is within 0.02 in log2
// of 3/2 times a power of two.
Input WithPowerNearAStep(double x, double log2) {
  const double whole = std::round(log2);
  return WithLog2OfPower(x, whole + std::log2(1.5) + (log2 - whole) / 25);
}
// With a fused fma the steps are at sqrt(2) times a power of two.
Input WithPowerNearAFusedStep(double x, double log2) {
  const double whole = std::round(log2);
  return WithLog2OfPower(x, whole + 0.5 + (log2 - whole) / 25);
}
Input WithIntegerExponent(double x, double log2) {
  return {x, std::round(WithLog2OfPower(x, log2).y)};
}

Input TwoMinus(double t, double /*unused*/) { return {2 - std::fabs(t)}; }
Input Negative(double x, double /*unused*/) { return {-std::fabs(x)}; }
Input NearPole(double whole, double f) { return {f - std::fabs(std::round(whole))}; }

constexpr Magnitudes kSubnormal = {DBL_TRUE_MIN, DBL_MIN};
constexpr Magnitudes kNormal = {DBL_MIN, DBL_MAX};

// One region for each path of the algorithm, and for each of its cases whose budget differs.
std::vector<Region> RegionsOf(MathFunction function) {
  constexpr Region kTinyArguments = {"tiny and subnormal", {DBL_TRUE_MIN, kTiny}};
  switch (function) {
    using enum MathFunction;
    case kRadians:
    case kDegrees:
      return {{"usual", {0x1p-1000, 0x1p1000}},
              {"near underflow", {0x1p-1032, 0x1p-1000}},
              {"subnormal", kSubnormal},
              {"near overflow", {0x1p1000, DBL_MAX}}};
    case kSin:
    case kCos:
    case kTan:
      return {{"unreduced", {0x1p-30, 0.785}},
              {"first turns", {0.785, 8}},
              {"reduced", {8, 0x1.9p22}},
              {"most turns", {0x1p21, 0x1.fdp21}, {0.25, 0.786}, Turned},
              {"whole turns", {1, 0x1.fdp19}, {0.25, 0.785}, WholeTurns},
              {"near a quarter turn", {1, 0x1.fdp21}, {0x1p-40, 0x1p-4}, Turned},
              {"moderate", {0x1.9p22, 0x1p31}},
              {"most moderate turns", {0x1p29, 0x1.45p30}, {0.25, 0.786}, Turned},
              {"moderate, near a quarter turn", {1, 0x1.45p30}, {0x1p-60, 0x1p-4}, Turned},
              {"huge", {0x1p31, DBL_MAX}},
              kTinyArguments};
    case kAsin:
    case kAcos:
      return {{"series", {0x1p-60, 0.5}},
              {"folded", {0.5, 1}},
              {"near 1", {0x1p-53, 0x1p-4}, {}, OneMinus},
              kTinyArguments};
    case kAtan:
      return {{"series", {0x1p-30, 0.5}},
              {"one eighth", {0.5, 2}},
              {"two eighths", {2, 64}},
              {"huge", {64, DBL_MAX}},
              kTinyArguments};
    case kAtan2:
      return {{"flat", {1, 2}, {0x1p-70, 0.5}, WithSlope},
              {"one eighth", {1, 2}, {0.5, 2}, WithSlope},
              {"two eighths", {1, 2}, {2, 64}, WithSlope},
              {"huge", {0x1p119, 0x1p1020}, {0x1p-4, 8}, WithSlope},
              {"subnormal", kSubnormal, {0x1p-4, 8}, WithSlope},
              {"near underflow", {0x1p100, 0x1p101}, {0x1p-1030, 0x1p-1020}, WithSlope},
              {"any", kNormal, kNormal}};
    case kSinh:
    case kCosh:
      return {{"near zero", {0x1p-30, 0x1p-5}},
              {"k = 0", {0x1p-5, 0.3465}},
              {"k = 1, under 1", {0.3465, 1}},
              {"k = 1, from 1 on", {1, 1.0397}},
              {"4^-k is near the last bit", {17, 20}},
              {"k = 2 to 64", {1.0397, 44.7}},
              {"large", {44.7, 708}},
              {"near overflow", {708, 710.5}},
              kTinyArguments};
    case kTanh:
      return {{"near zero", {0x1p-30, 0x1p-5}},
              {"series", {0x1p-5, kTanhSeriesLimit}},
              {"k = 2 and 3", {kTanhSeriesLimit, 1.22}},
              {"k = 4 to 32", {1.22, 11.26}},
              {"k over 32", {11.26, 18.5}},
              {"near 1", {18.5, 40}},
              kTinyArguments};
    case kAsinh:
      return {{"series", {0x1p-30, kAsinhSeriesLimit}},
              {"k = 0", {kAsinhSeriesLimit, 0.3535}},
              {"small k", {0.3535, 8}},
              {"large k", {8, 0x1p59}},
              {"huge", {0x1p59, DBL_MAX}},
              kTinyArguments};
    case kAcosh:
      return {{"k = 0", {0x1p-52, 0.0606}, {}, OnePlus},
              {"small k", {0.0606, 8}, {}, OnePlus},
              {"large k", {8, 0x1p59}, {}, OnePlus},
              {"huge", {0x1p59, DBL_MAX}, {}, OnePlus}};
    case kAtanh:
      return {{"x itself", {0x1p-30, 0x1p-27}},
              {"k = 0", {0x1p-27, 0.1715}},
              {"k = 1", {0.1715, 0.4776}},
              {"larger k", {0x1p-53, 0.5224}, {}, OneMinus},
              kTinyArguments};
    case kExp:
      return {{"small", {0x1p-60, 2}},
              {"usual", {2, 708}},
              {"sliver", {0.25, 1020}, {0x1p-40, 0x1p-18}, NearSliver},
              {"sliver near underflow", {1021.5, 1022.5}, {0x1p-40, 0x1p-18}, NearSliver},
              {"near overflow and underflow", {708, 711}},
              {"far into underflow", {711, 750}},
              kTinyArguments};
    case kExp2:
      return {{"small", {0x1p-60, 2}},
              {"usual", {2, 1021}},
              {"near overflow and underflow", {1021, 1025}},
              {"far into underflow", {1025, 1080}},
              kTinyArguments};
    case kLog:
    case kLog2:
    case kLog10:
      return {{"k = 0", {0.7072, 1.4142}, {}, Positive},
              {"small k", {0.125, 8}, {}, Positive},
              {"normal", kNormal, {}, Positive},
              {"subnormal", kSubnormal, {}, Positive}};
    case kLog1p:
      return {{"small", {0x1p-60, 0.25}},
              {"k = -1 and 0", {0.25, 0.625}},
              {"small k", {0.5, 16}, {}, Positive},
              {"large k", {16, DBL_MAX}, {}, Positive},
              {"near -1 and 1", {0x1p-53, 0.375}, {}, OneMinus},
              kTinyArguments};
    case kExpm1:
      return {{"small", {0x1p-60, 0.28}},
              {"k = -1 to 1", {0.28, 1.1}},
              {"near a step", {0.25, 53}, {0x1p-40, 0x1p-10}, NearSliver},
              {"near the ends of k = 0", {0.25, 1.25}, {0x1p-40, 0x1p-14}, NearSliver},
              {"usual", {1.1, 37}},
              {"1 is near the last bit", {36, 45}},
              {"large", {45, 710}},
              kTinyArguments};
    case kExp10:
      return {{"small", {0x1p-60, 1}},
              {"usual", {1, 307}},
              {"near overflow and underflow", {307, 309}},
              {"far into underflow", {309, 326}},
              kTinyArguments};
    case kSinpi:
    case kCospi:
    case kTanpi:
      return {{"unreduced", {0x1p-60, 0.25}},
              {"first turns", {0.25, 4}},
              {"reduced", {4, 0x1p28}},
              {"near a quarter turn", {1, 64}, {0x1p-54, 0x1p-4}, NearHalves},
              {"huge", {0x1p28, 0x1p54}},
              {"near underflow", {0x1p-1026, 0x1p-1020}},
              kTinyArguments};
    case kErf:
      return {{"small", {0x1p-60, 0.25}},
              {"series", {0.25, 0.75}},
              {"exponential", {0.75, 2}},
              {"far out", {2, 5.5}},
              {"near 1", {5.5, 8}},
              {"near underflow", {0x1p-1026, 0x1p-1020}},
              kTinyArguments};
    case kErfc:
    case kNormcdf:
      return {{"small", {0x1p-60, 0.25}},
              {"body", {0.25, 3}},
              {"tail", {3, 26}},
              {"near underflow", {26, 39}},
              kTinyArguments};
    case kErfinv:
      return {{"small", {0x1p-60, 0.5}},
              {"centre", {0x1p-10, 0.5}, {}, OneMinus},
              {"tail", {0x1p-53, 0x1p-10}, {}, OneMinus},
              {"near underflow", {0x1p-1026, 0x1p-1020}},
              kTinyArguments};
    case kErfcinv:
    case kNormcdfinv:
      return {{"lower centre", {0x1p-11, 0.5}, {}, Positive},
              {"middle", {0.5, 1.5}, {}, Positive},
              {"near 1", {0x1p-53, 0.25}, {}, OneMinus},
              {"near 2", {0x1p-52, 0.5}, {}, TwoMinus},
              {"near tail", {0x1p-40, 0x1p-10}, {}, Positive},
              {"far tail", {DBL_TRUE_MIN, 0x1p-40}, {}, Positive}};
    case kCbrt:
      return {{"reduced", {1, 8}}, {"normal", kNormal}, {"subnormal", kSubnormal}};
    case kHypot:
      return {{"alike", {1, 2}, {0.5, 2}, WithSlope},
              {"unlike", {1, 2}, {0x1p-30, 0.5}, WithSlope},
              {"any", kNormal, kNormal},
              {"subnormal", kSubnormal, kSubnormal},
              {"few bits", {DBL_TRUE_MIN, 0x1p-1040}, {DBL_TRUE_MIN, 0x1p-1040}},
              {"huge", {0x1p1000, 0x1p1022}, {0.5, 2}, WithSlope}};
    case kTgamma:
    case kLgamma:
      return {{"shifted", {0x1p-30, 0.75}, {}, Positive},
              {"series", {0.75, 3.25}, {}, Positive},
              {"Stirling", {3.25, 16}, {}, Positive},
              {"large", {16, 172}, {}, Positive},
              {"huge", {172, DBL_MAX}, {}, Positive},
              {"reflected series", {0x1p-30, 3.25}, {}, Negative},
              {"reflected", {3.25, 20}, {}, Negative},
              {"near underflow", {160, 185}, {}, Negative},
              {"near a pole", {1, 185}, {0x1p-50, 0x1p-3}, NearPole},
              kTinyArguments};
    case kFmod:
    case kRemainder:
      return {{"small quotient", {1, 2}, {0.25, 0x1p18}, WithSlope}, {"any", kNormal, kNormal}};
    case kPow:
      return {{"moderate", {0.25, 4}, {0x1p-10, 64}, WithLog2OfPower},
              {"large", {0.7, 1.42}, {900, 1021}, WithLog2OfPower},
              {"near overflow and underflow", {0.7, 1.42}, {1021, 1025}, WithLog2OfPower},
              {"far into underflow", {0.7, 1.42}, {1025, 1080}, WithLog2OfPower},
              {"moderate, near a step", {0.25, 4}, {1, 64}, WithPowerNearAStep},
              {"near a step", {0.7, 1.42}, {900, 1025}, WithPowerNearAStep},
              {"near a step, most negative s", {0.8838, 0.89}, {900, 1025}, WithPowerNearAStep},
              {"near a step, greatest s", {0.878, 0.8839}, {900, 1025}, WithPowerNearAStep},
              {"near a step and underflow", {0.878, 0.9}, {1022.5, 1023.5}, WithPowerNearAStep},
              {"near a fused step", {0.7, 1.42}, {900, 1025}, WithPowerNearAFusedStep},
              {"near a fused step, largest s", {0.878, 0.89}, {900, 1025}, WithPowerNearAFusedStep},
              {"fused step and underflow", {0.878, 0.9}, {1022.5, 1023.5}, WithPowerNearAFusedStep},
              {"any base", kNormal, {1, 1080}, WithLog2OfPower},
              {"subnormal base", kSubnormal, {1, 1080}, WithLog2OfPower},
              {"negative base", {0.25, 4}, {1, 1080}, WithIntegerExponent}};
  }
  return {};
}

size_t SearchCount() { return SampleCount() / 100; }

void ExpectHolds(const Budget& budget, const std::string& label) {
  EXPECT_TRUE(budget.Holds()) << label << ": " << budget.Describe();
  std::cout << label << ": " << budget.Describe() << '\n';
}

// Each takes other steps.
constexpr std::pair<const char*, Promises> kMachines[] = {
    {"", {}},
    {" (fused)", {.fuses_fma = true}},
    {" (fused, special values)", {.fuses_fma = true, .keeps_special_values = true}}};

void ExpectHoldsEverywhere(MathFunction function, TrackedForm form, const std::string& name) {
  for (const auto& [machine, promises] : kMachines) {
    form.promises = promises;
    const std::string label = name + machine + ", ";
    for (const Region& region : RegionsOf(function)) {
      ExpectHolds(SearchWorst(form, region, SearchCount()), label + std::string(region.name));
    }
    ExpectHolds(form.WorstOf(AllInputs(form.function, SearchCount(), 15)), label + "common inputs");
  }
}

class ErrorBudget : public testing::Test {
 protected:
  void SetUp() override {
    if (!History::kCoversAllDoubles) GTEST_SKIP() << "long double has only the range of double";
  }
};

class FunctionBudget : public ErrorBudget, public testing::WithParamInterface<size_t> {};

TEST_P(FunctionBudget, IsUnderOneUlpOnEveryPath) {
  const CatalogueRow& row = kCatalogue[GetParam()];
  ExpectHoldsEverywhere(row.function, FormOf(row.function), std::string(row.name));
}

INSTANTIATE_TEST_SUITE_P(Host, FunctionBudget, testing::Range<size_t>(0, kCatalogue.size()),
                         [](const auto& test) { return std::string(kCatalogue[test.param].name); });

TEST_F(ErrorBudget, IsUnderOneUlpForTheFormsForGroups) {
  for (const auto group : kGroups) {
    for (const MathFunction function : group) {
      ExpectHoldsEverywhere(function, FormInGroup(function),
                            std::string(RowOf(function).name) + "InGroup");
    }
  }
}

TEST_F(ErrorBudget, IsUnderOneUlpForConstantExponents) {
  const TrackedForm form("Pow",
                         [](auto x, auto y) { return PowWithExponent(x, y.storage().value); });
  std::vector<double> exponents = {0.5, -0.5};
  for (int n = -kLargestUnrolledExponent; n <= kLargestUnrolledExponent; ++n)
    exponents.push_back(n);
  for (const double y : exponents) {
    const std::string name = "PowWithExponent " + testing::PrintToString(y);
    const Region near_one = {"", {0.5, 2}, {y, y}};
    // Further out, every power is zero or infinite.
    const int binades = 1080 / std::max(static_cast<int>(std::fabs(y)), 1);
    const Magnitudes bases = {std::ldexp(1, -std::min(binades, 1074)),
                              std::min(std::ldexp(1, binades), DBL_MAX)};
    const Region anywhere = {"", bases, {y, y}};
    ExpectHolds(SearchWorst(form, near_one, SearchCount() / 4), name + ", near 1");
    ExpectHolds(SearchWorst(form, anywhere, SearchCount() / 4), name + ", any base");
  }
}

// Each rare path takes its result apart into words after the last rounding.
TEST_F(ErrorBudget, OfARarePathIncludesItsRoundings) {
  using enum MathFunction;
  const std::pair<MathFunction, Input> cases[] = {
      {kSin, {1e23}},     {kCos, {1e300}},       {kTan, {-1e100}},
      {kExp, {709.3}},    {kExp2, {1023.3}},     {kSinh, {-710.1}},
      {kCosh, {710.1}},   {kLog, {1e-310}},      {kLog2, {1e-310}},
      {kAsinh, {-1e200}}, {kAcosh, {1e200}},     {kDegrees, {1e305}},
      {kPow, {-1.1, 7}},  {kPow, {1e-310, 0.3}}, {kAtan2, {1e200, -3e200}},
      {kLog1p, {1e308}},  {kExpm1, {40.1}},      {kLog10, {3e-310}},
      {kExp10, {308.1}},  {kSinpi, {1e9 + 0.1}}, {kCospi, {1e9 + 0.1}},
      {kTanpi, {1e-300}}, {kErf, {1e-300}}};
  for (const auto& [function, input] : cases) {
    const Budget budget = FormOf(function).At(input);
    ASSERT_GE(budget.roundings.size(), 1) << RowOf(function).name << ": " << budget.Describe();
    EXPECT_EQ(budget.roundings.front(), 0.5) << RowOf(function).name << ": " << budget.Describe();
  }
}

TEST_F(ErrorBudget, IsTheSameWhereARarePathOnlyScales) {
  const Budget usual = FormOf(MathFunction::kExp2).At({3.375});
  const Budget rare = FormOf(MathFunction::kExp2).At({1023.375});
  EXPECT_GT(rare.roundings.size(), 10);
  EXPECT_EQ(rare.roundings, usual.roundings);
  EXPECT_NEAR(rare.approximation, usual.approximation, 1e-9);
}

TEST_F(ErrorBudget, OfASubnormalResultHasASecondRoundingAndHalfOfTheRest) {
  const Budget normal = FormOf(MathFunction::kExp2).At({3.375});
  const Budget subnormal = FormOf(MathFunction::kExp2).At({-1022.625});
  EXPECT_NEAR(subnormal.Total(), 0.5 + normal.Total() / 2, 1e-9) << subnormal.Describe();
}

// The true value is 0.15 ULP under 1, and the product is 0.16 ULP over 1 before it is rounded.
TEST_F(ErrorBudget, CountsHalfAnUlpForRoundingBackToAPowerOfTwo) {
  const Budget budget = FormOf(MathFunction::kDegrees).At({kRadiansPerDegree});
  EXPECT_EQ(budget.roundings, std::vector{0.5}) << budget.Describe();
  EXPECT_NEAR(budget.approximation, 0.3125, 1e-4);
}

// With exp's offset and polynomial, the tail would carry e^r past 3/2 here, for a budget of 1.05.
TEST_F(ErrorBudget, OfPowAllowsForTheTailOfTheLogarithm) {
  const Budget budget =
      FormOf(MathFunction::kPow).At({0x1.c497c3ae0edf9p-1, -0x1.62476ffcbe0c8p+12});
  EXPECT_TRUE(budget.Holds()) << budget.Describe();
}

// The sum drops the last 10 bits of x. At this input they are worth only 1 ULP.
TEST_F(ErrorBudget, FailsForALossThatWordsHide) {
  const TrackedForm lossy(
      "Sin", [](auto x, auto) { return WithSignOf(WithoutSign((x + 0x1p-90) - 0x1p-90), x); });
  const Budget budget = lossy.At({0x1.0000000000001p-100});
  EXPECT_EQ(budget.Total(), 512) << budget.Describe();
  EXPECT_FALSE(budget.Holds());
}

TEST_F(ErrorBudget, FailsForANanAmongGoodSamples) {
  const TrackedForm broken("Exp",
                           []<class F>(F x, F) { return Override(Exp(x), x == 2.0, kNanWord); });
  EXPECT_TRUE(broken.WorstOf({{1}, {3}}).Holds());
  for (const auto& inputs : std::vector<std::vector<Input>>{{{2}, {1}}, {{1}, {2}, {3}}}) {
    const Budget worst = broken.WorstOf(inputs);
    EXPECT_FALSE(worst.Holds());
    EXPECT_EQ(worst.input.x, 2);
  }
  EXPECT_FALSE(SearchWorst(broken, {"", {2, 2 + 0x1p-48}}, 100).Holds());
}

TEST_F(ErrorBudget, FailsForANanWithOneKindOfSeedOnly) {
  TrackedForm low = FormOf(MathFunction::kExp);
  TrackedForm high = low;
  low.with_low_seeds = [](auto x, auto) { return x * std::nan(""); };
  high.with_high_seeds = [](auto x, auto) { return x * std::nan(""); };
  EXPECT_FALSE(low.At({1}).Holds());
  EXPECT_FALSE(high.At({1}).Holds());
}

TEST_F(ErrorBudget, FailsForAPolynomialOutsideItsCertifiedInterval) {
  const TrackedForm series(
      "Asinh", [](auto x, auto) { return fma(x * x * x, Polynomial(x * x, kAsinh), x); });
  EXPECT_TRUE(series.At({0.0156}).Holds());
  const Budget outside = series.At({0.0157});
  EXPECT_LT(outside.Total(), 1);
  EXPECT_FALSE(outside.Holds());
}

}  // namespace
}  // namespace spirv_fix_f64::test
