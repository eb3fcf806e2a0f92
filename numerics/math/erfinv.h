// erfinv, erfcinv and normcdfinv. Giles, in "Approximating the erfinv function", 2011, has them as
// series in log(1 - x^2). In the centre an eighth root serves nearly as well, and costs half.
#pragma once

#include "numerics/math/angle_units.h"
#include "numerics/math/basic_estimates.h"
#include "numerics/math/exact.h"
#include "numerics/math/log.h"
#include "numerics/math/special_coefficients.h"

namespace spirv_fix_f64 {

// The centre ends this far from +-1. One in 1,000 uniform numbers lies beyond.
inline constexpr double kInverseErfGap = 0x1p-10;

// 1 - b^2 (c - a^2), which is small. `rough` is the rounded c - a^2.
template <Real F>
F Shortfall(F b, F c, F a, F rough) {
  if (FusesFma<F>()) {
    const auto [head, tail] = ExactProduct(b, rough);
    return fma(-b, tail, fma(-b, head, 1.0));
  }
  const Split<F> square = ExactProduct(a, a);
  const F head = Shorten(rough);
  const F tail = ((c - head) - square.head) - square.tail;
  const Split<F> factor = WithShortHead(ExactProduct(b, b));
  return fma(-factor.tail, rough, fma(-factor.head, tail, fma(-factor.head, head, 1.0)));
}

// P(t - 51/32) with t = (c - a^2)^(-1/8), where c - a^2 is 1 - x^2. With an estimate h of 13 bits
// and e = 1 - h^8 (c - a^2), t is h (1 - e)^(-1/8).
template <Real F>
Split<F> InverseErfRatio(F a, F c, const GridSeries& series) {
  const F rough = fma(-a, a, c);
  auto root = RoughFloat(rough);
  for (int i = 0; i < 3; ++i) root = root.template Apply<Op::kInverseSqrt>();
  const F h = FromHighWord<F>(HighWordWithBits(root, 13));
  const F square = h * h;
  const F e = Shortfall(square * square, c, a, rough);
  const F step = h * e * Polynomial(e, kEighthRoot);
  const F u = h - 51.0 / 32;
  return Polynomial<F>({u, step, u + step}, series);
}

// Error, near x = 0.035: 0.05 from the fits, 0.35 from the series, 0.5 from the last rounding; 0.90
// in all.
// Fused: 0.13 from rounding 1 - x^2, and 0.24 from the series; 0.92 in all.
template <Real F>
F CentralErfinv(F x) {
  const auto [head, tail] = InverseErfRatio<F>(x, 1.0, kErfinvCentre);
  return ProductPlusSmall(x, head, x * tail);
}

// Of x = +-(1 - y), so that 1 - x^2 = 2y - y^2. The error is that of CentralErfinv.
template <Real F>
F CentralOfComplement(F y, Split<F> x, const GridSeries& series) {
  const auto [head, tail] = InverseErfRatio(y, y + y, series);
  return ProductPlusSmall(x.head, head, fma(x.head, tail, x.tail * head));
}

template <Real F>
F CentralErfcinv(F y) {
  const F x = 1.0 - y;
  return CentralOfComplement<F>(y, {x, (1.0 - x) - y}, kErfinvCentre);
}

template <Real F>
F CentralNormcdfinv(F p) {
  const F y = p + p;
  const F x = y - 1.0;
  return CentralOfComplement<F>(y, {x, y - (x + 1.0)}, kNormcdfinvCentre);
}

// sqrt(variance) erfcinv(variance gap), for a variance of 1 or 2.
// Error, where the tail starts: 0.04 from the fit, 0.31 from the roots and the series, 0.5 from the
// last rounding; 0.85 in all.
template <Real F>
F InverseTail(F gap, int variance, const Series& series) {
  const auto [mantissa, exponent] = Normalize(gap);
  const F y = gap * static_cast<double>(variance);
  const auto k = NearestExponent(mantissa * (2.0 - y));
  const F scaled = Scale(mantissa, -k);
  const F f = fma(-scaled, y, fma(scaled, 2.0, -1.0));
  const Split<F> log =
      HalfNaturalLog(ReducedLogarithm(k + exponent + (variance - 1), f, f + 2.0, kAtanh));
  const F factor = -2.0 * variance;
  const Split<F> s = Root((log.head + log.tail) * factor, [&](F root) {
    return fma(log.tail, factor, fma(log.head, factor, -(root * root)));
  });
  const F whole = s.head + s.tail;
  const auto [rough, step, slope] = basic::EstimateInverseRoot(whole);
  const F centre = variance == 1 ? 13.0 / 32 : 11.0 / 32;
  return s.head + fma(whole, Polynomial(fma(step, slope, rough - centre), series), s.tail);
}

// A tiny x gives x sqrt(pi) / 2. Error: 0.39 from rounding that factor, 0.5 from the product;
// 0.89 in all, or 0.95 after Denormalize.
template <Real F>
F OuterErfinv(F x) {
  const F result = If(
      MagnitudeIsAtLeast(x, 0.5),
      [&] { return WithSignOf(InverseTail(1.0 - WithoutSign(x), 1, kErfinvTail), x); },
      [&] { return ProductRare<F>(x, kHalfRootPi); });
  return ErfinvSpecial(x, result);
}

template <Real F>
F OuterErfcinv(F y) {
  const auto is_upper = MagnitudeIsAtLeast(y, 1);
  const F magnitude = InverseTail(SelectWords(is_upper, 2.0 - y, y), 1, kErfinvTail);
  return ErfcinvSpecial(y, FlipSign(magnitude, Select(is_upper, Word<F>(kSignBit), 0)));
}

template <Real F>
F OuterNormcdfinv(F p) {
  const auto is_upper = MagnitudeIsAtLeast(p, 0.5);
  const F magnitude = InverseTail(SelectWords(is_upper, 1.0 - p, p), 2, kNormcdfinvTail);
  return NormcdfinvSpecial(p, FlipSign(magnitude, Select(is_upper, Word<F>(0), kSignBit)));
}

template <Real F>
F Erfinv(F x) {
  return Either<OuterErfinv<F>, CentralErfinv<F>>(MagnitudeIsOutside(x, kTiny, 1 - kInverseErfGap),
                                                  x);
}

template <Real F>
F Erfcinv(F y) {
  return Either<OuterErfcinv<F>, CentralErfcinv<F>>(
      IsOutside(y, kInverseErfGap, 2 - kInverseErfGap), y);
}

template <Real F>
F Normcdfinv(F p) {
  return Either<OuterNormcdfinv<F>, CentralNormcdfinv<F>>(
      IsOutside(p, kInverseErfGap / 2, 1 - kInverseErfGap / 2), p);
}

}  // namespace spirv_fix_f64
