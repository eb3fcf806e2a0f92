#pragma once

#include <spirv-tools/optimizer.hpp>

namespace spirv_fix_f64 {

struct LowerOptions {
  // Call one shared function for each kind of instruction instead of expanding at every site.
  bool outline = false;
  // Also restore full precision where a compiler wrapped a 32-bit call in conversions.
  bool widen = false;
};

// Replaces the instructions that SPIR-V forbids on 64 bits with valid arithmetic.
spvtools::Optimizer::PassToken CreateLowerF64MathPass(const LowerOptions& options = {});

}  // namespace spirv_fix_f64
