// The algorithm of each function of the catalogue, on any Real.
#pragma once

#include <array>

#include "numerics/catalogue.h"
#include "numerics/math/angle_units.h"
#include "numerics/math/erf.h"
#include "numerics/math/erfc.h"
#include "numerics/math/erfinv.h"
#include "numerics/math/exp.h"
#include "numerics/math/expm1.h"
#include "numerics/math/hyperbolic.h"
#include "numerics/math/inverse_hyperbolic.h"
#include "numerics/math/inverse_trig.h"
#include "numerics/math/lgamma.h"
#include "numerics/math/log.h"
#include "numerics/math/pow.h"
#include "numerics/math/remainders.h"
#include "numerics/math/roots.h"
#include "numerics/math/tgamma.h"
#include "numerics/math/trig.h"
#include "numerics/math/trig_pi.h"

namespace spirv_fix_f64 {

template <Real F>
inline constexpr std::array<Algorithm<F>, kCatalogue.size()> kAlgorithms = {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the name of a template takes none.
#define SPIRV_FIX_F64_ALGORITHM(name, arity) WithTwoOperands<F, name<F>>,
    SPIRV_FIX_F64_CATALOGUE(SPIRV_FIX_F64_ALGORITHM)
#undef SPIRV_FIX_F64_ALGORITHM
};

// The form of a function that traces the same instructions as the others of its group in kGroups.
// Those are emitted once.
template <Real F>
F InGroup(MathFunction function, F x) {
  switch (function) {
    case MathFunction::kSin:
      return SinAndCos(x)[0];
    case MathFunction::kCos:
      return SinAndCos(x)[1];
    case MathFunction::kSinh:
      return SinhBesideOthers(x);
    case MathFunction::kExp:
      return ExpBesideHyperbolic(x);
    case MathFunction::kSinpi:
      return SinpiAndCospi(x)[0];
    case MathFunction::kCospi:
      return SinpiAndCospi(x)[1];
    default:
      return kAlgorithms<F>[IndexOf(function)](x, x);
  }
}

}  // namespace spirv_fix_f64
