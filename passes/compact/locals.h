// Finds the variables that can live in cells, so that their loads and stores cost nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "ir/uses.h"
#include "passes/compact/call_graph.h"
#include "passes/compact/leaves.h"

namespace spirv_fix_f64::compact {

Instructions ParametersOf(Function& function);
// Lines, scopes and the places of variables, none of which hold once the code is dealt out.
bool IsDebugInformation(const Module& module, const Instruction& instruction);

class Locals {
 public:
  Locals(Module& module, const CallGraph& graph, Leaves& leaves)
      : module_(module), graph_(graph), leaves_(leaves), uses_(module) {}

  // Whether it is only loaded and stored, whole or by parts that are known and made of leaves.
  bool IsSimple(uint32_t pointer);
  // The part that an access chain leads to, if it is such a one.
  std::optional<Leaves::Part> PartOf(const Instruction& chain);
  // A constant that the variable may as well start with, or 0 if it is too large for registers. For
  // a table that is its content, so that drivers still find it constant.
  uint32_t FirstValueOf(const Instruction& variable);

 private:
  bool IsSimpleUse(const Instruction& user, uint32_t pointer);

  Module& module_;
  const CallGraph& graph_;
  Leaves& leaves_;
  Uses uses_;
  std::unordered_map<uint32_t, bool> known_;
};

}  // namespace spirv_fix_f64::compact
