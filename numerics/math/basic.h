// Division, roots and remainders that give the same bits as software doubles, but with a driver's
// own adds and multiplies on the usual path. Drivers' own may be 1.5 ULP off, flush subnormals, or
// lose a remainder altogether. Whatever is unusual takes a rare path that is right for all
// operands.
#pragma once

#include "numerics/math/basic_estimates.h"
#include "numerics/math/basic_rare.h"
#include "numerics/math/real.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"
#include "numerics/softfloat/softfloat.h"

namespace spirv_fix_f64::basic {

// Between these, a quotient is within 2^+-900, so what is left of it after 20 bits is still normal.
inline constexpr double kSmallest = 0x1p-450;
inline constexpr double kLargest = 0x1p450;

template <auto operation, class... Doubles>
auto InSoftware(Doubles... operands) {
  return Native(operation(Soft(operands)...));
}

template <class M>
Bool<Double<M>> IsUnusual(Double<M> a, Double<M> b) {
  return MagnitudeIsOutside(a, kSmallest, kLargest) || MagnitudeIsOutside(b, kSmallest, kLargest);
}

template <class M>
struct Bracket {
  Double<M> value;
  Bool<Double<M>> is_in_doubt;
};

// head + tail, where the tail is under 2^-17 of the head and has a relative error under 7 2^-53.
// The true sum lies between the two below, also if their products are rounded. So where they round
// alike, which is all but once in 2^13, that is the correctly rounded result.
template <class M>
Bracket<M> RoundSum(Split<Double<M>> sum) {
  const auto [head, tail] = sum;
  constexpr double kMargin = 0x1p-50;
  const Double<M> outer = fma(tail, 1 + kMargin, head);
  return {outer, LowWord(outer) != LowWord(fma(tail, 1 - kMargin, head))};
}

template <class M>
Double<M> Quotient(Double<M> a, Double<M> b) {
  const auto [value, is_in_doubt] = RoundSum(EstimateQuotient(a, b, WideReciprocalSeed(b)));
  return Unless<RareQuotient<M>>(is_in_doubt || IsUnusual(a, b), value, a, b);
}

// With a fused fma, one Newton step from a seed is enough. It leaves a reciprocal or a root too
// small by under 2^-37.7. Aiming it this much lower keeps its roundings from making that too large,
inline constexpr double kUndershoot = 0x1p-45;
// and then this factor does.
inline constexpr double kOvershoot = 1 + 0x1p-36;

// head + residual slope, where the true slope is between `slope` and kOvershoot times that. The two
// round alike all but once in 2^20.
template <class M>
Bracket<M> RoundCorrection(Double<M> head, Double<M> residual, Double<M> slope) {
  const Double<M> inner = fma(residual, slope, head);
  return {inner, LowWord(inner) != LowWord(fma(residual, slope * kOvershoot, head))};
}

// Quotient for a fused fma, where `rare` is right for all operands. All but four operations depend
// on b alone. So they fold if b is a constant, and divisions by one b share them.
template <auto rare, class M>
Double<M> FusedQuotient(Double<M> a, Double<M> b) {
  const Double<M> seed = WideReciprocalSeed(b);
  const Double<M> inverse = fma(fma(-b, seed, 1 - kUndershoot), seed, seed);
  const Double<M> q = a * inverse;
  const auto [value, is_in_doubt] = RoundCorrection(q, fma(-q, b, a), inverse);
  return Unless<rare>(is_in_doubt || IsUnusual(a, b), value, a, b);
}

// A positive normal x is 4^k times a mantissa in [1/2, 2).
template <class M>
Scaled<Double<M>> InPowersOfFour(Double<M> x) {
  constexpr uint32_t kTwoBinades = (2 << kExponentShift) - 1;
  return {WithHighWord(x, (HighWord(x) & kTwoBinades) | HighWordOf(0.5)),
          Signed(HighWord(x) >> (kExponentShift + 1)) - (kExponentBias - 1) / 2};
}

template <class M>
Double<M> SquareRoot(Double<M> x) {
  const auto [m, k] = InPowersOfFour(x);
  const auto [value, is_in_doubt] = RoundSum(EstimateRoot(m));
  return Unless<RareSquareRoot<M>>(is_in_doubt || IsOutside(x, kSmallestNormal, HUGE_VAL),
                                   Scale(value, k), x);
}

// With RareSquareRoot in its place, the haversine kernel is 7% slower on an H100.
template <class M>
Double<M> RootInSoftware(Double<M> x) {
  return If(IsZero(x), [&] { return x; }, [&] { return Native(softfloat::SqrtBody(Soft(x))); });
}

// SquareRoot for a fused fma: sqrt x = g + (x - g^2) / (g + sqrt x). One Newton step improves both
// g and the slope. From 2^-900 on, the residual is a normal number. The driver's own Sqrt cannot be
// the rare path, as NVIDIA's compiler would hoist it out of there.
template <class M>
Double<M> FusedSquareRoot(Double<M> x) {
  const auto [m, k] = InPowersOfFour(x);
  const Double<M> seed = Scale(InverseSqrtSeed(m), -k);
  const Double<M> rough = x * seed;
  const Double<M> twice_step = fma(-rough, seed, 3 - 2 * kUndershoot);
  const Double<M> g = Scale(rough * twice_step, -1);
  const auto [value, is_in_doubt] = RoundCorrection(g, fma(-g, g, x), Scale(seed * twice_step, -2));
  return Unless<RootInSoftware<M>>(is_in_doubt || IsUnderOrHuge(x, 0x1p-900), value, x);
}

// Error: under 0.001 ULP from the estimate, and 0.5 from the last rounding.
template <class M>
Double<M> InverseSquareRoot(Double<M> x) {
  const auto [m, k] = InPowersOfFour(x);
  const auto [h, step, series] = EstimateInverseRoot(m);
  return Unless<RareInverseSquareRoot<M>>(IsOutside(x, kSmallestNormal, HUGE_VAL),
                                          Scale(fma(step, series, h), -k), x);
}

// |a| mod |b|, exactly, where the quotient is under 2^18. That is computed to 2^-20 and then raised
// by 2^-16, so its floor is right or one too high. Either way the remainder fits a double.
template <class M>
Bracket<M> RemainderOfMagnitudes(Double<M> a, Double<M> b) {
  constexpr int kMostBinades = 17;
  const Double<M> x = WithoutSign(a);
  const Double<M> y = WithoutSign(b);
  const Double<M> whole = Floor(x * RefineReciprocal(y, WideReciprocalSeed(y)), 1.0, 0x1p-16).real;
  const Double<M> rest = Residual(x, whole, y);
  const auto is_far = Signed(HighWord(x) - HighWord(y)) >= kMostBinades << kExponentShift;
  return {SelectWords(IsNegative(rest), rest + y, rest), is_far || IsUnusual(a, b)};
}

// C's fmod, with the sign of a.
template <class M>
Double<M> Remainder(Double<M> a, Double<M> b) {
  const auto [rest, is_rare] = RemainderOfMagnitudes(a, b);
  return Unless<InSoftware<softfloat::RemBody<M>, Double<M>, Double<M>>>(
      is_rare, FlipSign(rest, HighWord(a)), a, b);
}

// a - b floor(a/b), rounded once, with the sign of b.
template <class M>
Double<M> Modulus(Double<M> a, Double<M> b) {
  const auto [rest, is_rare] = RemainderOfMagnitudes(a, b);
  const auto wraps = Signed(HighWord(a) ^ HighWord(b)) < 0 && HighWord(rest) != 0;
  const Double<M> magnitude = SelectWords(wraps, WithoutSign(b) - rest, rest);
  return Unless<InSoftware<softfloat::ModBody<M>, Double<M>, Double<M>>>(
      is_rare, FlipSign(magnitude, HighWord(b)), a, b);
}

}  // namespace spirv_fix_f64::basic
