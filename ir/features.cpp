#include "ir/features.h"

#include <algorithm>
#include <string_view>

namespace spirv_fix_f64 {

void RemoveCapabilities(Module& module, const std::set<spv::Capability>& obsolete) {
  using enum spv::Capability;
  std::set<spv::Capability> staying;
  for (Instruction* declaration : module.Preamble({spv::Op::OpCapability})) {
    const auto capability = spv::Capability(WordOf(*declaration, 0));
    if (obsolete.contains(capability)) {
      module.Remove(*declaration);
    } else {
      staying.insert(capability);
    }
  }
  const auto remove_unless = [&](std::string_view name,
                                 std::initializer_list<spv::Capability> users) {
    if (std::ranges::any_of(users, [&](auto user) { return staying.contains(user); })) return;
    for (Instruction* extension : module.Preamble({spv::Op::OpExtension})) {
      if (TextOf(*extension, 0) == name) module.Remove(*extension);
    }
  };
  remove_unless("SPV_EXT_shader_atomic_float_add", {AtomicFloat64AddEXT, AtomicFloat32AddEXT,
                                                    AtomicFloat16AddEXT, AtomicFloat16VectorNV});
  remove_unless("SPV_EXT_shader_atomic_float_min_max",
                {AtomicFloat64MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat16MinMaxEXT,
                 AtomicFloat16VectorNV});
  remove_unless("SPV_KHR_fma", {kCapabilityFmaKHR});
  remove_unless("SPV_EXT_long_vector", {kCapabilityLongVectorEXT});
  module.ApplyEdits();
}

}  // namespace spirv_fix_f64
