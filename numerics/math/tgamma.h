// tgamma, as the exponential of lgamma, or for a small x as a quotient.
#pragma once

#include "numerics/math/lgamma.h"
#include "numerics/math/precise_exp.h"

namespace spirv_fix_f64 {

// Error with the logarithm's, near x = -3.9: 0.05 from the fits, 0.14 from the series and the sums,
// 0.5 from the last rounding; 0.69 in all, or 0.79 after Denormalize.
template <Real F>
Exponential<F> RoundedExp(F head_on_grid, F tail) {
  const auto [mantissa, k] = PreciseExp<F>({head_on_grid, tail});
  return {head_on_grid, {mantissa.head + mantissa.tail, k}};
}

template <Real F>
F TgammaRare(F x) {
  const OnGrid<F> log = PutOnGrid(LogOfAnyGamma(x), kExpOnGrid.grid);
  return TgammaSpecial(x, ExpAtEnds(RoundedExp(log.head, log.tail)));
}

template <Real F>
F LargeTgamma(F x) {
  const auto [first, second, rest] = StirlingOf(x, PreciseHalfLog<F>({x, 0}));
  const F head = Snap(fma(first, second, kStirlingConstantHead + rest), kExpOnGrid.grid);
  return ExpInRange(
      RoundedExp(head, ProductPlusOpposite(first, second, kStirlingConstantHead - head) + rest));
}

// tgamma x = n / (d P(x - floor x - 1/2)) for 0 < x < 4. d is x under 1, and n has the factors
// x - 1 and x - 2 where those are at least 1.
// Error, near 0: 0.01 from the fit, 0.21 from the series and the quotient, 0.5 from the last
// rounding; 0.72 in all.
template <Real F>
F SmallTgamma(F x) {
  const auto from = [&](double k, F below) {
    return SelectShort<F>(MagnitudeIsAtLeast(x, k), k + 0.5, below);
  };
  const F centre = from(3, from(2, from(1, 0.5)));
  const OnGrid<F> a = PutOnGrid(x, kInverseGamma.grid);
  const Split<F> p = Polynomial<F>({a.head - centre, a.tail, x - centre}, kInverseGamma);
  const auto factor = [&](double k) {
    return SelectWords<F>(MagnitudeIsAtLeast(x, k + 1), x - k, 1.0);
  };
  const Split<F> n = ExactProduct(factor(1), factor(2));
  const F low = SelectWords<F>(MagnitudeIsAtLeast(x, 1), 1.0, x);
  const Split<F> product = ExactProduct(low, p.head);
  const Split<F> d = {product.head, fma(low, p.tail, product.tail)};
  const F whole = d.head + d.tail;
  return Divide(FusesFma<F>() ? n.head : n.head + n.tail, whole, ReciprocalSeed(whole), [&](F q) {
    return fma(-q, d.tail, ProductPlusOpposite(-q, d.head, n.head)) + n.tail;
  });
}

template <Real F>
F SmallOrRareTgamma(F x) {
  return Either<TgammaRare<F>, SmallTgamma<F>>(IsOutside(x, 0x1p-100, kGammaSeriesHigh), x);
}

// Up to 170 the result is under 2^1013.
template <Real F>
F Tgamma(F x) {
  return Either<SmallOrRareTgamma<F>, LargeTgamma<F>>(IsOutside(x, kGammaSeriesHigh, 170), x);
}

}  // namespace spirv_fix_f64
