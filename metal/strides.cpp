#include "metal/strides.h"

#include <algorithm>
#include <bit>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "metal/buffer_values.h"
#include "metal/elements.h"
#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::Decoration;

// A type where it lies. A matrix gets its layout from the member that holds it.
struct Member {
  uint32_t type;
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
  // The bytes up to the next member or element, if there is one.
  std::optional<uint32_t> room = {};

  Member Holding(uint32_t element) const { return {element, 0, matrix_stride, is_row_major}; }
};

// In the order of their offsets.
std::vector<Member> MembersOf(const Module& module, uint32_t type) {
  std::vector<Member> members;
  for (const uint32_t part : OperandsOf(module.definition(type))) members.push_back({part});
  for (const Instruction* annotation : module.annotations(type)) {
    const auto index = MemberOf(*annotation);
    if (!index) continue;
    Member& member = members.at(*index);
    const auto decoration = DecorationOf(*annotation);
    if (decoration == Decoration::Offset) member.offset = WordOf(*annotation, 3);
    if (decoration == Decoration::MatrixStride) member.matrix_stride = WordOf(*annotation, 3);
    member.is_row_major |= decoration == Decoration::RowMajor;
  }
  std::ranges::sort(members, {}, &Member::offset);
  for (size_t i = 1; i < members.size(); ++i) {
    members[i - 1].room = members[i].offset - members[i - 1].offset;
  }
  return members;
}

uint32_t StrideOf(const Module& module, uint32_t array) {
  return module.DecorationValue(array, Decoration::ArrayStride);
}

// From the declaration, which may have changed since `module` read it.
std::optional<uint32_t> LengthOf(const Module& module, uint32_t array) {
  const Instruction& declaration = module.definition(array);
  if (declaration.opcode() != OpTypeArray) return std::nullopt;
  return module.ConstantValue(WordOf(declaration, 1));
}

std::optional<uint64_t> SizeOf(const Module& module, const Member& member) {
  const Type& type = module.type(member.type);
  if (type.is_pointer()) return sizeof(uint64_t);
  if (type.is_matrix()) {
    return uint64_t{member.matrix_stride} * (member.is_row_major ? type.rows : type.columns);
  }
  if (type.is_array()) {
    const auto length = LengthOf(module, member.type);
    if (!length) return std::nullopt;
    return uint64_t{*length} * StrideOf(module, member.type);
  }
  if (type.opcode != OpTypeStruct) return type.rows * type.width / 8;
  const std::vector<Member> members = MembersOf(module, member.type);
  if (members.empty()) return 0;
  const auto last = SizeOf(module, members.back());
  if (!last) return std::nullopt;
  return members.back().offset + *last;
}

// Metal's, unless SPIRV-Cross packs the type.
uint32_t AlignmentOf(const Module& module, const Member& member) {
  const Type& type = module.type(member.type);
  if (type.is_pointer()) return sizeof(uint64_t);
  if (type.is_array()) return AlignmentOf(module, member.Holding(type.element));
  if (type.is_matrix()) return std::bit_ceil(member.matrix_stride);
  if (type.opcode != OpTypeStruct) return std::bit_ceil(type.rows * type.width / 8);
  uint32_t alignment = 1;
  for (const Member& part : MembersOf(module, member.type)) {
    alignment = std::max(alignment, AlignmentOf(module, part));
  }
  return alignment;
}

// Likewise; 0 if the size is not fixed.
uint64_t AlignedSizeOf(const Module& module, const Member& member) {
  const uint32_t alignment = AlignmentOf(module, member);
  return (SizeOf(module, member).value_or(0) + alignment - 1) / alignment * alignment;
}

// Whether Metal's alignment would move the member, or make it too large.
bool IsCramped(const Module& module, const Member& member) {
  return member.offset % AlignmentOf(module, member) != 0 ||
         (member.room && AlignedSizeOf(module, member) > *member.room);
}

// Whether a member that is as strictly aligned as the type keeps that alignment. SPIRV-Cross packs
// one that is cramped, such as a vector of three with a scalar after it.
bool KeepsAlignment(const Module& module, const Member& whole) {
  const uint32_t type = module.WithoutArrays(whole.type);
  if (IsCramped(module, whole)) return false;
  if (module.type(type).opcode != OpTypeStruct) return true;
  const uint32_t alignment = AlignmentOf(module, whole);
  return std::ranges::any_of(MembersOf(module, type), [&](const Member& member) {
    return AlignmentOf(module, member) == alignment && KeepsAlignment(module, member);
  });
}

// The structs that SPIRV-Cross may pack as a whole, with all that is in them.
std::set<uint32_t> PackedTypes(const Module& module, const std::set<uint32_t>& types) {
  Ids packed;
  for (const uint32_t id : types) {
    const Type& type = module.type(id);
    if (type.is_array()) {
      const Member element = {.type = type.element, .room = StrideOf(module, id)};
      if (element.room != 0 && !KeepsAlignment(module, element)) packed.push_back(id);
      continue;
    }
    for (const Member& member : MembersOf(module, id)) {
      if (IsCramped(module, member)) packed.push_back(member.type);
    }
  }
  return AggregatesIn(module, packed);
}

class Fitter {
 public:
  explicit Fitter(Module& module) : module_(module) {}

