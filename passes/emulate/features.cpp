#include "passes/emulate/features.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace spirv_fix_f64::emulate {

void RemoveFeaturesOfDoubles(EmulatedModule& module) {
  using enum spv::Capability;
  std::set<spv::Capability> obsolete = {Float64, AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT,
                                        kCapabilityFmaKHR, kCapabilityLongVectorEXT};
  for (const Instruction* instruction : module.instructions()) {
    if (instruction->opcode() == kOpFmaKHR) obsolete.erase(kCapabilityFmaKHR);
    // The index still describes as vectors those of doubles, which are arrays by now.
    const Type& type = module.type(instruction->result_id());
    if (type.is_long_vector() && instruction->opcode() == type.opcode) {
      obsolete.erase(kCapabilityLongVectorEXT);
    }
  }
  for (Instruction* capability : module.Preamble({OpCapability})) {
    if (obsolete.contains(spv::Capability(WordOf(*capability, 0)))) module.Remove(*capability);
  }

  const auto remove_unless = [&](std::string_view name,
                                 std::initializer_list<spv::Capability> users) {
    const auto stays = [&](spv::Capability user) {
      return module.Has(user) && !obsolete.contains(user);
    };
    if (std::ranges::any_of(users, stays)) return;
    for (Instruction* extension : module.Preamble({OpExtension})) {
      if (TextOf(*extension, 0) == name) module.Remove(*extension);
    }
  };
  remove_unless("SPV_EXT_shader_atomic_float_add",
                {AtomicFloat32AddEXT, AtomicFloat16AddEXT, AtomicFloat16VectorNV});
  remove_unless("SPV_EXT_shader_atomic_float_min_max",
                {AtomicFloat32MinMaxEXT, AtomicFloat16MinMaxEXT, AtomicFloat16VectorNV});
  remove_unless("SPV_KHR_fma", {kCapabilityFmaKHR});
  remove_unless("SPV_EXT_long_vector", {kCapabilityLongVectorEXT});
  module.ApplyEdits();
}

}  // namespace spirv_fix_f64::emulate
