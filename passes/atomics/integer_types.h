// The types that hold the same bytes as those of doubles, at the same offsets, in integers.
#pragma once

#include <map>
#include <tuple>

#include "passes/atomics/site.h"

namespace spirv_fix_f64::atomics {

class IntegerTypes {
 public:
  IntegerTypes(Module& module, Cell cell, bool has_layout)
      : module_(module), cell_(cell), has_layout_(has_layout) {}

  // A double becomes a cell, and a vector or matrix an array. A row-major matrix stays as it is.
  uint32_t Of(uint32_t type, uint32_t matrix_stride = 0);
  // Like the pointer type `model`, but to `pointee`.
  uint32_t PointerLike(uint32_t model, uint32_t pointee);

 private:
  uint32_t Make(uint32_t type, uint32_t matrix_stride);
  uint32_t Words();
  uint32_t Array(uint32_t element, uint32_t length, uint32_t stride);
  uint32_t Struct(uint32_t type);
  void CopyAnnotations(uint32_t from, uint32_t to);

  Module& module_;
  Cell cell_;
  bool has_layout_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> types_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> pointers_;
};

}  // namespace spirv_fix_f64::atomics
