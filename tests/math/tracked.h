// A Real that computes as a driver with a split fma does, and tracks how far each rounding could
// move the result. Random inputs seldom line all roundings up; this bounds their sum at every
// input.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <vector>

#include "numerics/math/real.h"
#include "numerics/value/host.h"

namespace spirv_fix_f64::test {

template <Arithmetic arithmetic>
class Tracked {
 public:
  using Machine = Host<arithmetic>;
  using Plain = Double<Machine>;

  Tracked(std::same_as<double> auto value) : value_(value) {}
  Tracked(Plain value) : value_(value.storage()) {}

  // Call before each evaluation.
  static void Restart() { steps.assign(1, {}); }

  double value() const { return value_; }
  // What the roundings added to the value, and the most that they could have, to first order.
  double Drift() const {
    return Sum([](double effect, const Step& step) { return effect * step.error; });
  }
  double Spread() const {
    return Sum([](double effect, const Step& step) { return std::fabs(effect) * step.limit; });
  }

  friend Tracked operator+(Tracked a, Tracked b) {
    const double sum = a.value_ + b.value_;
    // An integer that came from adding a shifter is as good as any other: the rest is then exact.
    if (b.value_ == 0x1.8p52) return sum;
    const double from_b = sum - a.value_;
    return Combined(sum, a, 1, b, 1)
        .Rounded(((sum - from_b) - a.value_) + (from_b - b.value_),
                 std::min(std::fabs(a.value_), std::fabs(b.value_)));
  }
  friend Tracked operator*(Tracked a, Tracked b) {
    const double product = a.value_ * b.value_;
    return Combined(product, a, b.value_, b, a.value_)
        .Rounded(-std::fma(a.value_, b.value_, -product));
  }
  friend Tracked operator-(Tracked a) { return a * -1.0; }
  friend Tracked operator-(Tracked a, Tracked b) { return a + -b; }
  friend Tracked fma(Tracked a, Tracked b, Tracked c) { return a * b + c; }
  friend Tracked Abs(Tracked a) { return std::signbit(a.value_) ? -a : a; }
  friend Tracked FlipSign(Tracked a, Word<Plain> sign) {
    return (sign.storage() & kSignBit) != 0 ? -a : a;
  }
  friend Tracked Scale(Tracked a, Int<Plain> exponent) {
    return Combined(Scale(Plain(a.value_), exponent).storage(), a,
                    std::ldexp(1.0, exponent.storage()), 0.0, 0);
  }
  friend Tracked Select(Bool<Plain> condition, Tracked a, Tracked b) {
    return condition.storage() ? a : b;
  }

  // These start afresh: whatever error is in a head or a seed, the algorithm corrects.
  friend Tracked Shorten(Tracked a) { return Shorten(Plain(a.value_)); }
  friend Tracked ReciprocalSeed(Tracked a) { return ReciprocalSeed(Plain(a.value_)); }
  friend Tracked InverseSqrtSeed(Tracked a) { return InverseSqrtSeed(Plain(a.value_)); }
  friend Word<Plain> HighWord(Tracked a) { return HighWord(Plain(a.value_)); }
  friend Word<Plain> LowWord(Tracked a) { return LowWord(Plain(a.value_)); }
  friend Tracked FromWords(Tag<Tracked>, Word<Plain> high, Word<Plain> low) {
    return FromWords(Tag<Plain>(), high, low);
  }
  friend Tracked FromInt(Tag<Tracked>, Int<Plain> integer) {
    return FromInt(Tag<Plain>(), integer);
  }

 private:
  // An operation: the steps that it read, its derivatives by them, and its own rounding.
  struct Step {
    size_t a, b;
    double per_a, per_b;
    double error, limit;
  };
  // The first stands for every value that has no history.
  inline static std::vector<Step> steps;

  static Tracked Combined(double value, Tracked a, double per_a, Tracked b, double per_b) {
    Tracked result = value;
    result.step_ = steps.size();
    steps.push_back({a.step_, b.step_, per_a, per_b, 0, 0});
    return result;
  }

  Tracked Rounded(double error, double limit = HUGE_VAL) const {
    if (error == 0 || step_ == 0) return *this;
    const double toward_exact = std::nextafter(value_, -error * HUGE_VAL);
    steps[step_].error = error;
    steps[step_].limit = std::min(std::fabs(toward_exact - value_) / 2, limit);
    return *this;
  }

  // Gives `term` each step, with the derivative of this value by that step's error.
  template <class Term>
  double Sum(Term term) const {
    std::vector<double> effects(step_ + 1);
    effects[step_] = 1;
    double sum = 0;
    for (size_t i = step_; i > 0; --i) {
      sum += term(effects[i], steps[i]);
      effects[steps[i].a] += effects[i] * steps[i].per_a;
      effects[steps[i].b] += effects[i] * steps[i].per_b;
    }
    return sum;
  }

  double value_;
  size_t step_ = 0;
};

}  // namespace spirv_fix_f64::test
