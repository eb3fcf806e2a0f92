// The rules that convert or reinterpret doubles and 64-bit integers.
#include <algorithm>

#include "passes/emulate/float_controls.h"
#include "passes/emulate/integer.h"
#include "passes/emulate/rules.h"
#include "passes/rounding.h"

namespace spirv_fix_f64::emulate {
namespace {

// Cuts toward zero, and sets the last bit if that lost anything. Rounding the result again, to 22
// bits or fewer and in any direction, gives what rounding x itself would.
U32 ToFloatRoundedToOdd(F64 x) {
  const U32 cut = ToFloatBits(x, Rounding::kTowardZero);
  return cut | Select(F64(FromFloatBits(cut)) != x, U32(1), U32(0));
}

// The conversion stays, with its rounding mode and saturation, and takes a float instead.
void ConvertToOtherEncoding(const Rewrite& rewrite, const Doubles& components) {
  EmulatedModule& module = rewrite.module;
  Ids floats;
  for (const F64 x : components) {
    floats.push_back(module.Emit(OpBitcast, module.FloatType(), {IdOf(ToFloatRoundedToOdd(x))}));
  }
  const uint32_t type = module.TypeLike(rewrite.result_type(), module.FloatType());
  rewrite.site.SetOpcode(OpFConvert);
  rewrite.site.SetInOperand(0, {rewrite.values.Compose(type, floats)});
}

void ReturnAsFloats(const Rewrite& rewrite, const Doubles& components) {
  const Type& type = rewrite.result_type();
  if (type.is_double()) return rewrite.Return(components);
  if (type.encoding && type.width <= 16) return ConvertToOtherEncoding(rewrite, components);
  rewrite.Return(Narrow(rewrite, rewrite.site.type_id(), components));
}

void ConvertWidth(const Rewrite& rewrite) {
  ReturnAsFloats(rewrite, Widen(rewrite, rewrite.Argument(0)));
}

Rule FromIntegers(bool is_signed) {
  return [is_signed](const Rewrite& rewrite) {
    const bool is_wide = rewrite.ArgumentType(0).width == 64;
    const bool gives_doubles = rewrite.result_type().is_double();
    if (gives_doubles && HasDirectedRounding(rewrite.module, 64)) {
      rewrite.module.Refuse(rewrite.site,
                            "it can only round to nearest; remove the rounding mode for 64 bits");
    }
    Doubles results;
    for (U64 x : rewrite.values.UnpackIntegers(rewrite.Argument(0), is_signed)) {
      if (!gives_doubles) x = BitsOf(CutForNarrowFloats(AsInteger(x), is_signed));
      if (is_wide) {
        results.push_back(is_signed ? FromInt64(x) : FromUint64(x));
      } else {
        results.push_back(is_signed ? FromInteger(Signed(x.low)) : FromInteger(x.low));
      }
    }
    ReturnAsFloats(rewrite, results);
  };
}

void ToIntegers(const Rewrite& rewrite) {
  Checked<U64> results;
  for (const F64 x : Widen(rewrite, rewrite.Argument(0))) results.push_back(ToInt64(x));
  rewrite.Return(results);
}

Rule ResizeIntegers(bool is_signed) {
  return [is_signed](const Rewrite& rewrite) {
    rewrite.Return(rewrite.values.UnpackIntegers(rewrite.Argument(0), is_signed));
  };
}

bool IsWords(const Type& type) { return type.width == 32 && !type.is_float && !type.is_signed; }

// The bits of any scalar or vector.
Doubles Reinterpret(const Rewrite& rewrite, uint32_t id) {
  EmulatedModule& module = rewrite.module;
  const Type& type = module.TypeOf(id);
  if (type.width == 64) return rewrite.values.Unpack(id);
  Doubles results;
  const auto count = static_cast<uint32_t>(
      std::min<uint64_t>(uint64_t{type.width} * type.rows / 32, 2 * kMaxComponents));
  if (!IsWords(type)) id = module.Emit(OpBitcast, module.WordsType(count), {id});
  const auto word = [&](uint32_t i) {
    return ValueOf<U32>(module.Emit(OpCompositeExtract, module.WordType(), {id, i}));
  };
  for (uint32_t i = 0; i < count; i += 2) results.push_back(F64{word(i + 1), word(i)});
  return results;
}

void Bitcast(const Rewrite& rewrite) {
  EmulatedModule& module = rewrite.module;
  const Type& type = rewrite.result_type();
  if (type.width == 0 || rewrite.ArgumentType(0).width == 0) {
    if (!module.subject().is_doubles()) return CastAddress(rewrite);
    module.Refuse(rewrite.site, "it casts between a pointer and doubles");
  }
  const Doubles bits = Reinterpret(rewrite, rewrite.Argument(0));
  if (type.width == 64) return rewrite.Return(bits);
  Ids words;
  for (const F64 x : bits) words.insert(words.end(), {IdOf(x.low), IdOf(x.high)});
  const uint32_t vector =
      rewrite.values.Compose(module.WordsType(static_cast<uint32_t>(words.size())), words);
  rewrite.Return(IsWords(type) ? vector : module.Emit(OpBitcast, rewrite.site.type_id(), {vector}));
}

// Without the Float16 capability a half can only be stored or converted. With it, naga still
// cannot read a cast between a word and two halves.
bool CanCastHalves(const EmulatedModule& module) {
  return module.Has(spv::Capability::Float16) && !module.target().is_webgpu;
}

}  // namespace

// Halves that cannot be cast, bfloat16 and the 8-bit floats go through a float, which holds them
// exactly.
Doubles Widen(const Rewrite& rewrite, uint32_t id) {
  EmulatedModule& module = rewrite.module;
  const Type& type = module.TypeOf(id);
  if (type.is_double()) return rewrite.values.Unpack(id);
  if (!type.is_float || type.width > 32)
    module.Refuse(rewrite.site, "its operand is of an unknown kind of float");
  const bool as_half = type.IsFloat(16) && CanCastHalves(module);
  if (!type.IsFloat(32) && !as_half) {
    id = module.Emit(OpFConvert, module.TypeLike(type, module.FloatType()), {id});
  }
  Doubles results;
  for (uint32_t x : rewrite.values.Components(id)) {
    if (as_half) x = module.Emit(OpCompositeConstruct, module.VectorType(type.scalar, 2), {x, x});
    const auto bits = ValueOf<U32>(module.Emit(OpBitcast, module.WordType(), {x}));
    results.push_back(as_half ? FromHalfBits(bits >> 16) : FromFloatBits(bits));
  }
  return results;
}

uint32_t Narrow(const Rewrite& rewrite, uint32_t type_id, const Doubles& components) {
  EmulatedModule& module = rewrite.module;
  const Type& type = module.type(type_id);
  if (!type.IsFloat(32) && !type.IsFloat(16)) {
    module.Refuse(rewrite.site, "it needs doubles as an unknown kind of float");
  }
  const Rounding rounding = RoundingOf(module, rewrite.site, type.width);
  const bool through_float = type.width == 16 && !CanCastHalves(module);
  const uint32_t scalar = through_float ? module.FloatType() : type.scalar;
  Ids results;
  for (const F64 x : components) {
    if (type.width == 32) {
      results.push_back(module.Emit(OpBitcast, scalar, {IdOf(ToFloatBits(x, rounding))}));
      continue;
    }
    const uint32_t bits = IdOf(ToHalfBits(x, rounding));
    const uint32_t pair_type = module.VectorType(scalar, 2);
    const uint32_t pair =
        through_float ? module.emitter().EmitGlsl(GLSLstd450UnpackHalf2x16, pair_type, {bits})
                      : module.Emit(OpBitcast, pair_type, {bits});
    results.push_back(module.Emit(OpCompositeExtract, scalar, {pair, 0}));
  }
  if (!through_float) return rewrite.values.Compose(type_id, results);
  return module.Emit(OpFConvert, type_id,
                     {rewrite.values.Compose(module.TypeLike(type, scalar), results)});
}

Rules ConversionRules() {
  return {
      {OpConvertSToF, FromIntegers(/*is_signed=*/true)},
      {OpConvertUToF, FromIntegers(/*is_signed=*/false)},
      {OpConvertFToS, ToIntegers},
      {OpConvertFToU, ToIntegers},
      {OpFConvert, ConvertWidth},
      {OpSConvert, ResizeIntegers(/*is_signed=*/true)},
      {OpUConvert, ResizeIntegers(/*is_signed=*/false)},
      {OpBitcast, Bitcast},
      {GLSLstd450PackDouble2x32, Bitcast},
      {GLSLstd450UnpackDouble2x32, Bitcast},
  };
}

}  // namespace spirv_fix_f64::emulate
