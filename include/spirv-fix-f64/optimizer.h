// For programs that have a spvtools::Optimizer of their own. Errors go to its message consumer.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <spirv-tools/optimizer.hpp>
#include <string>
#include <vector>

#include "spirv-fix-f64/passes.h"

namespace spirv_fix_f64 {

inline constexpr char kLowerFlag[] = "--lower-f64-math";
inline constexpr char kEmulateFlag[] = "--emulate-f64";

// Registers spirv-opt's pass flags, with the two above anywhere among them. Lowering comes last if
// it is not named. No order costs accuracy.
bool RegisterPassesFromFlags(spvtools::Optimizer& optimizer, std::span<const std::string> flags,
                             const LowerOptions& options = {},
                             std::vector<SplitConstant>* split_constants = nullptr);

// Wrap in this whatever you register before our passes. SPIRV-Tools would evaluate constant math
// with the host's libm and reassociate doubles; the passes that `register_passes` adds fold no
// floating-point instruction in a module that has doubles.
void RegisterWithoutFloatFolding(spvtools::Optimizer& optimizer,
                                 const std::function<void()>& register_passes);

// Use this in place of Optimizer::Run, whose validator refuses the very modules that need fixing.
// It validates the input, but for the instructions to be fixed, and the output.
bool RunOptimizer(const spvtools::Optimizer& optimizer, std::span<const uint32_t> module,
                  std::vector<uint32_t>& output);

}  // namespace spirv_fix_f64
