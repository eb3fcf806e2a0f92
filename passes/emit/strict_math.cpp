#include "passes/emit/strict_math.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <memory>
#include <optional>
#include <unordered_map>

#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;

// These leave results alone, and Vulkan requires them on a device that cannot preserve signed
// zeros, infinities and NaN. So we keep those that the module has, and add none.
constexpr uint32_t kHarmlessBits =
    static_cast<uint32_t>(spv::FPFastMathModeMask::NSZ | spv::FPFastMathModeMask::NotInf |
                          spv::FPFastMathModeMask::NotNaN);

// The harmless bits that all entry points allow on doubles, if any of them sets FPFastMathDefault.
// One choice serves the whole module, as entry points of both kinds may share a function.
std::optional<uint32_t> FastMathBits(spvtools::opt::IRContext& context) {
  std::unordered_map<uint32_t, const Instruction*> globals;
  std::optional<uint32_t> for_doubles;
  for (const Instruction& mode : context.module()->execution_modes()) {
    if (spv::ExecutionMode(mode.GetSingleWordInOperand(1)) !=
        spv::ExecutionMode::FPFastMathDefault) {
      continue;
    }
    if (globals.empty()) {
      for (const Instruction& global : context.types_values())
        globals[global.result_id()] = &global;
    }
    const Instruction& type = *globals.at(mode.GetSingleWordInOperand(2));
    const Instruction& flags = *globals.at(mode.GetSingleWordInOperand(3));
    if (type.GetSingleWordInOperand(0) != 64) continue;
    const uint32_t bits =
        flags.opcode() == spv::Op::OpConstant ? flags.GetSingleWordInOperand(0) : 0;
    for_doubles = for_doubles.value_or(kHarmlessBits) & bits;
  }
  if (globals.empty()) return std::nullopt;
  return for_doubles.value_or(0);
}

bool CanBeRearranged(const Instruction& instruction) {
  using enum spv::Op;
  const spv::Op opcode = instruction.opcode();
  return opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul ||
         (opcode == OpExtInst && instruction.GetSingleWordInOperand(1) == GLSLstd450Fma);
}

}  // namespace

void ForbidRearrangement(spvtools::opt::IRContext& context,
                         std::span<Instruction* const> instructions) {
  // NoContraction is illegal under FPFastMathDefault.
  const std::optional<uint32_t> fast_math_bits = FastMathBits(context);
  const auto decoration =
      fast_math_bits ? spv::Decoration::FPFastMathMode : spv::Decoration::NoContraction;
  for (const Instruction* instruction : instructions) {
    if (!CanBeRearranged(*instruction)) continue;
    Instruction::OperandList operands = {
        {SPV_OPERAND_TYPE_ID, {instruction->result_id()}},
        {SPV_OPERAND_TYPE_DECORATION, {static_cast<uint32_t>(decoration)}}};
    if (fast_math_bits) operands.push_back({SPV_OPERAND_TYPE_FP_FAST_MATH_MODE, {*fast_math_bits}});
    context.module()->AddAnnotationInst(
        std::make_unique<Instruction>(&context, spv::Op::OpDecorate, 0, 0, operands));
  }
}

}  // namespace spirv_fix_f64
