#include "ir/types.h"

#include <algorithm>

#include "ir/module.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

Type Number(const Instruction& declaration) {
  const spv::Op opcode = declaration.opcode();
  Type type;
  type.scalar = declaration.result_id();
  type.width = opcode == OpTypeBool ? 0 : WordOf(declaration, 0);
  type.is_float = opcode == OpTypeFloat;
  type.is_signed = opcode == OpTypeInt && WordOf(declaration, 1) != 0;
  if (type.is_float && declaration.NumInOperands() > 1) type.encoding = WordOf(declaration, 1);
  type.holds_doubles = type.is_double();
  type.largest_scalar_bytes = type.width / 8;
  return type;
}

Type Opaque(const Module& module, const Instruction& declaration) {
  Type type;
  type.is_opaque = true;
  for (const Ids& words : {OperandsOf(declaration), UnknownWordsOf(declaration)}) {
    for (const uint32_t word : words) {
      if (type.element == 0 && module.type(word).opcode != OpNop) type.element = word;
      type.holds_doubles |= module.type(word).holds_doubles;
    }
  }
  return type;
}

Type VectorOrMatrix(const Module& module, const Instruction& declaration) {
  const bool is_matrix = declaration.opcode() == OpTypeMatrix;
  Type type = module.type(WordOf(declaration, 0));
  if (is_matrix ? !type.is_vector() : !type.is_scalar()) return Opaque(module, declaration);
  type.element = WordOf(declaration, 0);
  uint32_t count = WordOf(declaration, 1);
  if (declaration.opcode() == kOpTypeVectorIdEXT) {
    type.length = count;
    count = module.ConstantValue(count).value_or(0);
  }
  (is_matrix ? type.columns : type.rows) = count;
  return type;
}

Type Aggregate(const Module& module, const Instruction& declaration) {
  Type type;
  Ids parts = OperandsOf(declaration);
  if (declaration.opcode() != OpTypeStruct) {
    type.element = parts[0];
    if (declaration.opcode() == OpTypeArray) type.length = parts[1];
    parts.resize(1);
  }
  type.largest_scalar_bytes = 1;
  for (const uint32_t id : parts) {
    const Type& part = module.type(id);
    type.holds_doubles |= part.holds_doubles;
    type.largest_scalar_bytes = std::max(type.largest_scalar_bytes, part.largest_scalar_bytes);
    type.depth = std::max(type.depth, part.depth + 1);
  }
  return type;
}

}  // namespace

Type DescribeType(const Module& module, const Instruction& declaration) {
  const spv::Op opcode = declaration.opcode();
  Type type;
  if (opcode == OpTypeInt || opcode == OpTypeFloat || opcode == OpTypeBool) {
    type = Number(declaration);
  } else if (opcode == OpTypeVector || opcode == kOpTypeVectorIdEXT || opcode == OpTypeMatrix) {
    type = VectorOrMatrix(module, declaration);
  } else if (opcode == OpTypeStruct || opcode == OpTypeArray || opcode == OpTypeRuntimeArray) {
    type = Aggregate(module, declaration);
  } else if (opcode == OpTypePointer || opcode == OpTypeUntypedPointerKHR) {
    type.storage = spv::StorageClass(WordOf(declaration, 0));
    if (opcode == OpTypePointer) type.element = WordOf(declaration, 1);
  } else if (opcode != OpTypeFunction && opcode != OpTypeVoid) {
    type = Opaque(module, declaration);
  }
  type.opcode = opcode;
  return type;
}

}  // namespace spirv_fix_f64
