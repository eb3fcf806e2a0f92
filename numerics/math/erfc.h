// erfc and normcdf. One formula serves the whole tail, so lanes never part.
#pragma once

#include "numerics/math/basic_estimates.h"
#include "numerics/math/exact.h"
#include "numerics/math/precise_exp.h"

namespace spirv_fix_f64 {

// The area under a bell curve from a on is w e^(P(w - centre) - a^2), with w = 1 / (a + shift). The
// normal distribution has half of that square.
struct Bell {
  const GridSeries& series;
  double shift;
  double centre;
  bool is_normal;
  // The area is a normal number below the first, and rounds to zero from the second on.
  double usual_limit;
  double zero_limit;

  constexpr double whole_area() const { return is_normal ? 1 : 2; }
};

inline constexpr Bell kErfcBell = {kErfcArea, 1.875, 9.0 / 32, false, 26.5, 27.25};
inline constexpr Bell kNormalBell = {kNormalArea, 2.625, 13.0 / 64, true, 37.5, 38.5};

// The heads of w, P and the exponential are so short that their sums and products are exact.
// Error, near a = 22: 0.04 from the fits, 0.37 from the series, 0.5 from the last rounding; 0.91 in
// all, or 0.94 after Denormalize.
template <Real F>
Scaled<F> AreaBeyond(F a, const Bell& bell) {
  const F w = Shorten(ReciprocalSeed(a + bell.shift));
  const F without_a = fma(-w, bell.shift, 1.0);
  const F e = FusesFma<F>() ? fma(-w, a, without_a) : basic::Residual(without_a, w, a);
  const F step = w * e;
  const F w_tail = fma(step, fma(e, e, e), step);
  const F u = w - bell.centre;
  const Split<F> p = Polynomial<F>({u, w_tail, u + w_tail}, bell.series);
  const F factor = bell.is_normal ? a * -0.5 : -a;
  const F power = Snap(fma(factor, a, p.head) + p.tail, kExpOnGrid.grid);
  const auto [rest, k] =
      PreciseExp<F>({power, ProductPlusOpposite(factor, a, p.head - power) + p.tail});
  return {fma(w, rest.head, fma(w + w_tail, rest.tail, w_tail * rest.head)), k};
}

template <Real F>
Bool<F> IsOverHalf(F x, const Bell& bell) {
  return bell.is_normal ? !IsNegative(x) : IsNegative(x);
}

// Where the area may underflow, or x is NaN.
template <Real F, const Bell& bell>
F AreaAtEnds(Exponential<F> area) {
  const F far = Override(Denormalize(area.power), MagnitudeIsAtLeast(area.x, bell.zero_limit), 0);
  return KeepNan(area.x, Override(far, IsOverHalf(area.x, bell), HighWordOf(bell.whole_area())));
}

// More than half of the area is the whole less the rest. That halves the error, and adds 0.5 to it:
// 0.91 in all.
template <Real F, const Bell& bell>
F AreaInRange(Exponential<F> area) {
  const F rest = ExpInRange(area);
  return Select(IsOverHalf(area.x, bell), bell.whole_area() - rest, rest);
}

template <Real F, const Bell& bell>
F Area(F x) {
  return Either<AreaAtEnds<F, bell>, AreaInRange<F, bell>>(
      MagnitudeIsAtLeast(x, bell.usual_limit), Exponential<F>{x, AreaBeyond(Abs(x), bell)});
}

template <Real F>
F Erfc(F x) {
  return Area<F, kErfcBell>(x);
}

template <Real F>
F Normcdf(F x) {
  return Area<F, kNormalBell>(x);
}

}  // namespace spirv_fix_f64
