// The blocks of a function in the order of its source, and how deeply each is nested.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64::compact {

struct Nesting {
  struct Block {
    const BasicBlock* code;
    // Debug information may follow it.
    const Instruction* terminator = nullptr;
    Ids successors = {};
    // The number of constructs around its start, and around the rest. They differ in a loop header.
    uint32_t entry_depth = 0;
    uint32_t depth = 0;
    // In a loop header: the depth of the way back to it.
    uint32_t repeat_depth = 0;
    size_t predecessors = 0;
  };

  explicit Nesting(const Function& function);

  // Those that can be reached. Only the way back to a loop's header leads to an earlier one.
  std::vector<Block> blocks;
  std::unordered_map<uint32_t, size_t> index_of;
  // Whether the only return ends the last block, outside all constructs.
  bool returns_at_end = false;
};

}  // namespace spirv_fix_f64::compact
