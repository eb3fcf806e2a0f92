// Where values lie in a buffer, by the module's decorations and by WGSL's rules.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64::webgpu {

inline constexpr uint32_t kWordBytes = 4;

// Whether WGSL, which has no offsets or strides in what naga writes, gives a buffer of this type
// the layout that the module does. The rules of uniform buffers are stricter.
bool HasNaturalLayout(const Module& module, uint32_t type, bool is_uniform);

// A value in a variable. All distances are in bytes.
struct Place {
  // A member, element, column or component.
  Place At(const Module& module, uint32_t index) const;
  // The same for the id of an index.
  Place AtComputed(const Module& module, uint32_t id) const;
  // Of the parts of anything but a struct.
  uint32_t Stride(const Module& module) const;
  // How far the value reaches past `offset`. Of a runtime array, 0.
  uint32_t Size(const Module& module) const;
  // Appends the offsets of its scalars, in the order of the type.
  void ListScalars(const Module& module, std::vector<Place>& scalars) const;

  uint32_t type;
  // Workgroup memory has no layout, so its scalars follow each other.
  bool is_packed;
  uint32_t offset = 0;
  // Each computed index, with its stride.
  std::vector<std::pair<uint32_t, uint32_t>> steps = {};
  // Of the matrices within.
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

// The number of members, elements, columns or components. A runtime array and a scalar have none.
uint32_t CountOf(const Module& module, uint32_t type);

}  // namespace spirv_fix_f64::webgpu
