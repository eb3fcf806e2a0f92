// lgamma, and log|tgamma x| as a head and a tail.
#pragma once

#include "numerics/math/basic_estimates.h"
#include "numerics/math/exact.h"
#include "numerics/math/pow.h"
#include "numerics/math/special_coefficients.h"

namespace spirv_fix_f64 {

// Stirling's series is given no more than this exponent. Past it lgamma x is x (log x - 1).
inline constexpr int kHugeGammaExponent = 100;
inline constexpr double kHugeGamma = 0x1p100;

template <Real F>
Split<F> Multiple(Split<F> x, double power_of_two) {
  return {x.head * power_of_two, x.tail * power_of_two};
}

// lgamma z = (z - 1) (z - 2) P(z - 2), where z is a, or a + 1 if a `is_low`. The factor that is
// nearer to zero is exact, and the other is on the grid.
template <Real F>
Split<F> SmallLgamma(F a, Bool<F> is_low) {
  const OnGrid<F> x = PutOnGrid(a, kLgamma.grid);
  const auto less = [&](F whole) { return OnGrid<F>{x.head - whole, x.tail, a - whole}; };
  const auto is_high = MagnitudeIsAtLeast(a, 1.5);
  const Split<F> p = Polynomial(less(SelectShort<F>(is_low, 1.0, 2.0)), kLgamma);
  const OnGrid<F> far = less(SelectShort<F>(is_low || is_high, 1.0, 2.0));
  const F near = a - SelectShort<F>(is_high, 2.0, SelectShort<F>(is_low, 0.0, 1.0));
  const auto [head, tail] = ExactProduct(near, p.head * far.head);
  return {head, fma(near, fma(p.tail, far.whole, p.head * far.tail), tail)};
}

// lgamma a = (a - 1/2) (log a - 1) + (log(2 pi) - 1) / 2 + P(1/a^2) / a, as
// first second + kStirlingConstantHead + rest. Under 2^52 the first factor is exact.
template <Real F>
struct Stirling {
  F first;
  F second;
  F rest;
};

template <Real F>
Stirling<F> StirlingOf(F a, Split<F> half_log) {
  const F w = basic::Reciprocal(a, ReciprocalSeed(a));
  const F first = a - 0.5;
  const F series = fma(w, Polynomial(w * w, kStirling), kStirlingConstantTail);
  return {first, fma(half_log.head, 2.0, -1.0), fma(Scale(first, 1), half_log.tail, series)};
}

template <Real F>
Split<F> SumOf(Stirling<F> terms) {
  return OrderedSum<F>(ExactProduct(terms.first, terms.second),
                       {kStirlingConstantHead, terms.rest});
}

// For any a, as what the first factor lacks joins the rest.
template <Real F>
Split<F> LargeLgamma(F a, Split<F> half_log) {
  Stirling<F> terms = StirlingOf(a, half_log);
  terms.rest = fma((a - terms.first) - 0.5, terms.second, terms.rest);
  return SumOf(terms);
}

// Of |x|, also where that is subnormal.
template <Real F>
Split<F> PreciseHalfLogOfAny(F x) {
  return PreciseHalfLog(If(
      MagnitudeIsAtLeast(x, kSmallestNormal), [&] { return Scaled<F>{WithoutSign(x), 0}; },
      [&] { return Normalize(x); }));
}

// |tgamma(-a)| = pi / |sin(pi a)| / tgamma(a + 1), and the sine is that of f, a's distance from the
// nearest integer.
template <Real F>
Split<F> Reflected(F a, Split<F> lgamma_of_next) {
  const F nearest = Shifted(a, 1.0, 0x1p52) - 0x1p52;
  const F f = SelectWords(MagnitudeIsAtLeast(a, 0.5), a - nearest, a);
  const Split<F> cosecant =
      Polynomial(PutOnGrid(ExactProduct(f, f), kLogCosecant.grid), kLogCosecant);
  return ExactSum(ExactSum(Multiple(PreciseHalfLogOfAny(f), -2), cosecant),
                  Multiple(lgamma_of_next, -1));
}

// Right for a finite x that is no pole, but from kHugeGamma on its exponent is too low.
template <Real F>
Split<F> LogOfAnyGamma(F x) {
  const auto high = Magnitude(x);
  const F a = WithHighWord(x, Min(high, (high & kFractionMask) | HighWordOf(kHugeGamma)));
  const auto is_low = !MagnitudeIsAtLeast(x, kGammaSeriesLow);
  const Split<F> half_log = PreciseHalfLogOfAny(x);
  // Of a, or of a + 1 if that is low.
  const Split<F> lgamma = If(
      MagnitudeIsAtLeast(x, kGammaSeriesHigh), [&] { return LargeLgamma(a, half_log); },
      [&] { return SmallLgamma(a, is_low); });
  // Of a, or for a negative x of a + 1.
  const F factor = Override<F>(SelectShort<F>(is_low, -2.0, 2.0), is_low == IsNegative(x), 0);
  const Split<F> direct = ExactSum<F>(lgamma, {half_log.head * factor, half_log.tail * factor});
  return If(IsNegative(x), [&] { return Reflected(a, direct); }, [&] { return direct; });
}

// Error: at most 0.67, which for a negative x is in units of at least 2^-53.
template <Real F>
F LgammaRare(F x) {
  const auto [head, tail] = LogOfAnyGamma(x);
  const F result = head + tail;
  const auto rescaled = [&] {
    const auto [mantissa, exponent] = Normalize(result);
    const auto lost = Signed(Magnitude(x) >> kExponentShift) - (kExponentBias + kHugeGammaExponent);
    return Denormalize<F>({mantissa, exponent + lost});
  };
  return LgammaSpecial(x, If(MagnitudeIsAtLeast(x, kHugeGamma), rescaled, [&] { return result; }));
}

// Lanes on both sides of the series share the logarithm. Here that need not be pow's, since
// little cancels.
// Error, at x = 3/4: 0.02 from the fit, 0.42 from the series, 0.5 from the last rounding; 0.94 in
// all. Outside the series it is at most 0.77.
// Fused: 0.81 there. At x = 13/4, 0.25 from rounding the terms beside the product; 0.94 in all.
template <Real F>
F UsualLgamma(F x) {
  const Split<F> half_log = If(
      IsOutside(x, kGammaSeriesLow, kGammaSeriesHigh),
      [&] { return HalfNaturalLog(LogarithmOf<F>({x, 0})); },
      [&] { return Unspecified<Split<F>>(x); });
  const auto large = [&] {
    const Stirling<F> terms = StirlingOf(x, half_log);
    if (FusesFma<F>()) return fma(terms.first, terms.second, kStirlingConstantHead + terms.rest);
    const auto [head, tail] = SumOf(terms);
    return head + tail;
  };
  const auto small = [&] {
    const auto is_low = !MagnitudeIsAtLeast(x, kGammaSeriesLow);
    const Split<F> lgamma = SmallLgamma(x, is_low);
    const auto [head, tail] = If(
        is_low, [&] { return OrderedSum(Multiple(half_log, -2), lgamma); }, [&] { return lgamma; });
    return WithSignOfZero(head + tail, 0);
  };
  return If(MagnitudeIsAtLeast(x, kGammaSeriesHigh), large, small);
}

template <Real F>
F Lgamma(F x) {
  return Either<LgammaRare<F>, UsualLgamma<F>>(IsOutside(x, kSmallestNormal, 0x1p52), x);
}

}  // namespace spirv_fix_f64
