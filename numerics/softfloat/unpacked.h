// The first and last stage of every operation: taking a number apart, and rounding and packing.
#pragma once

#include <cstdint>
#include <tuple>

#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64::softfloat {

// The spare bits below a 53-bit significand that fills two words from the top.
inline constexpr int kSpareBits = 11;
// So low that zero aligns and underflows as any tiny number does, even after a product.
inline constexpr int kZeroExponent = -8192;

// ±1.f 2^(exponent - kBias), where the significand holds 1.f from its top bit down, or is zero.
template <class M, int N = 2>
struct Unpacked {
  using Machine = M;
  Value<M, uint32_t> sign;  // kSignBit or 0.
  Value<M, int32_t> exponent;
  Wide<M, N> significand;
  auto Fields() { return std::tie(sign, exponent, significand); }
};

// The significand of a normal number, from the top bit down.
template <class M>
Wide<M, 2> TopAlignedSignificand(SoftDouble<M> x) {
  const Wide<M, 2> fraction = BitsOf(x) << kSpareBits;
  return Join(fraction[1] | kSignBit, fraction[0]);
}

// As Unpacked, but the significand may have leading zeros.
template <class M, int N>
Unpacked<M, N> Normalize(Unpacked<M, N> x) {
  const auto [significand, shift] = Normalize(x.significand);
  const auto exponent = Select(significand.top() != 0, x.exponent - Signed(shift), kZeroExponent);
  return {x.sign, exponent, significand};
}

template <class M>
Unpacked<M> UnpackNormal(SoftDouble<M> x) {
  return {SignOf(x), Signed(ExponentOf(x)), TopAlignedSignificand(x)};
}

template <class M>
Value<M, bool> IsNormal(Unpacked<M> x) {
  return Bits(x.exponent - 1) < kSpecialExponent - 1;
}

// Infinities and NaN come out as numbers with kSpecialExponent.
template <class M>
Unpacked<M> Unpack(SoftDouble<M> x) {
  const Unpacked<M> normal = UnpackNormal(x);
  return If(
      normal.exponent == 0,
      [&] { return Normalize(Unpacked<M>{normal.sign, 1, BitsOf(x) << kSpareBits}); },
      [&] { return normal; });
}

// 1 if `kept`, followed by the bits of `rest`, rounds up.
template <class M>
Value<M, uint32_t> NearestEvenIncrement(Value<M, uint32_t> kept, Value<M, uint32_t> rest) {
  return AddWithCarry(rest | (kept & 1), kSignBit - 1).high;
}

// Rounds a 53-bit significand, followed by the bits of `rest`, to nearest even. `head` is the high
// word's sign and its exponent less one: the leading bit, and any carry out of it, add to that.
template <class M>
SoftDouble<M> RoundAndJoin(Value<M, uint32_t> head, Wide<M, 2> significand,
                           Value<M, uint32_t> rest) {
  return FromBits(significand + Join(head, NearestEvenIncrement(significand[0], rest)));
}

template <class M>
SoftDouble<M> RoundAndJoin(Value<M, uint32_t> head, Wide<M, 2> top_aligned) {
  return RoundAndJoin(head, top_aligned >> kSpareBits, top_aligned[0] << (32 - kSpareBits));
}

// For exponents from 1 to 2046.
template <class M>
SoftDouble<M> PackNormal(Unpacked<M> x) {
  return RoundAndJoin(x.sign | Bits(x.exponent - 1) << kExponentShift, x.significand);
}

// What PackNormal must get for a number that is not normal.
template <class M>
Unpacked<M> BringIntoRange(Unpacked<M> x) {
  const Unpacked<M> infinity = {x.sign, kSpecialExponent, {{0, kSignBit}}};
  const Unpacked<M> subnormal = {x.sign, 1,
                                 HalveAndShiftRightSticky(x.significand, Bits(-x.exponent))};
  return Select(x.exponent > 0, infinity, subnormal);
}

// Rounds to nearest even, with overflow and gradual underflow.
template <class M>
SoftDouble<M> Pack(Unpacked<M> x) {
  return PackNormal(If(!IsNormal(x), [&] { return BringIntoRange(x); }, [&] { return x; }));
}

// The top two words, with the others as a sticky bit.
template <class M, int N>
Unpacked<M> Narrow(Unpacked<M, N> x) {
  Value<M, uint32_t> lost = 0;
  for (int i = 0; i < N - 2; ++i) lost = lost | x.significand[i];
  return {x.sign, x.exponent, WithSticky(x.significand.template BitsFrom<2>(32 * (N - 2)), lost)};
}

// NaN, or else the number with this high word and nothing in its low word.
template <class M>
SoftDouble<M> NanOr(Value<M, bool> is_nan, Value<M, uint32_t> high) {
  return {Select(!is_nan, high, kNanWord), 0};
}

}  // namespace spirv_fix_f64::softfloat
