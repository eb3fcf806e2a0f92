#include "ir/integers.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

}  // namespace

TracedInteger UnpackInteger(uint32_t id, bool is_signed) {
  Emitter& emitter = Emitter::Current();
  Module& module = emitter.module();
  const Type& type = module.TypeOf(id);
  if (type.width == 64) return FromWordVector(emitter.Emit(OpBitcast, module.WordsType(2), {id}));
  if (type.width != 32) {
    id = emitter.Emit(is_signed ? OpSConvert : OpUConvert, module.WordType(), {id});
  } else if (type.is_signed && !module.ConstantValue(id)) {
    id = emitter.Emit(OpBitcast, module.WordType(), {id});
  }
  const auto constant = module.ConstantValue(id);
  const TracedWord low = constant ? TracedWord(*constant) : ValueOf<TracedWord>(id);
  return {is_signed ? SignMask(low) : TracedWord(0), low};
}

uint32_t PackInteger(uint32_t type_id, TracedInteger value) {
  Emitter& emitter = Emitter::Current();
  const Type& type = emitter.module().type(type_id);
  if (type.width == 64) return emitter.Emit(OpBitcast, type_id, {ToWordVector(value)});
  if (type.width == 32 && !type.is_signed) return IdOf(value.low);
  return emitter.Emit(type.width == 32 ? OpBitcast : OpSConvert, type_id, {IdOf(value.low)});
}

uint32_t ToWordVector(TracedInteger words) {
  Emitter& emitter = Emitter::Current();
  return emitter.Emit(OpCompositeConstruct, emitter.module().WordsType(2),
                      {IdOf(words.low), IdOf(words.high)});
}

TracedInteger FromWordVector(uint32_t vector) {
  Emitter& emitter = Emitter::Current();
  const auto word = [&](uint32_t index) {
    return ValueOf<TracedWord>(
        emitter.Emit(OpCompositeExtract, emitter.module().WordType(), {vector, index}));
  };
  return {word(1), word(0)};
}

}  // namespace spirv_fix_f64
