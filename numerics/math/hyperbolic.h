// sinh, cosh and tanh.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/exp.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// |x| = k step ln2 + r with the nearest k, where `step` is a power of two.
template <Real F>
struct Multiples {
  F k;
  Int<F> exponent;
  // r before the last bits of ln2 come in, which is exact.
  F rough_r;
  F r;
};

template <Real F>
Multiples<F> ReduceByLn2(F x, double step) {
  const auto k = Nearest(Abs(x), kInverseLn2 / step);
  const F rough_r = fma(k.real, -kLn2Head * step, Abs(x));
  return {k.real, k.word, rough_r, fma(k.real, -kLn2Tail * step, rough_r)};
}

// r with a short head. The tail is under 2^-21, so rounding it leaves r within 2^-74.
template <Real F>
Split<F> ExactRemainder(Multiples<F> x, double step) {
  const auto [head, tail] = SplitShort(x.rough_r);
  return {head, fma(x.k, -kLn2Tail * step, tail)};
}

// |x| = k ln2 + r, cosh r = 1 + even and sinh r = odd.head + odd.tail.
template <Real F>
struct HyperbolicParts {
  Int<F> k;
  F even;
  Split<F> odd;
};

// |r| <= ln2/2, even = r^2 P(r^2) and odd = r + r^3 P(r^2), each with its own P. Only sinh needs
// the head short, so that the products and sums made of it in SumOfExponentials are exact for small
// k.
template <Real F>
HyperbolicParts<F> HyperbolicPartsOf(F x, bool short_head) {
  const auto reduced = ReduceByLn2(x, 1);
  const Split<F> r =
      short_head ? ExactRemainder(reduced, 1) : Split<F>{reduced.rough_r, reduced.k * -kLn2Tail};
  const F z = reduced.r * reduced.r;
  return {reduced.exponent,
          z * Polynomial(z, kCosh),
          {r.head, fma(reduced.r * z, Polynomial(z, kSinh), r.tail)}};
}

// (e^|x| + sign e^-|x|) / 2 = 2^k (a cosh r + b sinh r), where a, b = (1 +- sign 4^-k) / 2.
// `head_error` recovers the rounding of `head`. Holding k to 64 keeps 4^-k a normal number, and
// changes the result by under 2^-127 of itself.
template <Real F>
Scaled<F> SumOfExponentials(HyperbolicParts<F> x, double sign) {
  const F power =
      FromHighWord<F>(HighWordOf(sign / 2) - (Bits(Min(x.k, 64)) << (kExponentShift + 1)));
  const F a = 0.5 + power;
  const F b = 0.5 - power;
  const F head = fma(b, x.odd.head, a);
  const F head_error = fma(-power, x.odd.head, fma(x.odd.head, 0.5, 0.5 - head) + power);
  return {head + fma(a, x.even, fma(b, x.odd.tail, head_error)), x.k};
}

// Error, at k = 2 and r = -ln2/2: 0.11 from rounding r and r^2, 0.01 from the fits, 0.10 from the
// series of `even`, 0.02 from that of `odd`, 0.10 from combining them, 0.5 from the last rounding;
// 0.84 in all.
template <Real F>
Scaled<F> ScaledCosh(F x) {
  return SumOfExponentials(HyperbolicPartsOf(x, false), 1);
}

template <Real F>
F Cosh(F x) {
  return FinishExp<F, ScaledCosh<F>>(x, MagnitudeIsAtLeast(x, kExpUsualLimit), ScaledCosh(x));
}

// Below this, sinh and tanh are x + x^3 P(x^2), with three and four terms that are fitted up to
// here. The second term is under 2^-11 of x, so the error is the last rounding's 0.5 and under 0.01
// more.
inline constexpr double kSeriesLimit = 0x1p-5;

// An odd function outside its usual range: a series near zero, or `large(x)` with the sign of x.
template <Real F, const Series& series, F (*large)(F)>
F OddAtEnds(F x) {
  return If(
      MagnitudeIsOutside(x, kTiny, kSeriesLimit),
      [&] {
        return SelectWords(MagnitudeIsAtLeast(x, 1) && !IsNan(x), WithSignOf(large(x), x), x);
      },
      [&] {
        const F z = x * x;
        return fma(x * z, Polynomial(z, series), x);
      });
}

