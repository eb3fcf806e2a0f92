// What C's Annex F asks of each function at zeros, poles, infinities and NaN. These read and build
// words alone, so the algorithms on doubles and those in fixed point share them. `result` is what
// an algorithm made of the argument, and is kept where that is an ordinary one.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

template <HasWords F>
F KeepNan(F x, F result) {
  return Override(result, IsNan(x), kNanWord);
}

template <HasWords F>
F LogSpecial(F x, F result) {
  result = Override(SelectWords(IsFinite(x), result, x), IsNegative(x) || IsNan(x), kNanWord);
  return Override(result, IsZero(x), kSignBit | kInfinityWord);
}

// For an x that is at most -1, or huge, or NaN.
template <HasWords F>
F Log1pSpecial(F x, F result) {
  return Override(LogSpecial(x, result), IsOneOrMinusOne(x), kSignBit | kInfinityWord);
}

template <HasWords F>
struct Parity {
  Bool<F> is_integer;
  // Of the magnitude, cut to an integer.
  Bool<F> has_odd_units;
};

// Infinities count as even. Zero is left to the caller.
template <HasWords F>
Parity<F> ParityOf(F y) {
  const auto exponent = Signed(Magnitude(y) >> kExponentShift) - kExponentBias;
  const auto upper = kSignBit | HighWord(y) << 11 | LowWord(y) >> 21;
  const auto lower = LowWord(y) << 11;
  const auto units_in_upper = exponent < 32;
  const auto from_units_on = Select(units_in_upper, upper, lower) << (Bits(Min(exponent, 63)) & 31);
  const auto fraction = from_units_on << 1 | Select(units_in_upper, lower, 0);
  return {exponent >= 0 && fraction == 0, exponent >= 0 && Signed(from_units_on) < 0};
}

// |x|^y, which is 0 or infinite if x is, and where the caller knows it to be `out_of_reach`.
template <HasWords F>
F PowerOfMagnitudeSpecial(F x, F y, F result, Bool<F> out_of_reach) {
  const auto grows = MagnitudeIsAtLeast(x, 1) != IsNegative(y);
  result = Override(result, IsZero(x) || !IsFinite(x) || out_of_reach,
                    Select(grows, Word<F>(kInfinityWord), 0));
  return Override(result, IsOneOrMinusOne(x), HighWordOf(1));
}

// x^y from |x|^y: the cases of C99 F.9.4.4, each overriding those before it.
template <HasWords F>
F PowSpecial(F x, F y, F result) {
  const auto [is_integer, has_odd_units] = ParityOf(y);
  result = SelectWords(is_integer && has_odd_units, WithSignOf(result, x), result);
  const auto is_complex = IsNegative(x) && IsFinite(x) && !IsZero(x) && !is_integer;
  result = Override(result, is_complex || IsNan(x) || IsNan(y), kNanWord);
  return Override(result, IsZero(y) || (IsOneOrMinusOne(x) && !IsNegative(x)), HighWordOf(1));
}

// A periodic function of an x that is tiny, or at least 1, or NaN.
template <HasWords F>
F OverrideEnds(F result, F x, F at_tiny) {
  return Override(SelectWords(MagnitudeIsAtLeast(x, 1), result, at_tiny), !IsFinite(x), kNanWord);
}

// `result`, but where that is zero, with the sign that bit 31 of the word gives.
template <HasWords F>
F WithSignOfZero(F result, Word<F> sign) {
  const auto high = Select(Magnitude(result) == 0, sign & kSignBit, HighWord(result));
  return FromWords(Tag<F>(), high, LowWord(result));
}

// Where x `is_whole` quarters of a turn, tanpi x is sinpi x / cospi x, one of which is a signed
// zero.
template <HasWords F>
F TanpiSpecial(F x, F result, Word<F> quarters, Bool<F> is_whole) {
  const auto zero_or_pole =
      Select((quarters & 1) != 0, Word<F>(kInfinityWord), HighWord(x) & kSignBit);
  return Override(result, is_whole, zero_or_pole ^ (quarters << 30 & kSignBit));
}

