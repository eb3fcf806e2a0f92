#include "passes/webgpu/finish.h"

#include "ir/module.h"

namespace spirv_fix_f64::webgpu {

void Finish(spvtools::opt::IRContext& context) { Module(context).RemoveNonSemantic(); }

}  // namespace spirv_fix_f64::webgpu
