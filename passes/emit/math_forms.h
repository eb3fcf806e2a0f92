// The forms of passes/choose/forms.h, for native and for emulated doubles.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "numerics/algorithms.h"
#include "numerics/math/pow_constant.h"
#include "passes/emit/math.h"

namespace spirv_fix_f64 {

// The algorithms compute on an F, which is made from a Double, and which `pack` turns into one.
template <Real F, class Double, Double (*pack)(F)>
class MathForms {
 public:
  static Double Emit(const FormChooser& chooser, const CallSite& call,
                     const MathOperands<Double>& operands) {
    const auto [x, y, x_up_to_sign] = operands;
    const size_t emitted = Emitter::Current().instruction_count();
    const MathForm form = chooser.Choose(call, {ConstantOf(x), ConstantOf(y), emitted});
    switch (form.kind) {
      case MathForm::Kind::kGeneral:
        break;
      case MathForm::Kind::kInGroup:
        if (!form.is_outlined) return pack(InGroup(form.function, F(x)));
        return kOutlinedGroups[form.group](form.function, x);
      case MathForm::Kind::kPowerOfTwo:
        return General(MathFunction::kExp2, form.is_outlined, y, y);
      case MathForm::Kind::kSmallExponent:
        return pack(PowWithExponent(F(x), form.exponent));
      case MathForm::Kind::kPowerOfMagnitude:
        if (!form.is_outlined) return SignedPower(x, y, Magnitude(x_up_to_sign, y));
        return Call<SignedPower>(x, y, Call<Magnitude>(x_up_to_sign, y));
    }
    return General(form.function, form.is_outlined, x, y);
  }

 private:
  static std::optional<double> ConstantOf(Double x) {
    if (!IsConstant(x)) return std::nullopt;
    const F number(x);
    return Compute<Op::kFromWords, double>(HighWord(number).storage().constant(),
                                           LowWord(number).storage().constant());
  }

  template <size_t row>
  static Double Unary(Double x) {
    return Binary<row>(x, 0.0);
  }

  template <size_t row>
  static Double Binary(Double x, Double y) {
    return pack(kAlgorithms<F>[row](F(x), F(y)));
  }

  template <size_t row>
  static Double Outlined(Double x, Double y) {
    if constexpr (kCatalogue[row].arity == 1) return Call<Unary<row>>(x);
    if constexpr (kCatalogue[row].arity == 2) return Call<Binary<row>>(x, y);
  }

  static Double General(MathFunction function, bool is_outlined, Double x, Double y) {
    constexpr auto kOutlined = []<size_t... rows>(std::index_sequence<rows...>) {
      return std::array{&Outlined<rows>...};
    }(std::make_index_sequence<kCatalogue.size()>());
    if (is_outlined) return kOutlined[IndexOf(function)](x, y);
    return pack(kAlgorithms<F>[IndexOf(function)](F(x), F(y)));
  }

  // Drivers drop the members that nothing reads, once they have inlined this.
  template <size_t group>
  static auto WholeGroup(Double x) {
    std::array<Double, kGroups[group].size()> results;
    std::ranges::transform(kGroups[group], results.begin(),
                           [&](MathFunction member) { return pack(InGroup(member, F(x))); });
    return results;
  }

  template <size_t group>
  static Double OutlinedGroup(MathFunction function, Double x) {
    const auto member = std::ranges::find(kGroups[group], function) - kGroups[group].begin();
    return Call<WholeGroup<group>>(x)[member];
  }

  static constexpr auto kOutlinedGroups = []<size_t... groups>(std::index_sequence<groups...>) {
    return std::array{&OutlinedGroup<groups>...};
  }(std::make_index_sequence<kGroups.size()>());

  // A Power, as a bundle.
  using PowerParts = std::tuple<F, Int<F>, F>;

  static PowerParts Magnitude(Double x, Double y) {
    const Power<F> power = PowerOfMagnitude(F(x), F(y));
    return {power.value.mantissa, power.value.exponent, power.rough_log};
  }

  static Double SignedPower(Double x, Double y, PowerParts parts) {
    const auto [mantissa, exponent, rough_log] = parts;
    return pack(FinishPow<F>(F(x), F(y), {{mantissa, exponent}, rough_log}));
  }
};

}  // namespace spirv_fix_f64
