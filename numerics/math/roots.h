// cbrt and hypot: a short estimate, and a correction by what its power leaves.
#pragma once

#include <iterator>
#include <tuple>

#include "numerics/math/special.h"
#include "numerics/math/special_coefficients.h"
#include "numerics/math/split.h"

namespace spirv_fix_f64 {

// cbrt m for m in [1, 8), within 2^-18. Where fma is split it has 17 bits, so that its cube is
// exact.
template <Real F>
F CbrtSeed(F m) {
  const auto t =
      RoughFloat(m).template Apply<Op::kInverseSqrt>().template Apply<Op::kInverseSqrt>();
  auto term = std::rbegin(kCbrtSeed);
  Value<typename F::Machine, float> sum = *term;
  while (++term != std::rend(kCbrtSeed)) sum = fma(sum, t, *term);
  return FromHighWord<F>(HighWordWithBits(sum, FusesFma<F>() ? 21 : 17));
}

// cbrt m = y (1 - e)^(-1/3) = y + y e (1/3 + 2e/9 + 14e^2/81 + ...), with e = (m - y^3) / m.
// Error: 0.06 from the reciprocal, 0.5 from the last rounding; 0.56 in all.
// Fused: 0.24 from dropping the third term; 0.74 in all.
template <Real F>
F UsualCbrt(F x) {
  // A third of the exponent, in its place. The bias is a multiple of 3.
  constexpr uint32_t kLeast = HighWordOf(kSmallestNormal);
  const auto twice = (HighWord(x) << 1) - 2 * kLeast;
  const auto third = (MultiplyWide(twice, 0x2AAAAAAB).high + (kLeast / 3 + 1 - HighWordOf(1) / 3)) &
                     ~kFractionMask;
  // Seeds do not see the sign.
  const F signed_m = WithHighWord(x, HighWord(x) - 3 * third);
  const F m = Abs(signed_m);
  const F y = CbrtSeed(signed_m);
  const F e = fma(-(y * y), y, m) * RefineReciprocal(m, ReciprocalSeed(signed_m));
  const F root =
      fma(y * e, fma(FusesFma<F>() ? F(2.0 / 9) : fma(e, 14.0 / 81, 2.0 / 9), e, 1.0 / 3), y);
  return FlipSign(WithHighWord(root, HighWord(root) + third), HighWord(x));
}

// Zeros, infinities and NaN are their own roots.
template <Real F>
F CbrtRare(F x) {
  const auto of_subnormal = [&] {
    const auto [mantissa, exponent] = Normalize(x);
    return WithSignOf(Scale(UsualCbrt(Scale(mantissa, exponent + 300)), -100), x);
  };
  return If(IsFinite(x) && !IsZero(x), of_subnormal, [&] { return x; });
}

template <Real F>
F Cbrt(F x) {
  return Unless<CbrtRare<F>>(MagnitudeIsOutside(x, kSmallestNormal, HUGE_VAL), UsualCbrt(x), x);
}

// For |large| >= |small|, but for their low words.
// Error, where they are alike: 0.01 from the root, 0.18 from rounding large^2 - root^2, 0.5 from
// the last rounding; 0.69 in all, or 0.85 after Denormalize.
template <Real F>
F OrderedHypot(F large, F small) {
  const auto plus_square = [](F x, F sum) {
    if (FusesFma<F>()) return fma(x, x, sum);
    const auto [head, tail] = SplitShort(x);
    return fma(tail, x + head, fma(head, head, sum));
  };
  // As Root, but with the last two steps in one.
  const F sum = fma(large, large, small * small);
  const F half_seed = InverseSqrtSeed(Scale(sum, 2));
  const F head = Scale(Shorten(sum * half_seed), 1);
  const F tail = plus_square(small, plus_square(large, -(head * head))) * half_seed;
  return fma(tail, fma(-fma(head, 2.0, tail), half_seed, 2.0), head);
}

template <Real F>
F HypotRare(F large, F small) {
  const auto scaled = [&] {
    const auto [a, a_exponent] = Normalize(large);
    const auto [b, b_exponent] = Normalize(small);
    // Tiny or huge operands may be in the wrong order.
    const auto exponent = Max(a_exponent, b_exponent);
    const F lesser = Scale(Select(a_exponent < b_exponent, a, b),
                           Max(Min(a_exponent, b_exponent) - exponent, -100));
    const F root = OrderedHypot(Select(a_exponent < b_exponent, b, a), lesser);
    return HypotSpecial(large, small, Denormalize<F>({root, exponent}));
  };
  return If(IsZero(large) && IsZero(small), [&] { return F(0.0); }, scaled);
}

// Within these limits the sum of the squares is in the range of a seed. Compared as floats, a huge
// operand may pass for the small one, but then shows in that sum.
template <Real F>
F Hypot(F x, F y) {
  const auto x_is_larger = KeepsSpecialValues<F>()
                               ? Abs(HighWordAsFloat(x)) > Abs(HighWordAsFloat(y))
                               : Magnitude(x) > Magnitude(y);
  const F large = SelectWords(x_is_larger, x, y);
  const F small = SelectWords(x_is_larger, y, x);
  const auto is_rare = KeepsSpecialValues<F>()
                           ? IsOutside(fma(large, large, small * small), 0x1p-116, 0x1p116)
                           : MagnitudeIsOutside(large, 0x1p-58, 0x1p58);
  return Unless<HypotRare<F>>(is_rare, OrderedHypot(large, small), large, small);
}

}  // namespace spirv_fix_f64
