#include "driver/msl_tables.h"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Function;
using spvtools::opt::Instruction;
using spvtools::opt::IRContext;
using enum spv::Op;

// Copies of functions can multiply along a call chain. Past this many new ids, the tables that
// are left stay arguments.
constexpr uint32_t kIdBudget = 200'000;

bool IsAccessChain(const Instruction& instruction) {
  return instruction.opcode() == OpAccessChain || instruction.opcode() == OpInBoundsAccessChain;
}

bool IsConstant(const Instruction& instruction) {
  return spvOpcodeIsConstant(instruction.opcode()) &&
         !spvOpcodeIsSpecConstant(instruction.opcode());
}

bool IsPrivate(const Instruction& variable) {
  return spv::StorageClass(variable.GetSingleWordInOperand(0)) == spv::StorageClass::Private;
}

std::vector<uint32_t> InOperands(const Instruction& instruction) {
  std::vector<uint32_t> ids;
  instruction.ForEachInId([&](const uint32_t* id) { ids.push_back(*id); });
  return ids;
}

class Hoister {
 public:
  explicit Hoister(IRContext& context)
      : context_(context), id_limit_(context.module()->id_bound() + kIdBudget) {
    for (const Instruction& type : context.types_values()) {
      const bool holds_array =
          type.opcode() == OpTypeStruct &&
          std::ranges::any_of(InOperands(type), [&](uint32_t id) { return IsTableType(id); });
      if (holds_array || type.opcode() == OpTypeArray) table_types_.insert(type.result_id());
    }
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
  }

 private:
  Instruction& Def(uint32_t id) {
    Instruction* definition = context_.get_def_use_mgr()->GetDef(id);
    if (definition == nullptr) throw std::runtime_error("the module uses an undefined id");
    return *definition;
  }

  bool IsTableType(uint32_t type) const { return table_types_.contains(type); }

  std::vector<Instruction*> Collect(spv::Op opcode) {
    std::vector<Instruction*> found;
    context_.module()->ForEachInst([&](Instruction* instruction) {
      if (instruction->opcode() == opcode) found.push_back(instruction);
    });
    return found;
  }

  // Leaves out names, decorations and the like, which have no bearing on values.
  std::vector<Instruction*> Users(const Instruction& instruction) {
    std::vector<Instruction*> users;
    context_.get_def_use_mgr()->ForEachUser(&instruction, [&](Instruction* user) {
      if (user->opcode() != OpName && user->opcode() != OpEntryPoint && !user->IsDecoration() &&
          !user->IsCommonDebugInstr()) {
        users.push_back(user);
      }
    });
    return users;
  }

  uint32_t NewId() {
    const uint32_t id = context_.TakeNextId();
    if (id == 0) throw std::runtime_error("the module ran out of ids; try --compact-ids");
    return id;
  }

  std::unique_ptr<Instruction> Make(spv::Op opcode, uint32_t type,
                                    const std::vector<uint32_t>& ids) {
    auto instruction =
        std::make_unique<Instruction>(&context_, opcode, type, NewId(), Instruction::OperandList{});
    for (const uint32_t id : ids) instruction->AddOperand({SPV_OPERAND_TYPE_ID, {id}});
    return instruction;
  }

  uint32_t AddGlobal(std::unique_ptr<Instruction> instruction) {
    const uint32_t id = instruction->result_id();
    context_.AddGlobalValue(std::move(instruction));
    return id;
  }

  uint32_t Composite(uint32_t type, const std::vector<uint32_t>& parts) {
    uint32_t& id = composites_[{type, parts}];
    if (id == 0) id = AddGlobal(Make(OpConstantComposite, type, parts));
    return id;
  }

  void Replace(Instruction& instruction, uint32_t value) {
    context_.KillNamesAndDecorates(&instruction);
    context_.ReplaceAllUsesWith(instruction.result_id(), value);
    context_.KillInst(&instruction);
  }

  void Fold(Instruction& construct) {
    const std::vector<uint32_t> parts = InOperands(construct);
    const Instruction& type = Def(construct.type_id());
    // Unlike a constant, a constructed vector may have vectors for parts.
    if (type.opcode() == OpTypeVector && parts.size() != type.GetSingleWordInOperand(1)) return;
    if (std::ranges::all_of(parts, [&](uint32_t part) { return IsConstant(Def(part)); })) {
      Replace(construct, Composite(type.result_id(), parts));
    }
  }

