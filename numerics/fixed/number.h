// The number that the forms in fixed point compute with: a fraction of 64 bits or more, with a sign
// and an exponent beside it. Nothing is rounded or normalised unless a form asks for it, the
// exponent has no limits, and there are no special values.
//
// Errors in this folder are in "units" of a fraction's last bit, or in ULP of the result. All
// arithmetic is on integers, so every device gives the same bits.
#pragma once

#include <cstdint>
#include <tuple>

#include "numerics/fixed/series.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64::fixed {

using softfloat::Join;
using softfloat::LeadingZeros;
using softfloat::MultiplyHigh;
using softfloat::Wide;
using softfloat::Widen;

// A number in [0, 1), with the point above its top word.
template <class M, int N = 2>
using Fraction = Wide<M, N>;

// +-fraction 2^exponent. It is "normal" if the fraction is at least 1/2.
template <class M, int N = 2>
struct Number {
  using Machine = M;
  // Only bit 31 counts.
  Value<M, uint32_t> sign;
  Value<M, int32_t> exponent;
  Fraction<M, N> fraction;
  auto Fields() { return std::tie(sign, exponent, fraction); }

  friend Number operator-(Number x) { return {~x.sign, x.exponent, x.fraction}; }
  friend Number Abs(Number x) { return {0, x.exponent, x.fraction}; }
  friend Number FlipSign(Number x, Value<M, uint32_t> flip) {
    return {x.sign ^ flip, x.exponent, x.fraction};
  }
  friend Number Scale(Number x, Value<M, int32_t> by) {
    return {x.sign, x.exponent + by, x.fraction};
  }
};

// The exponent of zero, and the negative of infinity's. Sums of a few still fit a word.
inline constexpr int kFarBelow = softfloat::kZeroExponent;

inline constexpr Constant kOne = {1, {0x80000000}};

template <class M, int N = 2>
Number<M, N> Of(const Constant& constant) {
  Number<M, N> number = {0, constant.exponent, {}};
  for (int i = 0; i < N; ++i) number.fraction.words[N - 1 - i] = constant.words[i];
  return number;
}

// With its top R words, and zeros after those that it has.
template <int R, class M, int N>
Number<M, R> Resized(Number<M, N> x) {
  return {x.sign, x.exponent, x.fraction.template BitsFrom<R>(32 * (N - R))};
}

template <class M, int N>
Number<M> Shortened(Number<M, N> x) {
  return Resized<2>(x);
}

// For a fraction whose top word is not zero.
template <class M, int N>
Number<M, N> Normalized(Number<M, N> x) {
  const auto zeros = 31 - Bits(FindMsb(x.fraction.top()));
  return {x.sign, x.exponent - Signed(zeros), ShiftLeftShort(x.fraction, zeros)};
}

// For what is left of a difference. N is a power of two.
template <class M, int N>
Number<M, N> NormalizedRest(Number<M, N> x) {
  const auto [sign, exponent, fraction] =
      softfloat::Normalize(softfloat::Unpacked<M, N>{x.sign, x.exponent, x.fraction});
  return {sign, exponent, fraction};
}

// |x| / 2^exponent within a unit, for an exponent no less than that of x.
template <class M, int N>
Fraction<M, N> FractionOf(Number<M, N> x, std::type_identity_t<Value<M, int32_t>> exponent) {
  return ShiftRight(x.fraction, Min(Bits(exponent - x.exponent), 32 * N - 1));
}

// The product with a fraction of one word, low by under a unit.
template <class M, int N>
Fraction<M, N> Times(Value<M, uint32_t> word, Fraction<M, N> x) {
  Fraction<M, N> product;
  auto carry = MultiplyHigh(word, x[0]);
  for (int i = 1; i < N; ++i) {
    const Wide<M, 2> sum = ProductPlus(word, x[i], Widen(carry));
    product.words[i - 1] = sum[0];
    carry = sum[1];
  }
  product.words[N - 1] = carry;
  return product;
}

// Low by under 2A - 1 units: each word of `a` but the first misses the product with a word of `b`.
template <class M, int A, int N>
Fraction<M, N> Times(Fraction<M, A> a, Fraction<M, N> b) {
  Fraction<M, N> product = Times(a.top(), b);
  if constexpr (A == 2 && N == 2) {
    // In this order a square has its two cross products in common.
    return product + Widen(MultiplyHigh(b[1], a[0]));
  } else {
    const auto rest = Times(a[A - 2], b.template BitsFrom<N - 1>(32));
    product = product + rest.template BitsFrom<N>(0);
    if constexpr (A == 3) product = product + Widen<N>(MultiplyHigh(a[0], b.top()));
    return product;
  }
}

