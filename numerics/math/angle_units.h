// radians and degrees: one product each.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

template <Real F>
F ProductRare(F x, F factor) {
  const auto [mantissa, exponent] = Normalize(x);
  return SelectWords(IsFinite(x), WithSignOf(Denormalize<F>({mantissa * factor, exponent}), x), x);
}

// Both factors are within 2^+-6, so between these limits the product is a normal number.
template <Real F>
F Product(F x, F factor) {
  return Unless<ProductRare<F>>(MagnitudeIsOutside(x, 0x1p-1000, 0x1p1000), x * factor, x, factor);
}

// Error: 0.15 from rounding pi/180, 0.5 from the product; 0.65 in all, or 0.83 after Denormalize.
template <Real F>
F Radians(F x) {
  return Product<F>(x, kRadiansPerDegree);
}

// Error: 0.31 from rounding 180/pi, 0.5 from the product; 0.81 in all, or 0.91 after Denormalize.
template <Real F>
F Degrees(F x) {
  return Product<F>(x, kDegreesPerRadian);
}

}  // namespace spirv_fix_f64