  // Adds the stores through `variable`, in any function, to `stores`. False if its address goes
  // anywhere that we cannot follow.
  bool FindStores(const Instruction& variable, std::vector<Instruction*>& stores) {
    std::vector<const Instruction*> pointers = {&variable};
    std::unordered_set<const Instruction*> seen;
    while (!pointers.empty()) {
      const Instruction& pointer = *pointers.back();
      pointers.pop_back();
      if (!seen.insert(&pointer).second) continue;
      for (Instruction* user : Users(pointer)) {
        if (IsAccessChain(*user)) {
          pointers.push_back(user);
        } else if (user->opcode() == OpStore &&
                   user->GetSingleWordInOperand(0) == pointer.result_id()) {
          stores.push_back(user);
        } else if (user->opcode() == OpFunctionCall) {
          const Function* callee = context_.GetFunction(user->GetSingleWordInOperand(0));
          if (callee == nullptr) return false;
          const std::vector<uint32_t> operands = InOperands(*user);
          size_t next = 1;
          callee->ForEachParam([&](const Instruction* parameter) {
            if (operands.at(next++) == pointer.result_id()) pointers.push_back(parameter);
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
                     const std::vector<Instruction*>& stores) {
    uint32_t whole = variable.NumInOperands() > 1 ? variable.GetSingleWordInOperand(1) : 0;
    std::map<uint32_t, uint32_t> elements;
    for (const Instruction* store : stores) {
      const Instruction& target = Def(store->GetSingleWordInOperand(0));
      const uint32_t value = store->GetSingleWordInOperand(1);
      uint32_t* slot = &whole;
      if (&target != &variable) {
        if (!IsAccessChain(target) || target.NumInOperands() != 2 ||
            target.GetSingleWordInOperand(0) != variable.result_id()) {
          return 0;
        }
        const Instruction& index = Def(target.GetSingleWordInOperand(1));
        if (index.opcode() != OpConstant) return 0;
        slot = &elements[index.GetInOperand(0).words[0]];
      }
      if (!IsConstant(Def(value)) || (*slot != 0 && *slot != value)) return 0;
      *slot = value;
    }
    if (elements.empty()) return whole != 0 && IsConstant(Def(whole)) ? whole : 0;

    if (whole != 0 || type.opcode() != OpTypeArray) return 0;
    const Instruction& length = Def(type.GetSingleWordInOperand(1));
    if (length.opcode() != OpConstant || length.GetInOperand(0).words[0] != elements.size() ||
        elements.rbegin()->first != elements.size() - 1) {
      return 0;
    }
    std::vector<uint32_t> parts;
    parts.reserve(elements.size());
    for (const auto& [index, value] : elements) parts.push_back(value);
    return Composite(type.result_id(), parts);
  }

  //   %table = OpVariable %pointer Function       %table = OpVariable %pointer Function %constant
  //            OpStore %table %constant      =>
  //    %copy = OpLoad %array %table               (%constant stands for %copy)
  bool Promote(Instruction& variable) {
    const auto storage = spv::StorageClass(variable.GetSingleWordInOperand(0));
    if (storage != spv::StorageClass::Function && !IsPrivate(variable)) return false;
    const Instruction& type = Def(Def(variable.type_id()).GetSingleWordInOperand(1));
    if (!IsTableType(type.result_id()) || tables_.contains(variable.result_id())) return false;
    std::vector<Instruction*> stores;
    if (!FindStores(variable, stores)) return false;
    const uint32_t value = OnlyValue(variable, type, stores);
    if (value == 0) return false;

    tables_[variable.result_id()] = value;
    for (Instruction* store : stores) context_.KillInst(store);
    variable.SetInOperands({variable.GetInOperand(0), {SPV_OPERAND_TYPE_ID, {value}}});
    context_.AnalyzeUses(&variable);
    if (IsPrivate(variable)) {
      // It must follow its initializer.
      variable.RemoveFromList();
      context_.module()->AddGlobalValue(std::unique_ptr<Instruction>(&variable));
    }
    const bool can_split = type.opcode() == OpTypeStruct && Def(value).opcode() != OpConstantNull;
    for (Instruction* user : Users(variable)) {
      if (user->opcode() == OpLoad) {
        Replace(*user, value);
      } else if (can_split && IsAccessChain(*user) && user->NumInOperands() > 1) {
        RebaseOnMember(*user, variable, Def(value));
      }
    }
    return true;
  }

  // A variable that holds `value`. It goes in front of `position`, unless it is private.
  uint32_t AddVariable(const spvtools::opt::Operand& storage, Instruction& position,
                       uint32_t value) {
    auto pointer = Make(OpTypePointer, 0, {});
    pointer->SetInOperands({storage, {SPV_OPERAND_TYPE_ID, {Def(value).type_id()}}});
    auto variable = Make(OpVariable, AddGlobal(std::move(pointer)), {});
    variable->SetInOperands({storage, {SPV_OPERAND_TYPE_ID, {value}}});
    if (IsPrivate(*variable)) return AddGlobal(std::move(variable));
    Instruction* added = position.InsertBefore(std::move(variable));
    context_.AnalyzeDefUse(added);
    return added->result_id();
  }

  // SPIRV-Cross hoists no struct, so the member that `chain` enters gets a variable of its own.
  void RebaseOnMember(Instruction& chain, Instruction& variable, const Instruction& value) {
    const uint32_t index = Def(chain.GetSingleWordInOperand(1)).GetSingleWordInOperand(0);
    const uint32_t member =
        AddVariable(variable.GetInOperand(0), variable, InOperands(value).at(index));
    if (chain.NumInOperands() == 2) return Replace(chain, member);
    chain.RemoveInOperand(1);
    chain.SetInOperand(0, {member});
    context_.AnalyzeUses(&chain);
  }

  // Redirects a call that passes tables, by value or by pointer, to a copy of the callee that has
  // them built in.
  bool Specialize(Instruction& call) {
    const std::vector<uint32_t> operands = InOperands(call);
    Function* callee = context_.GetFunction(operands.front());
    std::vector<uint32_t> tables;  // For each argument its constant, or 0.
    Instruction::OperandList rest = {call.GetInOperand(0)};
    for (uint32_t i = 1; i < operands.size(); ++i) {
      const Instruction& argument = Def(operands[i]);
      if (const auto table = tables_.find(operands[i]); table != tables_.end()) {
        tables.push_back(table->second);
      } else if (IsConstant(argument) && IsTableType(argument.type_id())) {
        tables.push_back(operands[i]);
      } else {
        tables.push_back(0);
        rest.push_back(call.GetInOperand(i));
      }
    }
    if (rest.size() == operands.size() || callee == nullptr || callee->IsDeclaration() ||
        context_.module()->id_bound() > id_limit_) {
      return false;
    }
    uint32_t& copy = copies_[{callee->result_id(), tables}];
    if (copy == 0) copy = CopyWithTables(*callee, tables);
    rest.front().words = {copy};
    call.SetInOperands(std::move(rest));
    context_.AnalyzeUses(&call);
    return true;
  }

  Function& Copy(const Function& original) {
    std::unique_ptr<Function> copy(original.Clone(&context_));
    std::map<uint32_t, uint32_t> new_ids;
    copy->ForEachInst([&](Instruction* instruction) {
      if (!instruction->HasResultId()) return;
      const uint32_t old_id = instruction->result_id();
      instruction->SetResultId(new_ids[old_id] = NewId());
      context_.get_def_use_mgr()->AnalyzeInstDef(instruction);
    });
    copy->ForEachInst([&](Instruction* instruction) {
      instruction->ForEachInId([&](uint32_t* id) {
        if (const auto found = new_ids.find(*id); found != new_ids.end()) *id = found->second;
      });
      context_.AnalyzeUses(instruction);
    });
    for (const auto& [old_id, new_id] : new_ids) {
      context_.CloneNames(old_id, new_id);
      context_.get_decoration_mgr()->CloneDecorations(old_id, new_id);
    }
    Function& added = *copy;
    context_.AddFunction(std::move(copy));
    context_.InvalidateAnalyses(IRContext::kAnalysisIdToFuncMapping);
    return added;
  }

  uint32_t CopyWithTables(const Function& original, const std::vector<uint32_t>& tables) {
    Function& copy = Copy(original);
    std::vector<Instruction*> parameters;
    copy.ForEachParam([&](Instruction* parameter) { parameters.push_back(parameter); });
    std::vector<uint32_t> signature = {copy.type_id()};
    for (size_t i = 0; i < tables.size(); ++i) {
      Instruction& parameter = *parameters.at(i);
      const Instruction& type = Def(parameter.type_id());
      if (tables[i] == 0) {
        signature.push_back(type.result_id());
        continue;
      }
      const uint32_t value =
          type.opcode() == OpTypePointer
              ? AddVariable(type.GetInOperand(0), *copy.begin()->begin(), tables[i])
              : tables[i];
      context_.KillNamesAndDecorates(&parameter);
      context_.ReplaceAllUsesWith(parameter.result_id(), value);
      context_.get_def_use_mgr()->ClearInst(&parameter);
      copy.RemoveParameter(parameter.result_id());
    }
    copy.DefInst().SetInOperand(1, {AddGlobal(Make(OpTypeFunction, 0, signature))});
    context_.AnalyzeUses(&copy.DefInst());
    return copy.result_id();
  }

  // SPIRV-Cross would declare it in its function, initializer and all.
  void RemoveIfUnread(Instruction& variable) {
    const std::vector<Instruction*> users = Users(variable);
    const auto is_idle = [&](Instruction* user) {
      return IsAccessChain(*user) && Users(*user).empty();
    };
    if (!std::ranges::all_of(users, is_idle)) return;
    for (Instruction* user : users) context_.KillInst(user);
    context_.get_def_use_mgr()->ForEachUse(&variable, [](Instruction* user, uint32_t operand) {
      if (user->opcode() == OpEntryPoint) user->RemoveOperand(operand);
    });
    context_.KillInst(&variable);
  }

  using Key = std::pair<uint32_t, std::vector<uint32_t>>;

  IRContext& context_;
  const uint32_t id_limit_;
  // Arrays, and structs that hold one.
  std::unordered_set<uint32_t> table_types_;
  // The value of each variable that is known to be constant.
  std::unordered_map<uint32_t, uint32_t> tables_;
  std::map<Key, uint32_t> composites_;
  std::map<Key, uint32_t> copies_;
};

}  // namespace

void HoistConstantTables(IRContext& context) { Hoister(context).Run(); }

}  // namespace spirv_fix_f64
