// SPIRV-Cross declares an array in a buffer as a C array, and one that is a value as a template. It
// mixes up the two whenever one type serves as both, and does likewise in workgroup memory.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Copies structs and arrays leaf by leaf, unless both sides are the thread's own. OpCopyLogical
// goes the same way, since SPIRV-Cross would copy only the default length of an array that can be
// specialized. A vector that a pointer may find packed is copied component by component.
void SplitCopies(Module& module);

// Gives values types of their own, without a layout. It must follow
// SplitCopies, and it leaves `module` out of date.
void SeparateValueTypes(Module& module);

}  // namespace spirv_fix_f64
