#pragma once

#include <optional>
#include <spirv-tools/optimizer.hpp>
#include <string>
#include <vector>

#include "spirv-fix-f64/device_atomics.h"
#include "spirv-fix-f64/split_constant.h"

namespace spirv_fix_f64 {

struct LowerOptions {
  // Call one shared function for each kind of instruction instead of expanding at every site.
  bool outline = false;
  // Also restore full precision where a compiler wrapped a 32-bit call in conversions.
  bool widen = false;
  // Do not do that even where it is the default: for HLSL, which has no way to ask for doubles.
  bool no_widen = false;
  // Replace only what the specification forbids, and what `widen` asks for.
  bool only_illegal = false;
  // What will run the module: one of kDeviceNames in devices.h. Empty or "generic" assumes nothing.
  std::string device = {};
  // The program enables shaderInt64, so the output may use it even if the input does not.
  bool allow_int64 = false;
  // Compute 64-bit integers with 32-bit ones, so that the module needs no Int64.
  bool emulate_i64 = false;
  // The program enables shaderInt64 and 64-bit integer atomics, so atomics on doubles may use them.
  bool allow_int64_atomics = false;
  // For a caller that knows the device: all the atomics that are enabled, in place of the above.
  std::optional<DeviceAtomics> atomics = {};
};

// Replaces the instructions that SPIR-V forbids on 64 bits with valid arithmetic, and repairs what
// drivers and compilers get wrong, so that doubles behave as in C.
spvtools::Optimizer::PassToken CreateLowerF64MathPass(const LowerOptions& options = {});

// Replaces doubles, and all that is done with them, with 32-bit integers. It takes the illegal
// instructions too. What the host must then do differently goes to the consumer as warnings, and
// the specialization constants that it must set in halves also to `split_constants`.
spvtools::Optimizer::PassToken CreateEmulateF64Pass(
    std::vector<SplitConstant>* split_constants = nullptr, const LowerOptions& options = {});

}  // namespace spirv_fix_f64
