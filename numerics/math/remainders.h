// C's fmod and remainder, which are exact.
#pragma once

#include "numerics/math/basic.h"

namespace spirv_fix_f64 {

template <Real F>
F Fmod(F x, F y) {
  return basic::Remainder(x, y);
}

template <Real F>
F Remainder(F x, F y) {
  const F step = WithoutSign(y);
  const auto [rest, is_rare] = basic::RemainderOfMagnitudes(x, Scale(step, 1));
  return Unless<basic::InSoftware<softfloat::NearestRemBody<typename F::Machine>, F, F>>(
      is_rare || MagnitudeIsOutside(y, basic::kSmallest, basic::kLargest),
      FlipSign(softfloat::NearestRest(rest, step), HighWord(x)), x, y);
}

}  // namespace spirv_fix_f64
