#include <spirv/unified1/GLSL.std.450.h>

#include <optional>

#include "ir/code.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

// The integers among these operands, and the result if it is one, must have this sign.
struct Need {
  bool is_signed;
  uint32_t first;
  uint32_t count;
};

std::optional<Need> NeedOfGlsl(uint32_t number, bool result_is_signed) {
  constexpr uint32_t kFirst = 2;
  switch (number) {
    case GLSLstd450SAbs:
    case GLSLstd450SSign:
    case GLSLstd450SMin:
    case GLSLstd450SMax:
    case GLSLstd450SClamp:
    case GLSLstd450FindSMsb:
    case GLSLstd450Ldexp:
      return Need{true, kFirst, 3};
    case GLSLstd450UMin:
    case GLSLstd450UMax:
    case GLSLstd450UClamp:
    case GLSLstd450FindUMsb:
      return Need{false, kFirst, 3};
    case GLSLstd450FindILsb:
      return Need{result_is_signed, kFirst, 1};
    default:
      if (number < GLSLstd450PackSnorm4x8 || number > GLSLstd450UnpackUnorm4x8) return {};
      return Need{false, kFirst, 1};
  }
}

std::optional<Need> NeedOf(const Module& module, const Instruction& instruction) {
  const bool result_is_signed = module.type(instruction.type_id()).is_signed;
  switch (instruction.opcode()) {
    case OpShiftRightArithmetic:
    case OpBitFieldSExtract:
    case OpSNegate:
    case OpConvertSToF:
    case OpConvertFToS:
      return Need{true, 0, 1};
    case OpShiftRightLogical:
    case OpBitFieldUExtract:
    case OpConvertUToF:
      return Need{false, 0, 1};
    case OpShiftLeftLogical:
    case OpBitCount:
      return Need{result_is_signed, 0, 1};
    case OpSDiv:
    case OpSRem:
      return Need{true, 0, 2};
    case OpGroupNonUniformSMin:
    case OpGroupNonUniformSMax:
      return Need{true, 2, 1};
    case OpGroupNonUniformUMin:
    case OpGroupNonUniformUMax:
      return Need{false, 2, 1};
    default:
      return NeedOfGlsl(module.GlslNumber(instruction), result_is_signed);
  }
}

void Meet(Module& module, const Site& site, const Need& need) {
  Instruction& instruction = *site.instruction;
  const auto with_sign = [&](uint32_t id) {
    const Type& type = module.type(id);
    if (!type.is_integer() || type.is_signed == need.is_signed) return id;
    return module.TypeLike(type, module.DeclareOnce(OpTypeInt, 0, {32, need.is_signed ? 1U : 0U}));
  };
  Code code(module, site);
  for (uint32_t i = need.first; i < need.first + need.count && i < instruction.NumInOperands();
       ++i) {
    const uint32_t operand = WordOf(instruction, i);
    const uint32_t type = with_sign(module.TypeIdOf(operand));
    if (type == module.TypeIdOf(operand)) continue;
    instruction.SetInOperand(i, {code.Add(OpBitcast, type, {operand})});
  }
  code.ComputeAs(with_sign(instruction.type_id()));
}

}  // namespace

void MatchSigns(Module& module) {
  for (const Site& site : FindSites(module, &Instruction::HasResultId)) {
    if (const auto need = NeedOf(module, *site.instruction)) Meet(module, site, *need);
  }
}

}  // namespace spirv_fix_f64::webgpu
