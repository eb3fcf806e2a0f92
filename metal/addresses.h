// Rewrites the uses of buffer addresses that SPIRV-Cross gets wrong.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// SPIRV-Cross writes a parameter or an access chain as a reference, and would index that like a
// pointer. So where OpPtrAccessChain steps from one, a cast takes its address first.
void CastSteppedAddresses(Module& module);

// SPIRV-Cross declares the address of an array as an array of addresses, and an emulated vector of
// doubles is an array. Each becomes the address of a struct that holds the array. This leaves
// `module` out of date.
void WrapAddressedArrays(Module& module);

}  // namespace spirv_fix_f64
