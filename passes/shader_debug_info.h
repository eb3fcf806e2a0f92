// SPIRV-Tools knows only revision 100 of NonSemantic.Shader.DebugInfo. It leaves the instructions
// of later ones, which glslang 16 emits, among the types and in the blocks like any others.
#pragma once

#include <unordered_set>

#include "source/opt/module.h"

namespace spirv_fix_f64 {

class ShaderDebugInfo {
 public:
  explicit ShaderDebugInfo(const spvtools::opt::Module& module) {
    for (const spvtools::opt::Instruction& set : module.ext_inst_imports()) {
      if (set.GetInOperand(0).AsString().starts_with("NonSemantic.Shader.DebugInfo.")) {
        sets_.insert(set.result_id());
      }
    }
  }

  // In any revision, since each keeps the numbers and operands of those before.
  bool Is(const spvtools::opt::Instruction& instruction,
          NonSemanticShaderDebugInfo100Instructions number) const {
    return instruction.opcode() == spv::Op::OpExtInst &&
           sets_.contains(instruction.GetSingleWordInOperand(0)) &&
           instruction.GetSingleWordInOperand(1) == static_cast<uint32_t>(number);
  }

 private:
  std::unordered_set<uint32_t> sets_;
};

}  // namespace spirv_fix_f64
