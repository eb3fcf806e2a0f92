// Our passes as functions, which throw what they refuse, and as passes of an Optimizer.
#pragma once

#include <functional>
#include <spirv-tools/optimizer.hpp>
#include <vector>

#include "passes/choose/selection.h"
#include "spirv-fix-f64/passes.h"

namespace spvtools::opt {
class IRContext;
}

namespace spirv_fix_f64 {

// Widens and lowers, then emulates all doubles or only what the driver would get wrong, and last
// any 64-bit integers that the target lacks. What the host must then do differently goes to the
// context's consumer as warnings. Returns whether the module changed.
bool Repair(spvtools::opt::IRContext& context, const Request& request,
            std::vector<SplitConstant>* split_constants);

// A pass that runs `edit`, which returns whether it changed the module. What it throws goes to the
// consumer, and fails the pass.
spvtools::Optimizer::PassToken MakePass(const char* name,
                                        std::function<bool(spvtools::opt::IRContext&)> edit);

}  // namespace spirv_fix_f64
