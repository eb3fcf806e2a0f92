// Everyday arguments must not pay for a rare path, and the usual path must stay short.
#include <gtest/gtest.h>

#include <concepts>
#include <vector>

#include "numerics/algorithms.h"
#include "numerics/value/host.h"

namespace spirv_fix_f64::test {
namespace {

struct Cost {
  // Adds, multiplies and fmas of doubles.
  int operations = 0;
  int rare_paths = 0;
};

struct Counting : Host<> {
  inline static Cost cost;

  template <Op op, class R, class... T>
  static R Apply(T... operands) {
    using enum Op;
    if (std::same_as<R, double> &&
        (op == kAdd || op == kSubtract || op == kMultiply || op == kFma)) {
      ++cost.operations;
    }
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
                        {MathFunction::kErf, 36, {1, -1, 2, 10}}};
  for (const auto& [function, operations, arguments] : cases) {
    for (const double x : arguments) {
      Counting::cost = {};
      kAlgorithms<Double<Counting>>[IndexOf(function)](x, x);
      EXPECT_EQ(Counting::cost.operations, operations) << RowOf(function).name << " at " << x;
      EXPECT_EQ(Counting::cost.rare_paths, 0) << RowOf(function).name << " at " << x;
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
