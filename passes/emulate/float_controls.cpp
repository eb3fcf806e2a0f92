#include "passes/emulate/float_controls.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "source/opt/ir_context.h"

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

Mode ModeOf(const Instruction& mode) { return static_cast<Mode>(mode.GetSingleWordInOperand(1)); }

std::optional<Rounding> DirectedRounding(const Instruction& mode, uint32_t width) {
  if (!kWidthModes.contains(ModeOf(mode)) || mode.GetSingleWordInOperand(2) != width) return {};
  if (ModeOf(mode) == Mode::RoundingModeRTZ) return Rounding::kTowardZero;
  if (ModeOf(mode) == Mode::RoundingModeRTPINTEL) return Rounding::kUp;
  if (ModeOf(mode) == Mode::RoundingModeRTNINTEL) return Rounding::kDown;
  return {};
}

// Returns the capabilities that only the removed modes needed.
std::set<Capability> RemoveWidthModes(ModuleEditor& module) {
  std::set<Capability> obsolete;
  std::set<Capability> needed;
  for (Instruction& mode : module.context().module()->execution_modes()) {
    const auto known = kWidthModes.find(ModeOf(mode));
    if (known == kWidthModes.end()) continue;
    if (mode.GetSingleWordInOperand(2) != 64) {
      needed.insert(known->second);
      continue;
    }
    const std::string entry_point = module.Describe(mode.GetSingleWordInOperand(0));
    if (const auto rounding = DirectedRounding(mode, 64); rounding && module.double_type() != 0) {
      std::string name = rounding == Rounding::kTowardZero ? "RoundingModeRTZ"
                         : rounding == Rounding::kUp       ? "RoundingModeRTPINTEL"
                                                           : "RoundingModeRTNINTEL";
      module.Refuse(name.append(" for 64 bits on entry point ").append(entry_point),
                    "emulated doubles always round to nearest");
    } else if (ModeOf(mode) == Mode::DenormFlushToZero) {
      module.TellHost("entry point " + entry_point +
                      " sets DenormFlushToZero for 64 bits, but emulated doubles keep subnormals");
    }
    obsolete.insert(known->second);
    module.Remove(mode);
  }
  std::erase_if(obsolete, [&](Capability capability) { return needed.contains(capability); });
  return obsolete;
}

// Any FPFastMathDefault makes the other types of its entry point strict. So where the one for
// doubles goes, one for floats has to stay or come.
void RemoveFastMathDefaults(ModuleEditor& module) {
  std::set<uint32_t> with_other_default;
  std::vector<Instruction*> for_doubles;
  for (Instruction& mode : module.context().module()->execution_modes()) {
    if (ModeOf(mode) != Mode::FPFastMathDefault) continue;
    if (module.type(mode.GetSingleWordInOperand(2)).is_double()) {
      for_doubles.push_back(&mode);
    } else {
      with_other_default.insert(mode.GetSingleWordInOperand(0));
    }
  }
  for (Instruction* mode : for_doubles) {
    if (!with_other_default.insert(mode->GetSingleWordInOperand(0)).second) {
      module.Remove(*mode);
      continue;
    }
    mode->SetInOperand(2, {module.FloatType()});
    mode->SetInOperand(3, {module.WordConstant(0)});
  }
}

// RelaxedPrecision means nothing on a double, but would cut its words to 16 bits.
void RemoveDecorations(ModuleEditor& module) {
  for (Instruction& annotation : module.context().annotations()) {
    const auto decoration = ModuleEditor::DecorationOf(annotation);
    if (decoration != Decoration::RelaxedPrecision && decoration != Decoration::NoContraction &&
        decoration != Decoration::FPFastMathMode) {
      continue;
    }
    if (module.type(module.TypeDescribedBy(annotation)).holds_doubles) module.Remove(annotation);
  }
}

void RemoveExtensionUnless(ModuleEditor& module, std::string_view name,
                           std::initializer_list<Capability> users) {
  if (std::ranges::any_of(users, [&](Capability user) { return module.Has(user); })) return;
  for (Instruction& extension : module.context().extensions()) {
    if (extension.GetInOperand(0).AsString() == name) module.Remove(extension);
  }
}

}  // namespace

void RemoveFloat64Controls(ModuleEditor& module) {
  using enum Capability;
  std::set<Capability> obsolete = RemoveWidthModes(module);
  obsolete.insert({Float64, AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT});
  for (Instruction& capability : module.context().capabilities()) {
    if (obsolete.contains(static_cast<Capability>(capability.GetSingleWordInOperand(0)))) {
      module.Remove(capability);
    }
  }
  RemoveExtensionUnless(module, "SPV_EXT_shader_atomic_float_add",
                        {AtomicFloat32AddEXT, AtomicFloat16AddEXT, AtomicFloat16VectorNV});
  RemoveExtensionUnless(module, "SPV_EXT_shader_atomic_float_min_max",
                        {AtomicFloat32MinMaxEXT, AtomicFloat16MinMaxEXT, AtomicFloat16VectorNV});
  RemoveFastMathDefaults(module);
  RemoveDecorations(module);
}

Rounding RoundingOf(ModuleEditor& module, const Instruction& conversion, uint32_t width) {
  if (const auto* mode =
          module.FindDecoration(conversion.result_id(), Decoration::FPRoundingMode)) {
    switch (static_cast<spv::FPRoundingMode>(mode->GetSingleWordInOperand(2))) {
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
  for (const Instruction& entry_point : module.context().module()->entry_points()) {
    of_entry_point[entry_point.GetSingleWordInOperand(1)] = Rounding::kNearestEven;
  }
  for (const Instruction& mode : module.context().module()->execution_modes()) {
    if (const auto rounding = DirectedRounding(mode, width)) {
      of_entry_point[mode.GetSingleWordInOperand(0)] = *rounding;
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
