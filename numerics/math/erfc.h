// erfc and normcdf. One formula serves the whole tail, so lanes never part.
#pragma once

#include <tuple>

#include "numerics/math/basic_estimates.h"
#include "numerics/math/precise_exp.h"

namespace spirv_fix_f64 {

// The area under a bell curve from a on is w e^(P(w - centre) - spread a^2), w = 8 / (a + shift).
struct Bell {
  const GridSeries& series;
  double shift;
  double centre;
  double spread;
  double whole_area;
  // The area is a normal number below the first, and rounds to zero from the second on.
  double usual_limit;
  double zero_limit;
};

inline constexpr Bell kErfcBell = {kErfcTail, 2.5, 1.75, 1, 2, 26.5, 27.25};
inline constexpr Bell kNormalBell = {kNormalTail, 3.5, 1.25, 0.5, 1, 37.5, 38.5};

// The heads of a, w, P and the exponential are on grids, so the sums and products of heads are
// exact. Error, near a = 0: 0.02 from the fits, 0.19 from the two series, 0.5 from the last
// rounding; 0.71 in all.
template <Real F>
Scaled<F> AreaBeyond(F magnitude, const Bell& bell) {
  const double grid = bell.series.grid;
  const OnGrid<F> a = PutOnGrid(magnitude, grid);
  const F d = magnitude + bell.shift;
  const F seed = ReciprocalSeed(d);
  const F w_head = Snap(seed, 8.0, grid);
  const F residual = fma(-w_head, a.tail, fma(-w_head, a.head + bell.shift, 8.0));
  const F w_tail = residual * basic::Reciprocal(d, seed);
  const F u = w_head - bell.centre;
  const Split<F> p = Polynomial<F>({u, w_tail, u + w_tail}, bell.series);
  const auto spread = [&](F x) { return bell.spread == 1 ? x : x * bell.spread; };
  const auto [e, k] = PreciseExp<F>(
      {fma(-spread(a.head), a.head, p.head), fma(-spread(a.tail), a.head + magnitude, p.tail)});
  return {fma(w_head, e.head, fma(w_head + w_tail, e.tail, w_tail * e.head)), k};
}

// Where the area may underflow, or x is NaN.
template <Real F, const Bell& bell>
F AreaAtEnds(Exponential<F> area) {
  const F far = Override(Denormalize(area.power), MagnitudeIsAtLeast(area.x, bell.zero_limit), 0);
  return KeepNan(area.x, Override(far, IsNegative(area.x), HighWordOf(bell.whole_area)));
}

// For a negative x the area is taken from the whole. That halves the last rounding and adds
// another, for 0.96 in all.
template <Real F, const Bell& bell>
F AreaInRange(Exponential<F> area) {
  const auto high = HighWord(area.x);
  return FromHighWord<F>(SignMask(high) & HighWordOf(bell.whole_area)) +
         FlipSign(ExpInRange(area), high);
}

template <Real F, const Bell& bell>
F AreaFrom(F x) {
  return Either<AreaAtEnds<F, bell>, AreaInRange<F, bell>>(
      MagnitudeIsAtLeast(x, bell.usual_limit), Exponential<F>{x, AreaBeyond(Abs(x), bell)});
}

template <Real F>
F Erfc(F x) {
  return AreaFrom<F, kErfcBell>(x);
}

template <Real F>
F Normcdf(F x) {
  return AreaFrom<F, kNormalBell>(FlipSign(x, kSignBit));
}

}  // namespace spirv_fix_f64
