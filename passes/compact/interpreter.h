// Writes the loop that runs a Program.
#pragma once

#include "passes/compact/builder.h"
#include "passes/compact/leaves.h"
#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

// This takes the program's code. Throws CannotCompact.
void WriteInterpreter(Module& module, Leaves& leaves, Program& program, Builder& builder);

}  // namespace spirv_fix_f64::compact
