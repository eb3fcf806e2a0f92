#pragma once

#include <cstdint>

namespace spirv_fix_f64 {

// A specialization constant of 64 bits, which emulation made two 32-bit constants of.
struct SplitConstant {
  // Its SpecId, which now holds the low word.
  uint32_t id = 0;
  // A SpecId that the module did not use, which holds the high word.
  uint32_t high_id = 0;
};

}  // namespace spirv_fix_f64
