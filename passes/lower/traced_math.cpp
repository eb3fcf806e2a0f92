#include "passes/lower/traced_math.h"

#include <algorithm>
#include <array>
#include <utility>

#include "passes/math/functions.h"
#include "passes/math/pow_constant.h"

namespace spirv_fix_f64 {
namespace {

using F = TracedDouble;

constexpr auto kInstructions = [] {
  std::array<MathInstruction, kMathFunctionCount> instructions = {};
  std::ranges::copy(kMathFunctions<F>, instructions.begin());
  return instructions;
}();

constexpr auto kSharedFunctions = []<size_t... rows>(std::index_sequence<rows...>) {
  return std::array{&Call<kMathFunctions<F>[rows].evaluate, F, F>...};
}(std::make_index_sequence<kMathFunctionCount>());

// Any other constant base needs no form of its own: its logarithm folds.
F ExpandPow(const MathCall& call) {
  if (IsConstant(call.y)) {
    if (const auto power = PowWithExponent(call.x, call.y.storage().constant())) return *power;
  }
  if (call.x.storage().Is(2)) return Exp2(call.y);
  return FinishPow(call.x, call.y, PowerOfMagnitude(call.x_up_to_sign, call.y));
}

}  // namespace

std::span<const MathInstruction, kMathFunctionCount> MathInstructions() { return kInstructions; }

std::optional<size_t> FindMathRow(uint32_t number) {
  const auto row = std::ranges::find(kInstructions, number, &MathInstruction::number);
  if (row == kInstructions.end()) return std::nullopt;
  return row - kInstructions.begin();
}

F ExpandMath(const MathCall& call) {
  const MathFunction<F>& function = kMathFunctions<F>[call.row];
  if (function.evaluate == Pow<F>) return ExpandPow(call);
  for (const SharedForm<F>& form : kSharedForms<F>) {
    if (form.name == function.name && std::ranges::count(call.companions, form.companion) != 0) {
      return form.evaluate(call.x);
    }
  }
  return function.evaluate(call.x, call.y);
}

F CallMath(const MathCall& call) { return kSharedFunctions[call.row](call.x, call.y); }

}  // namespace spirv_fix_f64
