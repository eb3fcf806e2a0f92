// Selection, branches, loops and shared functions over bundles. A bundle is a Value, a tuple or
// array of bundles, or a default-constructible struct whose Fields() ties its bundle members.
#pragma once

#include <tuple>
#include <type_traits>

#include "numerics/value/value.h"

namespace spirv_fix_f64 {

// Calls `visit` with each Value of `bundle` and the matching Values of the `others`.
template <class Visit, class Bundle, class... Others>
void ForEachValue(Visit&& visit, Bundle&& bundle, Others&&... others) {
  if constexpr (requires { bundle.storage(); }) {
    visit(bundle, others...);
  } else if constexpr (requires { bundle.Fields(); }) {
    ForEachValue(visit, bundle.Fields(), others.Fields()...);
  } else {
    const auto visit_member = [&]<size_t index>(std::integral_constant<size_t, index>) {
      ForEachValue(visit, std::get<index>(bundle), std::get<index>(others)...);
    };
    [&]<size_t... indices>(std::index_sequence<indices...>) {
      (visit_member(std::integral_constant<size_t, indices>()), ...);
    }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Bundle>>>());
  }
}

template <class M, class Bundle>
Bundle Select(Value<M, bool> condition, Bundle if_true, std::type_identity_t<Bundle> if_false) {
  ForEachValue(
      [&]<class V>(V& a, V& b) {
        a = condition.template Apply<Op::kSelect, typename V::Scalar>(a, b);
      },
      if_true, if_false);
  return if_true;
}

// Runs `function` as one shared function of the module. It must be pure and capture nothing.
template <auto function, class First, class... Rest>
auto Call(First first, Rest... rest) {
  return First::Machine::template Call<function>(first, rest...);
}

// If and While make basic blocks, so they may stand only inside a function that Call runs: the
// user's own blocks are never split.
template <class M, class Then, class Else>
auto If(Value<M, bool> condition, Then then_value, Else else_value) {
  return M::If(condition, then_value, else_value);
}

// Replaces `state` with `step(state)` for as long as `holds(state)`.
template <class Bundle, class Holds, class Step>
Bundle While(Bundle state, Holds holds, Step step) {
  return std::invoke_result_t<Holds, Bundle>::Machine::While(state, holds, step);
}

template <auto rare, class Condition, class Bundle, class... Arguments>
Bundle BranchToRarePath(Condition is_rare, Bundle usual, Arguments... arguments) {
  return If(is_rare, [&]() -> Bundle { return rare(arguments...); }, [&] { return usual; });
}

// `usual`, unless `is_rare`: then `rare(arguments...)`, in a shared function. May stand anywhere.
template <auto rare, class M, class Bundle, class... Arguments>
Bundle Unless(Value<M, bool> is_rare, Bundle usual, Arguments... arguments) {
  if (M::IsKnownFalse(is_rare)) return usual;
  return Call<BranchToRarePath<rare, Value<M, bool>, Bundle, Arguments...>>(is_rare, usual,
                                                                            arguments...);
}

template <auto first, auto second, class Condition, class Argument>
auto BranchToEither(Condition condition, Argument argument) {
  return If(condition, [&] { return first(argument); }, [&] { return second(argument); });
}

// `condition ? first(argument) : second(argument)`, both in a shared function: for when neither
// side is rare enough to pay for the other. May stand anywhere.
template <auto first, auto second, class M, class Argument>
auto Either(Value<M, bool> condition, Argument argument) {
  return Call<BranchToEither<first, second, Value<M, bool>, Argument>>(condition, argument);
}

}  // namespace spirv_fix_f64
