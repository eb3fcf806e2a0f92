#include "metal/tables.h"

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ir/uses.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Copies of functions can multiply along a call chain. Past this many new ids, the tables that
// are left stay arguments.
constexpr uint32_t kIdBudget = 200'000;

bool IsPrivate(const Instruction& variable) {
  return spv::StorageClass(WordOf(variable, 0)) == spv::StorageClass::Private;
}

using Renaming = std::unordered_map<uint32_t, uint32_t>;

class Hoister {
 public:
  explicit Hoister(Module& module)
      : module_(module), uses_(module), id_limit_(module.id_bound() + kIdBudget) {
    for (const Instruction* type : module.globals()) {
      const bool holds_array =
          type->opcode() == OpTypeStruct &&
          std::ranges::any_of(OperandsOf(*type), [&](uint32_t id) { return IsTableType(id); });
      if (holds_array || type->opcode() == OpTypeArray) table_types_.insert(type->result_id());
    }
    for (const Function& function : module.functions())
      functions_[function.result_id()] = &function;
  }

  // One table leads to the next: it is copied to a variable, which is passed to a function, which
  // copies it again.
  void Run() {
    for (bool changed = !table_types_.empty(); changed;) {
      changed = false;
      for (Instruction* construct : Collect(OpCompositeConstruct)) Fold(*construct);
      for (Instruction* variable : Collect(OpVariable)) changed |= Promote(*variable);
      for (Instruction* call : Collect(OpFunctionCall)) changed |= Specialize(*call);
    }
    for (const auto& [variable, value] : tables_) RemoveIfUnread(Def(variable));
    uses_.Finish();
  }

 private:
  Instruction& Def(uint32_t id) { return module_.definition(id); }
  Instructions Users(const Instruction& instruction) { return uses_.Of(instruction.result_id()); }
  bool IsTableType(uint32_t type) const { return table_types_.contains(type); }

  Instructions Collect(spv::Op opcode) {
    Instructions found = module_.instructions();
    std::erase_if(found, [&](const Instruction* other) { return other->opcode() != opcode; });
    return found;
  }

  uint32_t Composite(uint32_t type, const Ids& parts) {
    return module_.DeclareOnce(OpConstantComposite, type, parts);
  }

  void Fold(Instruction& construct) {
    const Ids parts = OperandsOf(construct);
    const Instruction& type = Def(construct.type_id());
    // Unlike a constant, a constructed vector may have vectors for parts.
    if (type.opcode() == OpTypeVector && parts.size() != WordOf(type, 1)) return;
    if (std::ranges::all_of(parts, [&](uint32_t part) { return IsFixedConstant(Def(part)); })) {
      uses_.Replace(construct, Composite(type.result_id(), parts));
    }
  }

  // Adds the stores through `variable`, in any function, to `stores`. False if its address goes
  // anywhere that we cannot follow.
  bool FindStores(const Instruction& variable, Instructions& stores) {
    std::vector<const Instruction*> pointers = {&variable};
    std::unordered_set<const Instruction*> seen;
    while (!pointers.empty()) {
      const Instruction& pointer = *pointers.back();
      pointers.pop_back();
      if (!seen.insert(&pointer).second) continue;
      for (Instruction* user : Users(pointer)) {
        if (IsAccessChain(*user)) {
          pointers.push_back(user);
        } else if (user->opcode() == OpStore && WordOf(*user, 0) == pointer.result_id()) {
          stores.push_back(user);
        } else if (user->opcode() == OpFunctionCall) {
          const Function* callee = functions_[WordOf(*user, 0)];
          if (callee == nullptr) return false;
          const Ids operands = OperandsOf(*user);
          size_t next = 1;
          callee->ForEachParam([&](const Instruction* parameter) {
            if (parameter->opcode() == OpFunctionParameter &&
                operands.at(next++) == pointer.result_id()) {
              pointers.push_back(parameter);
            }
          });
        } else if (user->opcode() != OpLoad) {
          return false;
        }
      }
    }
    return true;
  }

