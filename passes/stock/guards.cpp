#include "passes/stock/guards.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "ir/module.h"
#include "passes/repair.h"
#include "spirv-fix-f64/optimizer.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::IRContext;

// Instruction::IsFloatingPointFoldingAllowed is false throughout a module that declares this. A
// capability alone changes no result and, unlike NoContraction, it is legal in fast-math modules
// and survives loop unrolling.
constexpr spv::Capability kStopsFloatFolding = spv::Capability::RoundingModeRTE;

bool FoldsFloats(IRContext& context) {
  using enum spv::Capability;
  return std::ranges::none_of(
      std::array{DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve, RoundingModeRTE,
                 RoundingModeRTZ},
      [&](spv::Capability control) { return context.get_feature_mgr()->HasCapability(control); });
}

// The context makes its folder once, with rules for the GLSL import that it then has.
void RemakeFolder(IRContext& context) {
  context.ResetFeatureManager();
  auto* folder = const_cast<spvtools::opt::InstructionFolder*>(&context.get_instruction_folder());
  std::destroy_at(folder);
  std::construct_at(folder, &context);
}

// Where a rule for a GLSL instruction declines to fold constants, the constant propagation of SDK
// 1.4.309 takes the result for unreachable, so that `x = cos(x)` in a loop keeps its first value.
// These rules all decline once floats are not folded, integer ones too, so they must go.
void ForgetGlslFoldingRules(IRContext& context) {
  std::vector<std::pair<Instruction*, Operands>> hidden;
  for (Instruction& import : context.ext_inst_imports()) {
    if (TextOf(import, 0) != kGlslSet) continue;
    hidden.emplace_back(&import, Operands{import.GetInOperand(0)});
    import.SetInOperand(0, {0});
  }
  RemakeFolder(context);
  for (auto& [import, name] : hidden) import->SetInOperands(std::move(name));
  context.ResetFeatureManager();
}

// Returns whether it added the capability.
bool StopFloatFolding(IRContext& context) {
  const bool stops =
      FoldsFloats(context) && context.get_feature_mgr()->HasCapability(spv::Capability::Float64);
  if (stops) context.AddCapability(kStopsFloatFolding);
  if (!FoldsFloats(context)) ForgetGlslFoldingRules(context);
  return stops;
}

bool ForgetDebugLinks(IRContext& context) {
  Module module(context);
  const auto is_private = [&](uint32_t id) {
    return module.TypeOf(id).storage == spv::StorageClass::Private;
  };
  bool changed = false;
  for (Instruction* link : module.instructions()) {
    const bool is_link = module.IsDebug(*link, Debug::kFunctionDefinition) ||
                         (module.IsDebug(*link, Debug::kGlobalVariable) &&
                          std::ranges::any_of(OperandsOf(*link), is_private));
    if (!is_link || link->IsCommonDebugInstr()) continue;
    module.Remove(*link);
    changed = true;
  }
  module.ApplyEdits();
  return changed;
}

bool ForgetDebugScopes(IRContext& context) {
  if (!context.module()->ext_inst_debuginfo().empty()) return false;
  Module module(context);
  for (Instruction* instruction : module.instructions()) {
    instruction->SetDebugScope({kNoDebugScope, kNoInlinedAt});
    if (instruction->IsCommonDebugInstr()) module.Remove(*instruction);
  }
  module.ApplyEdits();
  return true;
}

}  // namespace

spvtools::Optimizer::PassToken CreateForgetDebugLinksPass() {
  return MakePass("forget-debug-links", ForgetDebugLinks);
}

spvtools::Optimizer::PassToken CreateForgetDebugScopesPass() {
  return MakePass("forget-debug-scopes", ForgetDebugScopes);
}

void RegisterWithoutFloatFolding(spvtools::Optimizer& optimizer,
                                 const std::function<void()>& register_passes) {
  const auto stopped = std::make_shared<bool>();
  optimizer.RegisterPass(MakePass("stop-float-folding", [stopped](IRContext& context) {
    return *stopped = StopFloatFolding(context);
  }));
  register_passes();
  optimizer.RegisterPass(MakePass("resume-float-folding", [stopped](IRContext& context) {
    const bool changed = *stopped && context.RemoveCapability(kStopsFloatFolding);
    RemakeFolder(context);
    return changed;
  }));
}

}  // namespace spirv_fix_f64
