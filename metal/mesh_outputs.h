// Slang and DXC give each built-in output of a mesh shader an array of its own. SPIRV-Cross then
// writes to glslang's two arrays of blocks all the same, and declares neither.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Makes those arrays members of the two blocks. Throws if one is not used element by element.
void GatherMeshOutputs(Module& module);

}  // namespace spirv_fix_f64
