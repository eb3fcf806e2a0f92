// A Real that computes as a driver does, and tracks how far each rounding could move the
// result. Random inputs seldom line all roundings up; this bounds their sum at each input,
// to first order.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include "numerics/math/real.h"
#include "numerics/value/host.h"

namespace spirv_fix_f64::test {

// The operations of one evaluation. Derivatives and errors leave the range of doubles where results
// are near its ends, so they are long doubles.
class History {
 public:
  static constexpr bool kCoversAllDoubles = LDBL_MAX_EXP > 2 * DBL_MAX_EXP;

  struct Step {
    // The steps that made the operands, and the derivatives by them.
    size_t a = 0, b = 0;
    long double per_a = 0, per_b = 0;
    double value = 0;
    // What rounding added to the value, and the most that it could have.
    long double error = 0, limit = 0;
    // Whether this is a polynomial's value outside the interval that its bound is certified on.
    bool is_uncertified = false;
  };

  // Call before each evaluation. Fma is split unless it is promised to be fused.
  static void Restart(Promises promised) {
    steps.assign(1, {});
    promises = promised;
  }

  inline static Promises promises;

  static size_t Add(const Step& step) {
    steps.push_back(step);
    return steps.size() - 1;
  }

  // Makes a step exact, and returns what rounding had added to it.
  static long double TakeError(size_t step) {
    steps[step].limit = 0;
    return std::exchange(steps[step].error, 0);
  }

  static double ValueOf(size_t step) { return steps[step].value; }

  // Calls `visit` with each step that `last` depends on, and the derivative of `last` by that step.
  // Other steps may hold infinities and NaN, from a usual path whose result was discarded.
  template <class Visit>
  static void ForEachCause(size_t last, Visit visit) {
    std::vector<long double> effects(last + 1);
    effects[last] = 1;
    for (size_t i = last; i > 0; --i) {
      if (effects[i] == 0) continue;
      visit(steps[i], effects[i]);
      effects[steps[i].a] += effects[i] * steps[i].per_a;
      effects[steps[i].b] += effects[i] * steps[i].per_b;
    }
  }

 private:
  // The first stands for every value that has no history.
  inline static std::vector<Step> steps;
};

template <class T>
struct WithHistory {
  WithHistory(T scalar = {}, size_t made_by = 0) : value(scalar), step(made_by) {}
  T value;
  // For a double, the step that made it. For an unchanged low word, the step that made its double.
  size_t step;
};

// A history follows the low word through LowWord, Select and FromWords, and so through every change
// of sign or exponent. Short numbers and seeds have a new low word and start afresh: whatever error
// is in those, the algorithms correct.
template <int seed_error>
struct Tracking {
  template <class T>
  using Storage = WithHistory<T>;

  static Promises promises() { return History::promises; }

  template <Op op, class R, class... T>
  static Storage<R> Apply(Storage<T>... operands) {
    using enum Op;
    if constexpr (op == kSelect) {
      return [](auto condition, auto a, auto b) { return condition.value ? a : b; }(operands...);
    } else {
      const R value = Plain::template Apply<op, R>(operands.value...);
      if constexpr (op == kLowWord) {
        return {value, operands.step...};
      } else if constexpr (op == kFromWords && std::same_as<R, double>) {
        return Rebuilt(value, operands...);
      } else if constexpr (std::same_as<R, double> && op != kConvert) {
        return Recorded<op>(operands...);
      } else {
        return value;
      }
    }
  }

  template <auto function, class... Arguments>
  static auto Call(Arguments... arguments) {
    return function(arguments...);
  }

  template <class Then, class Else>
  static auto If(Value<Tracking, bool> condition, Then then_value, Else else_value) {
    return condition.storage().value ? then_value() : else_value();
  }

  template <class Bundle, class Holds, class Step>
  static Bundle While(Bundle state, Holds holds, Step step) {
    while (holds(state).storage().value) state = step(state);
    return state;
  }

  static constexpr bool HasInt64() { return false; }

  static bool IsKnownFalse(Value<Tracking, bool> condition) { return !condition.storage().value; }

 private:
  using Plain = Host<Arithmetic{.splits_fma = true, .seed_error = seed_error}>;
  using Number = Storage<double>;

