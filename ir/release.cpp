#include "ir/release.h"

#include <algorithm>

#include "source/ext_inst.h"
#include "source/opcode.h"
#include "source/operand.h"

// SDK 1.4.321 replaced the grammar's tables.
#if __has_include("source/table2.h")
#define HAS_NEW_TABLES
#include "source/table2.h"
#else
#include "source/enum_string_mapping.h"
#endif

namespace spirv_fix_f64 {
namespace {

using Grammar = std::vector<spv_operand_type_t>;

#ifdef HAS_NEW_TABLES

std::optional<Grammar> LinkedGrammarOf(spv::Op opcode) {
  const spvtools::InstructionDesc* entry = nullptr;
  if (spvtools::LookupOpcode(opcode, &entry) != SPV_SUCCESS) return std::nullopt;
  return Grammar(entry->operands().begin(), entry->operands().end());
}

std::string LinkedName(spv_ext_inst_type_t set, uint32_t number) {
  const spvtools::ExtInstDesc* entry = nullptr;
  return spvtools::LookupExtInst(set, number, &entry) == SPV_SUCCESS ? entry->name().data() : "";
}

std::string LinkedName(spv_operand_type_t type, uint32_t value) {
  const spvtools::OperandDesc* entry = nullptr;
  return spvtools::LookupOperand(type, value, &entry) == SPV_SUCCESS ? entry->name().data() : "";
}

constexpr bool kKnowsUntypedPointers = true;

#else

std::optional<Grammar> LinkedGrammarOf(spv::Op opcode) {
  spv_opcode_table table = nullptr;
  spvOpcodeTableGet(&table, kNewestEnvironment);
  spv_opcode_desc entry = nullptr;
  if (spvOpcodeTableValueLookup(kNewestEnvironment, table, opcode, &entry) != SPV_SUCCESS) {
    return std::nullopt;
  }
  return Grammar(entry->operandTypes, entry->operandTypes + entry->numTypes);
}

std::string LinkedName(spv_ext_inst_type_t set, uint32_t number) {
  spv_ext_inst_table table = nullptr;
  spvExtInstTableGet(&table, kNewestEnvironment);
  spv_ext_inst_desc entry = nullptr;
  return spvExtInstTableValueLookup(table, set, number, &entry) == SPV_SUCCESS ? entry->name : "";
}

std::string LinkedName(spv_operand_type_t type, uint32_t value) {
  spv_operand_table table = nullptr;
  spvOperandTableGet(&table, kNewestEnvironment);
  spv_operand_desc entry = nullptr;
  const spv_result_t result =
      spvOperandTableValueLookup(kNewestEnvironment, table, type, value, &entry);
  return result == SPV_SUCCESS ? entry->name : "";
}

constexpr bool kKnowsUntypedPointers = false;

#endif

struct NewerOpcode {
  uint32_t number;
  const char* name;
  Grammar operands;
};

const NewerOpcode* FindNewer(spv::Op opcode) {
  constexpr auto kType = SPV_OPERAND_TYPE_TYPE_ID;
  constexpr auto kResult = SPV_OPERAND_TYPE_RESULT_ID;
  constexpr auto kId = SPV_OPERAND_TYPE_ID;
  static const NewerOpcode kOpcodes[] = {
      {4427, "OpFmaKHR", {kType, kResult, kId, kId, kId}},
      {5115, "OpTypeBufferEXT", {kResult, SPV_OPERAND_TYPE_STORAGE_CLASS}},
      {5119, "OpBufferPointerEXT", {kType, kResult, kId}},
      {5127,
       "OpMemberDecorateIdEXT",
       {kId, SPV_OPERAND_TYPE_LITERAL_INTEGER, SPV_OPERAND_TYPE_DECORATION}},
      {5129, "OpConstantSizeOfEXT", {kType, kResult, kId}},
  };
  const auto found =
      std::ranges::find(kOpcodes, static_cast<uint32_t>(opcode), &NewerOpcode::number);
  return found == std::end(kOpcodes) ? nullptr : found;
}

}  // namespace

bool IsKnownExtension(const std::string& name) {
  spvtools::Extension extension{};
  return spvtools::GetExtensionFromString(name.c_str(), &extension);
}

bool IsKnownInPart(std::string_view extension) {
  return !kKnowsUntypedPointers && extension == "SPV_KHR_untyped_pointers";
}

std::optional<Grammar> GrammarOf(spv::Op opcode) {
  if (const NewerOpcode* newer = FindNewer(opcode)) return newer->operands;
  return LinkedGrammarOf(opcode);
}

std::string OpcodeName(spv::Op opcode) {
  if (const NewerOpcode* newer = FindNewer(opcode)) return newer->name;
  if (LinkedGrammarOf(opcode)) return std::string("Op") + spvOpcodeString(opcode);
  return "opcode " + std::to_string(static_cast<uint32_t>(opcode));
}

std::string OperandName(spv_operand_type_t type, uint32_t value) {
  const std::string name = LinkedName(type, value);
  return name.empty() ? std::to_string(value) : name;
}

std::string ExtendedInstructionName(const std::string& set, uint32_t number) {
  return LinkedName(spvExtInstImportTypeGet(set.c_str()), number);
}

}  // namespace spirv_fix_f64
