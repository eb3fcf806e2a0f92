// Adds code to a module. A pure value is computed once where it is already available.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "ir/module.h"
#include "numerics/value/promises.h"

namespace spirv_fix_f64 {

class Emitter {
 public:
  // Takes the parameters, and gives the members of the result.
  using Body = std::function<Ids(const Ids&)>;

  // With `has_int64`, it may use 64-bit integers, and declares their capability if it does.
  explicit Emitter(Module& module, bool has_int64 = false)
      : module_(module), has_int64_(has_int64) {}

  // The emitter whose InsertBefore is running on this thread: where traced values go.
  static Emitter& Current();

  // Whether there is one, and it may use 64-bit integers.
  static bool CurrentHasInt64();
  // What traced algorithms may rely on.
  static Promises CurrentPromises();

  Module& module() { return module_; }

  // What `body` emits goes before `site` and takes its source line. Visit the sites of a block in
  // order, since later ones reuse values from earlier ones.
  void InsertBefore(const BasicBlock& block, Instruction& site, const std::function<void()>& body);

  // A pure instruction. `operands` are as TypedOperands() takes them.
  uint32_t Emit(spv::Op opcode, uint32_t type, const Ids& operands);
  uint32_t EmitGlsl(uint32_t number, uint32_t type, const Ids& operands);
  // An instruction with effects, which is never reused, moved or removed.
  uint32_t Execute(spv::Op opcode, uint32_t type, const Operands& operands);

  // One member stands for itself; several make a struct of our own, which has no layout.
  uint32_t BundleType(const Ids& members);
  // Equal descriptions give one key for a shared function.
  const void* FunctionKey(const Ids& description) { return &*keys_.insert(description).first; }
  // The id of the function that `key` names; the first time, `body` defines it.
  uint32_t SharedFunction(const void* key, const Ids& parameter_types, uint32_t result_type,
                          const Body& body);
  // Calls such a function, which must be pure.
  Ids Call(const void* key, const Ids& parameter_types, const Ids& result_types,
           const Ids& arguments, const Body& body);

  // These two only within the body of a shared function.
  Ids If(uint32_t condition, const Ids& types, const std::function<Ids()>& then_values,
         const std::function<Ids()>& else_values);
  Ids While(const Ids& types, const Ids& initial, const std::function<uint32_t(const Ids&)>& holds,
            const Body& step);

  void set_promises(Promises promises) { promises_ = promises; }

  size_t instruction_count() const { return pure_count_; }

  // Removes what nothing uses, and forbids drivers to rearrange the rest. It also puts the rest in
  // the order of its uses: C++ leaves the order in which it was traced to the compiler.
  void Finish();

 private:
  // Where instructions go: before `site`, or else at the end of `block` in `function`.
  struct Cursor {
    Instruction* site = nullptr;
    Function* function = nullptr;
    BasicBlock* block = nullptr;
    // Values that dominate this point, keyed by opcode, type and operands.
    std::map<Ids, uint32_t> available;
  };

  Instruction* Insert(std::unique_ptr<Instruction> instruction);
  void Append(spv::Op opcode, const Ids& operands);
  Instruction* AppendPure(spv::Op opcode, uint32_t type, const Ids& operands);
  void StartBlock(uint32_t label);
  uint32_t Define(const Ids& parameter_types, uint32_t result_type, const Body& body);
  // Runs `body` where its values will not dominate what follows.
  Ids Conditionally(const std::function<Ids()>& body);
  bool IsPure(const Instruction& instruction) const;
  void Arrange(const Instructions& order);

  Module& module_;
  bool has_int64_;
  Cursor cursor_;
  const BasicBlock* site_block_ = nullptr;
  std::set<Ids> keys_;
  std::unordered_map<const void*, uint32_t> function_ids_;
  // Held back until Finish, so that a pass can iterate over the module's own functions.
  std::vector<std::unique_ptr<Function>> functions_;
  // By id.
  std::vector<bool> is_pure_;
  size_t pure_count_ = 0;
  Promises promises_;
};

}  // namespace spirv_fix_f64
