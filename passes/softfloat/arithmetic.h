// Correctly rounded addition, multiplication and fused multiply-add.
#pragma once

#include <cstdint>

#include "passes/softfloat/soft_double.h"
#include "passes/softfloat/unpacked.h"
#include "passes/softfloat/wide.h"

namespace spirv_fix_f64 {
namespace softfloat {

// (large ± small 2^-distance) / 2 with a sticky bit, subtracting where `subtract` is all ones.
// The lowest two bits of `large` are zero, which leaves room for the one that negation adds.
template <class M, int N>
Wide<M, N> AlignedHalfSum(Wide<M, N> large, Wide<M, N> small, Value<M, uint32_t> distance,
                          Value<M, uint32_t> subtract) {
  Wide<M, N> half = large >> 1;
  half.words[0] = half[0] - subtract;
  return half + (HalveAndShiftRightSticky(small, distance) ^ subtract);
}

template <class M, int N>
Unpacked<M, N> Sum(Unpacked<M, N> a, Unpacked<M, N> b) {
  const auto swap =
      Select(a.exponent == b.exponent, a.significand < b.significand, a.exponent < b.exponent);
  const Unpacked<M, N> large = Select(swap, b, a);
  const Unpacked<M, N> small = Select(swap, a, b);
  const Wide<M, N> half =
      AlignedHalfSum(large.significand, small.significand, Bits(large.exponent - small.exponent),
                     SignMask(a.sign ^ b.sign));
  Unpacked<M, N> sum = Normalize(Unpacked<M, N>{large.sign, large.exponent + 1, half});
  sum.sign = Select(sum.significand.top() != 0, sum.sign, a.sign & b.sign);
  return sum;
}

template <class M>
Unpacked<M, 4> ExactProduct(Unpacked<M> a, Unpacked<M> b) {
  const Wide<M, 4> product = Product<4>(a.significand, b.significand);
  const auto carried = product.top() >> 31;
  return {a.sign ^ b.sign, a.exponent + b.exponent + Signed(carried) - kBias,
          TimesPowerOfTwo<4>(product, 2 - carried)};
}

// a + b, where one at least is infinite or NaN.
template <class M>
SoftDouble<M> SpecialSum(SoftDouble<M> a, SoftDouble<M> b) {
  return NanOr(IsNan(a) || IsNan(b) || (a.high ^ b.high) == kSignBit,
               Select(IsInfOrNan(a), a.high, b.high));
}

// a b, where one at least is zero, infinite or NaN.
template <class M>
SoftDouble<M> SpecialProduct(SoftDouble<M> a, SoftDouble<M> b) {
  const auto has_zero = IsZero(a) || IsZero(b);
  const auto sign = SignOf(a) ^ SignOf(b);
  return NanOr(IsNan(a) || IsNan(b) || (has_zero && (IsInfOrNan(a) || IsInfOrNan(b))),
               Select(has_zero, sign, sign | kInfinityWord));
}

template <class M>
SoftDouble<M> AddAny(SoftDouble<M> a, SoftDouble<M> b) {
  return If(
      IsInfOrNan(a) || IsInfOrNan(b), [&] { return SpecialSum(a, b); },
      [&] { return Call<Pack<M>>(Sum(Call<Unpack<M>>(a), Call<Unpack<M>>(b))); });
}

// The usual path needs the larger exponent to be at least 64. Then the result is normal, and a
// zero or subnormal operand is too small to matter even with a leading bit that it does not have.
template <class M>
SoftDouble<M> AddBody(SoftDouble<M> a, SoftDouble<M> b) {
  constexpr uint32_t kLeastExponent = 64;
  const auto swap = a.high << 1 < b.high << 1;
  const SoftDouble<M> large = Select(swap, b, a);
  const SoftDouble<M> small = Select(swap, a, b);
  const auto subtract = SignMask(a.high ^ b.high);
  const Wide<M, 2> half = AlignedHalfSum(TopAlignedSignificand(large), TopAlignedSignificand(small),
                                         ExponentOf(large) - ExponentOf(small), subtract);

  // Only high words were ordered, so a difference may be negative, though by less than 2^42.
  // That, and a top word of zero, are left to the rare path.
  const auto is_rare =
      ExponentOf(large) - kLeastExponent >= kSpecialExponent - 1 - kLeastExponent ||
      half.top() - 1 >= 0xfffffc00 - 1;
  return If(
      is_rare, [&] { return AddAny(large, small); },
      [&] {
        const auto shift = 31 - Bits(FindMsb(half.top()));
        return RoundAndJoin((large.high & ~kFractionMask) - (shift << kExponentShift),
                            ShiftLeftShort(half, shift));
      });
}

template <class M>
SoftDouble<M> MultiplyAny(SoftDouble<M> a, SoftDouble<M> b) {
  return If(
      IsZero(a) || IsZero(b) || IsInfOrNan(a) || IsInfOrNan(b),
      [&] { return SpecialProduct(a, b); },
      [&] { return Call<Pack<M>>(Narrow(ExactProduct(Call<Unpack<M>>(a), Call<Unpack<M>>(b)))); });
}

// For exponents within ±510, whose product is normal.
template <class M>
SoftDouble<M> MultiplyModerate(SoftDouble<M> a, SoftDouble<M> b) {
  // 64 bits by 53, so that the top two words hold 52 or 53.
  const Wide<M, 4> product =
      Product<4>(TopAlignedSignificand(a), Join((b.high & kFractionMask) | kImplicitBit, b.low));
  const auto carried = product.top() >> kExponentShift;
  const Wide<M, 3> normalized =
      TimesPowerOfTwo<3>(WithSticky(product.template BitsFrom<3>(32), product[0]), 2 - carried);
  // The signs add modulo 2.
  const auto head = (a.high & ~kFractionMask) + (b.high & ~kFractionMask) +
                    ((carried - (kBias + 1)) << kExponentShift);
  return RoundAndJoin(head, normalized.template BitsFrom<2>(32), normalized[0]);
}

template <class M>
SoftDouble<M> MultiplyBody(SoftDouble<M> a, SoftDouble<M> b) {
  constexpr uint32_t kReach = 510;
  constexpr uint32_t kLeast = (kBias - kReach) << (kExponentShift + 1);
  constexpr uint32_t kSpan = (2 * kReach + 1) << (kExponentShift + 1);
  return If(
      Max((a.high << 1) - kLeast, (b.high << 1) - kLeast) >= kSpan,
      [&] { return MultiplyAny(a, b); }, [&] { return MultiplyModerate(a, b); });
}

template <class M>
SoftDouble<M> MultiplyAddBody(SoftDouble<M> a, SoftDouble<M> b, SoftDouble<M> c) {
  const auto product_is_special = IsInfOrNan(a) || IsInfOrNan(b);
  return If(
      product_is_special || IsInfOrNan(c),
      [&] { return SpecialSum(Select(product_is_special, SpecialProduct(a, b), 0.0), c); },
      [&] {
        const Unpacked<M, 4> product = ExactProduct(Call<Unpack<M>>(a), Call<Unpack<M>>(b));
        const auto [sign, exponent, significand] = Call<Unpack<M>>(c);
        const Unpacked<M, 4> addend = {sign, exponent, significand.template BitsFrom<4>(-64)};
        return Call<Pack<M>>(Narrow(Sum(product, addend)));
      });
}

}  // namespace softfloat

template <class M>
SoftDouble<M> Add(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::AddBody<M>>(a, b);
}

template <class M>
SoftDouble<M> Multiply(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::MultiplyBody<M>>(a, b);
}

template <class M>
SoftDouble<M> MultiplyAdd(SoftDouble<M> a, SoftDouble<M> b, SoftDouble<M> c) {
  return Call<softfloat::MultiplyAddBody<M>>(a, b, c);
}

}  // namespace spirv_fix_f64
