// A pointer into a variable cannot be cast. So a variable that atomics reach is declared to hold
// integers in place of doubles, and its other loads and stores convert.
#pragma once

#include <map>
#include <vector>

#include "ir/emitter.h"
#include "passes/atomics/integer_types.h"

namespace spirv_fix_f64::atomics {

class IntegerMemory {
 public:
  // Changes the types of those variables, and of the pointers into them.
  IntegerMemory(Emitter& emitter, const std::vector<Site>& sites);

  // These two emit before the instruction.
  uint32_t PointerToCell(const Site& site);
  // For any instruction but the sites.
  void Rewrite(Instruction& instruction);

  // Puts the declarations in order, after the emitter has finished.
  void Finish();

 private:
  IntegerTypes& TypesFor(Cell cell, spv::StorageClass storage);
  void Retype(Instruction& pointer, IntegerTypes& types);
  void RetypeFunctions();
  void RequireSameType(const Instruction& user, const Ids& pointers) const;

  uint32_t PartCount(const Instruction& access, uint32_t type);
  uint32_t Load(const Instruction& access, uint32_t pointer, uint32_t type, const Operands& rest);
  void Store(const Instruction& access, uint32_t pointer, uint32_t value, const Operands& rest);

  Emitter& emitter_;
  Module& module_;
  bool workgroup_has_layout_ = false;
  std::map<std::pair<Cell, bool>, IntegerTypes> types_;
  // By pointer, what it pointed to in the input.
  std::map<uint32_t, uint32_t> retyped_;
  // How many more parts the current load or store may have.
  uint32_t parts_left_ = 0;
};

}  // namespace spirv_fix_f64::atomics
