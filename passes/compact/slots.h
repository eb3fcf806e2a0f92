// Gives cells their places in the one array that the loop indexes. Those that are never needed at
// the same time share a slot, since that array must stay in a GPU's cache.
#pragma once

#include <cstdint>

#include "passes/compact/leaves.h"
#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

struct Slots {
  // By cell. It has no meaning for one that is unused, or that fits no slot.
  Ids of_cell;
  uint32_t count = 1;
};

Slots AssignSlots(const Program& program, Leaves& leaves);

}  // namespace spirv_fix_f64::compact
