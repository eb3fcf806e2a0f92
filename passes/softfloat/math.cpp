#include "passes/softfloat/math.h"

#include <array>
#include <utility>

#include "passes/math/functions.h"
#include "passes/math/pow_constant.h"
#include "passes/softfloat/unrounded_real.h"

namespace spirv_fix_f64 {
namespace {

using Packed = SoftDouble<Traced>;
using F = softfloat::unrounded::Number<Traced>;

template <size_t row>
Packed Evaluate(Packed x, Packed y) {
  return kMathFunctions<F>[row].evaluate(F(x), F(y)).packed;
}

constexpr auto kSharedFunctions = []<size_t... rows>(std::index_sequence<rows...>) {
  return std::array{&Call<Evaluate<rows>, Packed, Packed>...};
}(std::make_index_sequence<kMathFunctionCount>());

}  // namespace

Packed EmulatedMath(size_t row, Packed x, Packed y) {
  const MathFunction<F>& function = kMathFunctions<F>[row];
  if (function.evaluate == Pow<F> && IsConstant(y)) {
    const double exponent =
        Compute<Op::kFromWords, double>(y.high.storage().constant(), y.low.storage().constant());
    if (const auto power = PowWithExponent(F(x), exponent)) return power->packed;
  }
  return kSharedFunctions[row](x, function.arity == 1 ? 0.0 : y);
}

}  // namespace spirv_fix_f64
