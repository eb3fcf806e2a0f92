#include "passes/compact/locals.h"

#include <algorithm>

namespace spirv_fix_f64::compact {

using enum spv::Op;

Instructions ParametersOf(Function& function) {
  Instructions parameters;
  function.ForEachParam([&](Instruction* parameter) {
    if (parameter->opcode() == OpFunctionParameter) parameters.push_back(parameter);
  });
  return parameters;
}

bool IsDebugInformation(const Module& module, const Instruction& instruction) {
  return instruction.opcode() == OpLine || instruction.opcode() == OpNoLine ||
         module.SetOf(instruction).find("DebugInfo") != std::string_view::npos;
}

std::optional<Leaves::Part> Locals::PartOf(const Instruction& chain) {
  Ids indices;
  for (uint32_t i = 1; i < chain.NumInOperands(); ++i) {
    const auto index = module_.ConstantValue(WordOf(chain, i));
    if (!index) return std::nullopt;
    indices.push_back(*index);
  }
  const Leaves::Part part = leaves_.Locate(module_.TypeOf(WordOf(chain, 0)).element, indices);
  return part.rest.empty() ? std::optional(part) : std::nullopt;
}

uint32_t Locals::FirstValueOf(const Instruction& variable) {
  const uint32_t type = module_.type(variable.type_id()).element;
  if (!leaves_.Fits(type) && module_.type(type).scalar == 0) return 0;
  const auto is_address = [&](uint32_t leaf) { return module_.type(leaf).is_pointer(); };
  if (std::ranges::any_of(leaves_.Of(type), is_address)) return 0;
  if (variable.NumInOperands() > 1) return WordOf(variable, 1);
  for (const Instruction* user : uses_.Of(variable.result_id())) {
    if (user->opcode() == OpStore && IsFixedConstant(module_.definition(WordOf(*user, 1)))) {
      return WordOf(*user, 1);
    }
  }
  return module_.DeclareOnce(OpConstantNull, type, {});
}

bool Locals::IsSimpleUse(const Instruction& user, uint32_t pointer) {
  if (IsAccessChain(user)) return PartOf(user) && IsSimple(user.result_id());
  if (user.opcode() == OpStore) return WordOf(user, 1) != pointer;
  if (user.opcode() != OpFunctionCall) {
    return user.opcode() == OpLoad || IsDebugInformation(module_, user);
  }
  const Instructions parameters = ParametersOf(*graph_.Find(WordOf(user, 0)));
  for (uint32_t i = 0; i < parameters.size(); ++i) {
    if (WordOf(user, i + 1) == pointer && !IsSimple(parameters[i]->result_id())) return false;
  }
  return true;
}

bool Locals::IsSimple(uint32_t pointer) {
  if (const auto known = known_.find(pointer); known != known_.end()) return known->second;
  const bool is_simple = leaves_.Fits(module_.TypeOf(pointer).element) &&
                         std::ranges::all_of(uses_.Of(pointer), [&](const Instruction* user) {
                           return IsSimpleUse(*user, pointer);
                         });
  return known_[pointer] = is_simple;
}

}  // namespace spirv_fix_f64::compact
