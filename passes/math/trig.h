// sin, cos and tan.
#pragma once

#include <tuple>

#include "passes/math/coefficients.h"
#include "passes/math/split.h"
#include "passes/math/trig_reduction.h"
#include "passes/math/words.h"

namespace spirv_fix_f64 {

// The cosine or the sine of |x| <= pi/4, as one formula with selected operands. The sine: the
// series 0.33, the slope 0.07. The cosine: rounding z 0.25, the series 0.08.
template <Real F>
F CosineOrSine(Bool<F> is_cosine, Split<F> x) {
  const F r = x.head + x.tail;
  const F r_error = (x.head - r) + x.tail;
  const F z = r * r;
  const F first = Select(is_cosine, F(1.0), r);
  const F second = SelectShort<F>(is_cosine, -0.5, 0.0);
  const F head = fma(z, second, first);
  const F head_error = fma(z, second, first - head);
  // The derivative needs few bits; 55/64 is within 0.16 of cos r.
  const F slope = SelectShort<F>(is_cosine, FlipSign(r, kSignBit), 55.0 / 64);
  return head + fma(z * Select(is_cosine, z, r), Polynomial(z, is_cosine, kCos, kSin),
                    fma(r_error, slope, head_error));
}

template <Real F>
F SineOf(Angle<F> x) {
  return FlipSign(CosineOrSine((x.quarters & 1) != 0, x.remainder), x.quarters << 30);
}

template <Real F>
F CosineOf(Angle<F> x) {
  return SineOf<F>({x.quarters + 1, x.remainder});
}

// tan r = r / (r cot r), and a quarter turn on it is minus the inverse. r cot r 0.15.
template <Real F>
F TangentOf(Angle<F> x) {
  const auto r = WithShortHead(x.remainder);
  const F whole_r = x.remainder.head + x.remainder.tail;
  const F z = whole_r * whole_r;
  const F series = fma(z, Polynomial(z, kCot), r.tail * (whole_r + r.head) * -kThirdHead);
  const F exact_z = r.head * r.head;
  const F cot_head = Shorten(fma(exact_z, -kThirdHead, 1.0) + series);
  const F cot_tail = fma(exact_z, -kThirdHead, 1.0 - cot_head) + series;

  const auto is_odd = (x.quarters & 1) != 0;
  const Split<F> n = {SelectShort(is_odd, cot_head, r.head), Select(is_odd, cot_tail, r.tail)};
  const Split<F> d = {SelectShort(is_odd, r.head, cot_head), Select(is_odd, r.tail, cot_tail)};
  return FlipSign(Quotient(n, d), x.quarters << 31);
}

template <Real F>
F OverrideEnds(F result, F x, F at_tiny) {
  return Override(SelectWords(MagnitudeIsAtLeast(x, 1), result, at_tiny), !IsFinite(x), kNanWord);
}

template <Real F, F (*kernel)(Angle<F>)>
F TrigRare(F x, F at_tiny) {
  return OverrideEnds(kernel(ReduceAny(x)), x, at_tiny);
}

template <Real F, F (*kernel)(Angle<F>)>
F Trig(F x, F at_tiny) {
  const auto angle = ReduceOrdinary(x);
  return Unless<TrigRare<F, kernel>>(NeedsRareReduction(x, angle.remainder), kernel(angle), x,
                                     at_tiny);
}

template <Real F>
F Sin(F x) {
  return Trig<F, SineOf<F>>(x, x);
}

template <Real F>
F Cos(F x) {
  return Trig<F, CosineOf<F>>(x, 1.0);
}

template <Real F>
F Tan(F x) {
  return Trig<F, TangentOf<F>>(x, x);
}

template <Real F>
struct SineAndCosine {
  F sine;
  F cosine;
  auto Fields() { return std::tie(sine, cosine); }
};

// Both series without selects; the same bits as SineOf and CosineOf.
template <Real F>
SineAndCosine<F> SineAndCosineOf(Angle<F> x) {
  const F sine = CosineOrSine<F>(false, x.remainder);
  const F cosine = CosineOrSine<F>(true, x.remainder);
  const auto is_odd = (x.quarters & 1) != 0;
  return {FlipSign(Select(is_odd, cosine, sine), x.quarters << 30),
          FlipSign(Select(is_odd, sine, cosine), (x.quarters + 1) << 30)};
}

template <Real F>
SineAndCosine<F> SinCosRare(F x) {
  const auto [sine, cosine] = SineAndCosineOf(ReduceAny(x));
  return {OverrideEnds(sine, x, x), OverrideEnds<F>(cosine, x, 1.0)};
}

template <Real F>
SineAndCosine<F> SinCos(F x) {
  const auto angle = ReduceOrdinary(x);
  return Unless<SinCosRare<F>>(NeedsRareReduction(x, angle.remainder), SineAndCosineOf(angle), x);
}

template <Real F>
F SinBesideCos(F x) {
  return SinCos(x).sine;
}

template <Real F>
F CosBesideSin(F x) {
  return SinCos(x).cosine;
}

}  // namespace spirv_fix_f64
