// asin, acos, atan and atan2.
#pragma once

#include "passes/math/coefficients.h"
#include "passes/math/split.h"
#include "passes/math/words.h"

namespace spirv_fix_f64 {

// From 1/2 on, asin|x| = pi/2 - 2 asin sqrt(z), z = (1 - |x|)/2, so one series serves all.
template <Real F>
struct ArcsineArgument {
  Bool<F> is_folded;
  F z;
  Split<F> root;
};

template <Real F>
ArcsineArgument<F> FoldArcsine(F x) {
  const auto is_folded = MagnitudeIsAtLeast(x, 0.5);
  const F folded_z = fma(Abs(x), -0.5, 0.5);
  return {is_folded, Select(is_folded, folded_z, x * x), Root(folded_z)};
}

template <Real F>
F AsinRare(F x) {
  const F result = SelectWords(IsOneOrMinusOne(x), WithSignOf<F>(kPi / 2, x), x);
  return Override(result, MagnitudeIsAtLeast(x, 1) && !IsOneOrMinusOne(x), kNanWord);
}

// The series 0.3; folded, the root 0.06 more.
template <Real F>
F Asin(F x) {
  const auto [is_folded, z, root] = FoldArcsine(x);
  const F cube = Select(is_folded, root.head + root.tail, Abs(x)) * z;
  const F series = Polynomial(z, kAsin);
  const F folded =
      fma(root.head, -2.0, kPi / 2) + fma(fma(cube, series, root.tail), -2.0, kHalfPiError);
  const F result = Select(is_folded, folded, fma(cube, series, Abs(x)));
  return Unless<AsinRare<F>>(MagnitudeIsOutside(x, kTiny, 1), FlipSign(result, HighWord(x)), x);
}

template <Real F>
F AcosRare(F x) {
  return Override(SelectWords<F>(IsNegative(x), kPi, 0.0), !IsOneOrMinusOne(x), kNanWord);
}

// With a the series' arcsine, acos x is pi/2 - a, or folded 2a or pi - 2a. Rounding a 0.25 where
// it is not the last step, the series 0.3 where it is.
template <Real F>
F Acos(F x) {
  const auto [is_folded, z, root] = FoldArcsine(x);
  const F head = Select(is_folded, root.head, x);
  const F tail = Select(is_folded, root.tail, 0.0);
  const F turns = SelectShort<F>(is_folded && !IsNegative(x), 0.0, 1.0);
  const F a = head + fma((head + tail) * z, Polynomial(z, kAsin), fma(turns, -kHalfPiError, tail));
  const F result = Abs(fma(turns, -kPi / 2, a)) * SelectShort<F>(is_folded, 2.0, 1.0);
  return Unless<AcosRare<F>>(MagnitudeIsAtLeast(x, 1), result, x);
}

inline constexpr double kArctangentLow = 0x1p-119;
inline constexpr double kArctangentHigh = 0x1p119;

// atan2(y, x) within the limits above. Turning (|x|, |y|) back by 0, 1 or 2 eighths leaves a slope
// t within +-1/2, whose numerator is exact. The series 0.3, rounding t 0.1.
template <Real F>
F Arctangent(F y, F x) {
  constexpr uint32_t kDoubling = 1 << kExponentShift;
  const auto is_flat = Magnitude(y) + kDoubling <= Magnitude(x);
  const auto is_steep = Magnitude(x) + kDoubling <= Magnitude(y);
  const F cosine = SelectShort<F>(is_steep, 0.0, 1.0);
  const F sine = SelectShort<F>(is_flat, 0.0, 1.0);
  const F turn =
      SelectShort<F>(is_flat, 0.0, SelectShort<F>(is_steep, 2 * kQuarterPiHead, kQuarterPiHead));
  // For a negative x the angle is pi - a = -(a - pi).
  const F offset = turn + SelectShort<F>(IsNegative(x), -4 * kQuarterPiHead, 0.0);

  const F n = fma(cosine, Abs(y), -(sine * Abs(x)));
  const F d = fma(sine, Abs(y), cosine * Abs(x));
  const F d_head = Shorten(d);
  const F d_tail = fma(sine, Abs(y), cosine * Abs(x) - d_head);
  const auto slope =
      DivideBeside(offset, n, d, [&](F q) { return fma(-q, d_tail, fma(-q, d_head, n)); });
  const F t = slope.head + slope.tail;
  const F z = t * t;
  const F tail = fma(offset, kQuarterPiTail / kQuarterPiHead, slope.tail);
  const F angle = (offset + slope.head) + fma(t * z, Polynomial(z, kAtan), tail);
  return FlipSign(angle, HighWord(y) ^ HighWord(x));
}

template <Real F>
F AtanRare(F x) {
  return SelectWords(MagnitudeIsAtLeast(x, 1) && !IsNan(x), WithSignOf<F>(kPi / 2, x), x);
}

template <Real F>
F Atan(F x) {
  return Unless<AtanRare<F>>(MagnitudeIsOutside(x, kArctangentLow, kArctangentHigh),
                             Arctangent<F>(x, 1.0), x);
}

// Only the ratio counts, and past 2^+-64 it only scales an angle near zero.
template <Real F>
F Atan2Rare(F y, F x) {
  constexpr int kWidest = 64;
  const auto [y_mantissa, y_exponent] = Normalize(y);
  const auto [x_mantissa, x_exponent] = Normalize(x);
  const auto difference = Select(IsZero(y), Int<F>(-4096), y_exponent - x_exponent);
  const auto kept = Max(Min(difference, kWidest), -kWidest);
  const F angle = Arctangent(Scale(y_mantissa, kept), FlipSign(x_mantissa, HighWord(x)));
  const F result = SelectWords(difference < -kWidest && !IsNegative(x),
                               Denormalize<F>({Scale(angle, kWidest), difference}), angle);
  return Override(WithSignOf(result, y), IsNan(x) || IsNan(y), kNanWord);
}

template <Real F>
F Atan2(F y, F x) {
  return Unless<Atan2Rare<F>>(MagnitudeIsOutside(y, kArctangentLow, kArctangentHigh) ||
                                  MagnitudeIsOutside(x, kArctangentLow, kArctangentHigh),
                              Arctangent(y, x), y, x);
}

}  // namespace spirv_fix_f64
