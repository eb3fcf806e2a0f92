// lgamma and tgamma. Both come from log2|tgamma x| on 96 bits, on pow's logarithm. The formulas are
// those of numerics/math/lgamma.h.
#pragma once

#include "numerics/fixed/pow.h"
#include "numerics/fixed/special_coefficients.h"

namespace spirv_fix_f64::fixed {

// log2 tgamma z = (z - 1) (z - 2) P(z/4), where z is a, or a + 1 if a `is_low`.
template <class M>
Number<M> SmallLog2Gamma(Number<M> a, Bool<Soft<M>> is_low) {
  constexpr uint32_t kQuarter = 1U << 30;
  Fraction<M> t = FractionOf(a, 2);
  t.words[1] = t[1] + Select(is_low, Word<Soft<M>>(kQuarter), 0);
  const auto less = [&](uint32_t whole) {
    return NormalizedRest(Scale(Less(t, whole * kQuarter), 2));
  };
  return Normalized(less(1) * less(2)) * Polynomial(t, kLgamma);
}

// log2 tgamma a = a (log2 a - log2 e) - log2(a) / 2 + log2(2 pi) / 2 + P(1/a^2) / a.
template <class M>
Number<M, 3> LargeLog2Gamma(Number<M> a, Number<M, 3> log) {
  const Number<M> w = Reciprocal(a);
  Number<M> small = Of<M>(kHalfLog2OfTwoPi);
  small.fraction = small.fraction + FractionOf(OddPolynomial(w, 0, kStirling), small.exponent);
  return SignedSum(a * SignedSum(log, -Of<M, 3>(kInverseLn2)),
                   SignedSum(Resized<3>(small), -Scale(log, -1)));
}

// The distance of a from the nearest integer, which is exact.
template <class M>
Number<M> DistanceFromInteger(Number<M> a) {
  const auto count = Bits(Min(a.exponent, 63));
  const Fraction<M> past_point =
      ShiftLeftShort(Select(count >= 32, a.fraction << 32, a.fraction), count & 31);
  const Fraction<M> distance = NegateIf(SignMask(past_point.top()), past_point);
  return Select(a.exponent < 0, a, NormalizedRest<M, 2>({0, 0, distance}));
}

// Right for a finite x that is no pole. The result is normal, or zero at 1 and 2.
// Error: 0.02 from the fits, 0.01 from the series, and where tgamma x is near its ends 0.02 from
// the logarithm.
template <class M>
Number<M, 3> Log2OfGamma(Soft<M> x) {
  const Number<M> a = Abs(ReadAny(x));
  const auto is_low = !MagnitudeIsAtLeast(x, kGammaSeriesLow);
  const Number<M, 3> zero = {0, kFarBelow, {}};
  const Number<M, 3> log = If(
      IsOutside(x, kGammaSeriesLow, kGammaSeriesHigh), [&] { return Call<PreciseLog2<M>>(a); },
      [&] { return zero; });
  const Number<M, 3> of_a_or_next = If(
      MagnitudeIsAtLeast(x, kGammaSeriesHigh), [&] { return LargeLog2Gamma(a, log); },
      [&] { return Resized<3>(SmallLog2Gamma(a, is_low)); });
  // That of a, or for a negative x that of a + 1.
  const Number<M, 3> direct =
      SignedSum(of_a_or_next, Select(is_low != IsNegative(x), FlipSign(log, ~x.high), zero));
  const auto reflected = [&] {
    const Number<M> f = DistanceFromInteger(a);
    const Number<M, 3> cosecant = Resized<3>(Polynomial(SquareOf(f, 0), kLogCosecant));
    return SignedSum(SignedSum(cosecant, -Call<PreciseLog2<M>>(Scale(f, 1))), -direct);
  };
  return Resized<3>(
      NormalizedRest(Resized<4>(If(IsNegative(x), reflected, [&] { return direct; }))));
}

template <class M>
Soft<M> LgammaRare(Soft<M> x, Soft<M> result) {
  const auto is_zero = x.low == 0 && (x.high == HighWordOf(1) || x.high == HighWordOf(2));
  return LgammaSpecial(x, Override(result, is_zero, 0));
}

template <class M>
Soft<M> Lgamma(Soft<M> x) {
  return Finish<LgammaRare<M>>(Shortened(Call<Log2OfGamma<M>>(x)) * Of<M>(kLn2),
                               IsOutside(x, kSmallestNormal, HUGE_VAL), x);
}

template <class M>
Soft<M> Tgamma(Soft<M> x) {
  return Finish<TgammaSpecial<Soft<M>>>(PowerOfTwo(Call<Log2OfGamma<M>>(x)),
                                        IsOutside(x, kSmallestNormal, HUGE_VAL), x);
}

}  // namespace spirv_fix_f64::fixed
