// Applies a scalar lowering to each component, so that no algorithm knows of vectors.
#pragma once

#include <cstdint>
#include <functional>

#include "passes/definitions.h"
#include "passes/emit/emitter.h"

namespace spirv_fix_f64 {

// A scalar stands for all its components.
inline uint32_t Component(uint32_t value, Shape shape, uint32_t index) {
  if (shape.size == 1) return value;
  return Emitter::Current().Emit(spv::Op::OpCompositeExtract, shape.component_type, {value, index});
}

inline uint32_t FromComponents(uint32_t type, Shape shape,
                               const std::function<uint32_t(uint32_t index)>& component) {
  Ids components;
  for (uint32_t i = 0; i < shape.size; ++i) components.push_back(component(i));
  if (shape.size == 1) return components[0];
  return Emitter::Current().Emit(spv::Op::OpCompositeConstruct, type, components);
}

}  // namespace spirv_fix_f64
