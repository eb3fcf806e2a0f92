// The rules that convert or reinterpret doubles.
#include "passes/emulate/float_controls.h"
#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

Rule FromIntegers(bool is_signed) {
  return [is_signed](const Rewrite& rewrite) {
    const bool is_wide = rewrite.ArgumentType(0).width == 64;
    Doubles results;
    for (const U64 x : rewrite.values.UnpackIntegers(rewrite.Argument(0), is_signed)) {
      if (is_wide) {
        results.push_back(is_signed ? FromInt64(x) : FromUint64(x));
      } else {
        results.push_back(is_signed ? FromInteger(Signed(x.low)) : FromInteger(x.low));
      }
    }
    rewrite.Return(results);
  };
}

void ToIntegers(const Rewrite& rewrite) {
  std::vector<U64> results;
  for (const F64 x : rewrite.Unpack(0)) results.push_back(ToInt64(x));
  rewrite.Return(rewrite.values.PackIntegers(rewrite.site.type_id(), results));
}

void ConvertWidth(const Rewrite& rewrite) {
  if (rewrite.result_type().is_double()) return rewrite.Return(Widen(rewrite, rewrite.Argument(0)));
  rewrite.Return(Narrow(rewrite, rewrite.site.type_id(), rewrite.Unpack(0)));
}

bool IsWords(const Type& type) { return type.width == 32 && !type.is_float && !type.is_signed; }

// The bits of any scalar or vector. One with narrower components holds two doubles at most.
Doubles Reinterpret(const Rewrite& rewrite, uint32_t id) {
  ModuleEditor& module = rewrite.module;
  const Type& type = module.TypeOf(id);
  if (type.is_double()) return rewrite.values.Unpack(id);
  Doubles results;
  if (type.width == 64) {
    for (const auto [high, low] : rewrite.values.UnpackIntegers(id, /*as_signed=*/false)) {
      results.push_back(F64{high, low});
    }
    return results;
  }
  const uint32_t count = type.width * type.rows / 32;
  if (!IsWords(type)) id = module.Emit(OpBitcast, module.WordsType(count), {id});
  const auto word = [&](uint32_t i) {
    return ValueOf<U32>(module.Emit(OpCompositeExtract, module.WordType(), {id, i}));
  };
  for (uint32_t i = 0; i < count; i += 2) results.push_back(F64{word(i + 1), word(i)});
  return results;
}

void Bitcast(const Rewrite& rewrite) {
  ModuleEditor& module = rewrite.module;
  const Type& type = rewrite.result_type();
  if (type.width == 0 || rewrite.ArgumentType(0).width == 0) {
    return module.Refuse(rewrite.site, "it casts between a pointer and doubles");
  }
  const Doubles bits = Reinterpret(rewrite, rewrite.Argument(0));
  if (type.is_double()) return rewrite.Return(bits);
  if (type.width == 64) {
    std::vector<U64> integers;
    for (const F64 x : bits) integers.push_back({x.high, x.low});
    return rewrite.Return(rewrite.values.PackIntegers(rewrite.site.type_id(), integers));
  }
  Ids words;
  for (const F64 x : bits) words.insert(words.end(), {IdOf(x.low), IdOf(x.high)});
  const uint32_t vector =
      rewrite.values.Compose(module.WordsType(static_cast<uint32_t>(words.size())), words);
  rewrite.Return(IsWords(type) ? vector : module.Emit(OpBitcast, rewrite.site.type_id(), {vector}));
}

}  // namespace

// Without the Float16 capability a half can only be stored or converted, so it goes through a
// float, which holds it exactly.
Doubles Widen(const Rewrite& rewrite, uint32_t id) {
  ModuleEditor& module = rewrite.module;
  const Type& type = module.TypeOf(id);
  if (type.is_double()) return rewrite.values.Unpack(id);
  const bool as_half = type.width == 16 && module.Has(spv::Capability::Float16);
  if (type.width == 16 && !as_half) {
    id = module.Execute(OpFConvert, module.VectorType(module.FloatType(), type.rows),
                        IdOperands({id}));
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
  ModuleEditor& module = rewrite.module;
  const Type& type = module.type(type_id);
  const Rounding rounding = RoundingOf(module, rewrite.site, type.width);
  const bool through_float = type.width == 16 && !module.Has(spv::Capability::Float16);
  const uint32_t scalar = through_float ? module.FloatType() : type.scalar;
  Ids results;
  for (const F64 x : components) {
    if (type.width == 32) {
      results.push_back(module.Emit(OpBitcast, scalar, {IdOf(ToFloatBits(x, rounding))}));
      continue;
    }
    const uint32_t bits = IdOf(ToHalfBits(x, rounding));
    const uint32_t pair_type = module.VectorType(scalar, 2);
    const uint32_t pair = through_float ? module.Emit(OpExtInst, pair_type,
                                                      {module.emitter().declarations().GlslImport(),
                                                       GLSLstd450UnpackHalf2x16, bits})
                                        : module.Emit(OpBitcast, pair_type, {bits});
    results.push_back(module.Emit(OpCompositeExtract, scalar, {pair, 0}));
  }
  if (!through_float) return rewrite.values.Compose(type_id, results);
  return module.Emit(OpFConvert, type_id,
                     {rewrite.values.Compose(module.VectorType(scalar, type.rows), results)});
}

Rules ConversionRules() {
  return {
      {OpConvertSToF, FromIntegers(/*is_signed=*/true)},
      {OpConvertUToF, FromIntegers(/*is_signed=*/false)},
      {OpConvertFToS, ToIntegers},
      {OpConvertFToU, ToIntegers},
      {OpFConvert, ConvertWidth},
      {OpBitcast, Bitcast},
      {GLSLstd450PackDouble2x32, Bitcast},
      {GLSLstd450UnpackDouble2x32, Bitcast},
  };
}

}  // namespace spirv_fix_f64::emulate