  // The one constant that the initializer and the stores put in `variable`, whole or element by
  // element, or 0. Where they stand does not matter: before them, its value is undefined.
  uint32_t OnlyValue(const Instruction& variable, const Instruction& type,
                     const Instructions& stores) {
    uint32_t whole = variable.NumInOperands() > 1 ? WordOf(variable, 1) : 0;
    std::map<uint32_t, uint32_t> elements;
    for (const Instruction* store : stores) {
      const Instruction& target = Def(WordOf(*store, 0));
      const uint32_t value = WordOf(*store, 1);
      uint32_t* slot = &whole;
      if (&target != &variable) {
        if (!IsAccessChain(target) || target.NumInOperands() != 2 ||
            WordOf(target, 0) != variable.result_id()) {
          return 0;
        }
        const Instruction& index = Def(WordOf(target, 1));
        if (index.opcode() != OpConstant) return 0;
        slot = &elements[index.GetInOperand(0).words[0]];
      }
      if (!IsFixedConstant(Def(value)) || (*slot != 0 && *slot != value)) return 0;
      *slot = value;
    }
    if (elements.empty()) return whole != 0 && IsFixedConstant(Def(whole)) ? whole : 0;

    if (whole != 0 || type.opcode() != OpTypeArray) return 0;
    const Instruction& length = Def(WordOf(type, 1));
    if (length.opcode() != OpConstant || length.GetInOperand(0).words[0] != elements.size() ||
        elements.rbegin()->first != elements.size() - 1) {
      return 0;
    }
    Ids parts;
    parts.reserve(elements.size());
    for (const auto& [index, value] : elements) parts.push_back(value);
    return Composite(type.result_id(), parts);
  }

  //   %table = OpVariable %pointer Function       %table = OpVariable %pointer Function %constant
  //            OpStore %table %constant      =>
  //    %copy = OpLoad %array %table               (%constant stands for %copy)
  bool Promote(Instruction& variable) {
    const auto storage = spv::StorageClass(WordOf(variable, 0));
    if (storage != spv::StorageClass::Function && !IsPrivate(variable)) return false;
    const Instruction& type = Def(WordOf(Def(variable.type_id()), 1));
    if (!IsTableType(type.result_id()) || tables_.contains(variable.result_id())) return false;
    Instructions stores;
    if (!FindStores(variable, stores)) return false;
    const uint32_t value = OnlyValue(variable, type, stores);
    if (value == 0) return false;

    tables_[variable.result_id()] = value;
    for (Instruction* store : stores) uses_.Remove(*store);
    variable.SetInOperands({variable.GetInOperand(0), {SPV_OPERAND_TYPE_ID, {value}}});
    // It must follow its initializer.
    if (IsPrivate(variable)) module_.MoveAfterGlobals(variable);
    const bool can_split = type.opcode() == OpTypeStruct && Def(value).opcode() != OpConstantNull;
    for (Instruction* user : Users(variable)) {
      if (user->opcode() == OpLoad) {
        uses_.Replace(*user, value);
      } else if (can_split && IsAccessChain(*user) && user->NumInOperands() > 1) {
        RebaseOnMember(*user, variable, Def(value));
      }
    }
    return true;
  }

  std::unique_ptr<Instruction> MakeVariable(spv::StorageClass storage, uint32_t value) {
    const uint32_t pointer = module_.PointerType(storage, module_.TypeIdOf(value));
    return module_.Make(OpVariable, pointer,
                        TypedOperands(OpVariable, {static_cast<uint32_t>(storage), value}));
  }

  // A variable that holds `value`, in the same storage as `neighbour`.
  uint32_t AddVariable(Instruction& neighbour, uint32_t value) {
    const bool is_private = IsPrivate(neighbour);
    Instruction& added =
        *neighbour.InsertBefore(MakeVariable(spv::StorageClass(WordOf(neighbour, 0)), value));
    if (is_private) module_.MoveAfterGlobals(added);
    return added.result_id();
  }

  // SPIRV-Cross hoists no struct, so the member that `chain` enters gets a variable of its own.
  void RebaseOnMember(Instruction& chain, Instruction& variable, const Instruction& value) {
    const uint32_t index = WordOf(Def(chain.GetSingleWordInOperand(1)), 0);
    const uint32_t member = AddVariable(variable, OperandsOf(value).at(index));
    if (chain.NumInOperands() == 2) return uses_.Replace(chain, member);
    chain.RemoveInOperand(1);
    chain.SetInOperand(0, {member});
    uses_.Add(chain);
  }

