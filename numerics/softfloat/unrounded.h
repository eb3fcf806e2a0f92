// Arithmetic inside a math function: 60-bit significands cut toward zero, an unbounded exponent,
// and no special cases. Any exponent far below the format's stands for zero.
#pragma once

#include <cstdint>

#include "numerics/softfloat/estimate.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64::softfloat::unrounded {

template <class M>
bool IsKnownZero(Unpacked<M> x) {
  return M::IsKnownFalse(x.exponent > kZeroExponent / 2);
}

// Subnormals become zero.
template <class M>
Unpacked<M> FromPacked(SoftDouble<M> x) {
  const auto exponent = Signed(ExponentOf(x));
  return {SignOf(x), Select(exponent != 0, exponent, kZeroExponent), TopAlignedSignificand(x)};
}

template <class M>
SoftDouble<M> ToPacked(Unpacked<M> x) {
  return Select(x.exponent > 0, PackNormal(x), 0.0);
}

// Keeps 60 bits, which lowers the magnitude by under 2^-59 of itself. The four bits that this frees
// guard the next operation: one whose result fits is exact.
template <class M>
Unpacked<M> Cut(Unpacked<M> x) {
  x.significand.words[0] = x.significand[0] & ~15U;
  return x;
}

// The leading 21 bits, and what follows them.
template <class M>
Unpacked<M> ShortHead(Unpacked<M> x) {
  return {x.sign, x.exponent, Join(x.significand[1] & ~0U << kSpareBits, 0)};
}

template <class M>
Unpacked<M> ShortTail(Unpacked<M> x) {
  return Normalize(Unpacked<M>{x.sign, x.exponent, x.significand - ShortHead(x).significand});
}

// For a significand whose top word is not zero.
template <class M>
Unpacked<M> NormalizeShort(Unpacked<M> x) {
  const auto zeros = LeadingZeros(x.significand.top());
  return Cut<M>({x.sign, x.exponent - Signed(zeros), ShiftLeftShort(x.significand, zeros)});
}

template <class M>
Unpacked<M> FromInteger(Value<M, int32_t> integer) {
  const auto magnitude = Bits(Max(integer, -integer));
  const auto zeros = LeadingZeros(magnitude);
  return {Bits(integer) & kSignBit, Select(integer != 0, kBias + 31 - Signed(zeros), kZeroExponent),
          Join(magnitude << zeros, 0)};
}

// |x| 2^fraction_bits, which must be below 2^63.
template <class M>
Wide<M, 2> ToFixed(Unpacked<M> x, int fraction_bits) {
  return HalveAndShiftRight(x.significand, Bits(kBias + 62 - fraction_bits - x.exponent)).kept;
}

// The significand may have one leading zero, which Total allows. It is low by under 3 units of its
// last bit: one each from the two cut cross products and the missing product of the low words.
template <class M>
Unpacked<M> RawProduct(Unpacked<M> a, Unpacked<M> b) {
  const Wide<M, 2> x = a.significand;
  const Wide<M, 2> y = b.significand;
  return {a.sign ^ b.sign, a.exponent + b.exponent + (1 - kBias),
          Product(x[1], y[1]) + Widen(MultiplyHigh(x[1], y[0])) + Widen(MultiplyHigh(x[0], y[1]))};
}

template <class M>
Unpacked<M> NormalizeProduct(Unpacked<M> x) {
  const auto carried = x.significand.top() >> 31;
  return Cut<M>(
      {x.sign, x.exponent + Signed(carried) - 1, TimesPowerOfTwo<2>(x.significand, 2 - carried)});
}

template <class M>
Unpacked<M> Total(Unpacked<M> a, Unpacked<M> b) {
  const auto swap = a.exponent < b.exponent;
  const Unpacked<M> large = Select(swap, b, a);
  const auto distance = Bits(large.exponent - Min(a.exponent, b.exponent));
  const Wide<M, 2> small =
      HalveAndShiftRight(Select(swap, a.significand, b.significand), distance).kept;

  // large + ~small is large - small - 1, and its complement is small - large.
  const auto subtract = SignMask(a.sign ^ b.sign);
  const Wide<M, 2> half = (large.significand >> 1) + (small ^ subtract);
  const auto crossed = subtract & SignMask(half.top());
  const Wide<M, 2> magnitude = (half ^ crossed) + Widen(subtract & ~crossed & 1);
  return Cut(
      Normalize(Unpacked<M>{large.sign ^ (crossed & kSignBit), large.exponent + 1, magnitude}));
}

// a/b by long division with two digits, as in the rounded division. Each digit gains the 28 bits of
// the reciprocal's estimate. The largest relative error measured is under 2^-56.5, or 0.09 ULP.
template <class M>
Unpacked<M> Ratio(Unpacked<M> a, Unpacked<M> b) {
  const auto reciprocal = EstimateReciprocal(b.significand.top());
  const auto first = MultiplyHigh(a.significand.top(), reciprocal);
  const auto rest =
      a.significand.WordFrom(4) - Product<3>(Widen<1>(first), b.significand).WordFrom(35);
  return NormalizeShort<M>({a.sign ^ b.sign, a.exponent - b.exponent + kBias,
                            Join(first, 0) + (Widen(MultiplyHigh(rest, reciprocal)) << 4)});
}

// Low by under 2^-55 of the root, or 0.25 ULP: see EstimateRoot.
template <class M>
Unpacked<M> SquareRoot(Unpacked<M> x) {
  const Radicand radicand(x);
  return NormalizeShort<M>({0, radicand.half_exponent + kBias, radicand.EstimateRoot() << 6});
}

// This and the next are low by under 2^-28 of the result: see estimate.h. A seed needs 2^-19.2.
template <class M>
Unpacked<M> RoughReciprocal(Unpacked<M> x) {
  return NormalizeShort<M>(
      {x.sign, 2 * kBias - 1 - x.exponent, Join(EstimateReciprocal(x.significand.top()), 0)});
}

template <class M>
Unpacked<M> RoughInverseRoot(Unpacked<M> x) {
  const Radicand radicand(x);
  return NormalizeShort<M>({0, kBias - 1 - radicand.half_exponent, Join(radicand.inverse_root, 0)});
}

}  // namespace spirv_fix_f64::softfloat::unrounded
