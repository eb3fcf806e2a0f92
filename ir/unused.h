#pragma once

#include <functional>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Removes each instruction with a result that `is_removable` and that the others do not lead to.
// An OpFunction stands for its whole function. Names and decorations keep nothing alive.
//
// Returns the removable ones that stay, each after its operands, in the order in which the module
// first needs them. That order does not depend on the one in which they were made.
Instructions RemoveUnused(Module& module,
                          const std::function<bool(const Instruction&)>& is_removable);

}  // namespace spirv_fix_f64
