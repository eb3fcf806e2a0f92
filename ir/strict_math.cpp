#include "ir/strict_math.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>
#include <optional>

#include "ir/float_modes.h"
#include "ir/unroll_hints.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// These leave results alone, and Vulkan requires them on a device that cannot preserve signed
// zeros, infinities and NaN. So we keep those that the module has, and add none.
constexpr uint32_t kHarmlessBits =
    static_cast<uint32_t>(spv::FPFastMathModeMask::NSZ | spv::FPFastMathModeMask::NotInf |
                          spv::FPFastMathModeMask::NotNaN);

bool IsSumOrProduct(const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  return opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul;
}

// Fused or split, a * 1 + b, b * -1 + a and a * b + -0 round exactly as a + b, a - b and a * b do.
void RewriteAsFma(Module& module, Instruction& instruction) {
  const auto constant = [&](double value) {
    return module.Constant(Scalar::kDouble, std::bit_cast<uint64_t>(value));
  };
  const uint32_t a = WordOf(instruction, 0);
  const uint32_t b = WordOf(instruction, 1);
  const auto [x, y, z] = instruction.opcode() == OpFAdd   ? std::array{a, constant(1), b}
                         : instruction.opcode() == OpFSub ? std::array{b, constant(-1), a}
                                                          : std::array{a, b, constant(-0.0)};
  instruction.SetOpcode(OpExtInst);
  instruction.SetInOperands(
      TypedOperands(OpExtInst, {module.GlslImport(), GLSLstd450Fma, x, y, z}));
}

}  // namespace

void HideFromSpirvOpt(Module& module, const Selection& is_selected) {
  if (!FloatModes(module).has_default()) return;
  for (Instruction* instruction : module.instructions()) {
    const Type& type = module.type(instruction->type_id());
    if (IsSumOrProduct(*instruction) && type.is_double() && type.is_scalar() &&
        is_selected(*instruction)) {
      RewriteAsFma(module, *instruction);
    }
  }
}

void ForbidRearrangement(Module& module, const Selection& is_selected) {
  const FloatModes modes(module);
  const auto fast_math_bits =
      modes.has_default() ? std::optional(modes.default_flags() & kHarmlessBits) : std::nullopt;
  const auto decoration =
      fast_math_bits ? spv::Decoration::FPFastMathMode : spv::Decoration::NoContraction;
  Ids decorated;
  for (const Instruction* instruction : module.instructions()) {
    const bool is_arithmetic =
        IsSumOrProduct(*instruction) || module.GlslNumber(*instruction) == GLSLstd450Fma ||
        (instruction->opcode() == OpFDiv && module.type(instruction->type_id()).is_double());
    if (is_arithmetic && is_selected(*instruction)) {
      decorated.push_back(instruction->result_id());
      module.Decorate(instruction->result_id(), decoration, fast_math_bits);
    }
  }
  KeepSpirvOptFromUnrolling(module, decorated);
}

}  // namespace spirv_fix_f64
