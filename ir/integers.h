// Scalar integers of any width as traced words, and back.
#pragma once

#include <cstdint>

#include "ir/traced.h"

namespace spirv_fix_f64 {

using TracedInteger = WordPair<TracedWord>;

// Extended to 64 bits.
TracedInteger UnpackInteger(uint32_t id, bool is_signed);
// Cut to the width of `type`.
uint32_t PackInteger(uint32_t type, TracedInteger value);

// The vector of two words, low first, to and from which a 64-bit value is cast.
uint32_t ToWordVector(TracedInteger words);
TracedInteger FromWordVector(uint32_t vector);

}  // namespace spirv_fix_f64
