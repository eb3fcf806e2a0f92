// The 64-bit integer that the rules compute with: two traced words.
#pragma once

#include "numerics/softfloat/integers.h"
#include "passes/emulate/values.h"

namespace spirv_fix_f64::emulate {

using I64 = softfloat::Wide<Traced, 2>;

inline I64 AsInteger(U64 bits) { return softfloat::Join(bits.high, bits.low); }
inline U64 BitsOf(I64 x) { return {x[1], x[0]}; }

inline I64 Times(I64 a, I64 b) { return softfloat::Product<2>(a, b); }
inline I64 UnsignedMin(I64 a, I64 b) { return Select(b < a, b, a); }
inline I64 UnsignedMax(I64 a, I64 b) { return Select(a < b, b, a); }
inline I64 SignedMin(I64 a, I64 b) { return Select(IsLessSigned(b, a), b, a); }
inline I64 SignedMax(I64 a, I64 b) { return Select(IsLessSigned(a, b), b, a); }

}  // namespace spirv_fix_f64::emulate