  bool Run() {
    const std::set<uint32_t> types = AggregatesIn(module_, Pointees(module_, PointsIntoBuffer));
    std::set<uint32_t> arrays;
    for (const uint32_t id : types) {
      if (module_.type(id).opcode == OpTypeStruct) {
        FitMembers(id);
      } else if (const uint32_t stride = StrideOf(module_, id); stride != 0 && !HoldsMatrices(id)) {
        Fit({module_.type(id).element}, stride);
        arrays.insert(id);
      }
    }
    const std::set<uint32_t> packed = PackedTypes(module_, types);
    std::erase_if(arrays, [&](uint32_t array) { return !NeedsPadding(array, packed); });
    WrapElements(module_, arrays);
    for (const uint32_t array : arrays) Pad(array);
    return has_shortened_;
  }

 private:
  bool HoldsMatrices(uint32_t type) const {
    return module_.type(module_.WithoutArrays(type)).is_matrix();
  }

  void FitMembers(uint32_t type) {
    for (const Member& member : MembersOf(module_, type)) {
      if (HoldsMatrices(member.type)) CheckMatrixStrides(type, member);
      if (member.room) Fit(member, *member.room);
    }
  }

  // Matrices of doubles are arrays by now. SPIRV-Cross pads the others' columns to four components.
  void CheckMatrixStrides(uint32_t holder, const Member& member) const {
    constexpr uint32_t kWidestColumn = 16;
    bool is_too_wide = member.matrix_stride > kWidestColumn;
    for (uint32_t id = member.type; module_.type(id).is_array(); id = module_.type(id).element) {
      const auto size = SizeOf(module_, member.Holding(module_.type(id).element));
      is_too_wide |= size && StrideOf(module_, id) > *size && LengthOf(module_, id) != 1;
    }
    if (!is_too_wide) return;
    throw std::runtime_error("the matrix at offset " + std::to_string(member.offset) + " of " +
                             module_.Describe(holder) +
                             " has a wider stride than Metal can give it; use std140, std430 or "
                             "scalar layout, or arrays of vectors");
  }

  // The next member may start within an array's last stride, and it stays where it is when a
  // specialization constant changes the array's length. So the array is declared with as many
  // strides as there is room for. Its last element may then lie past its end, as those of a runtime
  // array do.
  void Fit(const Member& member, uint32_t room) {
    const auto size = SizeOf(module_, member);
    if (size && *size <= room) return;
    const Type& type = module_.type(member.type);
    if (type.opcode == OpTypeStruct) {
      const Member last = MembersOf(module_, member.type).back();
      return Fit(last, room - last.offset);
    }
    Instruction* stride = module_.FindDecoration(member.type, Decoration::ArrayStride);
    if (type.opcode != OpTypeArray || stride == nullptr) return;
    const uint32_t length = room / WordOf(*stride, 2);
    SetLength(member.type, std::max(length, 1u));
    if (length > 0) return;
    // With one element, any stride will do.
    const Member element = member.Holding(type.element);
    Fit(element, room);
    stride->SetInOperand(2, {static_cast<uint32_t>(SizeOf(module_, element).value_or(room))});
  }

  void SetLength(uint32_t array, uint32_t length) {
    has_shortened_ = true;
    Instruction& declaration = module_.definition(array);
    // A constant that sizes any array is a macro, whether or not the array is used.
    module_.Declare(OpTypeArray, 0, OperandsOf(declaration));
    declaration.SetInOperand(1, {DeclareFirst(module_.WordConstant(length))});
    DeclareFirst(module_.WordType());
  }

  uint32_t DeclareFirst(uint32_t id) {
    Instruction& first = *module_.functions().types_values_begin();
    if (first.result_id() != id) module_.definition(id).InsertBefore(&first);
    return id;
  }

  bool NeedsPadding(uint32_t array, const std::set<uint32_t>& packed) const {
    const Member element = {module_.type(array).element};
    const uint32_t stride = StrideOf(module_, array);
    if (SizeOf(module_, element).value_or(stride) >= stride) return false;
    // Where the stride is only the size that alignment gives a vector or a struct, it is Metal's
    // own.
    return packed.contains(array) || packed.contains(element.type) ||
           module_.type(element.type).is_array() || AlignedSizeOf(module_, element) != stride;
  }

  // The struct that holds the element gets a member that is the stride's last byte.
  void Pad(uint32_t array) {
    const uint32_t padded = WordOf(module_.definition(array), 0);
    const uint32_t byte = DeclareFirst(module_.DeclareOnce(OpTypeInt, 0, {8, 0}));
    module_.definition(padded).AddOperand({SPV_OPERAND_TYPE_ID, {byte}});
    module_.Decorate(padded, Decoration::Offset, StrideOf(module_, array) - 1, 1);
    const auto name = [&](uint32_t member, const std::string& text) {
      module_.Annotate(OpMemberName,
                       {{SPV_OPERAND_TYPE_ID, {padded}},
                        {SPV_OPERAND_TYPE_LITERAL_INTEGER, {member}},
                        {SPV_OPERAND_TYPE_LITERAL_STRING, spvtools::utils::MakeVector(text)}});
    };
    name(0, "element");
    name(1, "stride_end");
  }

  Module& module_;
  bool has_shortened_ = false;
};

}  // namespace

std::optional<uint64_t> SizeInMemory(const Module& module, uint32_t type) {
  return SizeOf(module, {type});
}

bool FitArraysToStrides(Module& module) { return Fitter(module).Run(); }

}  // namespace spirv_fix_f64
