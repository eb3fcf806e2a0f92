// log, log2, log10 and log1p, and the series that the inverse hyperbolic functions share with them.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/special.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// A logarithm as k ln2 + 2 (atanh.head + atanh.tail).
template <Real F>
struct Logarithm {
  F k;
  Split<F> atanh;
};

// The k that puts x / 2^k in [low, 2 low), for a positive normal x and a short `low`.
template <Real F>
Int<F> ExponentAbove(F x, Word<F> high_word_of_low) {
  return Signed(HighWord(x) - high_word_of_low) >> kExponentShift;
}

// The k that puts x / 2^k in [sqrt(1/2), sqrt(2)).
template <Real F>
Int<F> NearestExponent(F x) {
  return ExponentAbove(x, HighWordOf(0.70710678118654757));
}

// tail + s^3 P(s^2).
template <Real F>
F WithOddTerms(F tail, F s, const Series& series) {
  const F z = s * s;
  return fma(s * z, Polynomial(z, series), tail);
}

// atanh s = s + s^3 P(s^2) for |s| <= 0.1716, or as far as `series` reaches. The head passes
// through unrounded.
template <Real F>
Split<F> SmallAtanh(Split<F> s, const Series& series = kAtanh) {
  return {s.head, WithOddTerms(s.tail, s.head + s.tail, series)};
}

// log(2^k (1 + f)) = k ln2 + 2 atanh s with s = f / (2 + f), for an exact f. `two_plus_f` may be
// rounded. In the residual f - 2q - q f, the product q f is the only rounding that matters.
template <Real F>
Logarithm<F> ReducedLogarithm(Int<F> k, F f, F two_plus_f, const Series& series) {
  const F real_k = FromInt(Tag<F>(), k);
  // Either sign of the offset serves. With this one log(e) is 1 also where fma is split.
  const auto s = DivideBeside(Shorten<typename F::Machine>, -real_k, f, two_plus_f,
                              [&](F q) { return fma(-q, f, fma(q, -2.0, f)); });
  return {real_k, SmallAtanh(s.quotient, series)};
}

// x = 2^k m with m in [sqrt(1/2), sqrt(2)), so f = m - 1 is exact and
// |s| <= 3 - 2 sqrt(2) < 0.1716.
template <Real F>
Logarithm<F> LogarithmOf(Scaled<F> x) {
  const auto k = NearestExponent(x.mantissa);
  const F m = Scale(x.mantissa, -k);
  const F f = m - 1.0;
  return ReducedLogarithm(k + x.exponent, f, m + 1.0, kAtanh);
}

template <Real F>
Split<F> HalfNaturalLog(Logarithm<F> log) {
  return {fma(log.k, kLn2Head / 2, log.atanh.head), fma(log.k, kLn2Tail / 2, log.atanh.tail)};
}

// The heads add exactly, here and in the other bases. Error, near x = sqrt(1/2): 0.11 from rounding
// q f, 0.04 from the fit and the quotient, 0.04 from the series, 0.5 from the last rounding; 0.69
// in all.
template <Real F>
F NaturalLog(Logarithm<F> log) {
  const auto [head, tail] = HalfNaturalLog(log);
  return (head + tail) * 2.0;
}

// log2 x = k + (2 / ln2) atanh s. Error, near x = sqrt(2): 0.15 from rounding q f, 0.03 from the
// fit and the quotient, 0.07 from the series and its scaling, 0.5 from the last rounding; 0.75 in
// all.
template <Real F>
F BinaryLog(Logarithm<F> log) {
  const auto [head, tail] = log.atanh;
  return fma(head, 2 * kInverseLn2Head, log.k) +
         fma(tail, 2 * kInverseLn2, head * (2 * kInverseLn2Tail));
}

// log10 x = k log10(2) + (2 / ln10) atanh s. Error, near x = 3/4: 0.13 from rounding q f, 0.02 from
// the fit and the quotient, 0.05 from the series and its scaling, 0.5 from the last rounding; 0.70
// in all.
template <Real F>
F DecimalLog(Logarithm<F> log) {
  const auto [head, tail] = log.atanh;
  const F small = fma(log.k, kLog10Of2Tail, head * (2 * kInverseLn10Tail));
  return fma(log.k, kLog10Of2Head, head * (2 * kInverseLn10Head)) +
         fma(tail, 2 * kInverseLn10, small);
}

