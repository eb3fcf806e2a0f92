// exp and exp2. Error budgets, here and in the other families, are in ULP of the result, for a
// split fma and at the worst argument; the last rounding adds 0.5.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// Just over -log2(3/4). It keeps the mantissa under 3/2 and, but for a sliver, from 3/4 on, where
// mantissa - 1 rounds within 0.125.
inline constexpr double kExpOffset = 0.41504;
// e^x is normal below the first, and 0 or infinite from the second on, as is 2^x.
inline constexpr double kExpUsualLimit = 708;
inline constexpr double kExpFiniteLimit = 2048;

// The result of an exponential `core` that overflows or underflows, or whose argument is NaN.
template <Real F, Scaled<F> (*core)(F)>
F ExpRare(F x) {
  const F bounded = Override(x, MagnitudeIsAtLeast(x, kExpFiniteLimit),
                             HighWord(WithSignOf<F>(kExpFiniteLimit, x)));
  return Override(Denormalize(core(bounded)), IsNan(x), kNanWord);
}

template <Real F, Scaled<F> (*core)(F)>
F FinishExp(F x, Bool<F> is_rare, Scaled<F> power) {
  return Unless<ExpRare<F, core>>(is_rare, Scale(power.mantissa, power.exponent), x);
}

// e^x = 2^k e^r, r = x - k ln2, for a tail under 0.003. The polynomial 0.22, mantissa - 1 0.25.
template <Real F>
Scaled<F> ExpOfSum(Split<F> x, double offset, const Series& series) {
  const auto k = Floor(x.head, kInverseLn2, offset);
  const F head = fma(k.real, -kLn2Head, x.head);
  const F tail = fma(k.real, -kLn2Tail, x.tail);
  const F r = head + tail;
  return {1.0 + (head + fma(r * r, Polynomial(r, series), tail)), k.word};
}

template <Real F>
Scaled<F> ScaledExp(F x) {
  return ExpOfSum<F>({x, 0.0}, kExpOffset, kExp);
}

// Two operations shorter. Rounding r 0.19, the polynomial 0.15, mantissa - 1 0.125, which leaves no
// room for the sliver.
template <Real F>
F Exp(F x) {
  const auto k = Floor(x, kInverseLn2, kExpOffset);
  const F r = fma(k.real, -kLn2Tail, fma(k.real, -kLn2Head, x));
  const F t = fma(r * r, Polynomial(r, kExp), r);
  const auto is_in_sliver = HighWord(t) >= HighWordOf(-0.25);
  return FinishExp<F, ScaledExp<F>>(x, MagnitudeIsAtLeast(x, kExpUsualLimit) || is_in_sliver,
                                    {1.0 + t, k.word});
}

// 2^x = 2^k 2^r, r = x - k. The polynomial 0.17, mantissa - 1 0.25.
template <Real F>
Scaled<F> ScaledExp2(F x) {
  const auto k = Nearest(x, 1.0);
  const F r = x - k.real;
  return {1.0 + fma(r, 0.5, r * Polynomial(r, kExp2)), k.word};
}

template <Real F>
F Exp2(F x) {
  return FinishExp<F, ScaledExp2<F>>(x, MagnitudeIsAtLeast(x, 1021), ScaledExp2(x));
}

}  // namespace spirv_fix_f64
