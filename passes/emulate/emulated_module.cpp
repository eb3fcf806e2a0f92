#include "passes/emulate/emulated_module.h"

#include <stdexcept>

namespace spirv_fix_f64::emulate {

EmulatedModule::EmulatedModule(spvtools::opt::IRContext& context, const Target& target,
                               Subject::Kind kind)
    : Module(context),
      consumer_(context.consumer()),
      target_(target),
      subject_(*this, kind),
      // The capability alone would do for Vulkan, but Metal before 2.2 can take such a module too.
      emitter_(*this, target.may_use_int64 ||
                          (target.has_int64 && Has(spv::Capability::Int64) && HasInt64Type())) {
  if (!subject_.is_doubles()) return;
  for (const Instruction* instruction : instructions()) {
    if (instruction->opcode() == OpTypeFloat && type(instruction->result_id()).is_double()) {
      if (double_type_ != 0) Refuse(*instruction, "the module has two types for doubles");
      double_type_ = instruction->result_id();
    }
  }
}

void EmulatedModule::Refuse(const std::string& what, const std::string& why) {
  throw std::runtime_error("cannot emulate " + what + ": " + why);
}

void EmulatedModule::Refuse(const Instruction& instruction, const std::string& why) const {
  const uint32_t id = instruction.result_id();
  Refuse(NameOf(instruction) + (id == 0 ? "" : " " + Describe(id)), why);
}

void EmulatedModule::TellHost(const std::string& message) const {
  if (consumer_) consumer_(SPV_MSG_WARNING, "", {}, message.c_str());
}

}  // namespace spirv_fix_f64::emulate
