// Takes values apart into leaves: scalars and pairs of words, each of which fits a cell. A value
// that is too large for that, or that holds anything else, is one leaf.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

// Adds an instruction, and returns its result.
uint32_t Append(Module& module, Code& code, spv::Op opcode, uint32_t type, const Ids& operands);

class Leaves {
 public:
  struct Part {
    // The index of its first leaf.
    size_t first;
    uint32_t type;
    // The indices that are left, since they lead into a leaf.
    Ids rest;
  };

  explicit Leaves(Module& module);

  uint32_t word_type() const { return word_type_; }
  uint32_t pair_type() const { return pair_type_; }

  // The types of the leaves.
  const Ids& Of(uint32_t type);
  Ids Of(const Ids& types);
  // Whether all of them fit cells.
  bool Fits(uint32_t type);
  // None for what is not taken apart.
  Ids MembersOf(uint32_t type) const;
  Part Locate(uint32_t type, const Ids& indices);
  // A word, a pair, or else the type itself.
  uint32_t CellType(uint32_t leaf) const;
  // How many of these leaves each cell of a call takes. Two words in a row share one, the high
  // word first, since that is how routines take and give an emulated double.
  std::vector<size_t> CellWidths(const Ids& leaves) const;

  Ids Split(Code& code, uint32_t value, uint32_t type);
  uint32_t Join(Code& code, std::span<const uint32_t> leaves, uint32_t type);
  // Between two types of leaves whose cells are alike.
  uint32_t Convert(Code& code, uint32_t value, uint32_t from, uint32_t to);

 private:
  bool FitsOneCell(uint32_t type) const;
  bool IsLeaf(uint32_t type) { return Of(type).size() == 1 && Of(type)[0] == type; }

  Module& module_;
  uint32_t word_type_;
  uint32_t pair_type_;
  bool can_cast_addresses_;
  std::unordered_map<uint32_t, Ids> leaves_;
};

}  // namespace spirv_fix_f64::compact
