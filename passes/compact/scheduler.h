// Deals instructions and calls out to states, and passes the values between them. Moving a value
// about costs nothing here: only what an instruction or a call needs is ever put together.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "passes/compact/leaves.h"
#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

// Says where a leaf comes from.
struct Atom {
  enum class Half : uint32_t { kLow, kHigh, kWhole };

  auto operator<=>(const Atom&) const = default;

  uint32_t source = 0;
  Half half = Half::kWhole;
};

// A value, leaf by leaf.
using Atoms = std::vector<Atom>;

// A variable that lives in cells: the first of a row, one for each leaf.
struct Local {
  Cell first;
};

class Scheduler {
 public:
  Scheduler(Module& module, Leaves& leaves, Program& program);

  // Values.

  // An id that is valid in every state, and one leaf.
  Atom Global(uint32_t id);
  Atom PairOf(Atom low, Atom high);
  // `operands` has a value for each of the instruction's ids, or none where the id is to stay.
  Atoms Execute(const Instruction& instruction, const std::vector<Atoms>& operands);
  Atoms CallRoutine(size_t routine, const Atoms& arguments);

  // Variables.

  Local NewLocal(uint32_t type);
  Atoms Read(Local local, uint32_t type);
  void Write(Local local, const Atoms& value);

  // Control flow.

  // Returns its first state.
  size_t BeginBlock();
  uint32_t depth() const { return depth_; }
  // For the rest of this block.
  void set_depth(uint32_t depth) { depth_ = depth; }
  void Synchronize(Barrier barrier);
  // Returns the block's last state, for the caller to give it jumps. `decider` is what they need.
  size_t EndBlock(const Atoms& decider);
  // The value as an id within that state.
  uint32_t IdIn(size_t state, const Atoms& value, uint32_t type);

  // Adds the writes of those variables that another block reads.
  void Finish();

 private:
  struct Source {
    uint32_t type = 0;
    // 0 if it stands only in its cell.
    uint32_t id = 0;
    // Where `id` is valid, or where the cell is written. None for a global.
    std::optional<size_t> state = {};
    std::optional<Cell> cell = {};
    // It is what this variable held when the block began at `state`.
    std::optional<Cell> variable = {};
    // No variable can hold a pointer or an image, so this is executed again wherever it is used.
    const Instruction* recipe = nullptr;
    std::vector<Atoms> ingredients = {};
    // The first state whose code can use it.
    size_t ready = 0;
  };
  struct Workspace {
    size_t block;
    std::map<std::pair<Atoms, uint32_t>, uint32_t> values = {};
    std::map<Cell, uint32_t> loaded = {};
    std::map<uint32_t, Cell> globals = {};
  };

  Atom Add(Source source);
  Cell NewCell(uint32_t leaf_type);
  size_t AddState();
  // The first state that can still take code, and in which all of `atoms` are known.
  size_t StateFor(const Atoms& atoms, size_t earliest);
  uint32_t Copy(size_t state, const Instruction& instruction, const std::vector<Atoms>& operands);
  Atoms Results(size_t state, uint32_t id, uint32_t type);
  uint32_t LeafIn(size_t state, Atom atom, uint32_t type);
  uint32_t Load(size_t state, Cell cell);
  void Store(size_t state, Cell cell, Atom atom);
  Cell CellOf(uint32_t source, size_t reader);

  Module& module_;
  Leaves& leaves_;
  Program& program_;
  std::deque<Source> sources_;
  std::map<uint32_t, Atom> globals_;
  std::deque<Workspace> workspaces_;

  // The first state of this block, the one that takes calls, and the one with the latest code.
  size_t block_ = 0;
  size_t calling_ = 0;
  size_t executing_ = 0;
  uint32_t depth_ = 0;
  // What the variables hold by now, and which of them this block has written.
  std::map<Cell, Atom> contents_;
  std::map<Cell, Atom> written_;

  // Each with the last state of its block.
  std::map<Cell, std::vector<std::pair<size_t, Atom>>> writes_;
  std::vector<Cell> read_variables_;
};

}  // namespace spirv_fix_f64::compact
