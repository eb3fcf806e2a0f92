#include "ir/uses.h"

#include <algorithm>
#include <unordered_set>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

}  // namespace

Uses::Uses(Module& module) : module_(module) {
  for (Instruction* instruction : module.instructions()) {
    if (!IsAnnotation(*instruction) && instruction->opcode() != OpEntryPoint) Add(*instruction);
  }
}

void Uses::Add(Instruction& user) {
  user.ForEachInId([&](const uint32_t* id) {
    Instructions& users = users_[*id];
    if (users.empty() || users.back() != &user) users.push_back(&user);
  });
}

Instructions Uses::Of(uint32_t id) const {
  const auto found = users_.find(id);
  if (found == users_.end()) return {};
  Instructions users = found->second;
  std::unordered_set<const Instruction*> seen;
  std::erase_if(users, [&](const Instruction* user) {
    return !seen.insert(user).second ||
           user->WhileEachInId([&](const uint32_t* used) { return *used != id; });
  });
  return users;
}

void Uses::Remove(Instruction& instruction) {
  const uint32_t id = instruction.result_id();
  for (Instruction* annotation : module_.annotations(id)) module_.Remove(*annotation);
  if (IsVariable(instruction)) {
    for (Instruction* entry_point : module_.entry_points()) {
      // The stage, the function and the name come first.
      for (uint32_t i = entry_point->NumInOperands(); i-- > 3;) {
        if (WordOf(*entry_point, i) == id) entry_point->RemoveInOperand(i);
      }
    }
  }
  instruction.ToNop();
}

void Uses::Replace(Instruction& instruction, uint32_t id) {
  for (Instruction* user : Of(instruction.result_id())) {
    user->ForEachInId([&](uint32_t* used) {
      if (*used == instruction.result_id()) *used = id;
    });
    users_[id].push_back(user);
  }
  Remove(instruction);
}

void Uses::Finish() {
  for (Instruction* instruction : module_.instructions()) {
    if (instruction->opcode() == OpNop) module_.Remove(*instruction);
  }
  module_.ApplyEdits();
}

}  // namespace spirv_fix_f64
