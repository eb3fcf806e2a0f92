// An exponential that is not yet rounded, for the functions that go on from it.
#pragma once

#include "numerics/math/exp.h"
#include "numerics/math/grid.h"
#include "numerics/math/special_coefficients.h"

namespace spirv_fix_f64 {

// 2^k (head + tail), where the head has 32 bits.
template <Real F>
struct PrecisePower {
  Split<F> mantissa;
  Int<F> k;
};

// e^x for |x| < kExpFiniteLimit, on the grid of kExpOnGrid. The head of ln2 is on it too, and so
// that of the reduced argument. The relative error is 0.1 2^-53.
template <Real F>
PrecisePower<F> PreciseExp(Split<F> x) {
  const auto k = Nearest(x.head, kInverseLn2);
  const F head = fma(k.real, -kLn2OnGridHead, x.head);
  const F tail = fma(k.real, -kLn2OnGridTail, x.tail);
  return {Polynomial<F>({head, tail, head + tail}, kExpOnGrid), k.word};
}

}  // namespace spirv_fix_f64
