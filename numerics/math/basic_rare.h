// Correctly rounded quotients and roots of any operands, for the rare paths of basic.h. A driver
// compiles a copy for each site, so these are short and branch at most once: doubles give 54 bits
// to within one unit, and the sign of an integer remainder settles the last.
#pragma once

#include <cstdint>

#include "numerics/math/basic_estimates.h"
#include "numerics/softfloat/softfloat.h"

namespace spirv_fix_f64::basic {

using softfloat::BitsOf;
using softfloat::IsPositiveAndFinite;
using softfloat::Join;
using softfloat::kBias;
using softfloat::OneIf;
using softfloat::SignOf;
using softfloat::SpecialInverseRoot;
using softfloat::SpecialRoot;
using softfloat::Unpacked;
using softfloat::Widen;

template <class M>
SoftDouble<M> Soft(Double<M> x) {
  return {HighWord(x), LowWord(x)};
}

template <class M>
Double<M> Native(SoftDouble<M> x) {
  return FromWords(Tag<Double<M>>(), x.high, x.low);
}

template <class M>
using Integer64 = softfloat::Wide<M, 2>;

// 2^52 times a mantissa in [1, 2).
template <class M>
Integer64<M> Significand(Double<M> mantissa) {
  return Join(HighWord(mantissa) - (softfloat::kOneWord - softfloat::kImplicitBit),
              LowWord(mantissa));
}

// The integer nearest to 2^53 (head + tail), for a short head from 1/2 to 4 and a tail under 1/4.
template <class M>
Integer64<M> NearestInteger(Split<Double<M>> x) {
  // From 1/2 to 1, doubles are 2^-53 apart.
  constexpr double kShifter = 0.75;
  const Double<M> shifted = x.tail + kShifter;
  const auto head = Bits(Nearest(x.head, 0x1p21).word);
  return Join(head + (HighWord(shifted) - HighWordOf(kShifter)), LowWord(shifted));
}

// The significand of a result that is within one of `nearest`, on the side that `remainder` says.
template <class M>
Integer64<M> Settle(Integer64<M> nearest, Integer64<M> remainder) {
  return TopAligned(nearest - Widen(remainder.top() >> 31), IsZero(remainder));
}

// Normalize gives zero and infinity exponents that take the quotient out of range, as is right.
template <class M>
Double<M> AnyQuotient(Double<M> a, Double<M> b) {
  const auto [m, a_exponent] = Normalize(a);
  const auto [d, b_exponent] = Normalize(b);
  // With this the quotient is in [1, 2).
  const auto doubling = OneIf(BitsOf(Soft(m)) < BitsOf(Soft(d)));
  const Integer64<M> nearest =
      NearestInteger(EstimateQuotient(Scale(m, Signed(doubling)), d, ReciprocalSeed(d)));
  // 2^105 (dividend - quotient d) is under 2^53, so its low 64 bits are enough.
  const Integer64<M> remainder =
      Join(LowWord(m) << (21 + doubling), 0) - Product<2>(nearest, Significand(d));
  const Unpacked<M> quotient = {SignOf(Soft(a)) ^ SignOf(Soft(b)),
                                a_exponent - b_exponent + kBias - Signed(doubling),
                                Settle(nearest, remainder)};
  const auto is_nan =
      IsNan(Soft(a)) || IsNan(Soft(b)) || (a_exponent == b_exponent && (IsZero(a) || !IsFinite(a)));
  return Override(
      Native(PackNormal(Select(IsNormal(quotient), quotient, BringIntoRange(quotient)))), is_nan,
      kNanWord);
}

template <class M>
Double<M> RootOfPositive(Double<M> x) {
  const auto [m, exponent] = Normalize(x);
  const auto doubling = exponent & 1;
  const Integer64<M> nearest = NearestInteger(EstimateRoot(Scale(m, doubling)));
  // 2^106 (radicand - root^2) is under 2^55.
  const Integer64<M> remainder =
      Join(LowWord(m) << (22 + Bits(doubling)), 0) - Product<2>(nearest, nearest);
  const Unpacked<M> root = {0, (exponent >> 1) + kBias, Settle(nearest, remainder)};
  return Native(PackNormal(root));
}

template <class M>
Double<M> RareInverseSquareRoot(Double<M> x) {
  const auto [m, exponent] = Normalize(x);
  const auto doubling = exponent & 1;
  // Of a quarter of the radicand, so that the result is in (1, 2].
  const auto [head, step, series] = EstimateInverseRoot(Scale(m, doubling - 2));
  const Unpacked<M> root =
      SettleInverseRoot(ShiftLeftShort(Significand(m), 10 + Bits(doubling)), exponent >> 1,
                        NearestInteger<M>({head, step * series}));
  return Native(
      Select(IsPositiveAndFinite(Soft(x)), PackNormal(root), SpecialInverseRoot(Soft(x))));
}

// Zero is the one rare operand that real kernels often have, so it skips the arithmetic.
template <class M>
Double<M> RareQuotient(Double<M> a, Double<M> b) {
  return If(
      softfloat::IsZero(Soft(a)) && !MagnitudeIsOutside(b, kSmallestNormal, HUGE_VAL),
      [&] { return FlipSign(a, HighWord(b)); }, [&] { return AnyQuotient(a, b); });
}

template <class M>
Double<M> RareSquareRoot(Double<M> x) {
  return If(
      IsPositiveAndFinite(Soft(x)), [&] { return RootOfPositive(x); },
      [&] { return Native(SpecialRoot(Soft(x))); });
}

}  // namespace spirv_fix_f64::basic