  template <Op op>
  static Number Recorded(Number a, Number b = {}, Number c = {}) {
    using enum Op;
    if (op == kNegate) return Negated(a);
    if (op == kAbs) return std::signbit(a.value) ? Negated(a) : a;
    if (op == kAdd) return Sum(a, b);
    if (op == kSubtract) return Sum(a, Negated(b));
    if (op == kMultiply) return Product(a, b);
    static_assert(op == kNegate || op == kAbs || op == kAdd || op == kSubtract || op == kMultiply ||
                  op == kFma);
    return promises().fuses_fma ? Fused(a, b, c) : Sum(Product(a, b), c);
  }

  static Number Fused(Number a, Number b, Number c) {
    const double value = std::fma(a.value, b.value, c.value);
    const Number product = Product(a, b);
    const long double lost = History::TakeError(product.step);
    // The exact result is sum - sum_error - lost.
    const double sum = product.value + c.value;
    const long double error = (0.0L + value - sum) + SumError(product.value, c.value) + lost;
    const long double whole_product = std::fabs(1.0L * a.value * b.value);
    return Record({product.step, c.step, 1, 1, value, error,
                   std::min(RoundingLimit(value, error), whole_product)});
  }

  // What rounding adds to a + b.
  static double SumError(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return ((sum - from_b) - a) + (from_b - b);
  }

  static Number Record(const History::Step& step) { return {step.value, History::Add(step)}; }

  static Number Negated(Number a) { return Record({.a = a.step, .per_a = -1, .value = -a.value}); }

  static Number Sum(Number a, Number b) {
    const double sum = a.value + b.value;
    const double error = SumError(a.value, b.value);
    // A sum is never further off than its smaller term.
    const long double smaller = std::min(std::fabs(a.value), std::fabs(b.value));
    return Record({a.step, b.step, 1, 1, sum, error, std::min(RoundingLimit(sum, error), smaller)});
  }

  static Number Product(Number a, Number b) {
    const double product = a.value * b.value;
    // On the significands, so that the error of a tiny product does not underflow.
    int a_exponent = 0;
    int b_exponent = 0;
    const double a_significand = std::frexp(a.value, &a_exponent);
    const double b_significand = std::frexp(b.value, &b_exponent);
    const int exponent = a_exponent + b_exponent;
    const long double error = std::ldexp(
        0.0L + std::fma(-a_significand, b_significand, std::ldexp(product, -exponent)), exponent);
    return Record(
        {a.step, b.step, b.value, a.value, product, error, RoundingLimit(product, error)});
  }

  // Half the gap that the exact result lies in. An exact operation is taken to be exact by design.
  static long double RoundingLimit(double rounded, long double error) {
    if (error == 0) return 0;
    return std::fabs(std::nextafter(rounded, error > 0 ? -HUGE_VAL : HUGE_VAL) - rounded) / 2.0L;
  }

  // An error of one unit in the low word is still one unit after the high word has changed.
  static Number Rebuilt(double value, Storage<uint32_t> /*high*/, Storage<uint32_t> low) {
    if (low.step == 0) return value;
    return Record({.a = low.step,
                   .per_a = SignedUnit(value) / SignedUnit(History::ValueOf(low.step)),
                   .value = value});
  }

  static long double SignedUnit(double x) {
    const int exponent = std::clamp(std::ilogb(x), DBL_MIN_EXP - 1, DBL_MAX_EXP);
    return std::ldexp(std::signbit(x) ? -1.0L : 1.0L, exponent - (DBL_MANT_DIG - 1));
  }
};

// `seed_error` is as in Arithmetic.
template <int seed_error>
using Tracked = Double<Tracking<seed_error>>;

// Either neighbouring integer would do, so this rounding is no error.
template <int seed_error>
Tracked<seed_error> Shifted(Tracked<seed_error> x, double scale, double shifter) {
  return fma(x, scale, shifter).storage().value;
}

template <int seed_error>
Tracked<seed_error> PolynomialFrom(Tracked<seed_error> last, Tracked<seed_error> x,
                                   const Series& series) {
  const auto sum = spirv_fix_f64::PolynomialFrom<Tracked<seed_error>>(last, x, series).storage();
  const double argument = x.storage().value;
  if (argument >= series.least && argument <= series.reach) return Tracked<seed_error>::Wrap(sum);
  return Tracked<seed_error>::Wrap(
      {sum.value,
       History::Add({.a = sum.step, .per_a = 1, .value = sum.value, .is_uncertified = true})});
}

}  // namespace spirv_fix_f64::test
