// What a type is made of, as it was declared.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/instruction.h"

namespace spirv_fix_f64 {

class Module;

// Every Vulkan device with long vectors allows this many components.
inline constexpr uint32_t kMaxComponents = 1024;

struct Type {
  // These three hold for scalars, vectors and matrices.
  bool IsFloat(uint32_t bits) const { return is_float && width == bits && !encoding; }
  bool is_double() const { return IsFloat(64); }
  bool is_integer() const { return !is_float && width != 0; }

  bool is_scalar() const { return scalar != 0 && element == 0; }
  bool is_vector() const { return opcode == spv::Op::OpTypeVector || opcode == kOpTypeVectorIdEXT; }
  bool is_matrix() const { return opcode == spv::Op::OpTypeMatrix; }
  bool is_array() const {
    return opcode == spv::Op::OpTypeArray || opcode == spv::Op::OpTypeRuntimeArray;
  }
  bool is_pointer() const {
    return opcode == spv::Op::OpTypePointer || opcode == spv::Op::OpTypeUntypedPointerKHR;
  }
  // Only SPV_EXT_long_vector allows these in a shader.
  bool is_long_vector() const {
    return opcode == kOpTypeVectorIdEXT ||
           (opcode == spv::Op::OpTypeVector && (rows < 2 || rows > 4));
  }
  uint32_t size() const { return rows * columns; }

  // OpNop if the id is no type.
  spv::Op opcode = spv::Op::OpNop;
  // Of a vector, matrix, array or typed pointer.
  uint32_t element = 0;
  // The id of the length of an array, or of a vector that has it as an id.
  uint32_t length = 0;
  spv::StorageClass storage = spv::StorageClass::Max;

  // These describe the components of a scalar, vector or matrix.
  uint32_t scalar = 0;
  uint32_t width = 0;
  bool is_float = false;
  bool is_signed = false;
  // Of a float that is not IEEE 754's, such as bfloat16.
  std::optional<uint32_t> encoding;
  // 0 if a specialization constant gives the number.
  uint32_t rows = 1;
  uint32_t columns = 1;

  // A type that we cannot look into, such as a cooperative matrix or one that is newer than we
  // are. Its `element` is the first type that it names.
  bool is_opaque = false;

  // These cover members and elements at any depth, but not what pointers point to.
  bool holds_doubles = false;
  uint32_t largest_scalar_bytes = 8;
  uint32_t depth = 0;
};

// `module` knows the types and constants before `declaration`.
Type DescribeType(const Module& module, const Instruction& declaration);

}  // namespace spirv_fix_f64
