#include "passes/repair.h"

#include <memory>
#include <stdexcept>
#include <utility>

#include "ir/call_results.h"
#include "passes/as_written.h"
#include "passes/atomics/replace.h"
#include "passes/compact/limit_inlining.h"
#include "passes/emulate/carriers.h"
#include "passes/emulate/emulate.h"
#include "passes/fixed_mark.h"
#include "passes/lower.h"
#include "passes/opencl_calls.h"
#include "passes/records.h"
#include "passes/restore.h"
#include "passes/tripwire.h"
#include "passes/webgpu/finish.h"
#include "passes/widen.h"
#include "source/opt/pass.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::IRContext;

class EditPass final : public spvtools::opt::Pass {
 public:
  EditPass(const char* name, std::function<bool(IRContext&)> edit)
      : name_(name), edit_(std::move(edit)) {}

  const char* name() const override { return name_; }

  Status Process() override {
    try {
      return edit_(*context()) ? Status::SuccessWithChange : Status::SuccessWithoutChange;
    } catch (const std::runtime_error& error) {
      if (consumer()) consumer()(SPV_MSG_ERROR, "", {}, error.what());
      return Status::Failure;
    }
  }

 private:
  const char* name_;
  std::function<bool(IRContext&)> edit_;
};

// Turns what compilers made of calls on doubles back into such calls.
bool RestoreMeaning(Module& module, const Request& request) {
  bool changed = RestoreArguments(module);
  changed |= Widen(module, request);
  changed |= RestoreCalls(module, request);
  if (!request.options.only_illegal) {
    changed |= RestoreRemainders(module);
    changed |= RestoreNotEquals(module);
  }
  // Last, so that the steps above see what --check saw.
  changed |= TranslateOpenClCalls(module);
  return changed;
}

bool DropsIntegersWithDoubles(const Module& module, const Target& target) {
  return !target.has_doubles && !target.may_use_int64 && !target.may_use_int64_atomics &&
         emulate::IntegersOnlyCarryDoubles(module);
}

bool Edit(IRContext& context, const std::function<bool(Module&)>& edit) {
  Module module(context);
  if (!edit(module)) return false;
  module.RenumberNewIds();
  return true;
}

// Adapts `request` to the module.
bool RewriteDoubles(IRContext& context, Request& request,
                    std::vector<SplitConstant>* split_constants) {
  Ids own_fmas;
  bool changed = Edit(context, [&](Module& module) {
    own_fmas = FixedMark(module).FindProgrammersFmas();
    request.AdaptTo(module);
    bool restored = RestoreMeaning(module, request);
    if (!request.target.has_doubles) restored |= RestoreRecorded(module, request);
    if (DropsIntegersWithDoubles(module, request.target)) request.target.has_int64 = false;
    request.target.wants_plain_routines = WillBeLarge(module, request.target);
    if (!Lower(module, request) && !restored) return false;
    if (request.target.has_doubles) FixedMark::Mark(module, own_fmas);
    return true;
  });
  if (!request.target.has_doubles)
    return emulate::Emulate(context, request, split_constants) || changed;

  changed |= emulate::EmulateUnreliable(context, request);
  return Edit(context, [&](Module& module) {
    if (!KeepAsWritten(module, request) && !changed) return false;
    FinishRecords(module);
    AddTripwireForNaga(module);
    FixedMark::Mark(module, own_fmas);
    return true;
  });
}

bool Rewrite(IRContext& context, Request request, std::vector<SplitConstant>* split_constants) {
  const bool changed = RewriteDoubles(context, request, split_constants);
  if (request.target.has_int64) return changed;
  return emulate::EmulateIntegers(context, request, split_constants) || changed;
}

bool RewriteAndCompact(IRContext& context, Request request,
                       std::vector<SplitConstant>* split_constants) {
  const bool had_atomics = atomics::Replace(context, request);
  const uint32_t first_own_id = context.module()->IdBound();
  if (!Rewrite(context, request, split_constants)) return had_atomics;
  // A kernel of emulated integers alone must suit the drivers that lack both types.
  if (!request.target.has_int64 && !Module(context).Has(spv::Capability::Float64)) {
    request.target.has_doubles = false;
  }
  // Values no longer hide in variables then, so a product with zero may have come to light.
  if (LimitInlining(context, request.target, first_own_id) && request.target.has_doubles) {
    Rewrite(context, request, split_constants);
  }
  return true;
}

}  // namespace

bool Repair(IRContext& context, const Request& request,
            std::vector<SplitConstant>* split_constants) {
  const bool changed = RewriteAndCompact(context, request, split_constants);
  if (!changed && !request.target.is_webgpu) return false;
  if (request.target.is_webgpu) webgpu::Finish(context);
  if (!request.target.has_doubles || !request.target.has_int64) {
    Module module(context);
    KeepCallsInPlace(module);
    if (!request.target.is_webgpu) AddTripwireForNaga(module);
  }
  return true;
}

spvtools::Optimizer::PassToken MakePass(const char* name, std::function<bool(IRContext&)> edit) {
  return {std::make_unique<EditPass>(name, std::move(edit))};
}

spvtools::Optimizer::PassToken CreateLowerF64MathPass(const LowerOptions& options) {
  return MakePass("lower-f64-math", [options](IRContext& context) {
    return Repair(context, Request(options, /*emulate=*/false), nullptr);
  });
}

spvtools::Optimizer::PassToken CreateEmulateF64Pass(std::vector<SplitConstant>* split_constants,
                                                    const LowerOptions& options) {
  return MakePass("emulate-f64", [split_constants, options](IRContext& context) {
    return Repair(context, Request(options, /*emulate=*/true), split_constants);
  });
}

}  // namespace spirv_fix_f64
