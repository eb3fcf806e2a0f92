// Adds plain code to a module's functions: accesses to the parts of a composite, and loops over
// them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64 {

// An instruction in a function.
struct Site {
  Function* function;
  Instruction* instruction;
};

// In the module's order.
std::vector<Site> FindSites(const Module& module,
                            const std::function<bool(const Instruction&)>& is_wanted);

// Of the first entry point, after its variables.
Site StartOfEntryPoint(const Module& module);

// A pointer, and the indices of an access chain from it.
struct Path {
  uint32_t root = 0;
  Ids indices = {};

  Path operator+(const Ids& more) const;
};

// Follows access chains and copies back to where `pointer` comes from.
Path PathOf(const Module& module, uint32_t pointer);

// A struct or an array, as against a leaf, which is loaded and stored whole.
bool IsAggregate(const Type& type);

// The members of a struct, columns of a matrix or elements of an array of fixed length.
std::optional<uint32_t> PartCount(const Module& module, uint32_t type);

// 2 for an access chain that first steps from one pointee to the next, 1 for any other, and
// otherwise 0: the operand that is the first index into the pointee.
uint32_t FirstIndexOf(const Instruction& instruction);

// How many of the first operands of a load, store or copy are pointers; 0 for other instructions.
uint32_t PointerCount(const Instruction& instruction);

class Code {
 public:
  // The ids of a loop's first index, of the index that it stays below, and of its step.
  struct Range {
    uint32_t first;
    uint32_t end;
    uint32_t step;
  };
  using LeafVisitor = std::function<void(Code& code, const Ids& indices, uint32_t type)>;

  // The code goes before the site.
  Code(Module& module, const Site& site) : module_(module), site_(site) {}

  // Returns the result, if there is a type.
  uint32_t Add(spv::Op opcode, uint32_t type, const Ids& operands);
  uint32_t Variable(uint32_t type);
  // `type` is what the path leads to.
  uint32_t Address(const Path& path, uint32_t type);
  uint32_t Load(const Path& path, uint32_t type);
  void Store(const Path& path, uint32_t value);
  // The site gives its result as this type, of the same size, and a cast brings it back.
  void ComputeAs(uint32_t type);

  // The loop goes in a function of its own, so the site's block stays whole. `body` may use any
  // value that the site may.
  void Loop(const Range& range, const std::function<void(Code& code, uint32_t index)>& body);
  // Loops over the arrays in `type`, or else unrolls them and its matrices. The indices of each
  // leaf start with `indices`.
  void ForEachLeaf(uint32_t type, const Ids& indices, const LeafVisitor& visit,
                   bool unroll = false);

 private:
  Module& module_;
  Site site_;
};

}  // namespace spirv_fix_f64
