#include "ir/strict_math.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>
#include <optional>

#include "ir/unroll_hints.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// These leave results alone, and Vulkan requires them on a device that cannot preserve signed
// zeros, infinities and NaN. So we keep those that the module has, and add none.
constexpr uint32_t kHarmlessBits =
    static_cast<uint32_t>(spv::FPFastMathModeMask::NSZ | spv::FPFastMathModeMask::NotInf |
                          spv::FPFastMathModeMask::NotNaN);

// The harmless bits that all entry points allow on doubles, if any of them sets FPFastMathDefault.
// One choice serves the whole module, as entry points of both kinds may share a function.
std::optional<uint32_t> FastMathBits(const Module& module) {
  bool has_default = false;
  std::optional<uint32_t> for_doubles;
  for (const Instruction* mode : module.modes()) {
    if (spv::ExecutionMode(WordOf(*mode, 1)) != spv::ExecutionMode::FPFastMathDefault) continue;
    has_default = true;
    if (!module.type(WordOf(*mode, 2)).is_double()) continue;
    for_doubles =
        for_doubles.value_or(kHarmlessBits) & module.ConstantValue(WordOf(*mode, 3)).value_or(0);
  }
  if (!has_default) return std::nullopt;
  return for_doubles.value_or(0);
}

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
  if (!FastMathBits(module)) return;
  for (Instruction* instruction : module.instructions()) {
    const Type& type = module.type(instruction->type_id());
    if (IsSumOrProduct(*instruction) && type.is_double() && type.is_scalar() &&
        is_selected(*instruction)) {
      RewriteAsFma(module, *instruction);
    }
  }
}

void ForbidRearrangement(Module& module, const Selection& is_selected) {
  // NoContraction is illegal under FPFastMathDefault.
  const std::optional<uint32_t> fast_math_bits = FastMathBits(module);
  const auto decoration =
      fast_math_bits ? spv::Decoration::FPFastMathMode : spv::Decoration::NoContraction;
  Ids decorated;
  for (const Instruction* instruction : module.instructions()) {
    if ((IsSumOrProduct(*instruction) || module.GlslNumber(*instruction) == GLSLstd450Fma) &&
        is_selected(*instruction)) {
      decorated.push_back(instruction->result_id());
      module.Decorate(instruction->result_id(), decoration, fast_math_bits);
    }
  }
  KeepSpirvOptFromUnrolling(module, decorated);
}

}  // namespace spirv_fix_f64
