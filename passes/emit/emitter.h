// Adds pure instructions to a module, each computed once where it is already available.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>
#include <vector>

#include "passes/emit/declarations.h"

namespace spvtools::opt {
class BasicBlock;
class Function;
}  // namespace spvtools::opt

namespace spirv_fix_f64 {

using Ids = std::vector<uint32_t>;

// Works without the context's analyses, and leaves them stale.
class Emitter {
 public:
  explicit Emitter(spvtools::opt::IRContext& context);
  ~Emitter();

  // The emitter whose InsertBefore is running on this thread: where traced values go.
  static Emitter& Current();

  // What `body` emits goes before `site` and takes its source line. Visit the sites of a block in
  // order, since later ones reuse values from earlier ones.
  void InsertBefore(const spvtools::opt::BasicBlock& block, spvtools::opt::Instruction& site,
                    const std::function<void()>& body);

  Declarations& declarations() { return declarations_; }

  // `operands` are ids, but for the literals of OpExtInst, OpCompositeExtract and OpVectorShuffle.
  uint32_t Emit(spv::Op opcode, uint32_t type, const Ids& operands);

  // Adds an instruction with effects, which is never reused or removed.
  spvtools::opt::Instruction* Insert(std::unique_ptr<spvtools::opt::Instruction> instruction);

  // The id of the function that `key` names; the first time, `body` defines it.
  uint32_t Function(const void* key, std::span<const Scalar> parameter_types, uint32_t result_type,
                    const std::function<Ids(const Ids&)>& body);

  // Calls such a function, which must be pure.
  Ids Call(const void* key, std::span<const Scalar> parameter_types,
           std::span<const Scalar> result_types, const Ids& arguments,
           const std::function<Ids(const Ids&)>& body);

  // These two only within the body of a Call.
  Ids If(uint32_t condition, std::span<const Scalar> types, const std::function<Ids()>& then_values,
         const std::function<Ids()>& else_values);
  Ids While(std::span<const Scalar> types, const Ids& initial,
            const std::function<uint32_t(const Ids&)>& holds,
            const std::function<Ids(const Ids&)>& step);

  size_t instruction_count() const { return emitted_.size(); }

  // Removes what nothing uses and forbids drivers to rearrange the rest. If ids ran out, tells the
  // context's consumer and returns false; the module is then unusable.
  bool Finish();

 private:
  // Where instructions go: before `site`, or else at the end of `block` in `function`.
  struct Cursor {
    spvtools::opt::Instruction* site = nullptr;
    spvtools::opt::Function* function = nullptr;
    spvtools::opt::BasicBlock* block = nullptr;
    // Values that dominate this point, keyed by opcode, type and operands.
    std::map<Ids, uint32_t> available;
  };

  spvtools::opt::Instruction* Append(spv::Op opcode, uint32_t type, uint32_t id,
                                     const Ids& operands);
  void StartBlock(uint32_t label);
  uint32_t Define(std::span<const Scalar> parameter_types, uint32_t result_type,
                  const std::function<Ids(const Ids&)>& body);
  // Runs `body` where its values will not dominate what follows.
  Ids Conditionally(const std::function<Ids()>& body);
  std::vector<spvtools::opt::Instruction*> RemoveUnused();

  spvtools::opt::IRContext& context_;
  Declarations declarations_;
  Cursor cursor_;
  const spvtools::opt::BasicBlock* site_block_ = nullptr;
  std::unordered_map<const void*, uint32_t> function_ids_;
  // Held back until Finish, so that a pass can iterate over the module's own functions.
  std::vector<std::unique_ptr<spvtools::opt::Function>> functions_;
  std::vector<spvtools::opt::Instruction*> emitted_;
};

}  // namespace spirv_fix_f64
