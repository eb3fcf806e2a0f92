// The loop that stands in for one atomic on a double. docs/atomics.md says why it is right.
#pragma once

#include <cstdint>
#include <functional>

#include "passes/atomics/site.h"

namespace spirv_fix_f64::atomics {

struct Update {
  spv::Op opcode;
  Cell cell;
  // Makes a pointer to the cell. Each use has its own, since a large kernel's loop would otherwise
  // keep an address in a variable, on which SwiftShader crashes.
  std::function<uint32_t()> make_pointer;
  uint32_t scope;
  uint32_t semantics;
  // The semantics that name the memory which the double is in.
  spv::MemorySemanticsMask own_memory;
  // 0 for a load.
  uint32_t operand;
  // A variable that is true in helper invocations, or 0 if none get here.
  uint32_t is_helper;
  // Whether it pauses in a crowd. A workgroup is none, and some drivers limit a loop's trips.
  bool backs_off;
};

// Returns the double that was there before. Call it within a shared function.
uint32_t UpdateInLoop(const Update& update);

}  // namespace spirv_fix_f64::atomics
