// Metal's inputs are scalars and vectors. SPIRV-Cross flattens a control point's, but only to one
// level and under constant indices. Past that it reads the wrong member, or crashes.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Of the variable or of a member of its block.
bool IsBuiltIn(const Module& module, uint32_t variable);

// Metal's mask is a number, to which SPIRV-Cross would assign the initializer's array.
void StoreInitialSampleMask(Module& module);

// Gives each location of a tessellation stage's control point inputs a variable of its own. Throws
// if another input or output has a shape that SPIRV-Cross cannot flatten.
void FlattenStageVariables(Module& module);

}  // namespace spirv_fix_f64
