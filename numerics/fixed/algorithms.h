// The form in fixed point of each function of the catalogue. Each is under 0.6 ULP: 0.5 from its
// one rounding, and what the comments in this folder give as its error.
#pragma once

#include <array>

#include "numerics/catalogue.h"
#include "numerics/fixed/erf.h"
#include "numerics/fixed/erfinv.h"
#include "numerics/fixed/exp.h"
#include "numerics/fixed/gamma.h"
#include "numerics/fixed/hyperbolic.h"
#include "numerics/fixed/inverse_trig.h"
#include "numerics/fixed/log.h"
#include "numerics/fixed/pow.h"
#include "numerics/fixed/roots.h"
#include "numerics/fixed/trig.h"
#include "numerics/softfloat/remainder.h"

namespace spirv_fix_f64::fixed {

template <class M>
Soft<M> Multiple(Soft<M> x, const Constant& factor) {
  return Finish<KeepNan<Soft<M>>>(ReadAny(x) * Of<M>(factor), false, x);
}

template <class M>
Soft<M> Radians(Soft<M> x) {
  return Multiple(x, kRadiansPerDegree);
}

template <class M>
Soft<M> Degrees(Soft<M> x) {
  return Multiple(x, kDegreesPerRadian);
}

template <class M>
Soft<M> Fmod(Soft<M> x, Soft<M> y) {
  return Rem(x, y);
}

template <class M>
Soft<M> Remainder(Soft<M> x, Soft<M> y) {
  return softfloat::NearestRemBody(x, y);
}

// These branch, so each must run as a shared function. Those of a group in kGroups may stand
// anywhere, and then call the work that they have in common once.
template <class M>
inline constexpr std::array<Algorithm<Soft<M>>, kCatalogue.size()> kAlgorithms = {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the name of a template takes none.
#define SPIRV_FIX_F64_ALGORITHM(name, arity) WithTwoOperands<Soft<M>, fixed::name<M>>,
    SPIRV_FIX_F64_CATALOGUE(SPIRV_FIX_F64_ALGORITHM)
#undef SPIRV_FIX_F64_ALGORITHM
};

}  // namespace spirv_fix_f64::fixed
