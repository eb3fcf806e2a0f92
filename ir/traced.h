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

#include "ir/emitter.h"
#include "numerics/value/control.h"
#include "numerics/value/op.h"
#include "numerics/value/value.h"

namespace spirv_fix_f64 {

template <class T>
inline constexpr Scalar kScalarOf = std::same_as<T, bool>       ? Scalar::kBool
                                    : std::same_as<T, uint32_t> ? Scalar::kWord
                                    : std::same_as<T, int32_t>  ? Scalar::kInt
                                    : std::same_as<T, uint64_t> ? Scalar::kLong
                                    : std::same_as<T, float>    ? Scalar::kFloat
                                                                : Scalar::kDouble;

// The instructions for `op`, where `operand_type` is that of the first operand.
uint32_t EmitOp(Op op, Scalar result_type, Scalar operand_type, const Ids& operands);

// The id of word `index` of a 64-bit integer that was made of words, or else 0.
uint32_t KnownWordOf(uint32_t integer, uint32_t index);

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
    return is_constant() ? Emitter::Current().module().Constant(kScalarOf<T>, bits()) : id_;
  }
  bool Is(int value) const { return is_constant() && constant_ == static_cast<T>(value); }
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
Ids TypesOf() {
  Module& module = Emitter::Current().module();
  Ids types;
  ForEachValue(
      [&]<class V>(V&) { types.push_back(module.ScalarType(kScalarOf<typename V::Scalar>)); },
      Bundle());
  return types;
}

template <class Bundle>
bool IsConstant(Bundle bundle) {
  bool all = true;
  ForEachValue([&](auto value) { all = all && value.storage().is_constant(); }, bundle);
  return all;
}

struct Traced {
  template <class T>
  using Storage = Operand<T>;
  using Condition = Value<Traced, bool>;

  static Promises promises() { return Emitter::CurrentPromises(); }

  // Beside a constant it is a constant, so that what is made of the two still folds.
  template <class T, class Beside>
  static Value<Traced, T> Unspecified(Beside beside) {
    if (IsConstant(beside)) return T{};
    Module& module = Emitter::Current().module();
    const uint32_t id = module.DeclareOnce(spv::Op::OpUndef, module.ScalarType(kScalarOf<T>), {});
    return Value<Traced, T>::Wrap(Operand<T>::FromId(id));
  }

  template <Op op, class R, class First, class... Rest>
  static Operand<R> Apply(Operand<First> first, Operand<Rest>... rest) {
    if (first.is_constant() && (rest.is_constant() && ...)) {
      return Compute<op, R>(first.constant(), rest.constant()...);
    }
    if (const std::optional<Operand<R>> simpler = Simplify<op, R>(first, rest...)) return *simpler;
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

  static bool HasInt64() { return Emitter::CurrentHasInt64(); }

  static bool IsKnownFalse(Condition condition) {
    return IsConstant(condition) && !condition.storage().constant();
  }

 private:
  // Identities for constant operands. On doubles they hold for finite values, up to the sign of
  // zero, which is all that math/real.h promises.
  template <Op op, class R, class T>
  static std::optional<Operand<R>> Simplify([[maybe_unused]] Operand<T> a) {
    if constexpr (std::same_as<T, uint64_t> && (op == Op::kLowWord || op == Op::kHighWord)) {
      if (const uint32_t id = KnownWordOf(a.id(), op == Op::kHighWord ? 1 : 0)) {
        const auto constant = Emitter::Current().module().ConstantValue(id);
        return constant ? Operand<R>(*constant) : Operand<R>::FromId(id);
      }
    }
    return std::nullopt;
  }

  template <Op op, class R, class T>
  static std::optional<Operand<R>> Simplify(Operand<T> a, Operand<T> b) {
    using enum Op;
    constexpr auto kIsOneOf = [](auto... ops) { return ((op == ops) || ...); };
    constexpr bool kIsBool = std::same_as<T, bool>;
    constexpr bool kIsShift = kIsOneOf(kShiftLeft, kShiftRight);
    constexpr bool kIsDifference = kIsOneOf(kSubtract, kDifferenceLow);
    constexpr bool kZeroIsNeutral = kIsOneOf(kAdd, kSumLow, kOr, kXor);
    constexpr bool kZeroDecides = kIsOneOf(kAnd, kMultiply, kProductLow, kProductHigh, kSumCarry);
    constexpr bool kOneIsNeutral = op == kMultiply || (kIsBool && op == kAnd);
    constexpr bool kOneDecides = kIsBool && op == kOr;
    // Clang, and so Metal's compiler, warns of such a comparison.
    if constexpr (IntegerScalar<T> && kIsOneOf(kEqual, kNotEqual, kLess, kLessEqual)) {
      if (a.IsSameAs(b)) return kIsOneOf(kEqual, kLessEqual);
    }
    if constexpr (std::same_as<R, T>) {
      for (const auto& [known, other] : {std::pair(a, b), std::pair(b, a)}) {
        if ((kZeroIsNeutral && known.Is(0)) || (kOneIsNeutral && known.Is(1))) return other;
        if ((kZeroDecides && known.Is(0)) || (kOneDecides && known.Is(1))) return known;
      }
      if (((kIsShift || kIsDifference) && b.Is(0)) || (kIsShift && a.Is(0))) return a;
      if ((op == kDifferenceBorrow && b.Is(0)) || (kIsDifference && a.IsSameAs(b))) return T{};
    }
    return std::nullopt;
  }

  template <Op op, class R, class T>
  static std::optional<Operand<R>> Simplify(Operand<T> a, Operand<R> b, Operand<R> c) {
    if constexpr (op == Op::kSelect) {
      if (a.is_constant()) return a.constant() ? b : c;
      if (b.IsSameAs(c)) return b;
    } else {
      if (const auto product = Simplify<Op::kMultiply, R>(a, b)) {
        return Apply<Op::kAdd, R>(*product, c);
      }
      if (c.Is(0)) return Apply<Op::kMultiply, R>(a, b);
    }
    return std::nullopt;
  }
};

using TracedDouble = Value<Traced, double>;
using TracedWord = Value<Traced, uint32_t>;
using TracedBool = Value<Traced, bool>;

template <class V>
V ValueOf(uint32_t id) {
  return V::Wrap(V::Storage::FromId(id));
}

template <class T>
uint32_t IdOf(Value<Traced, T> value) {
  return value.storage().id();
}

}  // namespace spirv_fix_f64
