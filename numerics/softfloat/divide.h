// Correctly rounded quotients and roots.
#pragma once

#include <cstdint>
#include <tuple>

#include "numerics/softfloat/arithmetic.h"
#include "numerics/softfloat/compare.h"
#include "numerics/softfloat/estimate.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64 {
namespace softfloat {

// A result from its leading 54 bits, and whether any others follow.
template <class M>
Wide<M, 2> TopAligned(Wide<M, 2> leading_bits, Value<M, bool> is_exact) {
  return WithSticky(leading_bits << (kSpareBits - 1), OneIf(!is_exact));
}

template <class M>
Unpacked<M> Quotient(Unpacked<M> a, Unpacked<M> b) {
  // Integers with a quotient in [1, 2).
  const auto is_smaller = a.significand < b.significand;
  const Wide<M, 2> divisor = b.significand >> kSpareBits;
  const Wide<M, 2> dividend =
      Select(is_smaller, a.significand >> (kSpareBits - 1), a.significand >> kSpareBits);
  const auto reciprocal = EstimateReciprocal(b.significand.top());

  // Long division by two digits, of 31 bits and 23 more. The first is low by under 8, and the
  // second by under 2, so that each remainder is its own low 64 bits.
  const auto first = Widen<1>(MultiplyHigh(dividend.WordFrom(22), reciprocal));
  const Wide<M, 2> rest = (dividend << 30) - Product<2>(first, divisor);
  const auto second = Widen<1>(MultiplyHigh(rest.WordFrom(24), reciprocal) >> 5);
  const Wide<M, 2> remainder = (rest << 23) - Product<2>(second, divisor);

  const Wide<M, 2> excess = remainder - divisor;
  const auto digit = second[0] + 1 - (excess.top() >> 31);
  return {
      a.sign ^ b.sign, a.exponent - b.exponent + kBias - Signed(OneIf(is_smaller)),
      TopAligned(Product(first[0], 1 << 23) + Widen(digit), IsZero(remainder) || IsZero(excess))};
}

template <class M>
SoftDouble<M> DivideBody(SoftDouble<M> a, SoftDouble<M> b) {
  const auto is_unusual = MagnitudeIsOutside(a, kSmallestNormal, HUGE_VAL) ||
                          MagnitudeIsOutside(b, kSmallestNormal, HUGE_VAL);
  const auto [dividend, divisor] = If(
      is_unusual, [&] { return std::tuple(Call<Unpack<M>>(a), Call<Unpack<M>>(b)); },
      [&] { return std::tuple(UnpackNormal(a), UnpackNormal(b)); });
  const Unpacked<M> quotient = Quotient(dividend, divisor);
  const auto rare = [&] {
    // Dividing by zero is multiplying by infinity, and the other way round.
    const auto inverse = Select(IsZero(b) || IsInf(b), b.high ^ kInfinityWord, b.high);
    return Select(IsZero(b) || IsInfOrNan(a) || IsInfOrNan(b),
                  SpecialProduct(a, SoftDouble<M>(inverse, b.low)), Call<Pack<M>>(quotient));
  };
  return If(is_unusual || !IsNormal(quotient), rare, [&] { return PackNormal(quotient); });
}

template <class M>
Unpacked<M> Root(Unpacked<M> number) {
  const Radicand radicand(number);
  const Wide<M, 2> root = radicand.EstimateRoot() >> 4;
  const Wide<M, 2> remainder = (radicand.x << 44) - Product<2>(root, root);

  // x - (root + 1)^2
  const Wide<M, 2> excess = remainder + ((root << 1) ^ ~0U);
  return {0, radicand.half_exponent + kBias,
          TopAligned(root + Widen(1 - (excess.top() >> 31)), IsZero(remainder) || IsZero(excess))};
}

// 1/sqrt(x 4^half_exponent), for an x in [1, 4) with 62 fraction bits, and a `y` with 54 that is
// within one unit of 1/sqrt(x).
template <class M>
Unpacked<M> SettleInverseRoot(Wide<M, 2> x, Value<M, int32_t> half_exponent, Wide<M, 2> y) {
  // The sign of x y^2 - 1. The only exact case, x = 1, comes out just short and rounds up.
  const auto is_short = Product<4>(Product<4>(y, y), x).top() >> 31;
  return {0, kBias - 1 - half_exponent, TopAligned(y - Widen(1 - is_short), Value<M, bool>(false))};
}

template <class M>
Unpacked<M> InverseRoot(Unpacked<M> number) {
  // y + y (1 - x y^2) / 2 to 54 fraction bits is low by under 2.
  const auto [x, half_exponent, y] = Radicand(number);
  const auto residual = ~Product<4>(x, Product(y, y)).WordFrom(68);
  const Wide<M, 2> above = Product(y, 1 << 22) + Widen((MultiplyHigh(y, residual) >> 5) + 1);
  return SettleInverseRoot(x, half_exponent, above);
}

template <class M>
Value<M, bool> IsPositiveAndFinite(SoftDouble<M> x) {
  return x.high < kInfinityWord && !IsZero(x);
}

template <class M>
SoftDouble<M> SpecialRoot(SoftDouble<M> x) {
  return NanOr(!IsZero(x) && (HasSignBit(x) || IsNan(x)), x.high);
}

template <class M>
SoftDouble<M> SpecialInverseRoot(SoftDouble<M> x) {
  const SoftDouble<M> root = SpecialRoot(x);
  return NanOr(IsNan(root), root.high ^ kInfinityWord);
}

template <class M>
SoftDouble<M> SqrtBody(SoftDouble<M> x) {
  return If(
      IsPositiveAndFinite(x), [&] { return PackNormal(Root(Call<Unpack<M>>(x))); },
      [&] { return SpecialRoot(x); });
}

template <class M>
SoftDouble<M> InverseSqrtBody(SoftDouble<M> x) {
  return If(
      IsPositiveAndFinite(x), [&] { return PackNormal(InverseRoot(Call<Unpack<M>>(x))); },
      [&] { return SpecialInverseRoot(x); });
}

}  // namespace softfloat

template <class M>
SoftDouble<M> Divide(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::DivideBody<M>>(a, b);
}

template <class M>
SoftDouble<M> Sqrt(SoftDouble<M> x) {
  return Call<softfloat::SqrtBody<M>>(x);
}

template <class M>
SoftDouble<M> InverseSqrt(SoftDouble<M> x) {
  return Call<softfloat::InverseSqrtBody<M>>(x);
}

}  // namespace spirv_fix_f64
