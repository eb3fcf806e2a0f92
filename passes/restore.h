#pragma once

#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Puts a call in the place of each selected expansion, and removes the rest of the formula. The new
// math instructions are illegal, and still to be lowered. Returns whether there was any.
bool RestoreCalls(Module& module, const Request& request);

// math.glsl multiplies arguments by 1.0, for their types' sake alone. This takes that back for the
// calls on doubles, where it could flush a subnormal or round an integer to float.
bool RestoreArguments(Module& module);

// HLSL's fmod and % take the sign of the dividend, as in C, but glslang writes both as OpFMod,
// which takes that of the divisor. This corrects the ones on doubles.
bool RestoreRemainders(Module& module);

// Makes `!=` on doubles true for a NaN, where the compiler has not.
bool RestoreNotEquals(Module& module);

}  // namespace spirv_fix_f64
