// Polynomials to more than 53 bits. The argument's head is a multiple of a coarse grid, and so are
// the heads of the first terms. Horner's rule on those heads is exact, with or without a fused fma,
// and all that is rounded is small. Each such term costs two more operations.
#pragma once

#include <span>

#include "numerics/math/split.h"

namespace spirv_fix_f64 {

// Term i is heads[i] + rests[i]. `upper` has the rest of the last of those, and all later terms.
struct GridSeries {
  std::span<const double> heads;
  std::span<const double> rests;
  Series upper;
  double grid;
};

// head + tail, and that sum rounded.
template <Real F>
struct OnGrid {
  F head;
  F tail;
  F whole;
};

// The multiple of `grid` that is nearest to x.
template <Real F>
F Snap(F x, double grid) {
  const double shifter = 0x1.8p52 * grid;
  return Shifted(x, 1.0, shifter) - shifter;
}

template <Real F>
OnGrid<F> PutOnGrid(F x, double grid) {
  const F head = Snap(x, grid);
  return {head, x - head, x};
}

template <Real F>
OnGrid<F> PutOnGrid(Split<F> x, double grid) {
  const F whole = x.head + x.tail;
  const F head = Snap(whole, grid);
  return {head, (x.head - head) + x.tail, whole};
}

// The head of the result is a multiple of 2^-8 grid^n, where n is the number of rests.
template <Real F>
Split<F> Polynomial(OnGrid<F> x, const GridSeries& series) {
  Split<F> sum = {series.heads.back(), Polynomial(x.whole, series.upper)};
  for (size_t i = series.rests.size(); i-- > 0;) {
    sum = {fma(sum.head, x.head, series.heads[i]),
           fma(sum.tail, x.whole, fma(sum.head, x.tail, series.rests[i]))};
  }
  return sum;
}

}  // namespace spirv_fix_f64
