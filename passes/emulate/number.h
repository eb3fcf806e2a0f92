// The double that the rules compute with: two traced words. Its arithmetic is software, or for a
// target with doubles the cheapest that gives the same bits there, a driver's flushing aside.
#pragma once

#include "ir/traced.h"
#include "numerics/softfloat/softfloat.h"

namespace spirv_fix_f64::emulate {

struct F64 : SoftDouble<Traced> {
  using SoftDouble::SoftDouble;
  F64() = default;
  F64(SoftDouble<Traced> bits) : SoftDouble(bits) {}
};

inline F64 operator-(F64 a) { return -SoftDouble<Traced>(a); }
F64 operator+(F64 a, F64 b);
F64 operator-(F64 a, F64 b);
F64 operator*(F64 a, F64 b);
F64 operator/(F64 a, F64 b);

TracedBool operator==(F64 a, F64 b);
TracedBool operator<(F64 a, F64 b);
TracedBool operator<=(F64 a, F64 b);
inline TracedBool operator!=(F64 a, F64 b) { return !(a == b); }
inline TracedBool operator>(F64 a, F64 b) { return b < a; }
inline TracedBool operator>=(F64 a, F64 b) { return b <= a; }

F64 Sqrt(F64 x);
F64 InverseSqrt(F64 x);
F64 Rem(F64 a, F64 b);
F64 Mod(F64 a, F64 b);
F64 Fract(F64 x);
FractionAndWhole<Traced> Modf(F64 x);

}  // namespace spirv_fix_f64::emulate
