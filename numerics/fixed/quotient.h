// Quotients and roots to 58 bits, each from a one-word estimate and a short series in its error.
#pragma once

#include "numerics/fixed/number.h"
#include "numerics/softfloat/estimate.h"

namespace spirv_fix_f64::fixed {

// x (1 + growth 2^-60). The low word of x is left out of the product, which loses under 2^-60.
template <class M>
Fraction<M> Grown(Fraction<M> x, Value<M, uint32_t> growth) {
  return x + (softfloat::Product(x[1], growth) >> 28);
}

// n/d = n r (1 + e + e^2 + ...), with an estimate r of 1/d and e = 1 - d r < 2^-28.8. `d` is
// normal. If `n` is too, so is the result, which is low by under 0.03 ULP: 0.008 each from cutting
// e and e^2, and 0.01 from Grown. Otherwise that holds of the absolute error.
template <class M>
Number<M> Quotient(Number<M> n, Number<M> d) {
  const auto r = softfloat::EstimateReciprocal(d.fraction.top());
  const auto e = ~Times(r, d.fraction).WordFrom(3);
  const Fraction<M> q = Grown(Times(r, n.fraction), e + (MultiplyHigh(e, e) >> 28));
  const auto zeros = 31 - Bits(FindMsb(q.top() | 1));
  return {n.sign ^ d.sign, n.exponent - d.exponent + 1 - Signed(zeros), ShiftLeftShort(q, zeros)};
}

// 1/d by the same series, but with all of e: it is low by under 3 units. `d` is normal, and so is
// the result, but for that error.
template <class M>
Number<M> Reciprocal(Number<M> d) {
  const auto r = softfloat::EstimateReciprocal(d.fraction.top());
  // 2^28 e
  const Fraction<M> e =
      softfloat::Product<3>(Widen<1>(r), d.fraction).template BitsFrom<2>(3) ^ ~0U;
  const Fraction<M> growth = e + (softfloat::Product(e[1], e[1]) >> 28);
  return {d.sign, 1 - d.exponent, Join(r, 0) + (Times(r, growth) >> 28)};
}

// sqrt x = x y (1 + e/2 + 3e^2/8 + ...), with an estimate y of 1/sqrt x and e = 1 - x y^2 <
// 2^-27.4. `x` is normal. The root has one leading zero, or two where it falls just short of a
// power of two. One unit more of growth centres its error, which is within 0.02 ULP.
template <class M>
Number<M> Root(Number<M> x) {
  const softfloat::Radicand<M> radicand({0, x.exponent + (softfloat::kBias - 1), x.fraction});
  const auto y = radicand.inverse_root;
  const Fraction<M> rough = Times(y, radicand.x);
  const auto half_e = ~Times(y, rough).WordFrom(3);
  const auto rest = ((MultiplyHigh(half_e, half_e) >> 8) * 3 >> 21) + 1;
  return {0, radicand.half_exponent + 2, Grown(rough, half_e + rest)};
}

}  // namespace spirv_fix_f64::fixed
