// lgamma and tgamma. Both come from log|tgamma x| as a head and a tail, on pow's logarithm.
#pragma once

#include <tuple>

#include "numerics/math/basic_estimates.h"
#include "numerics/math/exact.h"
#include "numerics/math/pow.h"
#include "numerics/math/precise_exp.h"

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

// lgamma a = a (log a - 1) + (log(2 pi) - log a) / 2 + P(1/a^2) / a.
template <Real F>
Split<F> LargeLgamma(F any, Split<F> half_log) {
  const auto high = HighWord(any);
  const F a = WithHighWord(any, Min(high, (high & kFractionMask) | HighWordOf(kHugeGamma)));
  const F w = basic::Reciprocal(a, ReciprocalSeed(a));
  const auto [head, tail] = ExactProduct(a, fma(half_log.head, 2.0, -1.0));
  return OrderedSum<F>(
      {head, fma(fma(a, 2.0, -1.0), half_log.tail, tail)},
      {kHalfLnTwoPiHead - half_log.head, fma(w, Polynomial(w * w, kStirling), kHalfLnTwoPiTail)});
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
Split<F> LogOfGamma(F x) {
  const F a = WithoutSign(x);
  const auto is_low = !MagnitudeIsAtLeast(x, kGammaSeriesLow);
  const auto is_large = MagnitudeIsAtLeast(x, kGammaSeriesHigh);
  const Split<F> half_log = If(
      IsOutside(x, kGammaSeriesLow, kGammaSeriesHigh), [&] { return PreciseHalfLogOfAny(x); },
      [&] { return Unspecified<Split<F>>(x); });
  // Of a, or of a + 1 if that is low.
  const Split<F> lgamma = If(
      is_large, [&] { return LargeLgamma(a, half_log); }, [&] { return SmallLgamma(a, is_low); });
  const auto of_negative = [&] {
    return Reflected(a, Select(is_low, lgamma, ExactSum(lgamma, Multiple(half_log, 2))));
  };
  const auto of_low = [&] { return OrderedSum(Multiple(half_log, -2), lgamma); };
  return If(IsNegative(x), of_negative, [&] { return If(is_low, of_low, [&] { return lgamma; }); });
}

template <Real F>
F LgammaRare(F x, F result) {
  const auto rescaled = [&] {
    const auto [mantissa, exponent] = Normalize(result);
    const auto lost = Signed(Magnitude(x) >> kExponentShift) - (kExponentBias + kHugeGammaExponent);
    return Denormalize<F>({mantissa, exponent + lost});
  };
  return LgammaSpecial(x, If(MagnitudeIsAtLeast(x, kHugeGamma), rescaled, [&] { return result; }));
}

// Error, at x = 3/4: 0.03 from the fit, 0.40 from the series, 0.5 from the last rounding; 0.93 in
// all. Elsewhere it is under 0.7. For a negative x, that is in units of 2^-53 at the least.
template <Real F>
F Lgamma(F x) {
  const auto [head, tail] = Call<LogOfGamma<F>>(x);
  const F result = WithSignOfZero(head + tail, 0);
  return Unless<LgammaRare<F>>(IsOutside(x, kSmallestNormal, kHugeGamma), result, x, result);
}

template <Real F>
F TgammaAtEnds(std::tuple<F, Exponential<F>> operands) {
  return TgammaSpecial(std::get<0>(operands), ExpAtEnds(std::get<1>(operands)));
}

template <Real F>
F TgammaInRange(std::tuple<F, Exponential<F>> operands) {
  return ExpInRange(std::get<1>(operands));
}

// Error, near x = -3.6: 0.02 from the fits, 0.17 from the sums and Stirling's series, 0.5 from the
// last rounding; 0.69 in all, or 0.78 after Denormalize.
template <Real F>
F Tgamma(F x) {
  const Split<F> log = Call<LogOfGamma<F>>(x);
  const auto [mantissa, k] = PreciseExp(log);
  const Exponential<F> magnitude = {log.head, {mantissa.head + mantissa.tail, k}};
  // Between these the result is under 2^1013.
  return Either<TgammaAtEnds<F>, TgammaInRange<F>>(IsOutside(x, 0x1p-1000, 170),
                                                   std::tuple(x, magnitude));
}

}  // namespace spirv_fix_f64
