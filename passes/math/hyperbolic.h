// sinh, cosh and tanh, each by one formula from zero to overflow.
#pragma once

#include "passes/math/coefficients.h"
#include "passes/math/exp.h"
#include "passes/math/split.h"
#include "passes/math/words.h"

namespace spirv_fix_f64 {

template <Real F>
struct Multiples {
  Int<F> k;
  F r;
  // The same r to 2^-73, with a short head.
  Split<F> exact_r;
};

// |x| = k step ln2 + r, with the nearest k. `step` is a power of two.
template <Real F>
Multiples<F> ReduceByLn2(F x, double step) {
  const auto k = Floor(Abs(x), kInverseLn2 / step, 0.5);
  const F head = fma(k.real, -kLn2Head * step, Abs(x));
  const F r = fma(k.real, -kLn2Tail * step, head);
  return {k.word, r, {Shorten(r), fma(k.real, -kLn2Tail * step, head - Shorten(r))}};
}

// |x| = k ln2 + r, cosh r = 1 + even and sinh r = odd.head + odd.tail.
template <Real F>
struct HyperbolicParts {
  Int<F> k;
  F even;
  Split<F> odd;
};

template <Real F>
HyperbolicParts<F> HyperbolicPartsOf(F x) {
  const auto [k, r, exact_r] = ReduceByLn2(x, 1);
  const F z = r * r;
  return {
      k, z * Polynomial(z, kCosh), {exact_r.head, fma(r * z, Polynomial(z, kSinh), exact_r.tail)}};
}

// (e^|x| + sign e^-|x|) / 2 = 2^(k-1) (a cosh r + b sinh r), where a, b = 1 +- sign 4^-k.
// For sinh at k = 1, `even` 0.42; past k = 16, rounding b r 0.25.
template <Real F>
Scaled<F> SumOfExponentials(F x, double sign) {
  const auto [k, even, odd] = HyperbolicPartsOf(x);
  // From k = 27 on the power no longer fits beside 1, and joins the tail.
  const auto power_word = HighWordOf(sign) - (Bits(Min(k, 64)) << (kExponentShift + 1));
  const F inside = FromHighWord<F>(Select(k < 27, power_word, 0));
  const F outside = FromHighWord<F>(Select(k < 27, Word<F>(0), power_word));
  const F a = 1.0 + inside;
  const F b = 1.0 - inside;
  const F head = fma(b, odd.head, a);
  const F head_error = fma(b, odd.head, a - head);
  const F correction = fma(outside, 1.0 - odd.head, head_error);
  return {head + fma(a, even, fma(b, odd.tail, correction)), k - 1};
}

template <Real F>
F CoshRare(F x, Scaled<F> sum) {
  return ExpRare(FromWords(Tag<F>(), Magnitude(x), LowWord(x)), sum);
}

template <Real F>
F Cosh(F x) {
  const auto sum = SumOfExponentials(x, 1);
  return Unless<CoshRare<F>>(MagnitudeIsAtLeast(x, kExpUsualLimit),
                             Scale(sum.mantissa, sum.exponent), x, sum);
}

template <Real F>
F SinhRare(F x, Scaled<F> difference) {
  return SelectWords(MagnitudeIsAtLeast(x, 1), WithSignOf(CoshRare(x, difference), x), x);
}

template <Real F>
F Sinh(F x) {
  const auto difference = SumOfExponentials(x, -1);
  return Unless<SinhRare<F>>(MagnitudeIsOutside(x, kTiny, kExpUsualLimit),
                             FlipSign(Scale(difference.mantissa, difference.exponent), HighWord(x)),
                             x, difference);
}

// e^x = 2^+-k (cosh r +- sinh r): four operations where sinh x or cosh x is computed anyway.
// mantissa - 1 0.25, the series 0.2.
template <Real F>
F ExpBesideHyperbolic(F x) {
  const auto [k, even, odd] = HyperbolicPartsOf(x);
  const F sign = SelectShort<F>(IsNegative(x), -1.0, 1.0);
  return FinishExp<F>(
      x, kExpUsualLimit,
      {1.0 + fma(sign, odd.head, fma(sign, odd.tail, even)), Select(IsNegative(x), -k, k)});
}

// From 18.5 to 19, 1 - tanh x falls from 1.54 to 0.57 units of 2^-53.
template <Real F>
F TanhRare(F x) {
  const F limit = SelectWords<F>(MagnitudeIsAtLeast(x, 19), 1.0, 1 - 0x1p-53);
  return SelectWords(MagnitudeIsAtLeast(x, 1) && !IsNan(x), WithSignOf(limit, x), x);
}

// With |x| = k ln2/2 + r, c = r coth r and a, b = 1 -+ 2^-k, tanh|x| = (a c + b r) / (b c + a r).
// The series 0.1; past k = 32, rounding b - q a 0.26.
template <Real F>
F Tanh(F x) {
  const auto reduced = ReduceByLn2(x, 0.5);
  const F r = reduced.r;
  const F z = r * r;
  const F series = z * Polynomial(z, kCoth);
  const F power = PowerOfTwo<F>(-reduced.k);
  const F a = 1.0 - power;
  const F b = 1.0 + power;
  const F d = fma(b, series, fma(a, r, b));
  const auto [head, tail] = Divide(fma(a, series, fma(b, r, a)), d, ReciprocalSeed(d), [&](F q) {
    const F of_c = fma(-q, power, a - q);
    const F of_r = fma(-q, a, b);
    return fma(of_c, series,
               fma(of_r, reduced.exact_r.tail, fma(of_r, reduced.exact_r.head, of_c)));
  });
  return Unless<TanhRare<F>>(MagnitudeIsOutside(x, kTiny, 18.5), FlipSign(head + tail, HighWord(x)),
                             x);
}

}  // namespace spirv_fix_f64
