// The module under emulation, and what all parts of the pass share.
//
// Function bodies are rewritten first and declarations last. Until then the id of an emulated type
// already stands for its replacement, so new code builds a "double" from two words.
//
// For a target with doubles only some instructions are emulated, and all declarations stay.
#pragma once

#include <cstdint>
#include <string>

#include "ir/emitter.h"
#include "ir/module.h"
#include "passes/choose/target.h"
#include "passes/emulate/subject.h"

namespace spirv_fix_f64::emulate {

using enum spv::Op;

class EmulatedModule : public Module {
 public:
  EmulatedModule(spvtools::opt::IRContext& context, const Target& target,
                 Subject::Kind kind = Subject::Kind::kDoubles);

  // The one whose emitter is current.
  static EmulatedModule& Current() {
    return static_cast<EmulatedModule&>(Emitter::Current().module());
  }

  const Target& target() const { return target_; }
  const Subject& subject() const { return subject_; }
  Emitter& emitter() { return emitter_; }
  uint32_t Emit(spv::Op opcode, uint32_t type, const Ids& operands) {
    return emitter_.Emit(opcode, type, operands);
  }
  uint32_t Execute(spv::Op opcode, uint32_t type, const Operands& operands) {
    return emitter_.Execute(opcode, type, operands);
  }

  // 0 if the module has the capability alone.
  uint32_t double_type() const { return double_type_; }
  // Whether a number of this type stays one 64-bit value, which is cast to its words.
  bool IsWhole(const Type& type) const {
    return type.width == 64 && (!subject_.Is(type) || target_.has_doubles);
  }
  uint32_t Int64Type() { return ScalarType(Scalar::kLong); }
  uint32_t FloatType() { return ScalarType(Scalar::kFloat); }

  [[noreturn]] static void Refuse(const std::string& what, const std::string& why);
  [[noreturn]] void Refuse(const Instruction& instruction, const std::string& why) const;
  // Says what the host program must do differently.
  void TellHost(const std::string& message) const;

 private:
  const spvtools::MessageConsumer& consumer_;
  Target target_;
  Subject subject_;
  Emitter emitter_;
  uint32_t double_type_ = 0;
};

}  // namespace spirv_fix_f64::emulate
