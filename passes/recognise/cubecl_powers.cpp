#include "passes/recognise/cubecl_powers.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "passes/recognise/literals.h"
#include "passes/recognise/pattern.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using P = Pattern;

P operator+(const P& a, const P& b) { return P::Op(OpFAdd, {a, b}); }
P operator*(const P& a, const P& b) { return P::Op(OpFMul, {a, b}); }
P operator/(const P& a, const P& b) { return P::Op(OpFDiv, {a, b}); }
P Select(const P& condition, const P& a, const P& b) { return P::Op(OpSelect, {condition, a, b}); }
P Phi(const P& a, const P& b) { return P::Op(OpPhi, {a, b}); }
P IsZero(const P& x) { return P::Op(OpFOrdEqual, {x, 0.0}); }
P IsOdd(const P& n) { return P::Op(OpIEqual, {P::Op(OpBitwiseAnd, {n, 1.0}), 1.0}); }
P Halved(const P& n) { return P::Op(OpShiftRightLogical, {n, 1.0}); }

// CubeCL folds the magnitude of a constant.
bool IsMagnitude(const Module& module, uint32_t id) {
  return module.GlslNumber(module.definition(id)) == GLSLstd450FAbs ||
         UniformValue(module, id) >= 0.0;
}

// max * sqrt(1 + (min / max)^2), of two magnitudes.
struct Hypot {
  P a;
  P b;
  P larger = P::Glsl(GLSLstd450FMax, {a, b});
  P ratio = P::Glsl(GLSLstd450FMin, {a, b}) / Select(IsZero(larger), 1.0, larger);
  P sum;
  P result = larger * P::Glsl(GLSLstd450Sqrt, {sum});

  std::optional<Power> Find(const Module& module, uint32_t site) const {
    Matcher found(module);
    // Version 0.10 splits the Fma.
    const bool matches = found.Matches(site, result) &&
                         (found.Matches(found[sum], P::Glsl(GLSLstd450Fma, {ratio, ratio, 1.0})) ||
                          found.Matches(found[sum], ratio * ratio + 1.0)) &&
                         IsMagnitude(module, found[a]) && IsMagnitude(module, found[b]);
    if (!matches) return std::nullopt;
    return Power{MathFunction::kHypot, {found[a], found[b]}};
  }
};

// One step of Newton's method from powf(|x|, 1/3), with the sign of x.
struct Cbrt {
  P x;
  P size = P::Glsl(GLSLstd450FAbs, {x});
  P guess;
  P power = P::Glsl(GLSLstd450Pow, {size, 1.0 / 3});
  P root = Select(P::Op(OpLogicalOr, {IsZero(size), P::Op(OpIsInf, {size})}), guess,
                  (guess + guess + size / (guess * guess)) / 3.0);
  P result = Select(P::Op(OpFOrdLessThan, {x, 0.0}), P::Op(OpFNegate, {root}), root);

  std::optional<Power> Find(const Module& module, uint32_t site) const {
    Matcher found(module);
    // The selects are powf's own, for whole exponents. spirv-opt may have folded them.
    const bool matches = found.Matches(site, result) &&
                         (found.Matches(found[guess], Select(P(), P(), Select(P(), P(), power))) ||
                          found.Matches(found[guess], power));
    if (!matches) return std::nullopt;
    return Power{MathFunction::kCbrt, {found[x]}};
  }
};

// The condition on which the block of `phi` branches, or 0.
uint32_t BranchCondition(const Instruction& phi) {
  const Instruction* last = &phi;
  while (last->NextNode() != nullptr) last = last->NextNode();
  return last->opcode() == OpBranchConditional ? WordOf(*last, 0) : 0;
}

// A loop that squares its factor for each bit of n. For a negative n it takes half the bits, and
// the result is the square of the reciprocal, over x if n is odd.
struct Powi {
  P x;
  P n;
  P is_negative = P::Op(OpSLessThan, {n, 0.0});
  P size = Select(is_negative, P::Op(OpISub, {0.0, n}), n);
  P bits = Select(is_negative, Halved(size), size);

  P next_product;
  P product = Phi(Select(IsOdd(bits), x, 1.0), next_product);
  P inverse = 1.0 / product;
  P result =
      Phi(Select(is_negative, (inverse * inverse) / Select(IsOdd(size), x, 1.0), product), product);

  P next_bits;
  P next_factor;
  P bits_left = Phi(Halved(bits), next_bits);
  P factor = Phi(x, next_factor);
  P step = Select(IsOdd(bits_left), product*(factor* factor), product);

  // Of all components together.
  P last_any_bits;
  P any_bits = Phi(P(), Halved(last_any_bits));

  std::optional<Power> Find(const Module& module, uint32_t site) const {
    Matcher found(module);
    const bool matches = found.Matches(site, result) && found.Matches(found[next_product], step) &&
                         found.Matches(found[next_factor], factor * factor) &&
                         found.Matches(found[next_bits], Halved(bits_left)) &&
                         found.Matches(BranchCondition(module.definition(found[product])),
                                       P::Op(OpINotEqual, {any_bits, 0.0})) &&
                         found[last_any_bits] == found[any_bits];
    if (!matches) return std::nullopt;
    return Power{MathFunction::kPow, {found[x], found[n]}};
  }
};

template <class Formula>
std::optional<Power> Find(const Module& module, const Instruction& site) {
  static const Formula kFormula;
  return kFormula.Find(module, site.result_id());
}

}  // namespace

std::optional<Power> RecogniseCubeClPower(const Module& module, const Instruction& site) {
  switch (site.opcode()) {
    case OpFMul:
      return Find<Hypot>(module, site);
    case OpSelect:
      return Find<Cbrt>(module, site);
    case OpPhi:
      return Find<Powi>(module, site);
    default:
      return std::nullopt;
  }
}

}  // namespace spirv_fix_f64
