// erfc and normcdf.
#pragma once

#include "numerics/math/basic_estimates.h"
#include "numerics/math/precise_exp.h"

namespace spirv_fix_f64 {

// For a under `end`, the area under a bell curve from a on is w e^(P(w - centre) - a^2), with
// w = 8 / (a + shift). The normal distribution has half of that square.
struct Stretch {
  const GridSeries& series;
  double centre;
  double end;
};

// Past the body, the whole area less this one rounds to the whole. Past the tail, it rounds to
// zero.
struct Bell {
  Stretch body;
  Stretch tail;
  double shift;
  bool is_halved;
  double whole_area;
};

inline constexpr Bell kErfcBell = {
    {kErfcBody, 5.0 / 2, 6}, {kErfcTail, 5.0 / 8, 27.25}, 2, false, 2};
inline constexpr Bell kNormalBell = {
    {kNormalBody, 27.0 / 16, 8.5}, {kNormalTail, 7.0 / 16, 38.5}, 3, true, 1};

// The heads of a, w, P and the exponential are on grids, so the sums and products of heads are
// exact. ERRA
template <Real F>
Scaled<F> AreaBeyond(F magnitude, const Bell& bell, const Stretch& stretch) {
  const double grid = stretch.series.grid;
  const OnGrid<F> a = PutOnGrid(magnitude, grid);
  const F d = magnitude + bell.shift;
  const F seed = ReciprocalSeed(d);
  const F w_head = Snap(seed, 8.0, grid);
  const F residual = FusesFma<F>() ? fma(-w_head, magnitude, fma(-w_head, bell.shift, 8.0))
                                   : fma(-w_head, a.tail, fma(-w_head, a.head + bell.shift, 8.0));
  const F w_tail = residual * basic::Reciprocal(d, seed);
  const F u = w_head - stretch.centre;
  const Split<F> p = Polynomial<F>({u, w_tail, u + w_tail}, stretch.series);
  const Split<F> power = !bell.is_halved ? Split<F>{fma(-a.head, a.head, p.head),
                                                    fma(-a.tail, a.head + magnitude, p.tail)}
                                         : Split<F>{fma(a.head * -0.5, a.head, p.head),
                                                    fma(-a.tail, fma(a.tail, 0.5, a.head), p.tail)};
  const auto [e, k] = PreciseExp(power);
  return {fma(w_head, e.head, fma(w_head + w_tail, e.tail, w_tail * e.head)), k};
}

// Here and below, the area is that beyond x, or that before it if bit 31 of `flip` is set.
template <Real F, const Bell& bell, uint32_t flip>
F AreaInTail(F x) {
  const auto is_whole = Signed(HighWord(x) ^ flip) < 0;
  return If(
      is_whole || MagnitudeIsAtLeast(x, bell.tail.end),
      [&] { return KeepNan(x, Override<F>(0.0, is_whole, HighWordOf(bell.whole_area))); },
      [&] { return Denormalize(AreaBeyond(Abs(x), bell, bell.tail)); });
}

// More than half of the area is the whole less the rest. ERRB
template <Real F, const Bell& bell, uint32_t flip>
F AreaInBody(F x) {
  const auto sign = HighWord(x) ^ flip;
  const auto [mantissa, exponent] = AreaBeyond(Abs(x), bell, bell.body);
  return FlipSign(Scale(mantissa, exponent), sign) +
         FromHighWord<F>(SignMask(sign) & HighWordOf(bell.whole_area));
}

template <Real F, const Bell& bell, uint32_t flip>
F Area(F x) {
  return Either<AreaInTail<F, bell, flip>, AreaInBody<F, bell, flip>>(
      MagnitudeIsAtLeast(x, bell.body.end), x);
}

template <Real F>
F Erfc(F x) {
  return Area<F, kErfcBell, 0>(x);
}

template <Real F>
F Normcdf(F x) {
  return Area<F, kNormalBell, kSignBit>(x);
}

}  // namespace spirv_fix_f64
