// radians and degrees: one product each. Rounding the factor 0.15 and 0.31.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

template <Real F>
F ProductRare(F x, F factor) {
  const auto [mantissa, exponent] = Normalize(x);
  return SelectWords(IsFinite(x), WithSignOf(Denormalize<F>({mantissa * factor, exponent}), x), x);
}

template <Real F>
F Product(F x, F factor) {
  return Unless<ProductRare<F>>(MagnitudeIsOutside(x, 0x1p-1000, 0x1p1000), x * factor, x, factor);
}

template <Real F>
F Radians(F x) {
  return Product<F>(x, kRadiansPerDegree);
}

template <Real F>
F Degrees(F x) {
  return Product<F>(x, kDegreesPerRadian);
}

}  // namespace spirv_fix_f64
