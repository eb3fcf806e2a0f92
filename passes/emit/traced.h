// The machine that records operations as SPIR-V, through the current Emitter. Operations on
// constants are computed instead, and emit nothing.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "passes/emit/emitter.h"
#include "passes/value/control.h"
#include "passes/value/op.h"
#include "passes/value/value.h"

namespace spirv_fix_f64 {

template <class T>
inline constexpr Scalar kScalarOf = std::same_as<T, bool>       ? Scalar::kBool
                                    : std::same_as<T, uint32_t> ? Scalar::kWord
                                    : std::same_as<T, int32_t>  ? Scalar::kInt
                                    : std::same_as<T, float>    ? Scalar::kFloat
                                                                : Scalar::kDouble;

// The instructions for `op`, where `operand_type` is that of the first operand.
uint32_t EmitOp(Op op, Scalar result_type, Scalar operand_type, const Ids& operands);

// The result of an instruction, or a constant that has none yet.
template <class T>
class Operand {
 public:
  Operand(T constant = {}) : constant_(constant) {}
  static Operand FromId(uint32_t id) {
    Operand operand;
    operand.id_ = id;
    return operand;
  }

  bool is_constant() const { return id_ == 0; }
  T constant() const { return constant_; }
  uint32_t id() const {
    return is_constant() ? Emitter::Current().declarations().Constant(kScalarOf<T>, bits()) : id_;
  }
  bool IsSameAs(Operand other) const { return id_ == other.id_ && bits() == other.bits(); }

 private:
  uint64_t bits() const {
    if constexpr (sizeof(T) == 8) return std::bit_cast<uint64_t>(constant_);
    if constexpr (sizeof(T) == 4) return std::bit_cast<uint32_t>(constant_);
    if constexpr (sizeof(T) == 1) return constant_;
  }

  uint32_t id_ = 0;
  T constant_;
};

template <class Bundle>
Ids IdsOf(Bundle bundle) {
  Ids ids;
  ForEachValue([&](auto value) { ids.push_back(value.storage().id()); }, bundle);
  return ids;
}

template <class Bundle>
Bundle FromIds(const Ids& ids) {
  Bundle bundle;
  auto id = ids.begin();
  ForEachValue([&]<class V>(V& value) { value = V::Wrap(V::Storage::FromId(*id++)); }, bundle);
  return bundle;
}

template <class Bundle>
std::vector<Scalar> TypesOf() {
  std::vector<Scalar> types;
  ForEachValue([&]<class V>(V&) { types.push_back(kScalarOf<typename V::Scalar>); }, Bundle());
  return types;
}

template <class Bundle>
bool IsConstant(Bundle bundle) {
  bool all = true;
  ForEachValue([&](auto value) { all = all && value.storage().is_constant(); }, bundle);
  return all;
}

// The result of an integer operation, if an operand of zero decides it. Arithmetic on several
// words has many.
template <Op op, class T>
std::optional<Operand<T>> FoldZero(Operand<T> a, Operand<T> b) {
  using enum Op;
  constexpr auto kIsOneOf = [](auto... ops) { return ((op == ops) || ...); };
  constexpr bool kGivesOther = kIsOneOf(kAdd, kSumLow, kOr, kXor);
  constexpr bool kGivesZero = kIsOneOf(kAnd, kMultiply, kProductLow, kProductHigh, kSumCarry);
  constexpr bool kIsShift = kIsOneOf(kShiftLeft, kShiftRight);
  if (b.IsSameAs(0)) {
    if (kGivesOther || kIsShift || kIsOneOf(kSubtract, kDifferenceLow)) return a;
    if (kGivesZero || op == kDifferenceBorrow) return b;
  } else if (a.IsSameAs(0)) {
    if (kGivesOther) return b;
    if (kGivesZero || kIsShift) return a;
  }
  return std::nullopt;
}

struct Traced {
  template <class T>
  using Storage = Operand<T>;
  using Condition = Value<Traced, bool>;

  template <Op op, class R, class First, class... Rest>
  static Operand<R> Apply(Operand<First> first, Operand<Rest>... rest) {
    if (first.is_constant() && (rest.is_constant() && ...)) {
      return Compute<op, R>(first.constant(), rest.constant()...);
    }
    const std::tuple others = {rest...};
    if constexpr (op == Op::kSelect) {
      const auto [if_true, if_false] = others;
      if (first.is_constant()) return first.constant() ? if_true : if_false;
      if (if_true.IsSameAs(if_false)) return if_true;
    } else if constexpr (std::same_as<First, bool> && (op == Op::kAnd || op == Op::kOr)) {
      constexpr bool kDecisive = op == Op::kOr;
      const auto [second] = others;
      if (first.is_constant()) return first.constant() == kDecisive ? first : second;
      if (second.is_constant()) return second.constant() == kDecisive ? second : first;
    } else if constexpr (IntegerScalar<First> && std::same_as<First, R> && sizeof...(Rest) == 1) {
      if (const auto folded = FoldZero<op>(first, rest...)) return *folded;
    }
    return Operand<R>::FromId(
        EmitOp(op, kScalarOf<R>, kScalarOf<First>, {first.id(), rest.id()...}));
  }

  template <auto function, class... Arguments>
  static auto Call(Arguments... arguments) {
    using Parameters = std::tuple<Arguments...>;
    using Result = decltype(function(arguments...));
    if (IsConstant(Parameters(arguments...))) return function(arguments...);
    static char key;
    return FromIds<Result>(Emitter::Current().Call(
        &key, TypesOf<Parameters>(), TypesOf<Result>(), IdsOf(Parameters(arguments...)),
        [](const Ids& ids) { return IdsOf(std::apply(function, FromIds<Parameters>(ids))); }));
  }

  template <class Then, class Else>
  static auto If(Condition condition, Then then_value, Else else_value) {
    using Bundle = decltype(then_value());
    if (IsConstant(condition)) return condition.storage().constant() ? then_value() : else_value();
    return FromIds<Bundle>(Emitter::Current().If(
        condition.storage().id(), TypesOf<Bundle>(), [&] { return IdsOf(then_value()); },
        [&] { return IdsOf<Bundle>(else_value()); }));
  }

  template <class Bundle, class Holds, class Step>
  static Bundle While(Bundle state, Holds holds, Step step) {
    while (IsConstant(state) && IsConstant(holds(state))) {
      if (IsKnownFalse(holds(state))) return state;
      state = step(state);
    }
    return FromIds<Bundle>(Emitter::Current().While(
        TypesOf<Bundle>(), IdsOf(state),
        [&](const Ids& ids) { return holds(FromIds<Bundle>(ids)).storage().id(); },
        [&](const Ids& ids) { return IdsOf<Bundle>(step(FromIds<Bundle>(ids))); }));
  }

  static bool IsKnownFalse(Condition condition) {
    return IsConstant(condition) && !condition.storage().constant();
  }
};

}  // namespace spirv_fix_f64
