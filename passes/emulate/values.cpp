#include "passes/emulate/values.h"

namespace spirv_fix_f64::emulate {

Doubles Values::Unpack(uint32_t id) {
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  const Instruction& definition = *module_.definition(id);
  const Type& type = module_.TypeOf(id);
  if (definition.opcode() == OpConstantNull) return Doubles(type.size(), F64(0.0));
  if (definition.opcode() == OpConstant) {
    const auto& words = definition.GetInOperand(0).words;
    return {F64{U32(words[1]), U32(words[0])}};
  }
  if (type.opcode == OpTypeFloat) return {UnpackDouble(id)};

  Doubles components;
  if (definition.opcode() == OpConstantComposite) {
    for (uint32_t i = 0; i < definition.NumInOperands(); ++i) {
      for (const F64 part : Unpack(definition.GetSingleWordInOperand(i)))
        components.push_back(part);
    }
    return components;
  }
  for (uint32_t column = 0; column < type.columns; ++column) {
    for (uint32_t row = 0; row < type.rows; ++row) {
      const Ids path = type.opcode == OpTypeMatrix ? Ids{id, column, row} : Ids{id, row};
      components.push_back(UnpackDouble(module_.Emit(OpCompositeExtract, type.scalar, path)));
    }
  }
  return components;
}

uint32_t Values::Pack(uint32_t type_id, const Doubles& components) {
  const Type& type = module_.type(type_id);
  if (type.opcode == OpTypeFloat) return PackDouble(components[0]);
  const uint32_t step = module_.type(type.element).size();
  Ids parts;
  for (auto part = components.begin(); part != components.end(); part += step) {
    parts.push_back(Pack(type.element, Doubles(part, part + step)));
  }
  return module_.Emit(OpCompositeConstruct, type_id, parts);
}

F64 Values::UnpackDouble(uint32_t id) {
  if (module_.doubles_are_int64()) id = module_.Emit(OpBitcast, module_.WordsType(2), {id});
  return FromWordVector(id);
}

uint32_t Values::PackDouble(F64 value) {
  const uint32_t words = ToWordVector(value);
  return module_.doubles_are_int64() ? module_.Emit(OpBitcast, module_.double_type(), {words})
                                     : words;
}

F64 Values::FromWordVector(uint32_t id) {
  const auto word = [&](uint32_t index) {
    return ValueOf<U32>(module_.Emit(OpCompositeExtract, module_.WordType(), {id, index}));
  };
  return F64{word(1), word(0)};
}

uint32_t Values::ToWordVector(F64 value) {
  const Ids words = {IdOf(value.low), IdOf(value.high)};
  return module_.Emit(OpCompositeConstruct, module_.WordsType(2), words);
}

Ids Values::Components(uint32_t id) {
  const Type& type = module_.TypeOf(id);
  if (type.opcode != OpTypeVector) return {id};
  const Instruction& definition = *module_.definition(id);
  Ids components;
  for (uint32_t i = 0; i < type.rows; ++i) {
    components.push_back(definition.opcode() == OpConstantComposite
                             ? definition.GetSingleWordInOperand(i)
                             : module_.Emit(OpCompositeExtract, type.scalar, {id, i}));
  }
  return components;
}

uint32_t Values::Compose(uint32_t type, const Ids& components) {
  return components.size() == 1 ? components[0]
                                : module_.Emit(OpCompositeConstruct, type, components);
}

std::vector<U64> Values::UnpackIntegers(uint32_t id, bool as_signed) {
  const Type& type = module_.TypeOf(id);
  std::vector<U64> integers;
  for (uint32_t component : Components(id)) {
    if (type.width == 64) {
      const F64 words = FromWordVector(module_.Emit(OpBitcast, module_.WordsType(2), {component}));
      integers.push_back({words.high, words.low});
      continue;
    }
    if (type.width != 32) {
      component =
          module_.Emit(as_signed ? OpSConvert : OpUConvert, module_.WordType(), {component});
    }
    const auto constant = module_.ConstantValue(component);
    const U32 low = constant ? U32(*constant)
                    : type.width == 32 && type.is_signed
                        ? ValueOf<U32>(module_.Emit(OpBitcast, module_.WordType(), {component}))
                        : ValueOf<U32>(component);
    integers.push_back({as_signed ? Bits(Signed(low) >> 31) : U32(0), low});
  }
  return integers;
}

uint32_t Values::PackIntegers(uint32_t type_id, const std::vector<U64>& components) {
  const Type& type = module_.type(type_id);
  Ids ids;
  for (const auto [high, low] : components) {
    if (type.width == 64) {
      ids.push_back(module_.Emit(OpBitcast, type.scalar, {ToWordVector(F64{high, low})}));
    } else if (type.width == 32 && !type.is_signed) {
      ids.push_back(IdOf(low));
    } else {
      ids.push_back(
          module_.Emit(type.width == 32 ? OpBitcast : OpSConvert, type.scalar, {IdOf(low)}));
    }
  }
  return Compose(type_id, ids);
}

U32 Values::Index(uint32_t id) {
  if (const auto constant = module_.ConstantValue(id)) return *constant;
  // What the emitter made is a word already.
  if (module_.definition(id) == nullptr) return ValueOf<U32>(id);
  return UnpackIntegers(id, /*as_signed=*/false)[0].low;
}

F64 Choose(const Doubles& components, U32 index) {
  F64 chosen = components[0];
  for (uint32_t i = 1; i < components.size(); ++i) {
    chosen = Select(index == i, components[i], chosen);
  }
  return chosen;
}

}  // namespace spirv_fix_f64::emulate
