// Horner's rule in 64-bit fixed point. The range of the argument is known when the code is made,
// so the scale and nearly every sign are too, and a step is three multiplications and a few sums.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "passes/math/real.h"
#include "passes/softfloat/unrounded.h"

namespace spirv_fix_f64::softfloat::unrounded {

// The free bits atop a partial sum's low word, which collect a step's carries and their sign.
inline constexpr int kHeadroom = 3;

// A series in t = x / 2^argument_exponent, |t| < 1/2, whose partial sums are below 2^exponent.
class FixedSeries {
 public:
  FixedSeries(const Series& series, int argument_exponent)
      : terms_(series.terms), argument_exponent_(argument_exponent), bounds_(terms_.size() + 1) {
    const double reach = std::ldexp(series.reach * kMargin, -argument_exponent);
    for (size_t i = terms_.size(); i-- > 0;) bounds_[i] = ScaledTerm(i) + bounds_[i + 1] * reach;
    exponent_ = std::ilogb(std::ranges::max(bounds_) * kMargin) + 1;
  }

  static int ArgumentExponent(double reach) { return std::ilogb(reach * kMargin) + 2; }

  int exponent() const { return exponent_; }

  // Below 2^63, but with the low word shifted right by kHeadroom.
  template <class M>
  Wide<M, 2> Magnitude(size_t i) const {
    const auto bits =
        WideConstant<M>(static_cast<uint64_t>(std::ldexp(ScaledTerm(i), 63 - exponent_)));
    return Join(bits[1], bits[0] >> kHeadroom);
  }
  uint32_t SignMask(size_t i) const { return terms_[i] < 0 ? ~0U : 0; }
  uint32_t SignChange(size_t i) const { return SignMask(i) ^ SignMask(i + 1); }
  // Whether the later terms cannot change the sign of the sum from term i on.
  bool Dominates(size_t i) const { return bounds_[i] * kMargin < 2 * ScaledTerm(i); }

 private:
  static constexpr double kMargin = 1.01;

  double ScaledTerm(size_t i) const {
    return std::ldexp(std::fabs(terms_[i]), argument_exponent_ * static_cast<int>(i));
  }

  std::span<const double> terms_;
  int argument_exponent_;
  std::vector<double> bounds_;
  int exponent_;
};

// To 2^-56 of the largest partial sum.
template <class M>
Unpacked<M> FixedPolynomial(Unpacked<M> x, const Series& series) {
  using W = Value<M, uint32_t>;
  const int argument_exponent = FixedSeries::ArgumentExponent(series.reach);
  const FixedSeries fixed(series, argument_exponent);
  const auto magnitude = [&](size_t i) { return fixed.Magnitude<M>(i); };
  const Wide<M, 2> t = ToFixed(x, 64 - argument_exponent);

  const W t_low = t[0] >> kHeadroom;

  // `crossed` is all ones where the sum's sign is not that of its first term. Complements stand
  // for negations.
  Wide<M, 2> sum = magnitude(series.terms.size() - 1);
  W crossed = 0;
  for (size_t i = series.terms.size() - 1; i-- > 0;) {
    const Wide<M, 2> top = Product(sum[1], t[1]);
    const W rest = (top[0] >> kHeadroom) + MultiplyHigh(sum[1], t_low) + MultiplyHigh(sum[0], t[1]);
    const W subtract = SignMask(x.sign) ^ fixed.SignChange(i) ^ crossed;
    const W low = magnitude(i)[0] + (rest ^ subtract);
    const W high =
        magnitude(i)[1] + ((top[1] ^ subtract) - subtract) + Bits(Signed(low) >> (32 - kHeadroom));
    crossed = fixed.Dominates(i) ? W(0) : SignMask(high);
    sum = Join(high ^ crossed, (low ^ crossed) & ~0U >> kHeadroom);
  }
  const W sign = crossed ^ fixed.SignMask(0);
  const Unpacked<M> result = {sign & kSignBit, fixed.exponent() + kBias,
                              Join(sum[1], sum[0] << kHeadroom)};
  return fixed.Dominates(0) ? NormalizeShort(result) : Cut(Normalize(result));
}

}  // namespace spirv_fix_f64::softfloat::unrounded