// This and the next three are for an x that is tiny, or at or past the end of the domain, or NaN.
template <HasWords F>
F AsinSpecial(F x) {
  const F result = SelectWords(IsOneOrMinusOne(x), WithSignOf<F>(kPi / 2, x), x);
  return Override(result, MagnitudeIsAtLeast(x, 1) && !IsOneOrMinusOne(x), kNanWord);
}

template <HasWords F>
F AcosSpecial(F x) {
  return Override(SelectWords<F>(IsNegative(x), kPi, 0.0), !IsOneOrMinusOne(x), kNanWord);
}

// As branches: NVIDIA's compiler would pull a few selects onto the usual path.
template <HasWords F>
F AtanSpecial(F x) {
  return If(
      MagnitudeIsAtLeast(x, 1),
      [&] { return If(IsNan(x), [&] { return x; }, [&] { return WithSignOf<F>(kPi / 2, x); }); },
      [&] { return x; });
}

template <HasWords F>
F AtanhSpecial(F x) {
  return Override(Override(x, MagnitudeIsAtLeast(x, 1), kNanWord), IsOneOrMinusOne(x),
                  HighWord(x) | kInfinityWord);
}

template <HasWords F>
F Atan2Special(F y, F x, F magnitude) {
  return Override(WithSignOf(magnitude, y), IsNan(x) || IsNan(y), kNanWord);
}

// A tiny x, an infinity or NaN is its own result.
template <HasWords F>
F AsinhSpecial(F x, F magnitude) {
  return SelectWords(MagnitudeIsAtLeast(x, 1) && IsFinite(x), WithSignOf(magnitude, x), x);
}

template <HasWords F>
F AcoshSpecial(F x, F result) {
  return Override(Override(AsinhSpecial(x, result), IsOneOrMinusOne(x), 0),
                  IsNegative(x) || !MagnitudeIsAtLeast(x, 1), kNanWord);
}

template <HasWords F>
F ErfinvSpecial(F x, F result) {
  return SelectWords(MagnitudeIsAtLeast(x, 1), AtanhSpecial(x), result);
}

// Of a function that goes from one infinity at 0 to the other at `end`.
template <HasWords F>
F QuantileSpecial(F x, F result, double end, uint32_t at_zero) {
  result = Override(result, HighWord(x) >= HighWordOf(end), kNanWord);
  result = Override(result, HighWord(x) == HighWordOf(end) && LowWord(x) == 0, at_zero ^ kSignBit);
  result = Override(result, HighWord(x) == HighWordOf(end / 2) && LowWord(x) == 0, 0);
  return Override(result, IsZero(x), at_zero);
}

template <HasWords F>
F ErfcinvSpecial(F y, F result) {
  return QuantileSpecial(y, result, 2, kInfinityWord);
}

template <HasWords F>
F NormcdfinvSpecial(F p, F result) {
  return QuantileSpecial(p, result, 1, kSignBit | kInfinityWord);
}

// An infinity outweighs a NaN.
template <HasWords F>
F HypotSpecial(F x, F y, F result) {
  return Override(Override(result, IsNan(x) || IsNan(y), kNanWord),
                  HasMagnitude(x, kInfinityWord) || HasMagnitude(y, kInfinityWord), kInfinityWord);
}

// One series gives lgamma between these, and Stirling's from there on.
inline constexpr double kGammaSeriesLow = 0.75;
inline constexpr double kGammaSeriesHigh = 3.25;

template <HasWords F>
F LgammaSpecial(F x, F result) {
  const auto is_pole = IsZero(x) || (IsNegative(x) && ParityOf(x).is_integer);
  return KeepNan(x, Override(result, is_pole || !IsFinite(x), kInfinityWord));
}

// tgamma x from its magnitude.
template <HasWords F>
F TgammaSpecial(F x, F magnitude) {
  const auto [is_integer, has_odd_units] = ParityOf(x);
  magnitude = Override(magnitude, IsZero(x) || !IsFinite(x), kInfinityWord);
  return Override(SelectWords(has_odd_units, magnitude, WithSignOf(magnitude, x)),
                  IsNan(x) || (IsNegative(x) && is_integer), kNanWord);
}

}  // namespace spirv_fix_f64
