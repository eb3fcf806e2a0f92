// Horner's rule in 64-bit fixed point. The range of the argument is known when the code is made,
// so the scale and nearly every sign are too, and a step is three multiplications and a few sums.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "numerics/math/real.h"
#include "numerics/softfloat/unrounded.h"

namespace spirv_fix_f64::softfloat::unrounded {

// A series in t = x / 2^argument_exponent, |t| < 1/2, whose partial sums are below 2^exponent.
class FixedSeries {
 public:
  explicit FixedSeries(const Series& series)
      : terms_(series.terms),
        argument_exponent_(std::ilogb(series.reach * kMargin) + 2),
        bounds_(terms_.size() + 1) {
    const double reach = std::ldexp(series.reach * kMargin, -argument_exponent_);
    for (size_t i = terms_.size(); i-- > 0;) bounds_[i] = ScaledTerm(i) + bounds_[i + 1] * reach;
    exponent_ = std::ilogb(std::ranges::max(bounds_) * kMargin) + 1;
  }

  int argument_exponent() const { return argument_exponent_; }
  int exponent() const { return exponent_; }

  // Below 2^63.
  uint64_t Magnitude(size_t i) const {
    return static_cast<uint64_t>(std::ldexp(ScaledTerm(i), 63 - exponent_));
  }
  uint32_t SignMask(size_t i) const { return terms_[i] < 0 ? ~0U : 0; }
  uint32_t SignChange(size_t i) const { return SignMask(i) ^ SignMask(i + 1); }
  // Whether the later terms cannot change the sign of the sum from term i on.
  bool Dominates(size_t i) const { return bounds_[i] * kMargin < 2 * ScaledTerm(i); }

 private:
  // Covers the rounding of these bounds, and an argument slightly past the reach.
  static constexpr double kMargin = 1.01;

  double ScaledTerm(size_t i) const {
    return std::ldexp(std::fabs(terms_[i]), argument_exponent_ * static_cast<int>(i));
  }

  std::span<const double> terms_;
  int argument_exponent_;
  std::vector<double> bounds_;
  int exponent_;
};

// The error is absolute, in units of 2^(fixed.exponent() - 63). Each step loses under 5: 3 from the
// cut product, 1 from the term and 1 from a complement. Later steps at least halve that, as
// |t| < 1/2. With the cuts of t and of the result, the largest error measured is under 13 units.
template <class M>
Unpacked<M> FixedPolynomial(Unpacked<M> x, const Series& series) {
  using W = Value<M, uint32_t>;
  const FixedSeries fixed(series);
  const Wide<M, 2> t = ToFixed(x, 64 - fixed.argument_exponent());

  // `crossed` is all ones where the sum's sign is not that of its first term. Complements stand
  // for negations.
  Wide<M, 2> sum = WideConstant<M>(fixed.Magnitude(series.terms.size() - 1));
  W crossed = 0;
  for (size_t i = series.terms.size() - 1; i-- > 0;) {
    const Wide<M, 2> product =
        Product(sum[1], t[1]) + Widen(MultiplyHigh(sum[1], t[0]) + MultiplyHigh(sum[0], t[1]));
    const W subtract = SignMask(x.sign) ^ fixed.SignChange(i) ^ crossed;
    sum = WideConstant<M>(fixed.Magnitude(i)) + (product ^ subtract);
    crossed = fixed.Dominates(i) ? W(0) : SignMask(sum.top());
    sum = sum ^ crossed;
  }
  const W sign = (crossed ^ fixed.SignMask(0)) & kSignBit;
  const Unpacked<M> result = {sign, fixed.exponent() + kBias, sum};
  return fixed.Dominates(0) ? NormalizeShort(result) : Cut(Normalize(result));
}

}  // namespace spirv_fix_f64::softfloat::unrounded
