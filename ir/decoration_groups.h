#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Gives each target its groups' decorations directly. Call it before a Module is made.
void FlattenDecorationGroups(spvtools::opt::IRContext& context);

}  // namespace spirv_fix_f64
