#include "passes/emit/math_forms.h"

namespace spirv_fix_f64 {
namespace {

TracedDouble AsItIs(TracedDouble x) { return x; }

}  // namespace

TracedDouble EmitMath(const FormChooser& chooser, const CallSite& call,
                      const MathOperands<TracedDouble>& operands) {
  return MathForms<TracedDouble, TracedDouble, AsItIs>::Emit(chooser, call, operands);
}

}  // namespace spirv_fix_f64
