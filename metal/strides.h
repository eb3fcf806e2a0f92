// Metal has no strides: an array's elements lie as far apart as they are large.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"

namespace spirv_fix_f64 {

// From the start of a type with a layout to the end of its last member or stride. Empty if a
// specialization constant or the buffer's size decides that.
std::optional<uint64_t> SizeInMemory(const Module& module, uint32_t type);

// Pads the elements of the arrays in buffers to their strides, and shortens those that would run
// into the next member. It must follow SeparateValueTypes, and it leaves `module` out of date.
// Returns whether it shortened any. Throws if a matrix has a stride that Metal cannot give it.
bool FitArraysToStrides(Module& module);

}  // namespace spirv_fix_f64
