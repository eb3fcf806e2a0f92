// Metal's atomics are relaxed. Before MSL 3.2, only a barrier orders memory, and only within its
// threadgroup. Since then there are fences, and buffers that are coherent across threadgroups.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

// Leaves all order to control barriers and, with `has_fences`, to OpMemoryBarrier. Returns whether
// buffers must be coherent. Throws if the order cannot be kept.
bool KeepMemoryOrder(Module& module, bool has_fences);

}  // namespace spirv_fix_f64
