// Conversions to and from integers and the bits of 16- and 32-bit floats.
#pragma once

#include <cstdint>

#include "numerics/softfloat/integral.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64 {
namespace softfloat {

struct Format {
  int width;
  int fraction_bits;

  constexpr int special_exponent() const { return (1 << (width - 1 - fraction_bits)) - 1; }
  constexpr int bias() const { return special_exponent() / 2; }
  constexpr uint32_t infinity() const { return special_exponent() << fraction_bits; }
};
inline constexpr Format kHalf = {16, 10};
inline constexpr Format kFloat = {32, 23};

// ±magnitude 2^exponent, which must be normal or zero.
template <class M>
SoftDouble<M> FromScaledWord(Value<M, uint32_t> sign, Value<M, uint32_t> magnitude,
                             Value<M, uint32_t> exponent) {
  const auto zeros = LeadingZeros(magnitude);
  const Wide<M, 2> significand = Join(magnitude << zeros, 0) >> kSpareBits;
  const auto head = (exponent - zeros + (kBias + 30)) << kExponentShift;
  return {sign | Select(magnitude != 0, head + significand[1], 0), significand[0]};
}

template <Format format, class M>
SoftDouble<M> FromNarrow(Value<M, uint32_t> bits) {
  const auto sign = (bits << (32 - format.width)) & kSignBit;
  const auto magnitude = bits & ((1U << (format.width - 1)) - 1);
  const auto fraction = Widen(magnitude) << (52 - format.fraction_bits);
  const auto rebiased = [&](uint32_t change) {
    return SoftDouble<M>(sign | (fraction[1] + (change << kExponentShift)), fraction[0]);
  };
  constexpr uint32_t kLeastNormal = 1 << format.fraction_bits;
  return If(
      magnitude - kLeastNormal < format.infinity() - kLeastNormal,
      [&] { return rebiased(kBias - format.bias()); },
      [&] {
        return Select(magnitude < kLeastNormal,
                      FromScaledWord<M>(sign, magnitude, 1 - format.bias() - format.fraction_bits),
                      rebiased(kSpecialExponent - format.special_exponent()));
      });
}

template <Format format, Rounding rounding, class M>
Value<M, uint32_t> ToNarrowBody(SoftDouble<M> x) {
  using W = Value<M, uint32_t>;
  // A subnormal double is far too small for its missing leading bit to matter.
  const Wide<M, 2> significand = TopAlignedSignificand(x);
  const W leading = Select(!IsZero(x), significand[1] | Min(significand[0], 1), 0);
  const auto exponent = Signed(ExponentOf(x)) - (kBias - format.bias());
  const auto dropped = Bits(31 - format.fraction_bits + Max(1 - exponent, 0));
  const Wide<M, 2> shifted = HalveAndShiftRightSticky(Join(leading, 0), dropped - 1);
  const W head = Bits(Min(Max(exponent - 1, 0), format.special_exponent())) << format.fraction_bits;

  W increment = OneIf(GrowsMagnitude(rounding, x) && shifted[0] != 0);
  W largest = format.infinity() - OneIf(!GrowsMagnitude(rounding, x) && !IsInfOrNan(x));
  if constexpr (rounding == Rounding::kNearestEven) {
    increment = NearestEvenIncrement(shifted[1], shifted[0]);
    largest = format.infinity();
  }
  const W quiet_nan = format.infinity() | 1 << (format.fraction_bits - 1);
  return SignOf(x) >> (32 - format.width) |
         Select(IsNan(x), quiet_nan, Min(head + shifted[1] + increment, largest));
}

template <Format format, class M>
Value<M, uint32_t> ToNarrow(SoftDouble<M> x, Rounding rounding) {
  using enum Rounding;
  if (rounding == kTowardZero) return Call<ToNarrowBody<format, kTowardZero, M>>(x);
  if (rounding == kUp) return Call<ToNarrowBody<format, kUp, M>>(x);
  if (rounding == kDown) return Call<ToNarrowBody<format, kDown, M>>(x);
  return Call<ToNarrowBody<format, kNearestEven, M>>(x);
}

template <class M>
SoftDouble<M> FromSignAndMagnitude(Value<M, uint32_t> sign, Wide<M, 2> magnitude) {
  return Call<Pack<M>>(Normalize(Unpacked<M>{sign, kBias + 63, magnitude}));
}

template <class M>
WordPair<Value<M, uint32_t>> ToInt64Body(SoftDouble<M> x) {
  const auto shift = (kBias + 63) - ExponentOf(x);
  const Wide<M, 2> significand = TopAlignedSignificand(x);
  const Wide<M, 2> magnitude =
      Select(shift == 0, significand, HalveAndShiftRight(significand, shift - 1).kept);
  const Wide<M, 2> integer = NegateIf(SignMask(x.high), magnitude);
  return {integer[1], integer[0]};
}

}  // namespace softfloat

template <class M>
SoftDouble<M> FromFloatBits(Value<M, uint32_t> bits) {
  return Call<softfloat::FromNarrow<softfloat::kFloat, M>>(bits);
}

// Reads the low 16 bits.
template <class M>
SoftDouble<M> FromHalfBits(Value<M, uint32_t> bits) {
  return Call<softfloat::FromNarrow<softfloat::kHalf, M>>(bits);
}

// These take any of SPIR-V's four rounding modes, which kNearestAway is not among.
template <class M>
Value<M, uint32_t> ToFloatBits(SoftDouble<M> x, Rounding rounding = Rounding::kNearestEven) {
  return softfloat::ToNarrow<softfloat::kFloat>(x, rounding);
}

template <class M>
Value<M, uint32_t> ToHalfBits(SoftDouble<M> x, Rounding rounding = Rounding::kNearestEven) {
  return softfloat::ToNarrow<softfloat::kHalf>(x, rounding);
}

template <class M>
SoftDouble<M> FromInteger(Value<M, uint32_t> integer) {
  using W = Value<M, uint32_t>;
  return Call<softfloat::FromScaledWord<M>>(W(0), integer, W(0));
}

template <class M>
SoftDouble<M> FromInteger(Value<M, int32_t> integer) {
  return Call<softfloat::FromScaledWord<M>>(Bits(integer) & kSignBit, Bits(Max(integer, -integer)),
                                            Value<M, uint32_t>(0));
}

template <class M>
SoftDouble<M> FromUint64(WordPair<Value<M, uint32_t>> integer) {
  return Call<softfloat::FromSignAndMagnitude<M>>(Value<M, uint32_t>(0),
                                                  softfloat::Join(integer.high, integer.low));
}

template <class M>
SoftDouble<M> FromInt64(WordPair<Value<M, uint32_t>> integer) {
  return Call<softfloat::FromSignAndMagnitude<M>>(
      integer.high & kSignBit,
      NegateIf(SignMask(integer.high), softfloat::Join(integer.high, integer.low)));
}

// Rounds toward zero, to two's complement. That serves signed and unsigned integers of any width,
// since SPIR-V leaves values out of range undefined. Magnitudes of 2^64 and up, and NaN, give 0.
template <class M>
WordPair<Value<M, uint32_t>> ToInt64(SoftDouble<M> x) {
  return Call<softfloat::ToInt64Body<M>>(x);
}

}  // namespace spirv_fix_f64
