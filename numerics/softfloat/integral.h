// Rounding to whole numbers, and splitting a number at its point or into fraction and exponent.
#pragma once

#include <cstdint>

#include "numerics/softfloat/arithmetic.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64 {

enum class Rounding { kNearestEven, kNearestAway, kTowardZero, kUp, kDown };

namespace softfloat {

// Whether a directed rounding moves an inexact x away from zero.
template <class M>
Value<M, bool> GrowsMagnitude(Rounding rounding, SoftDouble<M> x) {
  if (rounding == Rounding::kUp) return !HasSignBit(x);
  if (rounding == Rounding::kDown) return HasSignBit(x);
  return false;
}

template <Rounding rounding, class M>
SoftDouble<M> RoundToWhole(SoftDouble<M> x) {
  using W = Value<M, uint32_t>;
  const auto exponent = Signed(ExponentOf(x)) - kBias;
  // The bits after the point, if the exponent is not negative.
  const Wide<M, 2> mask =
      Join(kFractionMask >> Min(Bits(exponent), 31),
           Select(exponent > 51, W(0), ~0U >> Bits(Min(Max(exponent - kExponentShift, 0), 31))));
  const Wide<M, 2> unit = mask + Widen(W(1));

  // Adding to the bit pattern carries into the exponent just when it should.
  Wide<M, 2> increment;
  Value<M, bool> fraction_becomes_one;
  constexpr uint32_t kHalfKey = (kOneWord - kImplicitBit) << 1;
  if constexpr (rounding == Rounding::kNearestAway) {
    increment = unit >> 1;
    fraction_becomes_one = MagnitudeKey(x) >= kHalfKey;
  } else if constexpr (rounding == Rounding::kNearestEven) {
    increment = Select(IsZero(BitsOf(x) & unit), mask, unit) >> 1;
    fraction_becomes_one = MagnitudeKey(x) > kHalfKey;
  } else {
    increment = Select(GrowsMagnitude(rounding, x), mask, {});
    fraction_becomes_one = GrowsMagnitude(rounding, x) && !IsZero(x);
  }
  const SoftDouble<M> from_fraction(Select(fraction_becomes_one, SignOf(x) | kOneWord, SignOf(x)),
                                    0);
  return Select(exponent < 0, from_fraction, FromBits((BitsOf(x) + increment) & (mask ^ ~0U)));
}

template <class M>
SoftDouble<M> LdexpBody(SoftDouble<M> x, Value<M, int32_t> exponent) {
  constexpr int kEnough = 2200;  // Takes any number past either end of the range.
  Unpacked<M> scaled = Call<Unpack<M>>(x);
  scaled.exponent = scaled.exponent + Min(Max(exponent, -kEnough), kEnough);
  return Select(IsInfOrNan(x), x, Call<Pack<M>>(scaled));
}

}  // namespace softfloat

template <class M>
SoftDouble<M> Floor(SoftDouble<M> x) {
  return Call<softfloat::RoundToWhole<Rounding::kDown, M>>(x);
}

template <class M>
SoftDouble<M> Ceil(SoftDouble<M> x) {
  return Call<softfloat::RoundToWhole<Rounding::kUp, M>>(x);
}

template <class M>
SoftDouble<M> Trunc(SoftDouble<M> x) {
  return Call<softfloat::RoundToWhole<Rounding::kTowardZero, M>>(x);
}

template <class M>
SoftDouble<M> Round(SoftDouble<M> x) {
  return Call<softfloat::RoundToWhole<Rounding::kNearestAway, M>>(x);
}

template <class M>
SoftDouble<M> RoundEven(SoftDouble<M> x) {
  return Call<softfloat::RoundToWhole<Rounding::kNearestEven, M>>(x);
}

template <class M>
SoftDouble<M> Fract(SoftDouble<M> x) {
  return x - Floor(x);
}

template <class M>
struct FractionAndWhole {
  SoftDouble<M> fraction;
  SoftDouble<M> whole;
};

// Both parts have the sign of x.
template <class M>
FractionAndWhole<M> Modf(SoftDouble<M> x) {
  const SoftDouble<M> whole = Trunc(x);
  const SoftDouble<M> fraction = Select(!IsInf(x), x - whole, 0.0);
  return {{fraction.high | softfloat::SignOf(x), fraction.low}, whole};
}

template <class M>
struct FractionAndExponent {
  SoftDouble<M> fraction;
  Value<M, int32_t> exponent;
};

// The fraction's magnitude is in [0.5, 1). Zeros, infinities and NaN stay, with exponent 0.
template <class M>
FractionAndExponent<M> Frexp(SoftDouble<M> x) {
  constexpr int kHalfExponent = softfloat::kBias - 1;
  const auto [sign, exponent, significand] = Call<softfloat::Unpack<M>>(x);
  const auto is_ordinary = !softfloat::IsZero(x) && !softfloat::IsInfOrNan(x);
  const softfloat::Unpacked<M> fraction = {sign, kHalfExponent, significand};
  return {Select(is_ordinary, PackNormal(fraction), x),
          Select(is_ordinary, exponent - kHalfExponent, 0)};
}

template <class M>
SoftDouble<M> Ldexp(SoftDouble<M> x, Value<M, int32_t> exponent) {
  return Call<softfloat::LdexpBody<M>>(x, exponent);
}

}  // namespace spirv_fix_f64
