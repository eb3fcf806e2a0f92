// Replaces every double with two 32-bit words, and every instruction on doubles with integer code:
//
//   %sum = OpFAdd %double %a %b
//
// becomes
//
//   %parts = OpFunctionCall %pair %add %a_high %a_low %b_high %b_low
//   %sum = OpCompositeConstruct %uvec2 %parts_low %parts_high
#include <memory>
#include <set>
#include <utility>

#include "passes/emulate/constants.h"
#include "passes/emulate/float_controls.h"
#include "passes/emulate/interface.h"
#include "passes/emulate/refusals.h"
#include "passes/emulate/rules.h"
#include "passes/emulate/types.h"
#include "source/opt/flatten_decoration_pass.h"
#include "source/opt/ir_context.h"
#include "source/opt/pass.h"
#include "spirv-fix-f64/passes.h"

namespace spirv_fix_f64 {
namespace emulate {
namespace {

// Groups may give a target one decoration twice, which is invalid without them.
void FlattenDecorationGroups(spvtools::opt::IRContext& context) {
  if (spvtools::opt::FlattenDecorationPass().Run(&context) !=
      spvtools::opt::Pass::Status::SuccessWithChange) {
    return;
  }
  std::set<Ids> seen;
  for (auto annotation = context.annotation_begin(); annotation != context.annotation_end();) {
    Ids words;
    annotation->ToBinaryWithoutAttachedDebugInsts(&words);
    if (seen.insert(std::move(words)).second) {
      ++annotation;
    } else {
      annotation = annotation.Erase();
    }
  }
}

void RewriteFunctions(ModuleEditor& module, Values& values, Memory& memory) {
  for (auto& function : *module.context().module()) {
    for (auto& block : function) {
      for (Instruction& site : block) {
        if (module.failed()) return;
        module.emitter().InsertBefore(block, site,
                                      [&] { ApplyRule({module, values, memory, site}); });
      }
    }
    // A phi can name a pointer that comes after it.
    function.ForEachInst([&](Instruction* site) {
      if (site->opcode() == OpPhi) ApplyRule({module, values, memory, *site});
    });
  }
}

class EmulateF64Pass final : public spvtools::opt::Pass {
 public:
  explicit EmulateF64Pass(std::vector<SplitConstant>* split_constants)
      : split_constants_(split_constants) {}

  const char* name() const override { return "emulate-f64"; }

  Status Process() override {
    if (!DeclaresFloat64()) return Status::SuccessWithoutChange;
    FlattenDecorationGroups(*context());
    ModuleEditor module(*context());
    if (Emulate(module)) return Status::SuccessWithChange;
    // The emitter reports a lack of ids when it finishes.
    if (module.emitter().declarations().ran_out_of_ids()) module.emitter().Finish();
    return Status::Failure;
  }

 private:
  bool DeclaresFloat64() const {
    for (const Instruction& capability : context()->capabilities()) {
      if (capability.GetSingleWordInOperand(0) == static_cast<uint32_t>(spv::Capability::Float64)) {
        return true;
      }
    }
    return false;
  }

  bool Emulate(ModuleEditor& module) {
    CheckDeclarations(module);
    RemoveFloat64Controls(module);
    if (module.failed()) return false;
    module.ApplyEdits();

    Layouts layouts(module);
    Values values(module);
    Memory memory(module, values, layouts);
    const std::vector<SplitConstant> split = ReplaceSpecConstants(module);
    MoveConstantsIntoCode(module, layouts);
    AssignInterfaceLayouts(module, memory);
    RewriteFunctions(module, values, memory);
    if (module.failed()) return false;

    ReplaceLiterals(module);
    ReplaceTypes(module, layouts);
    if (module.failed()) return false;
    module.ApplyEdits();
    if (!module.emitter().Finish()) return false;
    TidyDeclarations(module);
    context()->ResetFeatureManager();
    if (split_constants_ != nullptr) *split_constants_ = split;
    return true;
  }

  std::vector<SplitConstant>* split_constants_;
};

}  // namespace
}  // namespace emulate

spvtools::Optimizer::PassToken CreateEmulateF64Pass(std::vector<SplitConstant>* split_constants) {
  return spvtools::Optimizer::PassToken(std::make_unique<emulate::EmulateF64Pass>(split_constants));
}

}  // namespace spirv_fix_f64
