// Finds the instructions that SPIR-V forbids on 64 bits, for the passes, validation and --check.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <vector>

#include "passes/definitions.h"

namespace spvtools::opt {
class BasicBlock;
class Instruction;
class IRContext;
}  // namespace spvtools::opt

namespace spirv_fix_f64 {

struct Site {
  enum class Kind {
    // One of the 20 GLSL.std.450 instructions from Radians to Log2, on doubles.
    kMath,
    // A bit instruction on 64-bit integers.
    kBits,
    // A 32-bit math call between conversions from and to double. Legal, but imprecise.
    kNarrowed,
    // A derivative or interpolation of doubles, which cannot be lowered.
    kUnsupported,
  };

  Kind kind;
  // As the specification spells it: "Exp", "OpBitCount".
  std::string_view name;
  spvtools::opt::BasicBlock* block;
  // For kNarrowed, the conversion back to double.
  spvtools::opt::Instruction* instruction;
};

// Whether such an instruction is a site for some types, or the call within a kNarrowed one.
// `glsl_number` is 0 outside GLSL.std.450.
bool CanBeSite(spv::Op opcode, uint32_t glsl_number);

// In the module's order. The module need not be valid.
std::vector<Site> FindSites(spvtools::opt::IRContext& context);
std::vector<Site> FindSites(spvtools::opt::IRContext& context, const Definitions& definitions);

}  // namespace spirv_fix_f64
