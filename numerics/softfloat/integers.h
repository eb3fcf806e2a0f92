// What SPIR-V's instructions on 64-bit integers need beyond wide.h. Signed ones are two's
// complement.
#pragma once

#include <cstdint>
#include <tuple>

#include "numerics/softfloat/estimate.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64::softfloat {

template <class M>
Value<M, bool> IsLessSigned(Wide<M, 2> a, Wide<M, 2> b) {
  return Select(a[1] == b[1], a[0] < b[0], Signed(a[1]) < Signed(b[1]));
}

// Unsigned, so it is right for -2^63 too.
template <class M>
Wide<M, 2> AbsoluteValue(Wide<M, 2> x) {
  return NegateIf(SignMask(x.top()), x);
}

// A negative factor, read as unsigned, is 2^64 too large. That adds the other to the high half.
template <class M>
Wide<M, 4> SignedProduct(Wide<M, 2> a, Wide<M, 2> b) {
  const auto if_negative = [](Wide<M, 2> x, Wide<M, 2> other) {
    return other & Join(SignMask(x.top()), SignMask(x.top()));
  };
  const Wide<M, 2> excess = if_negative(a, b) + if_negative(b, a);
  return Product<4>(a, b) - excess.template BitsFrom<4>(-64);
}

// The nearest signed word.
template <class M>
Value<M, int32_t> SaturateToWord(Wide<M, 2> x) {
  const auto saturated = (Signed(x[1]) >> 31) ^ INT32_MAX;
  return Select(Signed(x[1]) == Signed(x[0]) >> 31, Signed(x[0]), saturated);
}

// An integer that a double holds exactly, and that rounds to a float or anything narrower as x
// does. From 2^48 on, the low 11 bits are cut, and bit 11 is set if that lost anything.
template <class M>
Wide<M, 2> CutForNarrowFloats(Wide<M, 2> x, bool is_signed) {
  constexpr uint32_t kCutBits = (1 << kSpareBits) - 1;
  const auto is_large = (is_signed ? x[1] ^ SignMask(x[1]) : x[1]) >= 1 << 16;
  return Join(x[1], Select(is_large, (x[0] | ((x[0] & kCutBits) + kCutBits)) & ~kCutBits, x[0]));
}

template <class M>
struct Division {
  using Machine = M;
  Wide<M, 2> quotient;
  Wide<M, 2> remainder;
  auto Fields() { return std::tie(quotient, remainder); }
};

// Long division with no branch. A digit is the remainder times a reciprocal that is low by under
// 2^-28.8, cut to an integer. So a quotient q leaves one under 2^-28.8 q + 1, and three digits take
// 2^64 to under 2. One comparison settles that.
template <class M>
Division<M> DivideUnsignedBody(Wide<M, 2> dividend, Wide<M, 2> divisor) {
  const auto [top_aligned, shift] = Normalize(divisor);
  // 2^(95 - shift) / divisor.
  const Wide<M, 1> reciprocal = {{EstimateReciprocal(top_aligned.top())}};
  Division<M> result = {{}, dividend};
  for (int i = 0; i < 3; ++i) {
    const Wide<M, 3> product = Product<3>(result.remainder, reciprocal);
    const Wide<M, 2> digit = ShiftRight(product.template BitsFrom<2>(32), shift ^ 63);
    result = {result.quotient + digit, result.remainder - Product<2>(digit, divisor)};
  }
  return Select(result.remainder < divisor, result,
                {result.quotient + WideConstant<M>(1), result.remainder - divisor});
}

// A divisor of zero gives some value, as in SPIR-V.
template <class M>
Division<M> DivideUnsigned(Wide<M, 2> dividend, Wide<M, 2> divisor) {
  return Call<DivideUnsignedBody<M>>(dividend, divisor);
}

// Toward zero, so the remainder has the dividend's sign.
template <class M>
Division<M> DivideSigned(Wide<M, 2> dividend, Wide<M, 2> divisor) {
  const auto [quotient, remainder] =
      DivideUnsigned(AbsoluteValue(dividend), AbsoluteValue(divisor));
  return {NegateIf(SignMask(dividend.top() ^ divisor.top()), quotient),
          NegateIf(SignMask(dividend.top()), remainder)};
}

// The remainder that has the divisor's sign.
template <class M>
Wide<M, 2> SignedModulus(Wide<M, 2> dividend, Wide<M, 2> divisor) {
  const Wide<M, 2> remainder = DivideSigned(dividend, divisor).remainder;
  const auto signs_differ = Signed(dividend.top() ^ divisor.top()) < 0;
  return Select(signs_differ && !IsZero(remainder), remainder + divisor, remainder);
}

}  // namespace spirv_fix_f64::softfloat
