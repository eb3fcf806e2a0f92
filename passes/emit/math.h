// Traces the chosen form of a math call, through the current Emitter.
#pragma once

#include "ir/traced.h"
#include "numerics/softfloat/soft_double.h"
#include "passes/choose/forms.h"

namespace spirv_fix_f64 {

// One component of each of FormChooser::Operands().
template <class Double>
struct MathOperands {
  Double x;
  Double y;
  Double x_up_to_sign;
};

// Each is compiled once, in a file of its own.
TracedDouble EmitMath(const FormChooser& chooser, const CallSite& call,
                      const MathOperands<TracedDouble>& operands);
SoftDouble<Traced> EmitMath(const FormChooser& chooser, const CallSite& call,
                            const MathOperands<SoftDouble<Traced>>& operands);

}  // namespace spirv_fix_f64
