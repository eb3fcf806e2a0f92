// erfinv, erfcinv and normcdfinv, as series in log(1 - x^2). That variable is from Giles,
// "Approximating the erfinv function", 2011.
#pragma once

#include "numerics/math/angle_units.h"
#include "numerics/math/basic_estimates.h"
#include "numerics/math/exact.h"
#include "numerics/math/log.h"
#include "numerics/math/special_coefficients.h"

namespace spirv_fix_f64 {

// The centre ends this far from +-1. One in 1,000 uniform numbers lies beyond.
inline constexpr double kInverseErfGap = 0x1p-10;

// log(2^k (1 + f)) / 2 + offset, within 2^-56, for 1 + f within a factor of sqrt(2) of 1.
template <Real F>
Split<F> HalfLogOnGrid(Int<F> k, F f, double offset, double grid) {
  const F d = f + 2.0;
  const F seed = ReciprocalSeed(d);
  const F q = Snap(f, seed, grid);
  const F low = fma(-q, f, fma(q, -2.0, f)) * basic::Reciprocal(d, seed);
  const F real_k = FromInt(Tag<F>(), k);
  return {fma(real_k, kLn2OnGridHead / 2, q + offset),
          fma(real_k, kLn2OnGridTail / 2, SmallAtanh<F>({q, low}).tail)};
}

// erfinv(x) / x or its multiple, where `excess(k)` is 2^-k (1 - x^2) - 1.
template <Real F, class Excess>
Split<F> InverseErfRatio(F x, const GridSeries& series, Excess excess) {
  const auto k = NearestExponent(fma(-x, x, 1.0));
  const auto [head, tail] = HalfLogOnGrid(k, excess(k), 25.0 / 16, series.grid);
  return Polynomial<F>({head, tail, head + tail}, series);
}

// Error, near x = 0.52: 0.02 from the fits, 0.12 from the logarithm, 0.07 from the series, 0.5 from
// the last rounding; 0.71 in all.
template <Real F>
F CentralErfinv(F x) {
  const F a = WithoutSign(x);
  const auto [head, tail] = InverseErfRatio(a, kErfinvCentre, [&](Int<F> k) {
    return ProductPlusOpposite(-Scale(a, -k), a, PowerOfTwo<F>(-k) - 1.0);
  });
  return FlipSign(ProductPlusSmall(a, head, a * tail), HighWord(x));
}

// Of x = +-(1 - y), so that 1 - x^2 = 2y - y^2.
// Error, for normcdfinv near 1/2: 0.06 from the fits, 0.25 from the series, 0.5 from the last
// rounding; 0.81 in all.
template <Real F>
F CentralOfComplement(F y, Split<F> x, const GridSeries& series) {
  const auto [head, tail] = InverseErfRatio(x.head, series, [&](Int<F> k) {
    const F scaled = Scale(y, -k);
    return ProductPlusOpposite(-scaled, y, fma(scaled, 2.0, -1.0));
  });
  return ProductPlusSmall(x.head, head, fma(x.head, tail, x.tail * head));
}

template <Real F>
F CentralErfcinv(F y) {
  const F x = 1.0 - y;
  return CentralOfComplement<F>(y, {x, (1.0 - x) - y}, kErfinvCentre);
}

template <Real F>
F CentralNormcdfinv(F p) {
  const F y = Scale(p, 1);
  const F x = y - 1.0;
  return CentralOfComplement<F>(y, {x, y - (x + 1.0)}, kNormcdfinvCentre);
}

// sqrt(variance) erfcinv(variance gap), for a variance of 1 or 2.
// Error, where the tail starts: 0.03 from the fit, 0.23 from the roots and the series, 0.5 from the
// last rounding; 0.76 in all.
template <Real F>
F InverseTail(F gap, int variance, const Series& series) {
  const auto [mantissa, exponent] = Normalize(gap);
  const F y = gap * static_cast<double>(variance);
  const auto k = NearestExponent(mantissa * (2.0 - y));
  const F scaled = Scale(mantissa, -k);
  const F f = fma(-scaled, y, fma(scaled, 2.0, -1.0));
  const auto [head, tail] = HalfLogOnGrid(k + exponent + (variance - 1), f, 0, kErfinvCentre.grid);
  const F factor = -2.0 * variance;
  const Split<F> s = Root((head + tail) * factor, [&, log = Split<F>{head, tail}](F root) {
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
  return Either<OuterErfinv<F>, CentralErfinv<F>>(IsTinyOrAtLeast(x, 1 - kInverseErfGap), x);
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
