// Puts each element of an array into a struct, where SPIRV-Cross cannot declare it bare.
#pragma once

#include <cstdint>
#include <set>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Makes each element of these array types the first member of a new struct, and sends the code
// through it. This leaves `module` out of date.
void WrapElements(Module& module, const std::set<uint32_t>& arrays);

// SPIRV-Cross takes an array of pointers for one pointer, or gives it two address spaces.
void WrapPointersInArrays(Module& module);

}  // namespace spirv_fix_f64
