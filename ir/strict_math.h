// Keeps optimizers and drivers from rearranging arithmetic.
#pragma once

#include <functional>

#include "ir/module.h"

namespace spirv_fix_f64 {

using Selection = std::function<bool(const Instruction&)>;

// Under FPFastMathDefault, turns the selected double arithmetic into Fma of the same value. Only
// FPFastMathMode can protect it there, which spirv-opt ignores; but it folds no Fma.
void HideFromSpirvOpt(Module& module, const Selection& is_selected);

// Decorates the selected arithmetic so that drivers evaluate it as written. Left alone they fold
// (x + c) - c to x, which costs hundreds of ULP.
void ForbidRearrangement(Module& module, const Selection& is_selected);

}  // namespace spirv_fix_f64
