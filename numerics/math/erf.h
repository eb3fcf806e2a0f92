// erf, from a series near zero and from an exponential further out.
#pragma once

#include "numerics/math/angle_units.h"
#include "numerics/math/coefficients.h"
#include "numerics/math/exp.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// erf x = x + x P(x^2) for 0 <= x < 3/4. Error, at x = 3/4: 0.10 from rounding x^2, 0.01 from the
// fit, 0.26 from the series, 0.5 from the last rounding; 0.87 in all.
template <Real F>
F SmallErf(F x) {
  return fma(x, Polynomial(x * x, kErf), x);
}

// erf x = 1 - 2^y / 4 for x >= 3/4, with y = P(x - 13/16). erfc(13/16) is nearly 1/4, so y and its
// roundings are small where they count most. From 6 on, 1 is within 0.2 ULP.
//
// Error, near x = 1.34: 0.05 from the fits, 0.26 from the roundings of y, 0.01 from those of 2^y,
// 0.5 from the last rounding; 0.82 in all. Past x = 5.89, 1 - 2^(k - 2) rounds to 1, and the error
// is the lost erfc x, at most 0.71.
template <Real F>
F LargeErf(F x) {
  const auto [excess, k] = Exp2Parts(Polynomial(x - 13.0 / 16, kErfc));
  const F power = PowerOfTwo<F>(k - 2);
  return Override(fma(-power, excess, 1.0 - power), MagnitudeIsAtLeast(x, 6), HighWordOf(1));
}

// A tiny x gives 2x / sqrt(pi). Error: 0.12 from rounding that factor, 0.5 from the product; 0.62
// in all, or 0.81 after Denormalize.
template <Real F>
F ErfRare(F x) {
  return Override(ProductRare<F>(x, kTwoOverRootPi), HasMagnitude(x, kInfinityWord),
                  HighWord(WithSignOf<F>(1.0, x)));
}

template <Real F>
F Erf(F x) {
  const auto is_large = MagnitudeIsAtLeast(x, 0.75);
  const F magnitude = Either<LargeErf<F>, SmallErf<F>>(is_large, WithoutSign(x));
  return Unless<ErfRare<F>>(IsTinyOrAtLeast(x, HUGE_VAL), FlipSign(magnitude, HighWord(x)), x);
}

}  // namespace spirv_fix_f64
