// The rows of kMathFunctions without their algorithms, which are slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace spirv_fix_f64 {

inline constexpr size_t kMathFunctionCount = 20;

struct MathInstruction {
  // In GLSL.std.450.
  uint32_t number;
  std::string_view name;
  uint32_t arity;
};

std::span<const MathInstruction, kMathFunctionCount> MathInstructions();

// The index of the row with this number.
std::optional<size_t> FindMathRow(uint32_t number);

}  // namespace spirv_fix_f64
