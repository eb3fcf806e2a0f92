#include "passes/stock/guards.h"

#include <algorithm>
#include <memory>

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

bool StopFloatFolding(IRContext& context) {
  const auto& features = *context.get_feature_mgr();
  if (!features.HasCapability(spv::Capability::Float64) ||
      features.HasCapability(kStopsFloatFolding)) {
    return false;
  }
  context.AddCapability(kStopsFloatFolding);
  return true;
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
    return *stopped && context.RemoveCapability(kStopsFloatFolding);
  }));
}

}  // namespace spirv_fix_f64
