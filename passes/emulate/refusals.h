// What cannot be emulated, besides the instructions that have no rule.
#pragma once

#include "passes/emulate/module_editor.h"

namespace spirv_fix_f64::emulate {

// Refuses OpenCL modules, and the types and variables that cannot hold words for doubles.
void CheckDeclarations(ModuleEditor& module);

// Untyped pointers bypass the memory types of layouts.h, so only scalar doubles may go through
// them.
void CheckUntypedAccess(ModuleEditor& module, const Instruction& instruction);

}  // namespace spirv_fix_f64::emulate
