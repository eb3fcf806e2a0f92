// The instructions that SPIR-V or Vulkan limits to 32 bits, and the function that each stands for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "passes/recognise/calls.h"

namespace spirv_fix_f64 {

// Far past the last instruction of GLSL.std.450.
inline constexpr uint32_t kFirstOwnNumber = 0x10000;

struct Restricted {
  std::string_view name;
  spv::Op opcode;
  uint32_t glsl_number;
  decltype(CallSite::function) function;
};

// Null for any other instruction. `glsl_number` is 0 outside GLSL.std.450.
const Restricted* FindRestricted(spv::Op opcode, uint32_t glsl_number);

std::vector<Spelling> RestrictedSpellings();

// GLSL.std.450 lacks some of our functions. For those this is a number of our own, which one pass
// writes for the next to lower.
uint32_t GlslNumberOf(MathFunction function);

}  // namespace spirv_fix_f64
