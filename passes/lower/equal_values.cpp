#include "passes/lower/equal_values.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;

std::optional<spv::StorageClass> StorageOf(uint32_t value, const Definitions& definitions) {
  const Instruction* definition = definitions.Find(value);
  const Instruction* type =
      definition != nullptr ? definitions.Find(definition->type_id()) : nullptr;
  if (type == nullptr || type->opcode() != OpTypePointer) return std::nullopt;
  return spv::StorageClass(type->GetSingleWordInOperand(0));
}

// Only the invocation's own instructions can write through such a pointer.
bool IsLocalPointer(uint32_t value, const Definitions& definitions) {
  const auto storage = StorageOf(value, definitions);
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
}

// No other variable and no parameter can be the same memory.
bool IsOwnVariable(uint32_t value, const Definitions& definitions) {
  return StorageOf(value, definitions) == spv::StorageClass::Function &&
         definitions.Find(value)->opcode() == OpVariable;
}

bool IsWholeLocal(uint32_t value, const Definitions& definitions) {
  if (!IsLocalPointer(value, definitions)) return false;
  const spv::Op opcode = definitions.Find(value)->opcode();
  return opcode == OpVariable || opcode == OpFunctionParameter;
}

bool MayWriteLocals(const Instruction& instruction, const Definitions& definitions) {
  const spv::Op opcode = instruction.opcode();
  if (opcode == OpLoad || opcode == OpAccessChain || opcode == OpInBoundsAccessChain) return false;
  return opcode == OpFunctionCall || std::ranges::any_of(OperandsOf(instruction), [&](uint32_t id) {
           return IsLocalPointer(id, definitions);
         });
}

bool IsArithmetic(spv::Op opcode) {
  return opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul || opcode == OpFDiv ||
         opcode == OpFNegate || opcode == OpVectorTimesScalar;
}

}  // namespace

EqualValues::EqualValues(spvtools::opt::IRContext& context, const Definitions& definitions)
    : definitions_(definitions) {
  for (const Instruction& annotation : context.annotations()) {
    annotation.ForEachInId([&](const uint32_t* id) { decorated_.insert(*id); });
  }
}

void EqualValues::AddBlock(const spvtools::opt::BasicBlock& block) {
  std::unordered_map<uint32_t, uint32_t> contents;
  std::map<std::vector<uint32_t>, uint32_t> expressions;
  for (const Instruction& instruction : block) {
    const spv::Op opcode = instruction.opcode();
    const uint32_t id = instruction.result_id();
    std::vector<uint32_t> operands = OperandsOf(instruction);
    for (uint32_t& operand : operands) operand = First(operand);

    if (opcode == OpStore && IsOwnVariable(operands[0], definitions_)) {
      contents[operands[0]] = operands[1];
    } else if (MayWriteLocals(instruction, definitions_)) {
      contents = {};
    } else if (opcode == OpLoad && IsWholeLocal(operands[0], definitions_)) {
      if (decorated_.contains(operands[0])) continue;
      const uint32_t held = contents.try_emplace(operands[0], id).first->second;
      if (definitions_.ShapeOf(held) == definitions_.ShapeOf(id) &&
          definitions_.ShapeOf(id).is_float) {
        first_[id] = held;
      }
    } else if (IsArithmetic(opcode) && !decorated_.contains(id)) {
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
