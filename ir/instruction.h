// Reads and spells the operands of SPIRV-Tools' instructions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ir/parser.h"
#include "ir/release.h"
#include "ir/words.h"
#include "source/opt/instruction.h"

namespace spirv_fix_f64 {

using spvtools::opt::Instruction;
using Operands = Instruction::OperandList;

// The first word of an operand after the result. Throws if there is none.
uint32_t WordOf(const Instruction& instruction, uint32_t index);
std::string TextOf(const Instruction& instruction, uint32_t index);

// The ids that it uses, but for its type and the set of an OpExtInst.
Ids OperandsOf(const Instruction& instruction);
// Its words that may or may not be ids.
Ids UnknownWordsOf(const Instruction& instruction);

Operands IdOperands(const Ids& ids);
// Tells literals from ids, for the instructions that the passes build.
Operands TypedOperands(spv::Op opcode, const Ids& words);

// Whether it is a name or a decoration of its first operand.
bool IsAnnotation(const Instruction& instruction);
// What an annotation says, if it is a decoration, and of which member.
std::optional<spv::Decoration> DecorationOf(const Instruction& annotation);
std::optional<uint32_t> MemberOf(const Instruction& annotation);

bool IsVariable(const Instruction& instruction);
bool IsAccessChain(const Instruction& instruction);
// A constant that cannot be specialized.
bool IsFixedConstant(const Instruction& instruction);

// The instruction keeps its id, and so its uses, name and decorations.
void TurnIntoCopy(Instruction& instruction, uint32_t value);

}  // namespace spirv_fix_f64
