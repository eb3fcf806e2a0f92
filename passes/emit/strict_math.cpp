#include "passes/emit/strict_math.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <unordered_map>

#include "passes/emit/unroll_hints.h"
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

// Fused or split, a * 1 + b, b * -1 + a and a * b + -0 round exactly as a + b, a - b and a * b do.
void RewriteAsFma(Instruction& instruction, Declarations& declarations) {
  const auto constant = [&](double value) {
    return declarations.Constant(Scalar::kDouble, std::bit_cast<uint64_t>(value));
  };
  const uint32_t a = instruction.GetSingleWordInOperand(0);
  const uint32_t b = instruction.GetSingleWordInOperand(1);
  const auto terms = instruction.opcode() == spv::Op::OpFAdd   ? std::array{a, constant(1), b}
                     : instruction.opcode() == spv::Op::OpFSub ? std::array{b, constant(-1), a}
                                                               : std::array{a, b, constant(-0.0)};
  instruction.SetOpcode(spv::Op::OpExtInst);
  instruction.SetInOperands({{SPV_OPERAND_TYPE_ID, {declarations.GlslImport()}},
                             {SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER, {GLSLstd450Fma}}});
  for (const uint32_t term : terms) instruction.AddOperand({SPV_OPERAND_TYPE_ID, {term}});
}

}  // namespace

void HideFromSpirvOpt(spvtools::opt::IRContext& context, Declarations& declarations,
                      std::span<Instruction* const> instructions) {
  if (!FastMathBits(context)) return;
  for (Instruction* instruction : instructions) {
    if (CanBeRearranged(*instruction) && instruction->opcode() != spv::Op::OpExtInst &&
        instruction->type_id() == declarations.Type(Scalar::kDouble)) {
      RewriteAsFma(*instruction, declarations);
    }
  }
}

void ForbidRearrangement(spvtools::opt::IRContext& context,
                         std::span<Instruction* const> instructions) {
  // NoContraction is illegal under FPFastMathDefault.
  const std::optional<uint32_t> fast_math_bits = FastMathBits(context);
  const auto decoration =
      fast_math_bits ? spv::Decoration::FPFastMathMode : spv::Decoration::NoContraction;
  std::vector<Instruction*> decorated;
  for (Instruction* instruction : instructions) {
    if (!CanBeRearranged(*instruction)) continue;
    decorated.push_back(instruction);
    Instruction::OperandList operands = {
        {SPV_OPERAND_TYPE_ID, {instruction->result_id()}},
        {SPV_OPERAND_TYPE_DECORATION, {static_cast<uint32_t>(decoration)}}};
    if (fast_math_bits) operands.push_back({SPV_OPERAND_TYPE_FP_FAST_MATH_MODE, {*fast_math_bits}});
    context.module()->AddAnnotationInst(
        std::make_unique<Instruction>(&context, spv::Op::OpDecorate, 0, 0, operands));
  }
  KeepSpirvOptFromUnrolling(*context.module(), decorated);
}

}  // namespace spirv_fix_f64
