// Reads constants, and tells what number a rounded one stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/module.h"

namespace spirv_fix_f64 {

// The instruction that gives a value: behind copies, and in the callee if that has one block.
const Instruction* SourceOf(const Module& module, uint32_t id);

// The value of a float or double that is constant, or of a vector whose components all have it.
std::optional<double> UniformValue(const Module& module, uint32_t id);

// A value times a constant, as OpFMul or OpVectorTimesScalar.
struct Product {
  uint32_t value;
  double constant;
  bool is_constant_first;
};
std::optional<Product> AsProduct(const Module& module, const Instruction& instruction);

constexpr double RoundedToFloat(double value) { return static_cast<float>(value); }

// spirv-opt merges the constants of 20 * (x * unit) and (x * unit) / 3. This gives the 20 or 1/3
// back, if `constant` is `unit` times a short decimal or its reciprocal, to the last bits of a
// number of `width` bits.
std::optional<double> MultipleOf(double constant, double unit, uint32_t width);

struct NamedConstant {
  std::string_view name;
  double value;
};
// Pi, e, ln 2 or the like, or a small power of two times one, of which `rounded` has only the
// digits of a float.
std::optional<NamedConstant> FindNamedConstant(double rounded);

// The number that a float literal was written as, where its digits tell: 0.1, 1/3, pi.
std::optional<double> MeaningOfFloat(double literal);

}  // namespace spirv_fix_f64
