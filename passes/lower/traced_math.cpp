#include "passes/lower/traced_math.h"

#include <algorithm>
#include <array>
#include <utility>

#include "numerics/algorithms.h"
#include "numerics/math/pow_constant.h"

namespace spirv_fix_f64 {
namespace {

using F = TracedDouble;

constexpr auto kSharedFunctions = []<size_t... rows>(std::index_sequence<rows...>) {
  return std::array{&Call<kAlgorithms<F>[rows], F, F>...};
}(std::make_index_sequence<kCatalogue.size()>());

// Any other constant base needs no form of its own: its logarithm folds.
F ExpandPow(const MathCall& call) {
  if (IsConstant(call.y)) {
    if (const auto power = PowWithExponent(call.x, call.y.storage().constant())) return *power;
  }
  if (call.x.storage().Is(2)) return Exp2(call.y);
  return FinishPow(call.x, call.y, PowerOfMagnitude(call.x_up_to_sign, call.y));
}

}  // namespace

F ExpandMath(const MathCall& call) {
  const MathFunction function = kCatalogue[call.row].function;
  if (function == MathFunction::kPow) return ExpandPow(call);
  for (const auto group : kGroups) {
    const auto is_called = [&](MathFunction member) {
      return std::ranges::count(call.companions, RowOf(member).name) != 0;
    };
    if (std::ranges::count(group, function) != 0 && std::ranges::count_if(group, is_called) > 1) {
      return InGroup(function, call.x);
    }
  }
  return kAlgorithms<F>[call.row](call.x, call.y);
}

F CallMath(const MathCall& call) { return kSharedFunctions[call.row](call.x, call.y); }

}  // namespace spirv_fix_f64
