#include "ir/instruction.h"

#include <stdexcept>

#include "source/opcode.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

const spvtools::opt::Operand& OperandAt(const Instruction& instruction, uint32_t index) {
  if (index < instruction.NumInOperands()) return instruction.GetInOperand(index);
  throw std::runtime_error("invalid SPIR-V: " + OpcodeName(instruction.opcode()) +
                           " lacks an operand");
}

spv_operand_type_t OperandType(spv::Op opcode, size_t index) {
  constexpr spv_operand_type_t kLiteral = SPV_OPERAND_TYPE_LITERAL_INTEGER;
  const auto at = [&](size_t position, spv_operand_type_t type) {
    return index == position ? type : SPV_OPERAND_TYPE_ID;
  };
  const auto literal_from = [&](size_t first) {
    return index >= first ? kLiteral : SPV_OPERAND_TYPE_ID;
  };
  switch (opcode) {
    case OpTypeInt:
    case OpTypeFloat:
      return kLiteral;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpCompositeExtract:
    case OpArrayLength:
      return literal_from(1);
    case OpVectorShuffle:
      return literal_from(2);
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
    case OpVariable:
      return at(0, SPV_OPERAND_TYPE_STORAGE_CLASS);
    case OpExtInst:
      return at(1, SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER);
    case OpSelectionMerge:
      return at(1, SPV_OPERAND_TYPE_SELECTION_CONTROL);
    case OpLoopMerge:
      return at(2, SPV_OPERAND_TYPE_LOOP_CONTROL);
    case OpFunction:
      return at(0, SPV_OPERAND_TYPE_FUNCTION_CONTROL);
    default:
      return SPV_OPERAND_TYPE_ID;
  }
}

bool IsMemberDecoration(spv::Op opcode) {
  return opcode == OpMemberDecorate || opcode == OpMemberDecorateString ||
         opcode == kOpMemberDecorateIdEXT;
}

}  // namespace

uint32_t WordOf(const Instruction& instruction, uint32_t index) {
  return OperandAt(instruction, index).words[0];
}

std::string TextOf(const Instruction& instruction, uint32_t index) {
  const auto& words = OperandAt(instruction, index).words;
  return LiteralString({words.begin(), words.size()});
}

Ids OperandsOf(const Instruction& instruction) {
  Ids operands;
  instruction.ForEachInId([&](const uint32_t* id) { operands.push_back(*id); });
  if (instruction.opcode() == OpExtInst) operands.erase(operands.begin());
  return operands;
}

Ids UnknownWordsOf(const Instruction& instruction) {
  Ids words;
  for (const spvtools::opt::Operand& operand : instruction) {
    if (operand.type == kUnknownOperand) words.push_back(operand.words[0]);
  }
  return words;
}

Operands IdOperands(const Ids& ids) { return TypedOperands(OpNop, ids); }

Operands TypedOperands(spv::Op opcode, const Ids& words) {
  if (opcode == OpConstant || opcode == OpSpecConstant) {
    return {{SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER, spvtools::opt::Operand::OperandData(words)}};
  }
  Operands operands;
  operands.reserve(words.size());
  for (const uint32_t word : words) {
    operands.push_back({OperandType(opcode, operands.size()), {word}});
  }
  return operands;
}

bool IsAnnotation(const Instruction& instruction) {
  return instruction.opcode() == OpName || instruction.opcode() == OpMemberName ||
         DecorationOf(instruction);
}

std::optional<spv::Decoration> DecorationOf(const Instruction& annotation) {
  const spv::Op opcode = annotation.opcode();
  if (IsMemberDecoration(opcode)) return spv::Decoration(WordOf(annotation, 2));
  if (opcode != OpDecorate && opcode != OpDecorateId && opcode != OpDecorateString) return {};
  return spv::Decoration(WordOf(annotation, 1));
}

std::optional<uint32_t> MemberOf(const Instruction& annotation) {
  if (annotation.opcode() != OpMemberName && !IsMemberDecoration(annotation.opcode())) return {};
  return WordOf(annotation, 1);
}

bool IsVariable(const Instruction& instruction) {
  return instruction.opcode() == OpVariable || instruction.opcode() == OpUntypedVariableKHR;
}

bool IsAccessChain(const Instruction& instruction) {
  return instruction.opcode() == OpAccessChain || instruction.opcode() == OpInBoundsAccessChain;
}

bool IsFixedConstant(const Instruction& instruction) {
  return spvOpcodeIsConstant(instruction.opcode()) &&
         !spvOpcodeIsSpecConstant(instruction.opcode());
}

void TurnIntoCopy(Instruction& instruction, uint32_t value) {
  instruction.SetOpcode(OpCopyObject);
  instruction.SetInOperands(IdOperands({value}));
}

}  // namespace spirv_fix_f64
