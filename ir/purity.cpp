#include "ir/purity.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <unordered_map>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool OnlyComputes(const Module& module, const Instruction& instruction) {
  const uint32_t number = module.GlslNumber(instruction);
  // These two write through a pointer.
  if (number != 0) return number != GLSLstd450Modf && number != GLSLstd450Frexp;
  return instruction.opcode() == OpPhi ||
         (instruction.IsOpcodeCodeMotionSafe() && instruction.opcode() != OpLoad);
}

bool OnlySteers(spv::Op opcode) {
  return opcode == OpSelectionMerge || opcode == OpLoopMerge || opcode == OpBranch ||
         opcode == OpBranchConditional || opcode == OpReturnValue;
}

}  // namespace

Purity::Purity(const Module& module) : module_(module) {
  std::unordered_map<uint32_t, Ids> callers;
  Ids impure;
  for (Function& function : module.functions()) {
    bool is_pure = !function.IsDeclaration();
    for (const BasicBlock& block : function) {
      for (const Instruction& instruction : block) {
        if (instruction.opcode() == OpFunctionCall) {
          callers[WordOf(instruction, 0)].push_back(function.result_id());
        } else {
          is_pure =
              is_pure && (OnlyComputes(module, instruction) || OnlySteers(instruction.opcode()));
        }
      }
    }
    if (is_pure) {
      pure_functions_.insert(function.result_id());
    } else {
      impure.push_back(function.result_id());
    }
  }
  while (!impure.empty()) {
    const Ids& affected = callers[impure.back()];
    impure.pop_back();
    for (const uint32_t caller : affected) {
      if (pure_functions_.erase(caller) != 0) impure.push_back(caller);
    }
  }
}

bool Purity::IsPure(const Instruction& instruction) const {
  if (instruction.opcode() == OpFunction) return pure_functions_.contains(instruction.result_id());
  if (instruction.opcode() == OpFunctionCall)
    return pure_functions_.contains(WordOf(instruction, 0));
  return OnlyComputes(module_, instruction);
}

}  // namespace spirv_fix_f64
