// Who uses each id, for a pass whose edits must be seen at once.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "ir/module.h"

namespace spirv_fix_f64 {

class Uses {
 public:
  explicit Uses(Module& module);

  // Call this for an instruction that is new, or that has a new operand.
  void Add(Instruction& user);
  // Leaves out names, decorations and entry points, which have no bearing on values.
  Instructions Of(uint32_t id) const;

  // The instruction is an OpNop until Finish().
  void Remove(Instruction& instruction);
  void Replace(Instruction& instruction, uint32_t id);
  void Finish();

 private:
  Module& module_;
  // Some of these may no longer use the id.
  std::unordered_map<uint32_t, Instructions> users_;
};

}  // namespace spirv_fix_f64
