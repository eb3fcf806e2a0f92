#include "passes/webgpu/places.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "ir/code.h"

namespace spirv_fix_f64::webgpu {
namespace {

using enum spv::Op;
using spv::Decoration;

constexpr uint32_t kUniformAlignment = 16;

uint32_t RoundUp(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

struct Natural {
  uint32_t size;
  uint32_t alignment;
};

// Nothing if the place is laid out otherwise.
std::optional<Natural> NaturalOf(const Module& module, const Place& place, bool is_uniform) {
  const Type& type = module.type(place.type);
  if (!IsAggregate(type)) {
    const uint32_t size = type.rows * type.width / 8;
    const uint32_t alignment = std::bit_ceil(size);
    if (!type.is_matrix()) return Natural{size, alignment};
    if (place.is_row_major || place.matrix_stride != alignment) return {};
    return Natural{type.columns * alignment, alignment};
  }
  const uint32_t count = CountOf(module, place.type);
  if (is_uniform && place.offset % kUniformAlignment != 0) return {};
  if (type.is_array()) {
    const auto element = NaturalOf(module, place.At(module, 0), is_uniform);
    const uint32_t stride = place.Stride(module);
    if (!element || stride != RoundUp(element->size, element->alignment)) return {};
    if (is_uniform && stride % kUniformAlignment != 0) return {};
    return Natural{count * stride, element->alignment};
  }
  Natural whole = {0, 1};
  uint32_t earliest = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Place member = place.At(module, i);
    const auto part = NaturalOf(module, member, is_uniform);
    const uint32_t offset = member.offset - place.offset;
    if (!part || offset != RoundUp(whole.size, part->alignment) || offset < earliest) return {};
    whole = {offset + part->size, std::max(whole.alignment, part->alignment)};
    if (is_uniform && IsAggregate(module.type(member.type))) {
      earliest = RoundUp(whole.size, kUniformAlignment);
    }
  }
  return Natural{RoundUp(whole.size, whole.alignment), whole.alignment};
}

}  // namespace

uint32_t CountOf(const Module& module, uint32_t type) {
  return module.type(type).is_vector() ? module.type(type).rows
                                       : PartCount(module, type).value_or(0);
}

bool HasNaturalLayout(const Module& module, uint32_t type, bool is_uniform) {
  return NaturalOf(module, {type, false}, is_uniform).has_value();
}

uint32_t Place::Stride(const Module& module) const {
  const Type& whole = module.type(type);
  if (is_packed) return Place{whole.element, true}.Size(module);
  if (whole.is_array()) return module.DecorationValue(type, Decoration::ArrayStride);
  return whole.is_matrix() != is_row_major ? matrix_stride : kWordBytes;
}

uint32_t Place::Size(const Module& module) const {
  const Type& whole = module.type(type);
  if (whole.is_scalar()) return kWordBytes;
  const uint32_t count = CountOf(module, type);
  if (whole.opcode != OpTypeStruct) {
    const uint32_t stride = Stride(module);
    if (count == 0 || is_packed) return count * stride;
    return (count - 1) * stride + At(module, 0).Size(module);
  }
  uint32_t size = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Place member =
        is_packed ? Place{module.PartType(type, i), true, offset + size} : At(module, i);
    size = std::max(size, member.offset - offset + member.Size(module));
  }
  return size;
}

Place Place::At(const Module& module, uint32_t index) const {
  Place part = *this;
  part.type = module.PartType(type, index);
  if (module.type(type).opcode != OpTypeStruct) {
    part.offset += index * Stride(module);
  } else if (is_packed) {
    for (uint32_t i = 0; i < index; ++i) {
      part.offset += Place{module.PartType(type, i), true}.Size(module);
    }
  } else {
    part.offset += module.DecorationValue(type, Decoration::Offset, index);
    part.matrix_stride = module.DecorationValue(type, Decoration::MatrixStride, index);
    part.is_row_major = module.type(module.WithoutArrays(part.type)).is_matrix() &&
                        module.FindDecoration(type, Decoration::RowMajor, index) != nullptr;
  }
  return part;
}

Place Place::AtComputed(const Module& module, uint32_t id) const {
  if (const auto index = module.ConstantValue(id)) return At(module, *index);
  Place part = At(module, 0);
  part.steps.emplace_back(id, Stride(module));
  return part;
}

void Place::ListScalars(const Module& module, std::vector<Place>& scalars) const {
  if (module.type(type).is_scalar()) scalars.push_back({type, is_packed, offset});
  for (uint32_t i = 0; i < CountOf(module, type); ++i) At(module, i).ListScalars(module, scalars);
}

}  // namespace spirv_fix_f64::webgpu
