#pragma once

#include "ir/module.h"
#include "passes/choose/target.h"

namespace spirv_fix_f64::atomics {

// Adds a variable that is true in the helper invocations of fragment shaders, and false in all
// others. Returns 0, and adds none, if no fragment shader leads to any of `atomics`.
uint32_t TrackHelperInvocations(Module& module, const Instructions& atomics, const Target& target);

}  // namespace spirv_fix_f64::atomics
