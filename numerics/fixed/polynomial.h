// Horner's rule on fractions. Scales and signs are settled when the coefficients are made, so a
// step is three products and a sum, or one product while the sum is still small enough for a word.
#pragma once

#include <utility>

#include "numerics/fixed/number.h"
#include "numerics/fixed/series.h"

namespace spirv_fix_f64::fixed {

// Within 2.5 units. `top` is that of the step which made `sum`.
template <class M>
Fraction<M> HornerStep(const Step& step, Fraction<M> sum, uint32_t top, Fraction<M> t) {
  const auto apply = [&](auto a, auto b) { return step.subtracts ? a - b : a + b; };
  const auto constant = softfloat::WideConstant<M>(step.constant);
  if (top == Step::kSigned) {
    const auto is_negative = SignMask(sum.top());
    return apply(constant, Times(sum, t) - (t & Join(is_negative, is_negative)));
  }
  if (step.top == 0) return Widen(apply(constant[0], Times(sum, t)[0]));
  // Without 64-bit integers a carry is costly. One cross product is under `top`, and most constants
  // have room for it in their low word.
  const auto low = static_cast<uint32_t>(step.constant);
  if (M::HasInt64() || top > (step.subtracts ? low : ~low)) return apply(constant, Times(sum, t));
  return apply(Join(constant[1], apply(constant[0], MultiplyHigh(sum[1], t[0]))), Times(t[1], sum));
}

// Later steps multiply the error of each by t.
template <class M>
Number<M> Polynomial(Fraction<M> t, const Series& series) {
  Fraction<M> sum = {};
  uint32_t top = 0;
  for (const Step& step : series.steps)
    sum = HornerStep(step, sum, std::exchange(top, step.top), t);
  return {0, series.exponent, sum};
}

template <class M>
Number<M> Polynomial(Fraction<M> t, const CentredSeries& series) {
  const Number<M> offset = Less(t, series.centre);
  const Fraction<M> u = softfloat::Product<2>(Widen<1, M>(series.stretch), offset.fraction);
  const Fraction<M> square = Times(u, u);
  const Fraction<M> odd = Times(u, Polynomial(square, series.odd).fraction);
  Number<M> sum = Polynomial(square, series.even);
  sum.fraction = sum.fraction + (odd ^ (series.falls ? ~offset.sign : offset.sign));
  return sum;
}

// t^2, where t = |x| / 2^exponent.
template <class M>
Fraction<M> SquareOf(Number<M> x, int exponent) {
  const Fraction<M> t = FractionOf(x, exponent);
  return Times(t, t);
}

// x P(t^2) with that t. As x itself is a factor, the error is relative however small x is.
template <class M, class AnySeries>
Number<M> OddPolynomial(Number<M> x, int exponent, const AnySeries& series) {
  return x * Polynomial(SquareOf(x, exponent), series);
}

}  // namespace spirv_fix_f64::fixed
