// Metal's threadgroup variables start out undefined, and each has memory of its own.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Workgroup blocks all start at one address. Memory of their own comes to the same only while their
// members lie apart, so this throws otherwise.
void RefuseOverlappingWorkgroupBlocks(const Module& module);

// SPIRV-Cross shares out a mesh's vertices by gl_WorkGroupSize, even if the module lacks that
// constant.
void DeclareSizeOfMeshWorkgroup(Module& module);

// Turns initializers into stores at the start of the entry point, which its threads share.
void ZeroWorkgroupVariables(Module& module);

}  // namespace spirv_fix_f64
