// cbrt and hypot.
#pragma once

#include "numerics/fixed/doubles.h"
#include "numerics/fixed/polynomial.h"
#include "numerics/fixed/quotient.h"
#include "numerics/fixed/special_coefficients.h"

namespace spirv_fix_f64::fixed {

// cbrt f = f r^2 (1 + 2e/3 + 5e^2/9 + 40e^3/81 + ...) for f in [1/2, 1), with an estimate r of
// 1 / cbrt f that is never too large, and e = 1 - f r^3 < 2^-15. The result is halved.
template <class M>
Fraction<M> HalfCbrt(Fraction<M> f) {
  const auto half_r = Polynomial(f << 1, kInverseCbrt).fraction[0];
  const Fraction<M> rough = Times(half_r, Times(half_r, f) << 1);
  // The top bits of f r^3 / 4 are those of 1/4 less a little.
  const Fraction<M> e = (Times(half_r, rough) << 2) ^ ~0U;
  // Each fraction is its numerator times 2^64 / 81, cut.
  constexpr uint64_t kPart = UINT64_MAX / 81;
  const auto inner = MultiplyHigh(e[1], 40 * kPart >> 32) + (45 * kPart >> 32);
  const Fraction<M> series = softfloat::WideConstant<M>(54 * kPart) + Times(inner, e);
  return rough + Times(rough, Times(e, series));
}

// Zeros, infinities and NaN are their own roots.
template <class M>
Soft<M> CbrtSpecial(Soft<M> x, Soft<M> result) {
  return Select(IsZero(x) || !IsFinite(x), x, result);
}

// Error: 0.02 from the products.
template <class M>
Soft<M> Cbrt(Soft<M> x) {
  constexpr int kThirdOfBias = 400;
  const Number<M> number = ReadAny(x);
  const auto exponent = Bits(number.exponent + 3 * kThirdOfBias);
  const auto third = MultiplyHigh(exponent, 0x55555556);
  const auto left = exponent - 3 * third;
  const Fraction<M> factor =
      Select(left == 0, Of<M>(kOne).fraction,
             Select(left == 1, Of<M>(kCbrtOfTwo).fraction, Of<M>(kCbrtOfFour).fraction));
  const Number<M> root = {x.high, Signed(third) + (2 - kThirdOfBias),
                          Times(factor, HalfCbrt(number.fraction))};
  return FinishNormal<CbrtSpecial<M>>(root, MagnitudeIsOutside(x, kSmallestNormal, HUGE_VAL), x);
}

// Error: 0.02 from the sum of the squares, 0.02 from the root.
template <class M>
Soft<M> Hypot(Soft<M> x, Soft<M> y) {
  const Number<M> a = ReadAny(x);
  const Number<M> b = ReadAny(y);
  return Finish<HypotSpecial<Soft<M>>>(Root(Normalized(a * a + b * b)),
                                       !IsFinite(x) || !IsFinite(y), x, y);
}

}  // namespace spirv_fix_f64::fixed
