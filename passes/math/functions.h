// The one table from instructions to algorithms. The passes, --check, constant folding and the
// tests all read it.
#pragma once

#include <array>

#include "passes/math/angle_units.h"
#include "passes/math/exp.h"
#include "passes/math/hyperbolic.h"
#include "passes/math/instructions.h"
#include "passes/math/inverse_hyperbolic.h"
#include "passes/math/inverse_trig.h"
#include "passes/math/log.h"
#include "passes/math/pow.h"
#include "passes/math/trig.h"

namespace spirv_fix_f64 {

template <Real F>
struct MathFunction : MathInstruction {
  // Operands are in the instruction's order. With an arity of 1 the second is ignored.
  F (*evaluate)(F, F);
};

template <Real F, F (*function)(F)>
F OfFirst(F x, F /*unused*/) {
  return function(x);
}

template <Real F>
inline constexpr std::array<MathFunction<F>, kMathFunctionCount> kMathFunctions = {{
    {{11, "Radians", 1}, OfFirst<F, Radians<F>>},
    {{12, "Degrees", 1}, OfFirst<F, Degrees<F>>},
    {{13, "Sin", 1}, OfFirst<F, Sin<F>>},
    {{14, "Cos", 1}, OfFirst<F, Cos<F>>},
    {{15, "Tan", 1}, OfFirst<F, Tan<F>>},
    {{16, "Asin", 1}, OfFirst<F, Asin<F>>},
    {{17, "Acos", 1}, OfFirst<F, Acos<F>>},
    {{18, "Atan", 1}, OfFirst<F, Atan<F>>},
    {{19, "Sinh", 1}, OfFirst<F, Sinh<F>>},
    {{20, "Cosh", 1}, OfFirst<F, Cosh<F>>},
    {{21, "Tanh", 1}, OfFirst<F, Tanh<F>>},
    {{22, "Asinh", 1}, OfFirst<F, Asinh<F>>},
    {{23, "Acosh", 1}, OfFirst<F, Acosh<F>>},
    {{24, "Atanh", 1}, OfFirst<F, Atanh<F>>},
    {{25, "Atan2", 2}, Atan2<F>},
    {{26, "Pow", 2}, Pow<F>},
    {{27, "Exp", 1}, OfFirst<F, Exp<F>>},
    {{28, "Log", 1}, OfFirst<F, Log<F>>},
    {{29, "Exp2", 1}, OfFirst<F, Exp2<F>>},
    {{30, "Log2", 1}, OfFirst<F, Log2<F>>},
}};

// Forms that cost less than the table's own when `companion` is taken of the same value, because
// the two then trace the same instructions, which are emitted once.
template <Real F>
struct SharedForm {
  std::string_view name;
  std::string_view companion;
  F (*evaluate)(F);
};

template <Real F>
inline constexpr std::array<SharedForm<F>, 6> kSharedForms = {{
    {"Sin", "Cos", SinOrCosOfPair<F, 0>},
    {"Cos", "Sin", SinOrCosOfPair<F, 1>},
    {"Sinh", "Cosh", SinhBesideOthers<F>},
    {"Sinh", "Exp", SinhBesideOthers<F>},
    {"Exp", "Sinh", ExpBesideHyperbolic<F>},
    {"Exp", "Cosh", ExpBesideHyperbolic<F>},
}};

}  // namespace spirv_fix_f64
