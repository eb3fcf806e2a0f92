// A Real that computes as a driver with a split fma does, and tracks how far each rounding could
// move the result. Random inputs seldom line all roundings up; this bounds their sum at every
// input.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <vector>

#include "passes/math/real.h"
#include "passes/value/host.h"

namespace spirv_fix_f64::test {

template <Arithmetic arithmetic>
class Tracked {
 public:
  using Machine = Host<arithmetic>;
  using Plain = Double<Machine>;

  Tracked(std::same_as<double> auto value) : value_(value) {}
  Tracked(Plain value) : value_(value.storage()) {}

  // Call before each evaluation.
  static void Restart() { roundings.clear(); }

  double value() const { return value_; }
  // What the roundings added to the value, and the most that they could have, to first order.
  double Drift() const {
    return Sum([](double effect, Rounding r) { return effect * r.error; });
  }
  double Spread() const {
    return Sum([](double effect, Rounding r) { return std::fabs(effect) * r.limit; });
  }

  friend Tracked operator+(const Tracked& a, const Tracked& b) {
    const double sum = a.value_ + b.value_;
    const double from_b = sum - a.value_;
    return Combined(sum, a, 1, b, 1)
        .Rounded(((sum - from_b) - a.value_) + (from_b - b.value_),
                 std::min(std::fabs(a.value_), std::fabs(b.value_)));
  }
  friend Tracked operator*(const Tracked& a, const Tracked& b) {
    const double product = a.value_ * b.value_;
    return Combined(product, a, b.value_, b, a.value_)
        .Rounded(-std::fma(a.value_, b.value_, -product));
  }
  friend Tracked operator-(const Tracked& a) { return a * -1.0; }
  friend Tracked operator-(const Tracked& a, const Tracked& b) { return a + -b; }
  friend Tracked fma(const Tracked& a, const Tracked& b, const Tracked& c) { return a * b + c; }
  friend Tracked Abs(const Tracked& a) { return std::signbit(a.value_) ? -a : a; }
  friend Tracked FlipSign(const Tracked& a, Word<Plain> sign) {
    return (sign.storage() & kSignBit) != 0 ? -a : a;
  }
  friend Tracked Scale(const Tracked& a, Int<Plain> exponent) {
    return Combined(Scale(Plain(a.value_), exponent).storage(), a,
                    std::ldexp(1.0, exponent.storage()), 0.0, 0);
  }
  friend Tracked Select(Bool<Plain> condition, const Tracked& a, const Tracked& b) {
    return condition.storage() ? a : b;
  }

  // These start afresh: whatever error is in a head or a seed, the algorithm corrects.
  friend Tracked Shorten(const Tracked& a) { return Shorten(Plain(a.value_)); }
  friend Tracked ReciprocalSeed(const Tracked& a) { return ReciprocalSeed(Plain(a.value_)); }
  friend Tracked InverseSqrtSeed(const Tracked& a) { return InverseSqrtSeed(Plain(a.value_)); }
  friend Word<Plain> HighWord(const Tracked& a) { return HighWord(Plain(a.value_)); }
  friend Word<Plain> LowWord(const Tracked& a) { return LowWord(Plain(a.value_)); }
  friend Tracked FromWords(Tag<Tracked>, Word<Plain> high, Word<Plain> low) {
    return FromWords(Tag<Plain>(), high, low);
  }
  friend Tracked FromInt(Tag<Tracked>, Int<Plain> integer) {
    return FromInt(Tag<Plain>(), integer);
  }

 private:
  struct Rounding {
    double error;
    double limit;
  };
  inline static std::vector<Rounding> roundings;

  static Tracked Combined(double value, const Tracked& a, double per_a, const Tracked& b,
                          double per_b) {
    Tracked result = value;
    result.effects_.resize(roundings.size());
    for (size_t i = 0; i < a.effects_.size(); ++i) result.effects_[i] += per_a * a.effects_[i];
    for (size_t i = 0; i < b.effects_.size(); ++i) result.effects_[i] += per_b * b.effects_[i];
    return result;
  }

  Tracked Rounded(double error, double limit = HUGE_VAL) && {
    // An integer that came from adding a shifter is as good as any other: the rest is then exact.
    if (std::fabs(value_) >= 0x1p52) effects_.clear();
    if (error != 0 && std::fabs(value_) < 0x1p52) {
      const double toward_exact = std::nextafter(value_, -error * HUGE_VAL);
      roundings.push_back({error, std::min(std::fabs(toward_exact - value_) / 2, limit)});
      effects_.push_back(1);
    }
    return std::move(*this);
  }

  template <class Term>
  double Sum(Term term) const {
    double sum = 0;
    for (size_t i = 0; i < effects_.size(); ++i) sum += term(effects_[i], roundings[i]);
    return sum;
  }

  double value_;
  // The derivative of the value by the error of each rounding so far.
  std::vector<double> effects_;
};

}  // namespace spirv_fix_f64::test
