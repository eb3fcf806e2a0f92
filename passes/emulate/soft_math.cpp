#include "passes/emulate/soft_math.h"

#include <array>
#include <utility>

#include "numerics/algorithms.h"
#include "numerics/math/pow_constant.h"
#include "numerics/softfloat/unrounded_real.h"

namespace spirv_fix_f64 {
namespace {

using Packed = SoftDouble<Traced>;
using F = softfloat::unrounded::Number<Traced>;

template <size_t row>
Packed Evaluate(Packed x, Packed y) {
  return kAlgorithms<F>[row](F(x), F(y)).packed;
}

constexpr auto kSharedFunctions = []<size_t... rows>(std::index_sequence<rows...>) {
  return std::array{&Call<Evaluate<rows>, Packed, Packed>...};
}(std::make_index_sequence<kCatalogue.size()>());

}  // namespace

Packed EmulatedMath(size_t row, Packed x, Packed y) {
  const CatalogueRow& function = kCatalogue[row];
  if (function.function == MathFunction::kPow && IsConstant(y)) {
    const double exponent =
        Compute<Op::kFromWords, double>(y.high.storage().constant(), y.low.storage().constant());
    if (const auto power = PowWithExponent(F(x), exponent)) return power->packed;
  }
  return kSharedFunctions[row](x, function.arity == 1 ? 0.0 : y);
}

}  // namespace spirv_fix_f64
