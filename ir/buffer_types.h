// The types that lie in memory which others see.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Whether it gives an offset, a stride or the order of a matrix.
bool IsLayout(const Instruction& annotation);

// Into a buffer or workgroup memory.
bool PointsIntoSharedMemory(const Type& pointer);
bool PointsIntoBuffer(const Type& pointer);

// What the module's pointer types of some kind point to.
Ids Pointees(const Module& module, bool (*is_wanted)(const Type& pointer));

// The structs and arrays among `types`, and all those within them.
std::set<uint32_t> AggregatesIn(const Module& module, Ids types);

// Workgroup blocks all start at one address. Names two whose members do not lie apart, as "%1 and
// %2", or else gives nothing.
std::string FindOverlappingWorkgroupBlocks(const Module& module,
                                           const std::function<uint64_t(uint32_t type)>& size_of);

}  // namespace spirv_fix_f64
