#include "passes/rounding.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace spirv_fix_f64 {
namespace {

struct DirectedMode {
  spv::ExecutionMode mode;
  const char* name;
  Rounding rounding;
};

constexpr DirectedMode kDirectedModes[] = {
    {spv::ExecutionMode::RoundingModeRTZ, "RoundingModeRTZ", Rounding::kTowardZero},
    {spv::ExecutionMode::RoundingModeRTPINTEL, "RoundingModeRTPINTEL", Rounding::kUp},
    {spv::ExecutionMode::RoundingModeRTNINTEL, "RoundingModeRTNINTEL", Rounding::kDown},
};

const DirectedMode* FindDirected(const Instruction& mode, uint32_t width) {
  const auto found =
      std::ranges::find(kDirectedModes, spv::ExecutionMode(WordOf(mode, 1)), &DirectedMode::mode);
  return found != std::end(kDirectedModes) && (width == 0 || WordOf(mode, 2) == width) ? found
                                                                                       : nullptr;
}

}  // namespace

std::optional<Rounding> DirectedRounding(const Instruction& mode, uint32_t width) {
  const DirectedMode* directed = FindDirected(mode, width);
  return directed != nullptr ? std::optional(directed->rounding) : std::nullopt;
}

bool HasDirectedRounding(const Module& module, uint32_t width) {
  return std::ranges::any_of(module.modes(), [&](const Instruction* mode) {
    return FindDirected(*mode, width) != nullptr;
  });
}

void RequireRoundingToNearest(const Module& module) {
  for (const Instruction* mode : module.modes()) {
    if (const DirectedMode* directed = FindDirected(*mode, 64)) {
      throw std::runtime_error(std::string(directed->name) + " for 64 bits on entry point " +
                               module.Describe(WordOf(*mode, 0)) +
                               ": emulated doubles always round to nearest; "
                               "remove that execution mode");
    }
  }
}

}  // namespace spirv_fix_f64
