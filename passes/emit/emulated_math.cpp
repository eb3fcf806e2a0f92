#include "numerics/softfloat/unrounded_real.h"
#include "passes/emit/math_forms.h"

namespace spirv_fix_f64 {
namespace {

using Unrounded = softfloat::unrounded::Number<Traced>;

SoftDouble<Traced> Rounded(Unrounded x) { return x.packed; }

}  // namespace

SoftDouble<Traced> EmitMath(const FormChooser& chooser, const CallSite& call,
                            const MathOperands<SoftDouble<Traced>>& operands) {
  return MathForms<Unrounded, SoftDouble<Traced>, Rounded>::Emit(chooser, call, operands);
}

}  // namespace spirv_fix_f64
