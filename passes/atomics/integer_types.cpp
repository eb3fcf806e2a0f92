#include "passes/atomics/integer_types.h"

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using spv::Decoration;

// SPIR-V's limit for structs. It bounds the recursion.
constexpr uint32_t kMaxTypeDepth = 255;

}  // namespace

uint32_t IntegerTypes::Of(uint32_t type, uint32_t matrix_stride) {
  if (!module_.type(type).holds_doubles) return type;
  uint32_t& made = types_[{type, matrix_stride}];
  if (made == 0) made = Make(type, matrix_stride);
  return made;
}

uint32_t IntegerTypes::PointerLike(uint32_t model, uint32_t pointee) {
  const Type& pointer = module_.type(model);
  if (pointer.element == pointee) return model;
  uint32_t& made = pointers_[{model, pointee}];
  if (made == 0) {
    made = module_.Declare(OpTypePointer, 0, {static_cast<uint32_t>(pointer.storage), pointee});
    CopyAnnotations(model, made);
  }
  return made;
}

uint32_t IntegerTypes::Make(uint32_t id, uint32_t matrix_stride) {
  const Type& type = module_.type(id);
  if (type.is_opaque || type.rows == 0 || type.depth > kMaxTypeDepth) {
    Refuse(module_, module_.definition(id), "no type of integers has the same layout");
  }
  if (type.opcode == OpTypeStruct) return Struct(id);
  if (type.is_scalar()) {
    return cell_ == Cell::kInteger ? module_.ScalarType(Scalar::kLong) : Words();
  }
  const uint32_t element = Of(type.element, type.is_array() ? matrix_stride : 0);
  if (type.is_matrix()) return Array(element, type.columns, matrix_stride);
  if (type.is_vector()) return Array(element, type.rows, sizeof(double));
  const uint32_t array = module_.Declare(
      type.opcode, 0, type.opcode == OpTypeArray ? Ids{element, type.length} : Ids{element});
  CopyAnnotations(id, array);
  return array;
}

uint32_t IntegerTypes::Words() {
  const uint32_t words = module_.Declare(OpTypeStruct, 0, Ids(2, module_.WordType()));
  for (uint32_t i = 0; has_layout_ && i < 2; ++i) {
    module_.Decorate(words, Decoration::Offset, i * sizeof(uint32_t), i);
  }
  return words;
}

uint32_t IntegerTypes::Array(uint32_t element, uint32_t length, uint32_t stride) {
  const uint32_t array = module_.Declare(OpTypeArray, 0, {element, module_.WordConstant(length)});
  if (has_layout_ && stride != 0) module_.Decorate(array, Decoration::ArrayStride, stride);
  return array;
}

uint32_t IntegerTypes::Struct(uint32_t type) {
  Ids members = OperandsOf(module_.definition(type));
  for (uint32_t i = 0; i < members.size(); ++i) {
    if (module_.FindDecoration(type, Decoration::RowMajor, i)) continue;
    members[i] = Of(members[i], module_.DecorationValue(type, Decoration::MatrixStride, i));
  }
  const uint32_t made = module_.Declare(OpTypeStruct, 0, members);
  CopyAnnotations(type, made);
  return made;
}

void IntegerTypes::CopyAnnotations(uint32_t from, uint32_t to) {
  for (const Instruction* annotation : Instructions(module_.annotations(from))) {
    const auto decoration = DecorationOf(*annotation);
    const auto member = MemberOf(*annotation);
    if (member && (decoration == Decoration::MatrixStride || decoration == Decoration::ColMajor) &&
        !module_.type(module_.WithoutArrays(module_.PartType(to, *member))).is_matrix()) {
      continue;
    }
    Operands operands(annotation->begin(), annotation->end());
    operands[0].words[0] = to;
    module_.Annotate(annotation->opcode(), operands);
  }
}

}  // namespace spirv_fix_f64::atomics
