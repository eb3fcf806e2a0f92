#include "ir/components.h"

#include "ir/integers.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Up to here a copy for each component is faster than a loop, whose vectors need memory.
constexpr uint32_t kMaxUnrolled = 16;

uint32_t Loop(uint32_t type, const Ids& operands, const ScalarCode& code) {
  Emitter& emitter = Emitter::Current();
  Module& module = emitter.module();
  const Type& vector = module.type(type);
  const TracedWord length =
      vector.length == 0 ? vector.rows : UnpackInteger(vector.length, /*is_signed=*/false).low;
  // The state is the index, and the result so far.
  const auto holds = [&](const Ids& state) { return IdOf(ValueOf<TracedWord>(state[0]) < length); };
  const auto step = [&](const Ids& state) {
    Ids components = operands;
    for (uint32_t& id : components) {
      const Type& operand = module.TypeOf(id);
      if (operand.is_vector())
        id = emitter.Emit(OpVectorExtractDynamic, operand.scalar, {id, state[0]});
    }
    const uint32_t result =
        emitter.Emit(OpVectorInsertDynamic, type, {state[1], code(components), state[0]});
    return Ids{IdOf(ValueOf<TracedWord>(state[0]) + 1), result};
  };
  const Ids start = {module.WordConstant(0), module.DeclareOnce(OpConstantNull, type, {})};
  return emitter.While({module.WordType(), type}, start, holds, step)[1];
}

}  // namespace

uint32_t Component(uint32_t value, uint32_t index) {
  Emitter& emitter = Emitter::Current();
  Module& module = emitter.module();
  const Type& type = module.TypeOf(value);
  if (!type.is_vector()) return value;
  const Instruction& definition = module.definition(value);
  if (definition.opcode() == OpConstantNull)
    return module.DeclareOnce(OpConstantNull, type.scalar, {});
  if (definition.opcode() == OpConstantCompositeReplicateEXT) return WordOf(definition, 0);
  if (definition.opcode() == OpConstantComposite) return WordOf(definition, index);
  return emitter.Emit(OpCompositeExtract, type.scalar, {value, index});
}

uint32_t EmitForEachComponent(uint32_t type, const Ids& operands, const Ids& code_key,
                              const ScalarCode& code) {
  Emitter& emitter = Emitter::Current();
  const Module& module = emitter.module();
  const Type& result = module.type(type);
  if (!result.is_vector()) return code(operands);
  if (result.rows != 0 && result.rows <= kMaxUnrolled) {
    Ids results;
    for (uint32_t i = 0; i < result.rows; ++i) {
      Ids components = operands;
      for (uint32_t& id : components) id = Component(id, i);
      results.push_back(code(components));
    }
    return emitter.Emit(OpCompositeConstruct, type, results);
  }
  Ids types = operands;
  for (uint32_t& id : types) id = module.TypeIdOf(id);
  Ids description = code_key;
  description.push_back(type);
  description.insert(description.end(), types.begin(), types.end());
  return emitter.Call(emitter.FunctionKey(description), types, {type}, operands,
                      [&](const Ids& parameters) { return Ids{Loop(type, parameters, code)}; })[0];
}

}  // namespace spirv_fix_f64
