#include "passes/compact/leaves.h"

#include <algorithm>

#include "source/spirv_constant.h"

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

constexpr size_t kMostLeaves = 256;

bool CanCastAddresses(const Module& module) {
  return module.version() >= SPV_SPIRV_VERSION_WORD(1, 5) ||
         std::ranges::any_of(module.Preamble({OpExtension}), [](const Instruction* extension) {
           return TextOf(*extension, 0) == "SPV_KHR_physical_storage_buffer";
         });
}

}  // namespace

uint32_t Append(Module& module, Code& code, spv::Op opcode, uint32_t type, const Ids& operands) {
  return code.emplace_back(module.Make(opcode, type, TypedOperands(opcode, operands)))->result_id();
}

Leaves::Leaves(Module& module)
    : module_(module),
      word_type_(module.WordType()),
      pair_type_(module.WordsType(2)),
      can_cast_addresses_(CanCastAddresses(module)) {}

bool Leaves::FitsOneCell(uint32_t id) const {
  const Type& type = module_.type(id);
  // As words, since SwiftShader crashes on an address that a loop carries along.
  if (type.storage == spv::StorageClass::PhysicalStorageBuffer) return can_cast_addresses_;
  return id == pair_type_ || type.opcode == OpTypeBool ||
         (type.is_scalar() && (type.width == 32 || type.width == 64));
}

Ids Leaves::MembersOf(uint32_t id) const {
  const Type& type = module_.type(id);
  if (type.opcode == OpTypeStruct) return OperandsOf(module_.definition(id));
  const uint32_t count = type.is_matrix()   ? type.columns
                         : type.is_vector() ? type.rows
                         : type.opcode == OpTypeArray
                             ? module_.ConstantValue(type.length).value_or(0)
                             : 0;
  return Ids(count <= kMostLeaves ? count : 0, type.element);
}

const Ids& Leaves::Of(uint32_t type) {
  if (const auto known = leaves_.find(type); known != leaves_.end()) return known->second;
  if (module_.type(type).opcode == OpTypeVoid) return leaves_[type];
  Ids leaves;
  for (const uint32_t member : FitsOneCell(type) ? Ids() : MembersOf(type)) {
    leaves.insert(leaves.end(), Of(member).begin(), Of(member).end());
    if (!Fits(member) || leaves.size() > kMostLeaves) return leaves_[type] = {type};
  }
  return leaves_[type] = leaves.empty() ? Ids{type} : leaves;
}

Ids Leaves::Of(const Ids& types) {
  Ids leaves;
  for (const uint32_t type : types) leaves.insert(leaves.end(), Of(type).begin(), Of(type).end());
  return leaves;
}

bool Leaves::Fits(uint32_t type) { return Of(type).empty() || FitsOneCell(Of(type)[0]); }

Leaves::Part Leaves::Locate(uint32_t type, const Ids& indices) {
  size_t first = 0;
  auto index = indices.begin();
  for (; index != indices.end() && !IsLeaf(type); ++index) {
    const Ids members = MembersOf(type);
    if (*index >= members.size()) break;
    for (uint32_t i = 0; i < *index; ++i) first += Of(members[i]).size();
    type = members[*index];
  }
  return {first, type, {index, indices.end()}};
}

uint32_t Leaves::CellType(uint32_t leaf) const {
  if (!FitsOneCell(leaf) || leaf == pair_type_) return leaf;
  return module_.type(leaf).width == 64 || module_.type(leaf).is_pointer() ? pair_type_
                                                                           : word_type_;
}

std::vector<size_t> Leaves::CellWidths(const Ids& leaves) const {
  std::vector<size_t> widths;
  for (size_t i = 0; i < leaves.size(); i += widths.back()) {
    const bool is_pair =
        i + 1 < leaves.size() && leaves[i] == word_type_ && leaves[i + 1] == word_type_;
    widths.push_back(is_pair ? 2 : 1);
  }
  return widths;
}

Ids Leaves::Split(Code& code, uint32_t value, uint32_t type) {
  if (IsLeaf(type)) return {value};
  Ids leaves;
  uint32_t index = 0;
  for (const uint32_t member : MembersOf(type)) {
    const uint32_t part = Append(module_, code, OpCompositeExtract, member, {value, index++});
    for (const uint32_t leaf : Split(code, part, member)) leaves.push_back(leaf);
  }
  return leaves;
}

uint32_t Leaves::Join(Code& code, std::span<const uint32_t> leaves, uint32_t type) {
  if (IsLeaf(type)) return leaves[0];
  Ids parts;
  for (const uint32_t member : MembersOf(type)) {
    parts.push_back(Join(code, leaves.first(Of(member).size()), member));
    leaves = leaves.subspan(Of(member).size());
  }
  return Append(module_, code, OpCompositeConstruct, type, parts);
}

uint32_t Leaves::Convert(Code& code, uint32_t value, uint32_t from, uint32_t to) {
  if (from == to) return value;
  if (module_.type(from).opcode == OpTypeBool) {
    return Append(module_, code, OpSelect, to,
                  {value, module_.WordConstant(1), module_.WordConstant(0)});
  }
  if (module_.type(to).opcode == OpTypeBool) {
    return Append(module_, code, OpINotEqual, to, {value, module_.WordConstant(0)});
  }
  return Append(module_, code, OpBitcast, to, {value});
}

}  // namespace spirv_fix_f64::compact
