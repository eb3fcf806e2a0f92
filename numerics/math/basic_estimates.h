// Quotients and roots to about 68 bits, as a short head and a tail, with or without a fused fma.
#pragma once

#include "numerics/math/real.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64::basic {

// Within 2^-19.2 of 1/d, for any usual d. Scaling by the whole top of the word also sets the sign.
template <class M>
Double<M> WideReciprocalSeed(Double<M> d) {
  const Double<M> mantissa = WithHighWord(d, (HighWord(d) & kFractionMask) | HighWordOf(1));
  return Scale(ReciprocalSeed(mantissa), kExponentBias - Signed(HighWord(d) >> kExponentShift));
}

// 1/d = seed (1 + e + e^2 + ...) with e = 1 - d seed. Error, relative: 2^-57 from the dropped
// terms, and 2^-53 each from rounding d seed and the result; under 2.1 2^-53 in all.
template <class M>
Double<M> Reciprocal(Double<M> d, Double<M> seed) {
  const Double<M> error = fma(-d, seed, 1.0);
  return fma(fma(error, error, error), seed, seed);
}

// a - q b, for a short q with q b between 0 and 2a. Both products and the first difference are
// exact, so it is rounded once.
template <class M>
Double<M> Residual(Double<M> a, Double<M> q, Double<M> b) {
  const auto [head, tail] = SplitShort(b);
  return fma(-q, tail, fma(-q, head, a));
}

// a/b = q + (a - q b)/b, where `seed` is within 2^-19.2 of 1/b. Error of the tail: 2^-53 each from
// the residual and the product, and the reciprocal's; 4.1 2^-53 in all.
template <class M>
Split<Double<M>> EstimateQuotient(Double<M> a, Double<M> b, Double<M> seed) {
  const Double<M> q = Shorten(a * seed);
  return {q, Residual(a, q, b) * Reciprocal(b, seed)};
}

// sqrt m = h sqrt(1 + w) = h + d (1/2 - w/8 + w^2/16 - ...), with a short h within 2^-18.5 of it,
// d = (m - h^2)/h and w = d/h. The difference is exact. Error of the tail: 2^-56 from the dropped
// terms, 2^-53 each from d, the series and their product, and the reciprocal's; 5.3 2^-53 in all.
template <class M>
Split<Double<M>> EstimateRoot(Double<M> m) {
  const Double<M> seed = InverseSqrtSeed(m);
  const Double<M> h = Shorten(m * seed);
  // As 1/h the seed is within 2^-17.7, so here the dropped terms cost 2^-53 too: 6.3 2^-53.
  const Double<M> inverse = Reciprocal(h, seed);
  const Double<M> d = fma(-h, h, m) * inverse;
  const Double<M> w = d * inverse;
  return {h, d * fma(fma(w, 1.0 / 16, -1.0 / 8), w, 0.5)};
}

// head + step series.
template <class M>
struct Corrected {
  Double<M> head;
  Double<M> step;
  Double<M> series;
};

// 1/sqrt m = h (1 - e)^-1/2 = h + h e (1/2 + 3e/8 + 5e^2/16 + ...), with a short h and e = 1 - m
// h^2, under 2^-17.5. With m h = g + rest for a short g, e is within 2^-70. Error: under 0.001 ULP.
template <class M>
Corrected<M> EstimateInverseRoot(Double<M> m) {
  const Double<M> h = Shorten(InverseSqrtSeed(m));
  const Double<M> e = [&] {
    if (FusesFma<Double<M>>()) return fma(-m, h * h, 1.0);
    const Double<M> g = Shorten(m * h);
    const auto [m_head, m_tail] = SplitShort(m);
    return fma(-h, fma(m_tail, h, fma(m_head, h, -g)), fma(-g, h, 1.0));
  }();
  return {h, h * e, fma(fma(e, 5.0 / 16, 3.0 / 8), e, 0.5)};
}

}  // namespace spirv_fix_f64::basic
