// GLSL.std.450 has no erf, cbrt or hypot, so a compiler asks for them through OpenCL.std, which no
// Vulkan driver takes. See docs/opencl-std.md.
#pragma once

#include <optional>
#include <string_view>

#include "passes/recognise/calls.h"

namespace spirv_fix_f64 {

inline constexpr std::string_view kOpenClSet = "OpenCL.std";

struct OpenClSpelling {
  uint32_t number;
  // The constant that follows the operand, or 0.
  uint32_t code;
};

OpenClSpelling OpenClSpellingOf(MathFunction function);

// The imports of the set. There are none in a Kernel module, whose own set it is.
Instructions FindOpenClImports(const Module& module);

// A call for every instruction of the set, and nothing for any other. Its function is a
// MathFunction, on floats of any width, or else Unsupported.
std::optional<CallSite> RecogniseOpenCl(const Module& module, const Instruction& instruction);

}  // namespace spirv_fix_f64
