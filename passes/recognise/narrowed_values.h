// HLSL has no exp(double), so its compilers convert to float, and stay in float until something
// else is needed: through nested calls, arithmetic, selects, phis and local variables.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "passes/recognise/calls.h"
#include "passes/recognise/float_flow.h"

namespace spirv_fix_f64 {

struct NarrowedValues {
  FloatFlow flow;
  // The nodes that come from a double, and whose rounding to float nothing depends on.
  std::unordered_set<uint32_t> widenable;
  // The exits that a double reaches through a narrowing intrinsic, and the instructions that stay
  // in float for the sake of a constant.
  std::vector<CallSite> calls;
};

NarrowedValues FindNarrowedValues(const Module& module, Producer producer);

// HLSL's compilers write log10(x) as Log2(x) times a float, which spirv-opt may merge with others.
struct Log10Multiple {
  uint32_t x;
  double multiple;
};
std::optional<Log10Multiple> AsLog10(const Module& module, const Instruction& instruction);

}  // namespace spirv_fix_f64
