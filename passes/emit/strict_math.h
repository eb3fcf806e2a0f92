#pragma once

#include <span>

#include "passes/emit/declarations.h"

namespace spirv_fix_f64 {

// Under FPFastMathDefault, turns the double arithmetic among `instructions` into Fma of the same
// value. Only FPFastMathMode can protect it there, which spirv-opt ignores; but it folds no Fma.
void HideFromSpirvOpt(spvtools::opt::IRContext& context, Declarations& declarations,
                      std::span<spvtools::opt::Instruction* const> instructions);

// Decorates the double arithmetic among `instructions` so that drivers evaluate it as written.
// Left alone they fold (x + c) - c to x, which costs hundreds of ULP.
void ForbidRearrangement(spvtools::opt::IRContext& context,
                         std::span<spvtools::opt::Instruction* const> instructions);

}  // namespace spirv_fix_f64
