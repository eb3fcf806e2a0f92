#pragma once

#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Makes drivers evaluate the module's own arithmetic on doubles in the order written. The only
// decoration for that also forbids fusing, so this first fuses the products that are added:
//
//   %p = OpFMul %double %a %b                %p = OpFMul %double %a %b
//   %s = OpFSub %double %p %c       =>       %n = OpFNegate %double %c
//                                            %s = OpExtInst %double %glsl Fma %a %b %n
//
// Returns whether there was any such arithmetic.
bool KeepAsWritten(Module& module, const Request& request);

}  // namespace spirv_fix_f64
