// erf, from a series near zero and from an exponential further out.
#pragma once

#include "numerics/math/angle_units.h"
#include "numerics/math/coefficients.h"
#include "numerics/math/exp.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// erf x = x + x P(x^2) for 0 <= x < 3/4.
template <Real F>
F SmallErf(F x) {
  return fma(x, Polynomial(x * x, kErf), x);
}

// erf x = 1 - 2^y / 4 for x >= 3/4, with y = P(x - 13/16). erfc(13/16) is nearly 1/4, so y and its
// roundings are small where they count most. From 6 on, 1 is within 0.2 ULP.
//
//
template <Real F>
F LargeErf(F x) {
  const auto [excess, k] = Exp2Parts(Polynomial(x - 13.0 / 16, kErfc));
  const F power = PowerOfTwo<F>(k - 2);
  return Override(fma(-power, excess, 1.0 - power), MagnitudeIsAtLeast(x, 6), HighWordOf(1));
}

// A tiny x gives 2x / sqrt(pi).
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
