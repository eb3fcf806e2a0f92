// Splits instructions into operands: by SPIRV-Tools' grammar where it knows them, and otherwise as
// far as that can be told from the rest of the module.
#pragma once

#include <spirv-tools/libspirv.h>

#include <functional>
#include <string>

#include "ir/words.h"

namespace spirv_fix_f64 {

// The type of a word that may be an id or a literal.
inline constexpr spv_operand_type_t kUnknownOperand = SPV_OPERAND_TYPE_NONE;

using InstructionVisitor = std::function<void(const spv_parsed_instruction_t&)>;

// Visits every instruction. Returns the first thing that SPIRV-Tools does not know, such as
// "opcode 60000", or nothing. Throws if an instruction that it knows is malformed.
std::string Parse(Words module, const InstructionVisitor& visit);

// It has a result but no type, and is none of the few such instructions that are not types. This
// holds for types that are yet to be invented, too.
bool DeclaresType(spv::Op opcode, uint32_t type_id, uint32_t result_id);

}  // namespace spirv_fix_f64
