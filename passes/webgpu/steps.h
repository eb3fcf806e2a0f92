// The steps of Finish(), in their order. What they assume of naga is read from its version 29.
#pragma once

#include <string>

#include "ir/module.h"

namespace spirv_fix_f64::webgpu {

using enum spv::Op;

inline constexpr char kSpecializedLength[] = "an array whose length is a specialization constant";
inline constexpr char kFreezeAdvice[] =
    "set it with --set-spec-const-default-value, --freeze-spec-const and "
    "--fold-spec-const-op-composite";

[[noreturn]] void Refuse(const std::string& what, const std::string& advice = "");

// Where the code of a block ends: at its merge instruction, or else at its terminator.
inline Instruction& EndOf(BasicBlock& block) {
  Instruction* merge = block.GetMergeInst();
  return merge != nullptr ? *merge : *block.terminator();
}

// With zero, if the function has a result.
void EndWithReturn(Module& module, const Function& function, Instruction& terminator);

// The debug information between functions and among their parameters, which no list holds.
void RemoveStrays(Module& module);
// Debug information, hints, and all that no entry point uses.
void RemoveExtras(Module& module);
void RemoveLeftovers(Module& module);
void FixWorkgroupSizes(Module& module);
void MoveExpressionsIntoCode(Module& module);
// Writes the instructions that naga lacks, or gets wrong, with others.
void ExpandInstructions(Module& module);
// Throws unless WGSL has all that is left.
void CheckExpressible(Module& module);
void SimplifySynchronization(Module& module);
void SimplifyControlFlow(Module& module);
void ReturnAfterKills(Module& module);
void SimplifySwitches(Module& module);
// Turns each buffer that WGSL would lay out differently into an array of words.
void FlattenBuffers(Module& module);
void RemoveLayoutsOfValues(Module& module);
// WGSL takes an operation's sign from its operands' type, and SPIR-V from the opcode.
void MatchSigns(Module& module);
// Hides from WGSL's compilers the constant expressions and the long formulas that they refuse.
void GuardExpressions(Module& module);
void RemoveFeatures(Module& module);

}  // namespace spirv_fix_f64::webgpu
