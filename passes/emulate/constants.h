// Constants, specialization constants and initializers of the emulated numbers.
#pragma once

#include <vector>

#include "passes/emulate/emulated_module.h"
#include "passes/emulate/layouts.h"
#include "spirv-fix-f64/split_constant.h"

namespace spirv_fix_f64::emulate {

// Turns each specialization constant into two words, or a double into a 64-bit integer if the
// module has those. Returns the ones that the host must now set in halves.
std::vector<SplitConstant> ReplaceSpecConstants(EmulatedModule& module);

// What a constant expression or an initializer cannot do to emulated numbers becomes code at the
// start of the functions that need it.
void MoveConstantsIntoCode(EmulatedModule& module, Layouts& layouts);

// Gives each array whose length is an emulated integer the low word of that.
void CutLengthsToWords(EmulatedModule& module);

// Turns each literal into two words. Nothing can fold them afterwards.
void ReplaceLiterals(EmulatedModule& module);

}  // namespace spirv_fix_f64::emulate
