// An exponential that is not yet rounded, for the functions that go on from it.
#pragma once

#include "numerics/math/exp.h"
#include "numerics/math/grid.h"
#include "numerics/math/special_coefficients.h"

namespace spirv_fix_f64 {

// 2^k (head + tail), where the head has 35 bits.
template <Real F>
struct PrecisePower {
  Split<F> mantissa;
  Int<F> k;
};

// e^x for |x| < kExpFiniteLimit and a tail under 1/16. The relative error is 0.1 2^-53.
template <Real F>
PrecisePower<F> PreciseExp(Split<F> x) {
  const auto k = Nearest(x.head + x.tail, kInverseLn2);
  const Split<F> r = {fma(k.real, -kLn2Head, x.head), fma(k.real, -kLn2Tail, x.tail)};
  return {Polynomial(PutOnGrid(r, kExpOnGrid.grid), kExpOnGrid), k.word};
}

}  // namespace spirv_fix_f64
