#include "passes/emulate/values.h"

#include <stdexcept>

#include "ir/components.h"

namespace spirv_fix_f64::emulate {
namespace {

void Require(bool fits) {
  if (!fits) throw std::out_of_range("a value does not fit its type");
}

}  // namespace

Doubles Values::Unpack(uint32_t id) {
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  // A math call may take an earlier equal of its operand.
  if (const auto deferred = deferred_.find(id); deferred != deferred_.end())
    return Emit(deferred->second);
  const Instruction& definition = module_.definition(id);
  const Type& type = module_.TypeOf(id);
  Require(type.width == 64);
  if (definition.opcode() == OpConstantNull) return Doubles(type.size(), F64(0.0));
  if (definition.opcode() == OpConstant) {
    const auto& words = definition.GetInOperand(0).words;
    Require(words.size() == 2);
    return {F64{U32(words[1]), U32(words[0])}};
  }
  if (type.is_scalar()) return {UnpackDouble(id)};

  Doubles components;
  if (definition.opcode() == OpConstantComposite) {
    for (const uint32_t part : OperandsOf(definition)) {
      Require(module_.TypeIdOf(part) == type.element);
      for (const F64 component : Unpack(part)) components.push_back(component);
    }
    Require(components.size() == type.size());
    return components;
  }
  for (uint32_t column = 0; column < type.columns; ++column) {
    for (uint32_t row = 0; row < type.rows; ++row) {
      const Ids path = type.is_matrix() ? Ids{id, column, row} : Ids{id, row};
      components.push_back(UnpackDouble(module_.Emit(OpCompositeExtract, type.scalar, path)));
    }
  }
  return components;
}

Expressions Values::ExpressionsOf(uint32_t id) {
  if (const auto deferred = deferred_.find(id); deferred != deferred_.end())
    return deferred->second;
  const Doubles components = Unpack(id);
  return {components.begin(), components.end()};
}

uint32_t Values::Pack(uint32_t type_id, const Doubles& components) {
  const Type& type = module_.type(type_id);
  Require(type.width == 64 && components.size() == type.size());
  if (type.is_scalar()) return PackScalar(type_id, components[0]);
  const uint32_t step = module_.type(type.element).size();
  Ids parts;
  for (size_t first = 0; first < components.size(); first += step) {
    parts.push_back(Pack(type.element, components.Slice(first, step)));
  }
  return module_.Emit(OpCompositeConstruct, type_id, parts);
}

F64 Values::UnpackDouble(uint32_t id) {
  if (module_.IsWhole(module_.TypeOf(id))) id = module_.Emit(OpBitcast, module_.WordsType(2), {id});
  return AsDouble(FromWordVector(id));
}

uint32_t Values::PackScalar(uint32_t type, F64 value) {
  const uint32_t words = ToWordVector(BitsOf(value));
  return module_.IsWhole(module_.type(type)) ? module_.Emit(OpBitcast, type, {words}) : words;
}

Checked<uint32_t> Values::Components(uint32_t id) {
  const uint32_t count = module_.TypeOf(id).rows;
  Require(count != 0 && count <= kMaxComponents);
  Checked<uint32_t> components;
  for (uint32_t i = 0; i < count; ++i) components.push_back(Component(id, i));
  return components;
}

uint32_t Values::Compose(uint32_t type, const Ids& components) {
  return module_.type(type).is_vector() ? module_.Emit(OpCompositeConstruct, type, components)
                                        : components.at(0);
}

Checked<U64> Values::UnpackIntegers(uint32_t id, bool as_signed) {
  Checked<U64> integers;
  if (module_.TypeOf(id).width == 64) {
    for (const F64 component : Unpack(id)) integers.push_back(BitsOf(component));
    return integers;
  }
  for (const uint32_t component : Components(id)) {
    integers.push_back(UnpackInteger(component, as_signed));
  }
  return integers;
}

uint32_t Values::PackIntegers(uint32_t type, const Checked<U64>& components) {
  if (module_.type(type).width == 64) return Pack(type, AsDoubles(components));
  Ids ids;
  for (const U64 component : components) {
    ids.push_back(PackInteger(module_.type(type).scalar, component));
  }
  return Compose(type, ids);
}

U32 Values::Index(uint32_t id) {
  if (const auto constant = module_.ConstantValue(id)) return *constant;
  return UnpackIntegers(id, /*as_signed=*/false)[0].low;
}

Doubles Emit(const Expressions& components) {
  Doubles values;
  for (const Expression& component : components) values.push_back(component.Emit());
  return values;
}

Doubles AsDoubles(const Checked<U64>& bits) {
  Doubles doubles;
  for (const U64 component : bits) doubles.push_back(AsDouble(component));
  return doubles;
}

F64 Choose(const Doubles& components, U32 index) {
  F64 chosen = components[0];
  for (uint32_t i = 1; i < components.size(); ++i) {
    chosen = Select(index == i, components[i], chosen);
  }
  return chosen;
}

}  // namespace spirv_fix_f64::emulate
