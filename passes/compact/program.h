// A kernel as a list of states, which one loop can run in any order. A state is some of the
// kernel's own code, followed by a few calls of routines. Values pass between them in cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64::compact {

// Thrown where a kernel has no such form. Its functions are then as they were.
struct CannotCompact {};

using Code = std::vector<std::unique_ptr<Instruction>>;
// An index into Program::cell_types.
using Cell = uint32_t;

// A pure function that the loop holds one copy of.
struct Routine {
  uint32_t function;
  Ids parameter_types;
  uint32_t result_type;
};

struct Call {
  size_t routine;
  std::vector<Cell> operands;
  std::vector<Cell> results;
};

struct Transfer {
  Cell cell;
  uint32_t value;
};

struct Jump {
  // 0 for the last of a state's jumps, which is taken if no other is.
  uint32_t condition;
  size_t target;
  // How many constructs of the kernel enclose the target. An invocation waits there until its
  // neighbours have left the deeper ones, just as it would have at a merge block.
  uint32_t depth;
};

// One for the whole workgroup, after the memory barriers that lead up to it, or else empty.
using Barrier = std::vector<std::pair<spv::Op, Ids>>;

// The members are in the order of their execution.
struct State {
  std::vector<Transfer> loads;
  Code code;
  std::vector<Transfer> stores;
  std::vector<Call> calls;
  Barrier barrier;
  // With none, the kernel ends here, by `ending`.
  std::vector<Jump> jumps;
  spv::Op ending = spv::Op::OpReturn;
};

struct Program {
  // These four are given, and the rest is made from the kernel.
  std::vector<Routine> routines;
  // The first of them are small and common, and get a loop of their own.
  size_t light_routines = 0;
  size_t most_calls_of_state = 0;
  bool needs_uniform_barriers = false;

  // A word, a pair of words, or the type of a value that fits neither.
  Ids cell_types;
  // The first is the start.
  std::vector<State> states;
  // The kernel's own, where cells cannot stand in for them.
  Code variables;
  // What each variable is given before the loop. NVIDIA's compiler can lose a value that it keeps
  // in registers if it is undefined when the loop begins.
  std::vector<std::pair<uint32_t, uint32_t>> first_values;
  // Each copy of an instruction that has a name or decorations, with its original.
  std::vector<std::pair<uint32_t, uint32_t>> annotated_copies;
  // New variables that hold addresses, and so need a decoration of their own.
  Ids pointer_variables;
  // A new one in workgroup memory, or 0.
  uint32_t shared_variable = 0;
};

}  // namespace spirv_fix_f64::compact
