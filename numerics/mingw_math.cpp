// MinGW only: stands in front of two functions of its math library. Its fma rounds several times,
// and its sqrt twice. Folded constants and the probe's expected values need both to be exact.

#include <bit>

#include "numerics/softfloat/softfloat.h"
#include "numerics/value/host.h"

namespace {

using Soft = spirv_fix_f64::SoftDouble<spirv_fix_f64::Host<>>;

double DoubleOf(Soft x) {
  return std::bit_cast<double>(uint64_t{x.high.storage()} << 32 | x.low.storage());
}

}  // namespace

extern "C" double fma(double a, double b, double c) {
  return DoubleOf(MultiplyAdd(Soft(a), Soft(b), Soft(c)));
}

extern "C" double sqrt(double x) { return DoubleOf(Sqrt(Soft(x))); }
