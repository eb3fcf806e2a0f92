// The rules that work component by component.
#include <tuple>
#include <utility>

#include "passes/emulate/integer.h"
#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

// A scalar argument among vectors or matrices stands for each of their components.
template <class Result, class... Arguments>
Rule Each(Result (*function)(Arguments...)) {
  return [function](const Rewrite& rewrite) {
    constexpr bool kIsStep = std::same_as<Result, Expression>;
    std::array<std::conditional_t<kIsStep, Expressions, Doubles>, sizeof...(Arguments)> arguments;
    for (uint32_t i = 0; i < arguments.size(); ++i) {
      if constexpr (kIsStep) arguments[i] = rewrite.values.ExpressionsOf(rewrite.Argument(i));
      if constexpr (!kIsStep) arguments[i] = rewrite.Unpack(i);
    }
    Checked<std::conditional_t<kIsStep || std::same_as<Result, Flag>, Result, F64>> results;
    results.reserve(rewrite.result_type().size());
    for (uint32_t i = 0; i < rewrite.result_type().size(); ++i) {
      results.push_back(
          std::apply([&](const auto&... all) { return function(all[all.size() == 1 ? 0 : i]...); },
                     arguments));
    }
    rewrite.Return(results);
  };
}

// Like C's fmin and fmax, these give way to a number where the other operand is NaN. GLSL leaves
// that open, but HLSL promises it, and programs rely on it to get rid of a NaN.
F64 Least(F64 a, F64 b) { return Select(b < a || IsNan(a), b, a); }
F64 Most(F64 a, F64 b) { return Select(a < b || IsNan(a), b, a); }

F64 Clamp(F64 x, F64 low, F64 high) { return Least(Most(x, low), high); }

using Term = const Expression&;

Expression Mix(Term x, Term y, Term a) { return x * (F64(1.0) - a) + y * a; }

F64 SmoothStep(F64 low, F64 high, F64 x) {
  const F64 width = high - low;
  const F64 t = Clamp((x - low) / width, F64(0.0), F64(1.0));
  const F64 square = t * t;
  return square * (F64(3.0) - F64(2.0) * t);
}

F64 Median(F64 a, F64 b, F64 c) {
  const F64 larger = Most(a, b);
  const F64 upper = Least(larger, c);
  return Most(Least(a, b), upper);
}

Flag IsLessOrGreater(F64 a, F64 b) {
  const Flag differ = a != b;
  return differ && !IsUnordered(a, b);
}

void LoadExponent(const Rewrite& rewrite) {
  Doubles x = rewrite.Unpack(0);
  const auto exponents = rewrite.values.UnpackIntegers(rewrite.Argument(1), /*as_signed=*/true);
  for (size_t i = 0; i < x.size(); ++i) {
    const I64 exponent = AsInteger(exponents[i]);
    const bool is_wide = rewrite.ArgumentType(1).width == 64;
    x[i] = Ldexp(x[i], is_wide ? SaturateToWord(exponent) : Signed(exponent[0]));
  }
  rewrite.Return(x);
}

// These replace each component of `x` with its first part, and return the second parts.
uint32_t SplitExponents(Values& values, Doubles& x, uint32_t type) {
  Checked<U64> exponents;
  for (F64& component : x) {
    const auto [fraction, exponent] = Frexp(component);
    component = fraction;
    exponents.push_back({Bits(exponent >> 31), Bits(exponent)});
  }
  return values.PackIntegers(type, exponents);
}

uint32_t SplitWholes(Values& values, Doubles& x, uint32_t type) {
  Doubles wholes;
  for (F64& component : x) {
    const auto [fraction, whole] = Modf(component);
    component = fraction;
    wholes.push_back(whole);
  }
  return values.Pack(type, wholes);
}

using Split = uint32_t (*)(Values&, Doubles&, uint32_t);

Rule IntoStruct(Split split) {
  return [split](const Rewrite& rewrite) {
    const uint32_t type = rewrite.site.type_id();
    Doubles x = rewrite.Unpack(0);
    const uint32_t second = split(rewrite.values, x, rewrite.module.PartType(type, 1));
    const uint32_t first = rewrite.values.Pack(rewrite.module.PartType(type, 0), x);
    rewrite.Return(rewrite.module.Emit(OpCompositeConstruct, type, {first, second}));
  };
}

Rule ThroughPointer(Split split) {
  return [split](const Rewrite& rewrite) {
    const uint32_t pointer = rewrite.Argument(1);
    const Place place = rewrite.memory.PlaceOf(pointer);
    if (place.type == 0) rewrite.module.Refuse(rewrite.site, "its pointer is untyped");
    Operands access;
    if (place.storage == spv::StorageClass::PhysicalStorageBuffer) {
      access = {
          {SPV_OPERAND_TYPE_MEMORY_ACCESS, {static_cast<uint32_t>(spv::MemoryAccessMask::Aligned)}},
          {SPV_OPERAND_TYPE_LITERAL_INTEGER, {8}}};
    }
    Doubles x = rewrite.Unpack(0);
    rewrite.memory.Store(rewrite.site, pointer, split(rewrite.values, x, place.type), place.type,
                         access);
    rewrite.Return(x);
  };
}

}  // namespace

