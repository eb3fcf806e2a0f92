#include "passes/webgpu/finish.h"

#include "ir/decoration_groups.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {

void Finish(spvtools::opt::IRContext& context) {
  context.InvalidateAnalysesExceptFor(spvtools::opt::IRContext::kAnalysisNone);
  FlattenDecorationGroups(context);
  // A Module remembers types as it first saw them, so each step gets its own.
  for (const auto step :
       {RemoveStrays, RemoveExtras, RemoveLeftovers, FixWorkgroupSizes, MoveExpressionsIntoCode,
        ExpandInstructions, RemoveLeftovers, CheckExpressible, SimplifySynchronization,
        SimplifyControlFlow, ReturnAfterKills, SimplifySwitches, FlattenBuffers, MatchSigns,
        GuardExpressions, RemoveLeftovers, RemoveLayoutsOfValues, RemoveFeatures}) {
    Module module(context);
    step(module);
    module.ApplyEdits();
    module.RenumberNewIds();
  }
}

}  // namespace spirv_fix_f64::webgpu
