// How 32-bit floats flow through the instructions and local variables that could as well hold
// doubles.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/module.h"
#include "passes/recognise/producer.h"

namespace spirv_fix_f64 {

struct FloatFlow {
  // A value, or a variable, which takes all that is stored in it and gives all that is loaded.
  struct Node {
    Instruction* definition = nullptr;
    BasicBlock* block = nullptr;
    Ids inputs;
    Ids outputs;
    // The name of an intrinsic that narrows doubles, if it is one.
    std::string_view intrinsic;
    // Whether it passes floats on unchanged.
    bool is_move = false;
  };

  // An instruction that makes a double, an integer or a boolean of floats.
  struct Exit {
    Instruction* site;
    BasicBlock* block;
  };

  // The variable that a pointer leads into, or 0 if that is no node.
  uint32_t VariableOf(uint32_t pointer) const;

  std::unordered_map<uint32_t, Node> nodes;
  // By pointer.
  std::unordered_map<uint32_t, uint32_t> variables;
  // These are in the module's order. Sources are conversions from double.
  Ids order;
  Ids sources;
  std::vector<Exit> exits;
  // Nodes with a use that needs a float: a store to memory, a call, a bitcast.
  Ids escapes;
};

// Empty if the module converts no double to float.
FloatFlow TraceFloats(const Module& module, Producer producer);

// The pointer through which an OpStore or a Modf writes, or 0.
uint32_t WrittenBy(const Module& module, const Instruction& instruction);

}  // namespace spirv_fix_f64
