// Rewrites the uses of buffer addresses, and of other pointers, that SPIRV-Cross gets wrong. A
// variable pointer to a part of a buffer counts as an address here.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// SPIRV-Cross writes a parameter that is an address as a reference, which cannot be null, and then
// takes what it refers to for the address. So each is passed in a variable, as glslang does. This
// leaves `module` out of date.
void PassAddressesInVariables(Module& module);

// An access chain is a reference too, and so is any other pointer that is a parameter. Where one is
// used as a value, a cast takes its address first.
void CastReferences(Module& module);

// SPIRV-Cross overlooks that the operand of an atomic may be a pointer, and that a buffer is in use
// if only its pointer is stored. Each gets an instruction that changes nothing, and that it sees.
void MakePointersVisible(Module& module);

// SPIRV-Cross makes a block's address const or volatile in a variable, but in no other place. So
// the block loses those decorations, and a cast at each access keeps it volatile.
void UnqualifyAddresses(Module& module);

// SPIRV-Cross declares the address of an array as an array of addresses, and an emulated vector of
// doubles is an array. Each becomes the address of a struct that holds the array. This leaves
// `module` out of date.
void WrapAddressedArrays(Module& module);

}  // namespace spirv_fix_f64
