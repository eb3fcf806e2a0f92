// erf, erfc and normcdf, from the exponential, and for erf near zero from a series.
#pragma once

#include "numerics/fixed/exp.h"
#include "numerics/fixed/quotient.h"
#include "numerics/fixed/special_coefficients.h"

namespace spirv_fix_f64::fixed {

template <class M>
Number<M> SmallErf(Number<M> x) {
  return OddPolynomial(x, 0, kErf);
}

// erf x = 1 - e^(-x^2) P(t) with t = 2 (x - 1) / (x + 4), which is under 1 for x in [1, 6). From 6
// on, 1 is within 0.2 ULP. The second term is at most 0.16, and its errors count by as much.
template <class M>
Number<M> LargeErf(Number<M> x) {
  const Number<M> one = Of<M>(kOne);
  const Number<M> t = Quotient(x + -one, Normalized(x + Scale(one, 2)));
  const Number<M> erfc =
      PowerOfTwo(-(x * x * Of<M>(kInverseLn2))) * Polynomial(FractionOf(t, -1), kErfc);
  const auto is_far = x.exponent > 3 || (x.exponent == 3 && x.fraction.top() >= 0xc0000000);
  return Select(is_far, one, {0, 0, FractionOf(Normalized(erfc), 0) ^ ~0U});
}

template <class M>
Soft<M> Erf(Soft<M> x) {
  const Number<M> magnitude =
      Either<LargeErf<M>, SmallErf<M>>(MagnitudeIsAtLeast(x, 1), Abs(ReadAny(x)));
  return Finish<KeepNan<Soft<M>>>(FlipSign(magnitude, x.high), !IsFinite(x), x);
}

// erfc a = 2^power P(2w) w with w = 1 / (a + 3), where power = -a^2 log2 e.
// Error: 0.02 from the exponential, 0.03 from the fit, 0.02 from the series and the products.
template <class M>
Number<M> ErfcOfMagnitude(Number<M> a, Number<M, 3> power) {
  constexpr Constant kThree = {2, {0xc0000000}};
  const Number<M> w = Reciprocal(Normalized(Of<M>(kThree) + a));
  const Number<M> ratio = Normalized(Polynomial(FractionOf(w, -1), kErfcTail));
  return Normalized(PowerOfTwo(power)) * Normalized(ratio * w);
}

template <class M>
Number<M, 3> Log2OfBell(Number<M> x) {
  return -(x * (x * Of<M, 3>(kInverseLn2)));
}

// erfc(-a) = 2 - erfc a.
template <class M>
Number<M> ErfcWithSign(Bool<Soft<M>> is_negative, Number<M> of_magnitude) {
  return Select(is_negative, Number<M>{0, 1, FractionOf(of_magnitude, 1) ^ ~0U}, of_magnitude);
}

template <class M>
Soft<M> Erfc(Soft<M> x) {
  const Number<M> a = Abs(Read(x));
  const Number<M> area = Call<ErfcOfMagnitude<M>>(a, Log2OfBell(a));
  return Finish<KeepNan<Soft<M>>>(ErfcWithSign(IsNegative(x), area), !IsFinite(x), x);
}

template <class M>
Soft<M> Normcdf(Soft<M> x) {
  const Number<M> a = Abs(Read(x));
  const Number<M> area = Call<ErfcOfMagnitude<M>>(a * Of<M>(kRootOfHalf), Scale(Log2OfBell(a), -1));
  return Finish<KeepNan<Soft<M>>>(Scale(ErfcWithSign(!IsNegative(x), area), -1), !IsFinite(x), x);
}

}  // namespace spirv_fix_f64::fixed