template <Real F, F (*finish)(Logarithm<F>)>
F LogRare(F x) {
  return LogSpecial(x, finish(LogarithmOf(Normalize(x))));
}

template <Real F, F (*finish)(Logarithm<F>)>
F UsualLog(F x) {
  return finish(LogarithmOf<F>({x, 0}));
}

// Any limit from kSmallestNormal on would do. This one takes the cheapest test.
template <Real F, F (*finish)(Logarithm<F>), F (*usual)(F) = UsualLog<F, finish>>
F LogInBase(F x) {
  return Either<LogRare<F, finish>, usual>(IsUnderOrHuge(x, kLeastFloatLike), x);
}

// NaturalLog with nothing left to double or to shorten. With f = (m - 1)/2 and d = (m + 1)/2,
// log m = 2 atanh(q/2) for q = 2f/d. Adding k ln2 rounds the estimate of q so that the sum is
// exact.
// `tail` is four times what that estimate lacks.
//
// Fused: 0.03 from the fit and the quotient, 0.03 from the series, 0.5 from the last
// rounding; 0.56 in all.
template <Real F>
F FusedLog(F x) {
  // The exponent is converted where it stands in the high word, which saves a shift.
  constexpr double kPerUnit = 1.0 / (1 << kExponentShift);
  const auto exponent = NearestExponent(x);
  const F k = FromInt(Tag<F>(), exponent << kExponentShift);
  const F half_m = Scale(x, -exponent - 1);
  const F f = half_m - 0.5;
  const F d = half_m + 0.5;
  const F twice_seed = Scale(ReciprocalSeed(d), 1);
  const F base = k * (kLn2Head * kPerUnit);
  const F head = fma(f, twice_seed, base);
  const F q = head - base;
  const F tail = fma(-q, f, fma(f, 2.0, -q)) * (twice_seed * fma(-d, twice_seed, 4.0));
  const F rest = WithOddTerms(tail, fma(tail, 0.25, q), kAtanhOfHalf);
  return fma(fma(k, 4 * kLn2Tail * kPerUnit, rest), 0.25, head);
}

template <Real F>
F Log(F x) {
  if (FusesFma<F>()) return LogInBase<F, NaturalLog<F>, FusedLog<F>>(x);
  return LogInBase<F, NaturalLog<F>>(x);
}

template <Real F>
F Log2(F x) {
  return LogInBase<F, BinaryLog<F>>(x);
}

template <Real F>
F Log10(F x) {
  return LogInBase<F, DecimalLog<F>>(x);
}

// Here x is at most -1, or so large that adding 1 changes nothing, or NaN.
template <Real F>
F Log1pRare(F x) {
  return Log1pSpecial(x, NaturalLog(LogarithmOf(Normalize(x))));
}

// 1 + x = 2^k (1 + f) with f = 2^-k x + (2^-k - 1), and the rounded 1 + x only chooses k. f is
// exact up to k = 53, provided that k is 0 for all of -1/4 < x < 1/2, where x has more bits than
// another f could hold. The sum may round up to 3/2, so a positive x takes each step a little
// later. That leaves |s| < 0.200001. Past k = 53, rounding f costs under 0.01 ULP.
//
// Error, near x = -1/4: 0.10 from rounding q f, 0.14 from the fit and the quotient, 0.07 from the
// series, 0.5 from the last rounding; 0.82 in all.
template <Real F>
F Log1p(F x) {
  const F sum = x + 1.0;
  const auto k = ExponentAbove(sum, (HighWordOf(0.75) + 1) + SignMask(HighWord(x)));
  const F power = PowerOfTwo<F>(-k);
  const F f = fma(x, power, power - 1.0);
  const F log = NaturalLog(ReducedLogarithm(k, f, f + 2.0, kAtanhWide));
  // Below 2^1022, 2^-k is a normal number.
  return Unless<Log1pRare<F>>(IsOutside(sum, kSmallestNormal, 0x1p1022), KeepTiny(x, log), x);
}

}  // namespace spirv_fix_f64
