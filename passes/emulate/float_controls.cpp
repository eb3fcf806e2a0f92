#include "passes/emulate/float_controls.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "passes/rounding.h"

namespace spirv_fix_f64::emulate {
namespace {

using spv::Capability;
using spv::Decoration;
using Mode = spv::ExecutionMode;

// The modes that take a width, and the capability of each.
const std::map<Mode, Capability> kWidthModes = {
    {Mode::DenormPreserve, Capability::DenormPreserve},
    {Mode::DenormFlushToZero, Capability::DenormFlushToZero},
    {Mode::SignedZeroInfNanPreserve, Capability::SignedZeroInfNanPreserve},
    {Mode::RoundingModeRTE, Capability::RoundingModeRTE},
    {Mode::RoundingModeRTZ, Capability::RoundingModeRTZ},
    {Mode::RoundingModeRTPINTEL, Capability::RoundToInfinityINTEL},
    {Mode::RoundingModeRTNINTEL, Capability::RoundToInfinityINTEL},
};

Mode ModeOf(const Instruction& mode) { return static_cast<Mode>(WordOf(mode, 1)); }

// With the capabilities that only they needed.
void RemoveWidthModes(EmulatedModule& module) {
  std::set<Capability> obsolete;
  std::set<Capability> needed;
  for (Instruction* mode : module.modes()) {
    const auto known = kWidthModes.find(ModeOf(*mode));
    if (known == kWidthModes.end()) continue;
    if (WordOf(*mode, 2) != 64) {
      needed.insert(known->second);
      continue;
    }
    if (ModeOf(*mode) == Mode::DenormFlushToZero) {
      module.TellHost("entry point " + module.Describe(WordOf(*mode, 0)) +
                      " sets DenormFlushToZero for 64 bits, but emulated doubles keep subnormals");
    }
    obsolete.insert(known->second);
    module.Remove(*mode);
  }
  for (Instruction* capability : module.Preamble({OpCapability})) {
    const auto name = Capability(WordOf(*capability, 0));
    if (obsolete.contains(name) && !needed.contains(name)) module.Remove(*capability);
  }
}

// Any FPFastMathDefault makes the other types of its entry point strict. So where the one for
// doubles goes, one for floats has to stay or come.
void RemoveFastMathDefaults(EmulatedModule& module) {
  std::set<uint32_t> with_other_default;
  std::vector<Instruction*> for_doubles;
  for (Instruction* mode : module.modes()) {
    if (ModeOf(*mode) != Mode::FPFastMathDefault) continue;
    if (module.type(WordOf(*mode, 2)).is_double()) {
      for_doubles.push_back(mode);
    } else {
      with_other_default.insert(WordOf(*mode, 0));
    }
  }
  for (Instruction* mode : for_doubles) {
    if (!with_other_default.insert(WordOf(*mode, 0)).second) {
      module.Remove(*mode);
      continue;
    }
    mode->SetInOperand(2, {module.FloatType()});
    mode->SetInOperand(3, {module.WordConstant(0)});
  }
}

}  // namespace

void RemovePrecisionDecorations(EmulatedModule& module) {
  for (Instruction* annotation : module.decorations()) {
    const auto decoration = DecorationOf(*annotation);
    if (decoration != Decoration::RelaxedPrecision && decoration != Decoration::NoContraction &&
        decoration != Decoration::FPFastMathMode) {
      continue;
    }
    if (module.subject().IsIn(module.TypeDescribedBy(*annotation))) module.Remove(*annotation);
  }
}

void RemoveFloat64Controls(EmulatedModule& module) {
  RemoveWidthModes(module);
  RemoveFastMathDefaults(module);
}

Rounding RoundingOf(EmulatedModule& module, const Instruction& conversion, uint32_t width) {
  if (const auto* mode =
          module.FindDecoration(conversion.result_id(), Decoration::FPRoundingMode)) {
    switch (static_cast<spv::FPRoundingMode>(WordOf(*mode, 2))) {
      case spv::FPRoundingMode::RTZ:
        return Rounding::kTowardZero;
      case spv::FPRoundingMode::RTP:
        return Rounding::kUp;
      case spv::FPRoundingMode::RTN:
        return Rounding::kDown;
      default:
        return Rounding::kNearestEven;
    }
  }
  std::map<uint32_t, Rounding> of_entry_point;
  for (const Instruction* entry_point : module.entry_points()) {
    of_entry_point[WordOf(*entry_point, 1)] = Rounding::kNearestEven;
  }
  for (const Instruction* mode : module.modes()) {
    if (const auto rounding = DirectedRounding(*mode, width)) {
      of_entry_point[WordOf(*mode, 0)] = *rounding;
    }
  }
  if (of_entry_point.empty()) return Rounding::kNearestEven;
  const Rounding first = of_entry_point.begin()->second;
  for (const auto& [entry_point, rounding] : of_entry_point) {
    if (rounding == first) continue;
    module.Refuse(conversion, "the entry points set different rounding modes for " +
                                  std::to_string(width) + " bits; give each its own module");
  }
  return first;
}

}  // namespace spirv_fix_f64::emulate
