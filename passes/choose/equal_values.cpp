#include "passes/choose/equal_values.h"

#include <algorithm>
#include <map>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Only the invocation's own instructions can write through such a pointer.
bool IsLocalPointer(const Module& module, uint32_t value) {
  const spv::StorageClass storage = module.TypeOf(value).storage;
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
}

// No other variable and no parameter can be the same memory.
bool IsOwnVariable(const Module& module, uint32_t value) {
  return module.TypeOf(value).storage == spv::StorageClass::Function &&
         module.definition(value).opcode() == OpVariable;
}

bool IsWholeLocal(const Module& module, uint32_t value) {
  if (!IsLocalPointer(module, value)) return false;
  const spv::Op opcode = module.definition(value).opcode();
  return opcode == OpVariable || opcode == OpFunctionParameter;
}

bool MayWriteLocals(const Module& module, const Instruction& instruction) {
  if (instruction.opcode() == OpLoad || IsAccessChain(instruction)) return false;
  if (module.IsNonSemantic(instruction)) return false;
  // An unknown instruction may call a function, too.
  return instruction.opcode() == OpFunctionCall || !UnknownWordsOf(instruction).empty() ||
         std::ranges::any_of(OperandsOf(instruction),
                             [&](uint32_t id) { return IsLocalPointer(module, id); });
}

bool IsArithmetic(spv::Op opcode) {
  return opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul || opcode == OpFDiv ||
         opcode == OpFNegate || opcode == OpVectorTimesScalar;
}

}  // namespace

// A decoration can change what an instruction computes or which value a load sees.
void EqualValues::AddBlock(const BasicBlock& block) {
  std::unordered_map<uint32_t, uint32_t> contents;
  std::map<Ids, uint32_t> expressions;
  for (const Instruction& instruction : block) {
    const spv::Op opcode = instruction.opcode();
    const uint32_t id = instruction.result_id();
    Ids operands = OperandsOf(instruction);
    for (uint32_t& operand : operands) operand = First(operand);

    if (opcode == OpStore && IsOwnVariable(module_, operands[0])) {
      contents[operands[0]] = operands[1];
    } else if (MayWriteLocals(module_, instruction)) {
      contents = {};
    } else if (opcode == OpLoad && IsWholeLocal(module_, operands[0])) {
      if (module_.IsDecorated(operands[0])) continue;
      const uint32_t held = contents.try_emplace(operands[0], id).first->second;
      if (module_.TypeIdOf(held) == instruction.type_id() && module_.TypeOf(id).is_float) {
        first_[id] = held;
      }
    } else if (IsArithmetic(opcode) && !module_.IsDecorated(id)) {
      operands.insert(operands.end(), {static_cast<uint32_t>(opcode), instruction.type_id()});
      first_[id] = expressions.try_emplace(std::move(operands), id).first->second;
    }
  }
}

uint32_t EqualValues::First(uint32_t value) const {
  const auto found = first_.find(value);
  return found != first_.end() ? found->second : value;
}

}  // namespace spirv_fix_f64
