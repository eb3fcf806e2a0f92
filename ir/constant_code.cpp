#include "ir/constant_code.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>

#include "ir/variables.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool HasInitializer(const Instruction& instruction) {
  return instruction.opcode() == OpVariable && instruction.NumInOperands() > 1;
}

void StoreInitializers(Module& module, Function& function, const Instructions& variables) {
  if (variables.empty()) return;
  Instruction& start = FirstAfterVariables(function);
  for (const Instruction* variable : variables) {
    start.InsertBefore(
        module.Make(OpStore, 0, IdOperands({variable->result_id(), WordOf(*variable, 1)})));
  }
}

// Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
bool MayUse(const Module& module, const Instruction& entry_point, const Instruction& variable) {
  if (module.version() < SPV_SPIRV_VERSION_WORD(1, 4) &&
      module.type(variable.type_id()).storage == spv::StorageClass::Private) {
    return true;
  }
  return !entry_point.WhileEachInId(
      [&](const uint32_t* id) { return *id != variable.result_id(); });
}

std::unique_ptr<Instruction> AsCode(Module& module, const Instruction& constant) {
  const spv::Op opcode = constant.opcode();
  if (opcode == OpSpecConstantOp) {
    return module.Make(static_cast<spv::Op>(WordOf(constant, 0)), constant.type_id(),
                       {constant.begin() + 3, constant.end()});
  }
  const bool lists_parts = opcode == OpSpecConstantComposite || opcode == OpConstantComposite;
  return module.Make(lists_parts ? OpCompositeConstruct : OpCompositeConstructReplicateEXT,
                     constant.type_id(), {constant.begin() + 2, constant.end()});
}

}  // namespace

ConstantCode::ConstantCode(Module& module, const std::function<bool(const Instruction&)>& is_wanted)
    : module_(module) {
  for (const Instruction* global : module.globals()) {
    if (!spvOpcodeIsConstant(global->opcode())) continue;
    if (is_wanted(*global) ||
        std::ranges::any_of(OperandsOf(*global), [&](uint32_t id) { return Takes(id); })) {
      ranks_.emplace(global->result_id(), ranks_.size());
    }
  }
}

void ConstantCode::MoveInitializers(const std::function<bool(Instruction&)>& is_wanted) {
  Instructions variables = module_.globals();
  std::erase_if(variables, [&](Instruction* global) {
    return !HasInitializer(*global) || (!is_wanted(*global) && !Takes(WordOf(*global, 1)));
  });
  if (variables.empty()) return;
  for (Function& function : module_.functions()) {
    Instructions used;
    for (const Instruction* entry_point : module_.entry_points()) {
      if (WordOf(*entry_point, 1) != function.result_id()) continue;
      std::ranges::copy_if(variables, std::back_inserter(used), [&](const Instruction* variable) {
        return MayUse(module_, *entry_point, *variable);
      });
    }
    StoreInitializers(module_, function, used);
  }
  for (Instruction* variable : variables) variable->RemoveInOperand(1);
}

void ConstantCode::ComputeIn(Function& function) {
  Instructions variables;
  for (Instruction& instruction : *function.begin()) {
    if (HasInitializer(instruction) && Takes(WordOf(instruction, 1))) {
      variables.push_back(&instruction);
    }
  }
  StoreInitializers(module_, function, variables);
  for (Instruction* variable : variables) variable->RemoveInOperand(1);

  std::map<size_t, const Instruction*> needed;
  std::vector<const Instruction*> users;
  function.ForEachInst([&](const Instruction* instruction) { users.push_back(instruction); });
  for (size_t i = 0; i < users.size(); ++i) {
    users[i]->ForEachInId([&](const uint32_t* id) {
      if (Takes(*id) && needed.emplace(ranks_.at(*id), &module_.definition(*id)).second) {
        users.push_back(&module_.definition(*id));
      }
    });
  }

  Instruction& start = FirstAfterVariables(function);
  std::unordered_map<uint32_t, uint32_t> copies;
  for (const auto& [rank, constant] : needed) {
    copies[constant->result_id()] = start.InsertBefore(AsCode(module_, *constant))->result_id();
  }
  function.ForEachInst([&](Instruction* instruction) {
    instruction->ForEachInId([&](uint32_t* id) {
      if (const auto copy = copies.find(*id); copy != copies.end()) *id = copy->second;
    });
  });
}

const Instruction* ConstantCode::MoveConstants() {
  if (ranks_.empty()) return nullptr;
  for (Function& function : module_.functions()) {
    if (!function.IsDeclaration()) ComputeIn(function);
  }
  for (Instruction* global : module_.globals()) {
    if (Takes(global->result_id())) {
      module_.Remove(*global);
    } else if (!global->WhileEachInId([&](const uint32_t* id) { return !Takes(*id); })) {
      return global;
    }
  }
  return nullptr;
}

}  // namespace spirv_fix_f64
