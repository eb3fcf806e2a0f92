// What the parts of the pass share.
#pragma once

#include <stdexcept>
#include <string>

#include "ir/module.h"

namespace spirv_fix_f64::atomics {

// What a double is to the atomics that stand in for its own.
enum class Cell {
  // One integer of 64 bits.
  kInteger,
  // A struct of the low and the high word. WGSL has no atomics on the components of a vector.
  kWords,
};

struct Site {
  Instruction* atomic;
  Cell cell;
};

[[noreturn]] inline void Refuse(const Module& module, const Instruction& instruction,
                                const std::string& why) {
  const uint32_t id = instruction.result_id();
  throw std::runtime_error("cannot replace the atomics on doubles at " +
                           module.NameOf(instruction) + (id == 0 ? "" : " " + module.Describe(id)) +
                           ": " + why);
}

}  // namespace spirv_fix_f64::atomics