  // Redirects a call that passes tables, by value or by pointer, to a copy of the callee that has
  // them built in.
  bool Specialize(Instruction& call) {
    const Ids operands = OperandsOf(call);
    const Function* callee = functions_[operands.front()];
    Ids tables;  // For each argument its constant, or 0.
    Operands rest = {call.GetInOperand(0)};
    for (uint32_t i = 1; i < operands.size(); ++i) {
      const Instruction& argument = Def(operands[i]);
      if (const auto table = tables_.find(operands[i]); table != tables_.end()) {
        tables.push_back(table->second);
      } else if (IsFixedConstant(argument) && IsTableType(argument.type_id())) {
        tables.push_back(operands[i]);
      } else {
        tables.push_back(0);
        rest.push_back(call.GetInOperand(i));
      }
    }
    if (rest.size() == operands.size() || callee == nullptr || callee->begin() == callee->end() ||
        module_.id_bound() > id_limit_) {
      return false;
    }
    uint32_t& copy = copies_[{callee->result_id(), tables}];
    if (copy == 0) copy = CopyWithTables(*callee, tables);
    rest.front().words = {copy};
    call.SetInOperands(std::move(rest));
    uses_.Add(call);
    return true;
  }

  // Copies the instruction, and the names and decorations of its result.
  std::unique_ptr<Instruction> Copy(const Instruction& original, const Renaming& new_ids) {
    const uint32_t id = original.HasResultId() ? new_ids.at(original.result_id()) : 0;
    auto copy = module_.Make(original.opcode(), original.type_id(), id,
                             {original.end() - original.NumInOperands(), original.end()});
    copy->ForEachInId([&](uint32_t* used) {
      if (const auto found = new_ids.find(*used); found != new_ids.end()) *used = found->second;
    });
    uses_.Add(*copy);
    for (const Instruction* annotation : module_.annotations(original.result_id())) {
      Operands operands(annotation->begin(), annotation->end());
      operands[0].words = {id};
      module_.Annotate(annotation->opcode(), operands);
    }
    return copy;
  }

  uint32_t CopyWithTables(const Function& original, const Ids& tables) {
    Renaming new_ids;
    original.ForEachInst([&](const Instruction* instruction) {
      if (instruction->HasResultId()) new_ids[instruction->result_id()] = module_.NewId();
    });
    auto copy = std::make_unique<Function>(Copy(original.DefInst(), new_ids));
    Ids signature = {original.type_id()};
    std::vector<std::unique_ptr<Instruction>> variables;
    size_t index = 0;
    original.ForEachParam([&](const Instruction* parameter) {
      if (parameter->opcode() != OpFunctionParameter) return;
      const uint32_t table = tables.at(index++);
      const Type& type = module_.type(parameter->type_id());
      if (table == 0) {
        signature.push_back(parameter->type_id());
        copy->AddParameter(Copy(*parameter, new_ids));
      } else if (!type.is_pointer()) {
        new_ids[parameter->result_id()] = table;
      } else {
        variables.push_back(MakeVariable(type.storage, table));
        new_ids[parameter->result_id()] = variables.back()->result_id();
      }
    });
    copy->DefInst().SetInOperand(1, {module_.DeclareOnce(OpTypeFunction, 0, signature)});

    for (const BasicBlock& block : original) {
      auto twin = std::make_unique<BasicBlock>(Copy(*block.GetLabelInst(), new_ids));
      for (auto& owned : std::exchange(variables, {})) {
        Instruction& variable = *owned;
        twin->AddInstruction(std::move(owned));
        if (IsPrivate(variable)) module_.MoveAfterGlobals(variable);
      }
      for (const Instruction& instruction : block) twin->AddInstruction(Copy(instruction, new_ids));
      copy->AddBasicBlock(std::move(twin));
    }
    copy->SetFunctionEnd(module_.Make(OpFunctionEnd, 0, {}));
    const uint32_t id = copy->result_id();
    functions_[id] = copy.get();
    module_.AddFunction(std::move(copy));
    return id;
  }

  // SPIRV-Cross would declare it in its function, initializer and all.
  void RemoveIfUnread(Instruction& variable) {
    const Instructions users = Users(variable);
    const auto is_idle = [&](Instruction* user) {
      return IsAccessChain(*user) && Users(*user).empty();
    };
    if (!std::ranges::all_of(users, is_idle)) return;
    for (Instruction* user : users) uses_.Remove(*user);
    uses_.Remove(variable);
  }

  Module& module_;
  Uses uses_;
  const uint32_t id_limit_;
  std::unordered_map<uint32_t, const Function*> functions_;
  // Arrays, and structs that hold one.
  std::unordered_set<uint32_t> table_types_;
  // The value of each variable that is known to be constant.
  std::map<uint32_t, uint32_t> tables_;
  // By the original, and the table in place of each parameter.
  std::map<std::pair<uint32_t, Ids>, uint32_t> copies_;
};

}  // namespace

void HoistConstantTables(Module& module) { Hoister(module).Run(); }

}  // namespace spirv_fix_f64