Rules ArithmeticRules() {
  const Rule multiply = Each(+[](Term a, Term b) { return a * b; });
  const Rule fused = Each(+[](Term a, Term b, Term c) { return fma(a, b, c); });
  return {
      {OpFNegate, Each(+[](Term x) { return -x; })},
      {OpFAdd, Each(+[](Term a, Term b) { return a + b; })},
      {OpFSub, Each(+[](Term a, Term b) { return a - b; })},
      {OpFMul, multiply},
      {OpVectorTimesScalar, multiply},
      {OpMatrixTimesScalar, multiply},
      {OpFDiv, Each(+[](F64 a, F64 b) { return a / b; })},
      {OpFRem, Each(+[](F64 a, F64 b) { return Rem(a, b); })},
      {OpFMod, Each(+[](F64 a, F64 b) { return Mod(a, b); })},
      {OpArithmeticFenceEXT, Each(+[](F64 x) { return x; })},

      {OpIsNan, Each(+[](F64 x) { return IsNan(x); })},
      {OpIsInf, Each(+[](F64 x) { return IsInf(x); })},
      {OpFOrdEqual, Each(+[](F64 a, F64 b) { return a == b; })},
      {OpFOrdNotEqual, Each(IsLessOrGreater)},
      {OpFOrdLessThan, Each(+[](F64 a, F64 b) { return a < b; })},
      {OpFOrdGreaterThan, Each(+[](F64 a, F64 b) { return a > b; })},
      {OpFOrdLessThanEqual, Each(+[](F64 a, F64 b) { return a <= b; })},
      {OpFOrdGreaterThanEqual, Each(+[](F64 a, F64 b) { return a >= b; })},
      {OpFUnordEqual, Each(+[](F64 a, F64 b) { return !IsLessOrGreater(a, b); })},
      {OpFUnordNotEqual, Each(+[](F64 a, F64 b) { return a != b; })},
      {OpFUnordLessThan, Each(+[](F64 a, F64 b) { return !(a >= b); })},
      {OpFUnordGreaterThan, Each(+[](F64 a, F64 b) { return !(a <= b); })},
      {OpFUnordLessThanEqual, Each(+[](F64 a, F64 b) { return !(a > b); })},
      {OpFUnordGreaterThanEqual, Each(+[](F64 a, F64 b) { return !(a < b); })},

      {GLSLstd450Round, Each(+[](F64 x) { return Round(x); })},
      {GLSLstd450RoundEven, Each(+[](F64 x) { return RoundEven(x); })},
      {GLSLstd450Trunc, Each(+[](F64 x) { return Trunc(x); })},
      {GLSLstd450Floor, Each(+[](F64 x) { return Floor(x); })},
      {GLSLstd450Ceil, Each(+[](F64 x) { return Ceil(x); })},
      {GLSLstd450Fract, Each(+[](F64 x) { return Fract(x); })},
      {GLSLstd450FAbs, Each(+[](F64 x) { return Abs(x); })},
      {GLSLstd450FSign, Each(+[](F64 x) { return Sign(x); })},
      {GLSLstd450Sqrt, Each(+[](F64 x) { return Sqrt(x); })},
      {GLSLstd450InverseSqrt, Each(+[](F64 x) { return InverseSqrt(x); })},
      {GLSLstd450Fma, fused},
      {kOpFmaKHR, fused},

      {GLSLstd450FMin, Each(Least)},
      {GLSLstd450FMax, Each(Most)},
      {GLSLstd450FClamp, Each(Clamp)},
      {GLSLstd450NMin, Each(Least)},
      {GLSLstd450NMax, Each(Most)},
      {GLSLstd450NClamp, Each(Clamp)},
      {AMD_shader_trinary_minmaxFMin3AMD,
       Each(+[](F64 a, F64 b, F64 c) { return Least(Least(a, b), c); })},
      {AMD_shader_trinary_minmaxFMax3AMD,
       Each(+[](F64 a, F64 b, F64 c) { return Most(Most(a, b), c); })},
      {AMD_shader_trinary_minmaxFMid3AMD, Each(Median)},
      {GLSLstd450FMix, Each(Mix)},
      {GLSLstd450Step, Each(+[](F64 edge, F64 x) { return Select(x < edge, F64(0.0), F64(1.0)); })},
      {GLSLstd450SmoothStep, Each(SmoothStep)},

      {GLSLstd450Ldexp, LoadExponent},
      {GLSLstd450Frexp, ThroughPointer(SplitExponents)},
      {GLSLstd450FrexpStruct, IntoStruct(SplitExponents)},
      {GLSLstd450Modf, ThroughPointer(SplitWholes)},
      {GLSLstd450ModfStruct, IntoStruct(SplitWholes)},
  };
}

}  // namespace spirv_fix_f64::emulate
