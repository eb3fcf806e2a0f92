// Everyday arguments must not pay for a rare path, and the usual path must stay short.
#include <gtest/gtest.h>

#include <concepts>
#include <numbers>
#include <vector>

#include "numerics/algorithms.h"
#include "numerics/value/host.h"

namespace spirv_fix_f64::test {
namespace {

struct Cost {
  // Adds, multiplies and fmas of doubles.
  int operations = 0;
  int rare_paths = 0;
  // Only the reduction of a huge angle has any.
  int wide_products = 0;
};

struct Counting : Host<> {
  inline static Cost cost;
  inline static Promises promised;

  static Promises promises() { return promised; }

  template <Op op, class R, class... T>
  static R Apply(T... operands) {
    using enum Op;
    if (std::same_as<R, double> &&
        (op == kAdd || op == kSubtract || op == kMultiply || op == kFma)) {
      ++cost.operations;
    }
    if (op == kProductHigh) ++cost.wide_products;
    return Host::Apply<op, R>(operands...);
  }

  template <class Then, class Else>
  static auto If(Value<Counting, bool> condition, Then then_value, Else else_value) {
    return condition.storage() ? then_value() : else_value();
  }

  // Unless asks this before it takes a rare path.
  static bool IsKnownFalse(Value<Counting, bool> condition) {
    if (condition.storage()) ++cost.rare_paths;
    return !condition.storage();
  }
};

TEST(UsualPath, IsShortAndTakesEverydayArguments) {
  struct Case {
    MathFunction function;
    int operations;
    std::vector<double> arguments;
  };
  const std::vector<double> halves = {0, -0.0, 0.25, 0.5, -0.5, 1, -1, 1.5, 2, -10, 30};
  const Case cases[] = {{MathFunction::kLog1p, 25, {0, -0.0, -0.5, 1e-20, 0.5, 1, 1e100}},
                        {MathFunction::kExpm1, 22, halves},
                        {MathFunction::kLog10, 25, {0.5, 1, 10, 1e100}},
                        {MathFunction::kExp10, 18, halves},
                        {MathFunction::kSinpi, 19, halves},
                        {MathFunction::kCospi, 19, halves},
                        {MathFunction::kTanpi, 31, halves},
                        {MathFunction::kErf, 12, {0, -0.0, 0.5, -0.5}},
                        {MathFunction::kErf, 36, {1, -1, 2, 10}},
                        {MathFunction::kErfc, 76, {0, 0.5, -3, 20}},
                        {MathFunction::kErfinv, 71, {1e-9, 0.5, -0.999}},
                        {MathFunction::kCbrt, 9, {1, -27, 1e-300}},
                        {MathFunction::kHypot, 16, {1, -3, 1e10}}};
  for (const auto& [function, operations, arguments] : cases) {
    for (const double x : arguments) {
      Counting::cost = {};
      kAlgorithms<Double<Counting>>[IndexOf(function)](x, x);
      EXPECT_EQ(Counting::cost.operations, operations) << RowOf(function).name << " at " << x;
      EXPECT_EQ(Counting::cost.rare_paths, 0) << RowOf(function).name << " at " << x;
    }
  }
}

Cost CostOf(MathFunction function, double x, double y, Promises promises) {
  Counting::cost = {};
  Counting::promised = promises;
  kAlgorithms<Double<Counting>>[IndexOf(function)](x, y);
  Counting::promised = {};
  return Counting::cost;
}

constexpr Promises kMachines[] = {{}, {.fuses_fma = true, .keeps_special_values = true}};

TEST(Cliffs, OnlyAHugeAngleTakesTheLongReduction) {
  using enum MathFunction;
  using std::numbers::pi;
  for (const Promises promises : kMachines) {
    for (const MathFunction function : {kSin, kCos, kTan}) {
      for (const double x : {0.0, 1e-300, pi / 2, -pi, 1000 * pi, 1e7, -1e9, 0x1p31 - 1}) {
        EXPECT_EQ(CostOf(function, x, 0, promises).wide_products, 0) << x;
      }
      EXPECT_GT(CostOf(function, 0x1p31, 0, promises).wide_products, 0);
    }
  }
}

TEST(Cliffs, AnEverydayArgumentDoesNotComputeTheFunctionTwice) {
  using enum MathFunction;
  struct Case {
    MathFunction function;
    double ordinary;
    double x;
    double y = 3;
  };
  const Case cases[] = {{kSin, 2, 0},      {kCos, 2, 0},       {kTan, 2, 0},     {kAsinh, 2, 0},
                        {kAcos, 0.7, 1},   {kAtanh, 0.7, 0},   {kLog, 2, 1},     {kAtan2, 2, 0},
                        {kAtan2, 2, 1, 0}, {kAtan2, 2, 1e100}, {kPow, 2, 0},     {kPow, 2, -2},
                        {kPow, 2, 1e200},  {kExp2, 2, -1050},  {kExp2, 2, 5000}, {kCosh, 2, 1000},
                        {kSinh, 2, -1000}, {kTanh, 2, 1000}};
  for (const Promises promises : kMachines) {
    for (const auto& [function, ordinary, x, y] : cases) {
      // Scaling a result that may be subnormal takes one more.
      EXPECT_LE(CostOf(function, x, y, promises).operations,
                CostOf(function, ordinary, 3, promises).operations + 1)
          << RowOf(function).name << " at " << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