// Error, at k = 1 and r = -ln2/2, where the sum cancels most: 0.13 from rounding r and r^2, 0.02
// from the fits, 0.14 from the series of `even`, 0.05 from that of `odd`, 0.14 from combining them,
// 0.5 from the last rounding; 0.98 in all. For any other k it is at most 0.8.
template <Real F>
F UsualSinh(F x) {
  const auto [mantissa, exponent] = SumOfExponentials(HyperbolicPartsOf(x, true), -1);
  return FlipSign(Scale(mantissa, exponent), HighWord(x));
}

// Near overflow sinh is cosh with a sign.
template <Real F>
F SinhAtEnds(F x) {
  return OddAtEnds<F, kSinhNearZero, ExpRare<F, ScaledCosh<F>>>(x);
}

template <Real F>
F Sinh(F x) {
  return Either<SinhAtEnds<F>, UsualSinh<F>>(MagnitudeIsOutside(x, kSeriesLimit, kExpUsualLimit),
                                             x);
}

// The same bits, with the usual form outside the branch, where cosh and exp can share it.
template <Real F>
F SinhBesideOthers(F x) {
  return Unless<SinhAtEnds<F>>(MagnitudeIsOutside(x, kSeriesLimit, kExpUsualLimit), UsualSinh(x),
                               x);
}

// e^x = 2^+-k (cosh r +- sinh r), which takes six more operations where sinh x or cosh x is
// computed anyway. Error, near e^r = sqrt(1/2): 0.10 from rounding r and r^2, 0.01 from the fits,
// 0.11 from the two series, 0.03 from their sum, 0.5 from the last rounding; 0.76 in all.
template <Real F>
F ExpBesideHyperbolic(F x) {
  const auto [k, even, odd] = HyperbolicPartsOf(x, false);
  const F sign = WithSignOf<F>(1.0, x);
  const F head = fma(sign, odd.head, 1.0);
  const F tail = fma(sign, odd.head, 1.0 - head) + fma(sign, odd.tail, even);
  return FinishExp<F, ScaledExp<F>>(x, MagnitudeIsAtLeast(x, kExpUsualLimit),
                                    {head + tail, Select(IsNegative(x), -k, k)});
}

// From 18.5 to 19, 1 - tanh x falls from 1.54 to 0.57 ULP, which is 2^-53 here. So 1 - 2^-53 is
// within 0.54 ULP up to 19, and 1 is within 0.57 from there on.
template <Real F>
F LargeTanh(F x) {
  return SelectWords<F>(MagnitudeIsAtLeast(x, 19), 1.0, 1 - 0x1p-53);
}

// With |x| = k ln2/2 + r, c = r coth r = 1 + r^2 P(r^2) and a, b = 1 -+ 2^-k,
// tanh|x| = (a c + b r) / (b c + a r), for |r| <= ln2/4.
//
// Up to k = 32 the product of a and a short q is exact, and the error is at most 0.55. Error, at
// k = 53: 0.21 from rounding b, 0.10 from rounding q a, 0.02 from the fit and the quotient, 0.5
// from the last rounding; 0.83 in all.
template <Real F>
F UsualTanh(F x) {
  const auto reduced = ReduceByLn2(x, 0.5);
  const F r = reduced.r;
  const F z = r * r;
  const F c_tail = z * Polynomial(z, kCoth);
  const F power = PowerOfTwo<F>(-reduced.exponent);
  const F a = 1.0 - power;
  const F b = 1.0 + power;
  const F d = fma(b, c_tail, fma(a, r, b));
  const F quotient = Divide(fma(a, c_tail, fma(b, r, a)), d, ReciprocalSeed(d), [&](F q) {
    const auto exact_r = ExactRemainder(reduced, 0.5);
    const F of_c = fma(-q, power, a - q);
    const F of_r = fma(-q, a, b);
    return fma(of_c, c_tail, fma(of_r, exact_r.tail, fma(of_r, exact_r.head, of_c)));
  });
  return FlipSign(quotient, HighWord(x));
}

// Below 18.5, k is at most 53, the last for which a = 1 - 2^-k is exact.
template <Real F>
F Tanh(F x) {
  return Either<OddAtEnds<F, kTanhNearZero, LargeTanh<F>>, UsualTanh<F>>(
      MagnitudeIsOutside(x, kSeriesLimit, 18.5), x);
}

}  // namespace spirv_fix_f64
