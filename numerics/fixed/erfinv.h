// erfinv, erfcinv and normcdfinv, as series in w = -log(1 - x^2).
#pragma once

#include "numerics/fixed/log.h"
#include "numerics/fixed/special_coefficients.h"

namespace spirv_fix_f64::fixed {

template <class M>
Number<M> OneMinus(Number<M> x) {
  return NormalizedRest(Of<M>(kOne) + -x);
}

// erfinv x for a normal x in (0, 1), whose normal `gap` to 1 is exact where it is small.
// Error, in the tail: 0.02 from the root, 0.03 from the fit, 0.01 from the series. In the centre it
// is less.
template <class M>
Number<M> InverseErf(Number<M> x, Number<M> gap) {
  const Number<M> w = Abs(NaturalLog(LogarithmOf(Normalized(gap * Normalized(Of<M>(kOne) + x)))));
  const auto in_tail = [&] {
    const Number<M> s = Normalized(Root(Normalized(w)));
    return s * Polynomial(FractionOf(Reciprocal(Normalized(Root(s))), 1), kErfinvTail);
  };
  return If(gap.exponent <= -10, in_tail,
            [&] { return x * Normalized(Polynomial(FractionOf(w, 4), kErfinvCentre)); });
}

template <class M>
Soft<M> Erfinv(Soft<M> x) {
  const Number<M> a = Abs(ReadAny(x));
  return Finish<ErfinvSpecial<Soft<M>>>(FlipSign(Call<InverseErf<M>>(a, OneMinus(a)), x.high),
                                        MagnitudeIsAtLeast(x, 1), x);
}

// For a normal y in (0, 2) but 1.
template <class M>
Number<M> InverseErfc(Number<M> y) {
  const auto is_upper = y.exponent > 0;
  const Number<M> gap = Select(is_upper, Scale(OneMinus(Scale(y, -1)), 1), y);
  return FlipSign(Call<InverseErf<M>>(OneMinus(gap), gap),
                  Select(is_upper, Word<Soft<M>>(kSignBit), 0));
}

template <class M>
Bool<Soft<M>> IsSpecialQuantile(Soft<M> x, double end) {
  return IsOutside(x, kSmallestNormal, end) || x.high == HighWordOf(end / 2);
}

template <class M>
Soft<M> Erfcinv(Soft<M> y) {
  return FinishNormal<ErfcinvSpecial<Soft<M>>>(InverseErfc(ReadAny(y)), IsSpecialQuantile(y, 2), y);
}

// normcdfinv p = -sqrt(2) erfcinv(2p).
template <class M>
Soft<M> Normcdfinv(Soft<M> p) {
  const Number<M> half = Normalized(InverseErfc(Scale(ReadAny(p), 1))) * Of<M>(kRootOfHalf);
  return FinishNormal<NormcdfinvSpecial<Soft<M>>>(-Scale(half, 1), IsSpecialQuantile(p, 1), p);
}

}  // namespace spirv_fix_f64::fixed
