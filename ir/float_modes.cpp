#include "ir/float_modes.h"

namespace spirv_fix_f64 {
namespace {

using Mask = spv::FPFastMathModeMask;

// The deprecated Fast stands for every other bit.
bool Has(std::optional<uint32_t> flags, Mask bit) {
  return (flags.value_or(0) & static_cast<uint32_t>(bit | Mask::Fast)) != 0;
}

}  // namespace

FloatModes::FloatModes(const Module& module) : module_(module) {
  std::optional<uint32_t> common;
  for (const Instruction* mode : module.modes()) {
    const auto name = spv::ExecutionMode(WordOf(*mode, 1));
    flushes_doubles_ |= name == spv::ExecutionMode::DenormFlushToZero && WordOf(*mode, 2) == 64;
    if (name != spv::ExecutionMode::FPFastMathDefault) continue;
    has_default_ = true;
    if (!module.type(WordOf(*mode, 2)).is_double()) continue;
    common = common.value_or(~0U) & module.ConstantValue(WordOf(*mode, 3)).value_or(0);
  }
  default_flags_ = common.value_or(0);
}

std::optional<uint32_t> FloatModes::FlagsOf(const Instruction& instruction) const {
  const uint32_t id = instruction.result_id();
  if (const Instruction* own = module_.FindDecoration(id, spv::Decoration::FPFastMathMode)) {
    return WordOf(*own, 2);
  }
  if (module_.FindDecoration(id, spv::Decoration::NoContraction) != nullptr) return 0;
  return has_default_ ? std::optional(default_flags_) : std::nullopt;
}

bool FloatModes::AllowsReassociation(const Instruction& instruction) const {
  return Has(FlagsOf(instruction), Mask::AllowReassoc);
}

bool FloatModes::AllowsReciprocal(const Instruction& instruction) const {
  return Has(FlagsOf(instruction), Mask::AllowRecip);
}

bool FloatModes::AllowsIdentities(const Instruction& instruction) const {
  return Has(FlagsOf(instruction), Mask::NSZ | Mask::NotInf | Mask::NotNaN);
}

bool FloatModes::AllowsContraction(const Instruction& instruction) const {
  return Has(FlagsOf(instruction), Mask::AllowContract);
}

}  // namespace spirv_fix_f64
