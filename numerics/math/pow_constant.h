// Shorter forms of pow for operands that are known when the module is fixed.
#pragma once

#include <bit>
#include <cmath>
#include <cstdlib>

#include "numerics/math/pow.h"
#include "numerics/math/split.h"

namespace spirv_fix_f64 {

// This limits the size of the code: it grows with each bit of the exponent. The errors below are
// measured up to it.
inline constexpr int kLargestUnrolledExponent = 16;

// x^n with a short head, by squaring. The products of heads are exact, so only tails of about 2^-20
// are rounded. The largest relative error measured is under 2^-67.
template <Real F>
Split<F> PositivePower(F x, unsigned n) {
  const auto base = SplitShort(x);
  Split<F> power = base;
  for (unsigned bit = std::bit_floor(n) >> 1; bit != 0; bit >>= 1) {
    power = {power.head * power.head, power.tail * fma(power.head, 2.0, power.tail)};
    power = WithShortHead(power);
    if ((n & bit) == 0) continue;
    power = {power.head * base.head, fma(power.head, base.tail, power.tail * x)};
    power = WithShortHead(power);
  }
  return power;
}

template <Real F>
F Inverse(Split<F> x) {
  const F whole = x.head + x.tail;
  return Divide<F>(1.0, whole, SignedReciprocalSeed(whole),
                   [&](F q) { return fma(-q, x.tail, fma(-q, x.head, 1.0)); });
}

template <Real F>
F IntegerPower(F x, int n) {
  if (n == 1) return x;
  if (n == 2) return x * x;
  const auto power = PositivePower(x, static_cast<unsigned>(std::abs(n)));
  return n > 0 ? power.head + power.tail : Inverse(power);
}

inline bool HasShortPower(double y) {
  return std::fabs(y) == 0.5 || (y == std::trunc(y) && std::fabs(y) <= kLargestUnrolledExponent);
}

// x^y, where HasShortPower(y). Bases that are far from 1 take the general form. Error
// otherwise: at most 0.03 from Root and Divide, 0.5 from the last rounding; 0.53 in all.
template <Real F>
F PowWithExponent(F x, double y) {
  // Seeds reach 2^+-120, and Root takes that of 4x.
  constexpr int kSeedRange = 118;
  // A power within 2^+-900 leaves room for its tail, down to 2^-122 of it, to be a normal number.
  constexpr int kProductRange = 900;
  if (y == 0) return F(1.0);
  if (std::fabs(y) == 0.5) {
    const auto root = Root(x);
    return Unless<Pow<F>>(IsOutside(x, std::ldexp(1, -kSeedRange), std::ldexp(1, kSeedRange)),
                          y > 0 ? root.head + root.tail : Inverse(root), x, F(y));
  }
  const int n = static_cast<int>(y);
  const int range = (n > 0 ? kProductRange : kSeedRange) / std::abs(n);
  return Unless<Pow<F>>(MagnitudeIsOutside(x, std::ldexp(1, -range), std::ldexp(1, range)),
                        IntegerPower(x, n), x, F(y));
}

}  // namespace spirv_fix_f64
