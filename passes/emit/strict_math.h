#pragma once

#include <span>

namespace spvtools::opt {
class Instruction;
class IRContext;
}  // namespace spvtools::opt

namespace spirv_fix_f64 {

// Decorates the double arithmetic among `instructions` so that drivers evaluate it as written.
// Left alone they fold (x + c) - c to x, which costs hundreds of ULP.
void ForbidRearrangement(spvtools::opt::IRContext& context,
                         std::span<spvtools::opt::Instruction* const> instructions);

}  // namespace spirv_fix_f64
