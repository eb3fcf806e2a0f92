// Follows pointers back through their access chains.
#pragma once

#include <set>

#include "ir/emitter.h"

namespace spirv_fix_f64::atomics {

// Whether it is a typed access chain, with or without an element before its indices.
bool IsTypedChain(const Instruction& instruction);
// The indices with which such a chain leads into what its base points to.
Ids IndicesOf(const Instruction& chain);

bool IsReadOnly(const Module& module, uint32_t pointer);

// A pointer of `type` to a member or element. An untyped `pointer` must be an untyped access
// chain without indices, which says what it points to.
uint32_t PointerToPart(Emitter& emitter, uint32_t pointer, uint32_t index, uint32_t type);

std::set<uint32_t> GlobalIds(const Module& module);

// Most modules may not pass an access chain to a function, so the function makes it again.
class Recipe {
 public:
  Recipe(const Module& module, const std::set<uint32_t>& globals, uint32_t pointer);

  // What the function needs from its caller: computed indices, and a base that is no variable.
  const Ids& arguments() const { return arguments_; }
  // Equal where two recipes make the same instructions.
  const Ids& description() const { return description_; }
  // `parameters` start with those for the arguments.
  uint32_t Make(Emitter& emitter, const Ids& parameters) const;

 private:
  // From the base to the pointer.
  std::vector<const Instruction*> steps_;
  uint32_t pointer_;
  Ids arguments_;
  Ids description_;
};

}  // namespace spirv_fix_f64::atomics
