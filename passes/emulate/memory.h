// Access chains, loads, stores and copies of memory that holds emulated vectors.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "passes/emulate/emulated_module.h"
#include "passes/emulate/layouts.h"
#include "passes/emulate/values.h"

namespace spirv_fix_f64::emulate {

// What a pointer of the input points to. There may be no pointer to it in the memory types: a
// column of a row-major matrix, for one, is spread over the rows.
struct Place {
  // A pointer that exists, and an access chain from it.
  uint32_t root = 0;
  Ids path;
  // If the chain is untyped, the memory type that it starts at.
  uint32_t root_type = 0;
  spv::StorageClass storage = spv::StorageClass::Max;
  bool non_uniform = false;
  // As the input declares it.
  uint32_t type = 0;
  // Of what `path` leads to.
  const Form* form = nullptr;
  // Where a kMembers vector starts in the struct that `path` leads to.
  uint32_t first_member = 0;
  // Where a kLocations vector starts in the array that `path` leads to.
  U32 first_location = 0;
  // The id of an index that `path` cannot take yet: a column of kRows, or a component.
  uint32_t pending = 0;
};

// An untyped access chain has a type before its base. One with an element steps its base first.
struct ChainShape {
  bool is_untyped;
  bool has_element;
};

// Nothing if it is no access chain.
std::optional<ChainShape> ShapeOfChain(spv::Op opcode);

class Memory {
 public:
  Memory(EmulatedModule& module, Values& values, Layouts& layouts)
      : module_(module), values_(values), layouts_(layouts) {}

  // Gives a global variable another layout than the default of its storage class.
  void Assign(Instruction& variable, Layout layout);

  // For a global variable, or a pointer to a buffer in a descriptor heap.
  void AssignIfUniformBlock(Instruction& origin);

  // Returns false if `instruction` is not one that it has to change.
  bool Rewrite(Instruction& instruction);
  // Whether only Rewrite and Store can use this pointer, as its type no longer describes it.
  bool IsVirtual(uint32_t pointer) const { return virtual_.contains(pointer); }

  // An untyped pointer is taken to point to a `type`.
  Place PlaceOf(uint32_t pointer, uint32_t type = 0);
  void Store(const Instruction& site, uint32_t pointer, uint32_t value, uint32_t type,
             const Operands& access = {});

 private:
  bool IsTracked(uint32_t pointer) const;
  bool HasForm(uint32_t pointer, uint32_t type);
  void RewriteChain(Instruction& chain, ChainShape shape);
  void FinishChain(Instruction& chain, Place place);
  void RewriteLoad(Instruction& load);
  bool RewriteCopy(Instruction& copy);
  bool RewriteLength(Instruction& length);

  Place UntypedPlace(uint32_t pointer, uint32_t type);
  Place Step(Place place, uint32_t index);
  void Enter(Place& place, const Form::Part& part);
  Place Component(Place place, uint32_t index);
  uint32_t Address(const Place& place, uint32_t type);
  uint32_t WordAddress(Place place, uint32_t word);

  std::optional<uint32_t> PartCount(uint32_t type) const;
  void RequireWholeAccess(const Instruction& site, uint32_t type);
  uint64_t AccessCount(uint32_t type);
  Operands AccessFor(Operands access, uint32_t type) const;
  uint32_t Load(const Place& place, const Operands& access);
  void Store(const Place& place, uint32_t value, const Operands& access);

  EmulatedModule& module_;
  Values& values_;
  Layouts& layouts_;
  std::unordered_map<uint32_t, Place> places_;
  std::unordered_set<uint32_t> virtual_;
  std::unordered_map<uint32_t, uint64_t> access_counts_;
};

}  // namespace spirv_fix_f64::emulate
