// Replaces every double with two 32-bit words, and every instruction on doubles with integer code:
//
//   %sum = OpFAdd %double %a %b
//
// becomes
//
//   %parts = OpFunctionCall %pair %add %a_high %a_low %b_high %b_low
//   %sum = OpCompositeConstruct %uvec2 %parts_low %parts_high
//
// A second run of the same steps, with other rules, does that for 64-bit integers.
#include "passes/emulate/emulate.h"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include "ir/decoration_groups.h"
#include "passes/emulate/constants.h"
#include "passes/emulate/features.h"
#include "passes/emulate/float_controls.h"
#include "passes/emulate/interface.h"
#include "passes/emulate/refusals.h"
#include "passes/emulate/rules.h"
#include "passes/emulate/types.h"
#include "passes/records.h"
#include "passes/rounding.h"

namespace spirv_fix_f64::emulate {
namespace {

constexpr spv::Capability kDoubleCapabilities[] = {spv::Capability::Float64};
constexpr spv::Capability kIntegerCapabilities[] = {
    spv::Capability::Int64, spv::Capability::Int64Atomics, spv::Capability::Int64ImageEXT};

bool IsOneOf(const Instruction& capability, std::span<const spv::Capability> wanted) {
  return capability.opcode() == OpCapability &&
         std::ranges::count(wanted, spv::Capability(WordOf(capability, 0))) != 0;
}

bool Declares(const spvtools::opt::IRContext& context, std::span<const spv::Capability> wanted) {
  const auto all = context.capabilities();
  return std::any_of(all.begin(), all.end(),
                     [&](const Instruction& capability) { return IsOneOf(capability, wanted); });
}

void RemoveFeaturesOfIntegers(EmulatedModule& module) {
  for (Instruction* feature : module.Preamble({OpCapability, OpExtension})) {
    if (feature->opcode() == OpExtension ? TextOf(*feature, 0) == "SPV_EXT_shader_image_int64"
                                         : IsOneOf(*feature, kIntegerCapabilities)) {
      module.Remove(*feature);
    }
  }
  module.ApplyEdits();
}

void Apply(const Rewrite& rewrite) {
  try {
    ApplyRule(rewrite);
  } catch (const std::out_of_range&) {
    // Only a module that could not be validated gets here.
    rewrite.module.Refuse(rewrite.site, "its operands do not fit its type");
  }
}

void RewriteFunctions(EmulatedModule& module, const Request& request, Values& values,
                      Memory& memory) {
  const MathCalls math(module, request);
  values.FindIntermediates();
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& site : block) {
        // Nothing may come between a merge and its branch, so a switch is rewritten from there.
        const bool is_merge = site.opcode() == OpSelectionMerge && site.NextNode() != nullptr;
        Instruction& rewritten = is_merge ? *site.NextNode() : site;
        module.emitter().InsertBefore(block, site,
                                      [&] { Apply({module, values, memory, math, rewritten}); });
      }
    }
    // A phi can name a pointer that comes after it.
    for (BasicBlock& block : function) {
      for (Instruction& site : block) {
        if (site.opcode() == OpPhi) Apply({module, values, memory, math, site});
      }
    }
  }
}

void ReplaceNumbers(EmulatedModule& module, const Request& request,
                    std::vector<SplitConstant>* split_constants) {
  RemovePrecisionDecorations(module);
  module.ApplyEdits();

  Layouts layouts(module);
  Values values(module);
  Memory memory(module, values, layouts);
  std::vector<SplitConstant> split = ReplaceSpecConstants(module);
  MoveConstantsIntoCode(module, layouts);
  AssignInterfaceLayouts(module, memory);
  RewriteFunctions(module, request, values, memory);

  CutLengthsToWords(module);
  ReplaceLiterals(module);
  ReplaceTypes(module, layouts);
  module.ApplyEdits();
  module.emitter().Finish();
  TidyDeclarations(module);
  if (split_constants != nullptr) *split_constants = std::move(split);
}

}  // namespace

bool Emulate(spvtools::opt::IRContext& context, const Request& request,
             std::vector<SplitConstant>* split_constants) {
  if (!Declares(context, kDoubleCapabilities)) return false;
  FlattenDecorationGroups(context);
  EmulatedModule module(context, request.target);
  CheckDeclarations(module);
  CheckUnknownInstructions(module);
  if (module.double_type() != 0) RequireRoundingToNearest(module);
  RemoveFloat64Controls(module);
  module.emitter().set_promises({.may_cut_loops = request.target.may_cut_loops()});
  ReplaceNumbers(module, request, split_constants);
  RemoveFeaturesOfDoubles(module);
  module.RenumberNewIds();
  return true;
}

bool EmulateIntegers(spvtools::opt::IRContext& context, Request request,
                     std::vector<SplitConstant>* split_constants) {
  if (!Declares(context, kIntegerCapabilities)) return false;
  FlattenDecorationGroups(context);
  // The conversions compute with doubles, which the device need not have.
  request.target.has_doubles = false;
  EmulatedModule module(context, request.target, Subject::Kind::kIntegers);
  CheckDeclarations(module);
  CheckUnknownInstructions(module);
  DropRecords(module, [&](const Type& type) { return module.subject().Is(type); });
  ReplaceNumbers(module, request, split_constants);
  RemoveFeaturesOfIntegers(module);
  module.RenumberNewIds();
  return true;
}

bool EmulateUnreliable(spvtools::opt::IRContext& context, const Request& request) {
  EmulatedModule module(context, request.target);
  std::vector<CallSite> calls = SelectCalls(module, request);
  // Lowering has left only the math that must not use the driver's doubles.
  std::erase_if(calls, [](const CallSite& call) {
    return call.reason == Reason::kNarrowed || call.reason == Reason::kRearrangeable;
  });
  if (calls.empty()) return false;
  module.emitter().set_promises(PromisesOf(request.target, module));

  Layouts layouts(module);
  Values values(module);
  Memory memory(module, values, layouts);
  const MathCalls math(module, request);
  for (const CallSite& call : calls) {
    // These may be earlier equals of its own, which shows the rule constants and repeats.
    const uint32_t first = call.result->opcode() == OpExtInst ? 2 : 0;
    for (uint32_t i = 0; std::holds_alternative<Fault>(call.function) && i < call.operands.size();
         ++i) {
      call.result->SetInOperand(first + i, {call.operands[i]});
    }
    const bool is_recorded = CanBeRecorded(module, call);
    // What stays for a later emulation must not reach around the records of its operands.
    if (!is_recorded) values.Forget(OperandsOf(*call.result));
    RepairWithRecord(module, request, call, [&] {
      module.emitter().InsertBefore(*call.block, *call.result, [&] {
        Apply({module, values, memory, math, *call.result, is_recorded});
      });
    });
  }
  module.ApplyEdits();
  module.emitter().Finish();
  module.RenumberNewIds();
  return true;
}

}  // namespace spirv_fix_f64::emulate