template <class M, int A, int N>
Number<M, N> operator*(Number<M, A> a, Number<M, N> b) {
  static_assert(A == 2 || (A == 3 && N == 3));
  return {a.sign ^ b.sign, a.exponent + b.exponent, Times(a.fraction, b.fraction)};
}

// For a sum with the sign of `a`. It is exact if neither loses bits to the alignment.
template <class M>
Number<M> operator+(Number<M> a, Number<M> b) {
  const auto exponent = Max(a.exponent, b.exponent) + 1;
  const auto subtracts = SignMask(a.sign ^ b.sign);
  return {a.sign, exponent, FractionOf(a, exponent) + NegateIf(subtracts, FractionOf(b, exponent))};
}

// Of any signs, within 3 units. The result may have any number of leading zeros.
template <class M, int N>
Number<M, N> SignedSum(Number<M, N> a, Number<M, N> b) {
  const auto exponent = Max(a.exponent, b.exponent) + 1;
  const auto subtracts = SignMask(a.sign ^ b.sign);
  const Fraction<M, N> sum = FractionOf(a, exponent) + (FractionOf(b, exponent) ^ subtracts);
  const auto turns = subtracts & SignMask(sum.top());
  return {a.sign ^ turns, exponent, sum ^ turns};
}

// t - top 2^-32, exactly. Every bit of the sign is set for a negative result.
template <class M>
Number<M> Less(Fraction<M> t, uint32_t top) {
  const auto is_below = Select(t[1] < top, Value<M, uint32_t>(~0U), 0);
  return {is_below, 0, NegateIf(is_below, Join(t[1] - top, t[0]))};
}

// large + small within 2 units, where the sum has the sign and fits the fraction of `large`, and
// the exponent of `small` is no greater. Where large `is_zero`, small keeps all its bits.
template <class M, int N>
Number<M, N> Beside(Number<M, N> large, Value<M, bool> is_zero, Number<M, N> small) {
  const auto sign = Select(is_zero, small.sign, large.sign);
  const auto exponent = Select(is_zero, small.exponent, large.exponent);
  return {sign, exponent,
          large.fraction + (FractionOf(small, exponent) ^ SignMask(sign ^ small.sign))};
}

// k step + small, for |small| <= 2/3 step, with an exponent at most one above that of `step`, whose
// fraction is under 0.8.
template <class M>
Number<M> MultiplePlus(Value<M, int32_t> k, const Constant& step, Number<M> small) {
  const auto magnitude = Bits(Max(k, -k));
  const auto zeros = LeadingZeros(magnitude);
  const Number<M> multiple = {Bits(k), step.exponent + 32 - Signed(zeros),
                              Times(magnitude << zeros, Of<M>(step).fraction)};
  return Beside(multiple, k == 0, small);
}

// |x| = whole + |rest|, where the rest has the sign of x.
template <class M, int N>
struct Parts {
  using Machine = M;
  Value<M, uint32_t> whole;
  Number<M, N> rest;
  auto Fields() { return std::tie(whole, rest); }
};

// For an exponent up to 31. An x under 1 is its own rest, and so keeps all its bits.
template <class M, int N>
Parts<M, N> AtPoint(Number<M, N> x) {
  const auto shifted =
      softfloat::ShiftLeftShort<N + 1>(x.fraction, Bits(Min(Max(x.exponent, 0), 31)));
  return {shifted.top(), {x.sign, Min(x.exponent, 0), shifted.template BitsFrom<N>(0)}};
}

// From the parts of 2x, the integer nearest to |x| and what is left of x, whose magnitude is at
// most 1/2. A complement stands for the negation, and is one unit off.
template <class M, int N>
Parts<M, N> Nearest(Parts<M, N> twice) {
  const auto back = -(twice.whole & 1);
  const auto [sign, exponent, fraction] = twice.rest;
  return {(twice.whole + 1) >> 1, {sign ^ back, exponent - 1, fraction ^ back}};
}

}  // namespace spirv_fix_f64::fixed
