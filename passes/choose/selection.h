// Decides which of the recognised calls are replaced.
#pragma once

#include "passes/choose/target.h"
#include "passes/recognise/calls.h"
#include "spirv-fix-f64/passes.h"

namespace spirv_fix_f64 {

// What the user asked for.
struct Request {
  // Throws if the options name no device.
  Request(const LowerOptions& lower_options, bool emulate)
      : options(lower_options), target(TargetNamed(lower_options.device, !emulate)) {
    target.has_int64 &= !options.emulate_i64;
    target.may_use_int64 = options.allow_int64 && target.has_int64;
    target.may_use_int64_atomics = options.allow_int64_atomics && target.has_int64;
  }

  // Takes in what the module itself decides. Call it before the module is changed.
  void AdaptTo(const Module& module);

  LowerOptions options;
  Target target;
  // Equal expressions must give equal bits, so no form may depend on what stands nearby.
  bool needs_equal_bits = false;
  // An earlier run has fixed the module, so the divisions and roots in it are rare paths.
  bool was_fixed = false;
};

// The calls of the module that are wrong on this target, or slow.
std::vector<CallSite> CallsOnTarget(const Module& module, const Request& request);

bool IsSelected(const CallSite& call, const Request& request);

// Those that are.
std::vector<CallSite> SelectCalls(const Module& module, const Request& request);

}  // namespace spirv_fix_f64
