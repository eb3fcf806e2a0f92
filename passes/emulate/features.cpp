#include "passes/emulate/features.h"

#include <set>

#include "ir/features.h"

namespace spirv_fix_f64::emulate {

void RemoveFeaturesOfDoubles(EmulatedModule& module) {
  using enum spv::Capability;
  std::set<spv::Capability> obsolete = {Float64, kCapabilityFmaKHR, kCapabilityLongVectorEXT};
  for (const Instruction* instruction : module.instructions()) {
    if (instruction->opcode() == kOpFmaKHR) obsolete.erase(kCapabilityFmaKHR);
    // The index still describes as vectors those of doubles, which are arrays by now.
    const Type& type = module.type(instruction->result_id());
    if (type.is_long_vector() && instruction->opcode() == type.opcode) {
      obsolete.erase(kCapabilityLongVectorEXT);
    }
  }
  RemoveCapabilities(module, obsolete);
}

}  // namespace spirv_fix_f64::emulate
