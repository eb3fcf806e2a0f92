#include "passes/emulate/layouts.h"

#include <string>

#include "source/util/string_utils.h"

namespace spirv_fix_f64::emulate {
namespace {

using enum Form::Kind;
using spv::Decoration;

constexpr uint32_t kScalarBytes = 8;

bool HasOffsets(Layout layout) {
  return layout == Layout::kBuffer || layout == Layout::kUniformBlock;
}

uint32_t MemberCount(const Form* form) {
  return form != nullptr && form->kind == kMembers ? form->components : 1;
}

}  // namespace

Layouts::Layouts(EmulatedModule& module) : module_(module) {
  // If one Workgroup variable is a block, all must be.
  for (const Instruction* global : module.globals()) {
    const Type& pointer = module.type(global->type_id());
    if (!IsVariable(*global) || pointer.storage != spv::StorageClass::Workgroup) continue;
    // An untyped one must be a block.
    workgroup_has_layout_ |= global->opcode() == OpUntypedVariableKHR ||
                             module.FindDecoration(pointer.element, Decoration::Block) != nullptr;
  }
}

const Form* Layouts::DefaultForm(spv::StorageClass storage, uint32_t type) {
  using enum spv::StorageClass;
  switch (storage) {
    case Uniform:
    case StorageBuffer:
    case PushConstant:
    case PhysicalStorageBuffer:
    case ShaderRecordBufferKHR:
      return FormOf(type, Layout::kBuffer);
    case Workgroup:
      return FormOf(type, workgroup_has_layout_ ? Layout::kBuffer : Layout::kPrivate);
    case Input:
    case Output:
      return FormOf(type, Layout::kStageInterface);
    default:
      return nullptr;
  }
}

const Form* Layouts::UntypedForm(spv::StorageClass storage, uint32_t type) {
  if (storage == spv::StorageClass::Uniform) return FormOf(type, Layout::kUniformBlock);
  // A descriptor heap can hold plain data too.
  if (storage == spv::StorageClass::UniformConstant) return FormOf(type, Layout::kBuffer);
  return DefaultForm(storage, type);
}

const Form* Layouts::FormOf(uint32_t id, Layout layout, MatrixLayout matrix) {
  const Type& type = module_.type(id);
  if (layout == Layout::kPrivate || !module_.subject().HasVectorsIn(id) ||
      module_.target().has_doubles) {
    return nullptr;
  }
  if (type.is_vector()) return Vector(type.rows, layout);
  if (type.opcode == OpTypeStruct || !HasOffsets(layout)) matrix = {};

  const std::tuple key = {id, layout, matrix.stride, matrix.row_major};
  if (const auto found = forms_.find(key); found != forms_.end()) return &found->second;
  if (type.opcode == OpTypeStruct) return &(forms_[key] = Struct(id, layout));
  if (type.opcode == OpTypeMatrix) return &(forms_[key] = Matrix(type, layout, matrix));
  for (const Instruction* annotation : module_.annotations(id)) {
    if (annotation->opcode() == OpDecorateId) {
      module_.Refuse(
          module_.definition(id),
          "an array with vectors of " + module_.subject().plural() + " needs a literal stride");
    }
  }
  return &(forms_[key] = Array(FormOf(type.element, layout, matrix), type.length,
                               module_.DecorationValue(id, Decoration::ArrayStride), layout));
}

const Form* Layouts::Vector(uint32_t components, Layout layout) {
  const auto [entry, is_new] = vectors_.try_emplace({components, layout});
  Form& form = entry->second;
  if (!is_new) return &form;
  if (layout == Layout::kBuffer) {
    form = Array(nullptr, module_.WordConstant(components), kScalarBytes, layout);
    return &form;
  }
  form.components = components;
  if (layout == Layout::kUniformBlock) {
    // A struct of its own would be padded, and the next member may start right after a dvec3.
    form.kind = kMembers;
    return &form;
  }
  if (components < 2 || components > 4) {
    module_.Refuse("a long vector of " + module_.subject().plural(),
                   "it cannot be passed between stages");
  }
  form.kind = kLocations;
  const uint32_t location = module_.WordsType(4);
  if (components == 2) {
    form.type = location;
  } else if (layout == Layout::kVertexInput) {
    form.type = module_.Declare(OpTypeArray, 0, {location, module_.WordConstant(2)});
  } else {
    // A dvec3 leaves half of its second location to other variables.
    const uint32_t rest = module_.WordsType(2 * components - 4);
    form.type = module_.Declare(OpTypeStruct, 0, {location, rest});
  }
  return &form;
}

Form Layouts::Matrix(const Type& type, Layout layout, MatrixLayout matrix) {
  const uint32_t count = matrix.row_major ? type.rows : type.columns;
  const uint32_t components = matrix.row_major ? type.columns : type.rows;
  Form form = Array(Vector(components, layout), module_.WordConstant(count), matrix.stride, layout);
  if (matrix.row_major) form.kind = kRows;
  return form;
}

Form Layouts::Array(const Form* element, uint32_t length, uint32_t stride, Layout layout) {
  Form::Part part = {.form = element, .member = {}};
  const auto count = module_.ConstantValue(length);
  if (layout == Layout::kVertexInput && element->components > 2 && count) {
    const Ids operands = {module_.WordsType(4), module_.WordConstant(2 * *count)};
    return {
        .kind = kLocationPairs, .type = module_.Declare(OpTypeArray, 0, operands), .parts = {part}};
  }
  uint32_t element_type = element == nullptr ? module_.subject().scalar_type() : element->type;
  // Metal can pad a struct to the stride, but not an array, and each struct to one stride only.
  if (HasOffsets(layout) && element != nullptr && element->kind != kStruct) {
    const Ids members(MemberCount(element),
                      element->kind == kMembers ? module_.subject().scalar_type() : element_type);
    element_type = module_.Declare(OpTypeStruct, 0, members);
    for (uint32_t i = 0; i < members.size(); ++i) {
      module_.Decorate(element_type, Decoration::Offset, i * kScalarBytes, i);
    }
    part.member = 0;
  }
  const uint32_t type = length == 0 ? module_.Declare(OpTypeRuntimeArray, 0, {element_type})
                                    : module_.Declare(OpTypeArray, 0, {element_type, length});
  if (HasOffsets(layout) && stride != 0) module_.Decorate(type, Decoration::ArrayStride, stride);
  return {.kind = kArray, .type = type, .parts = {part}};
}

Form Layouts::Struct(uint32_t id, Layout layout) {
  std::vector<MatrixLayout> matrices(module_.definition(id).NumInOperands());
  for (const Instruction* annotation : module_.annotations(id)) {
    const auto member = MemberOf(*annotation);
    if (!member) continue;
    const auto decoration = DecorationOf(*annotation);
    if (decoration == Decoration::RowMajor) matrices.at(*member).row_major = true;
    if (decoration == Decoration::MatrixStride) {
      matrices.at(*member).stride = WordOf(*annotation, 3);
    }
  }

  Form form = {.kind = kStruct, .parts = {}};
  Ids members;
  for (uint32_t i = 0; i < matrices.size(); ++i) {
    const uint32_t type = module_.PartType(id, i);
    const Form* part = FormOf(type, layout, matrices[i]);
    form.parts.push_back({part, static_cast<uint32_t>(members.size())});
    members.insert(members.end(), MemberCount(part),
                   part == nullptr          ? type
                   : part->kind == kMembers ? module_.subject().scalar_type()
                                            : part->type);
  }
  form.type = module_.Declare(OpTypeStruct, 0, members);
  CopyAnnotations(id, form);
  return form;
}

void Layouts::CopyAnnotations(uint32_t type, const Form& form) {
  for (const Instruction* annotation : module_.annotations(type)) {
    Operands operands(annotation->begin(), annotation->end());
    operands[0].words = {form.type};
    const auto member = MemberOf(*annotation);
    if (!member) {
      module_.Annotate(annotation->opcode(), operands);
      continue;
    }
    const Form::Part& part = form.parts.at(*member);
    const auto decoration = DecorationOf(*annotation);
    if (part.form != nullptr &&
        (decoration == Decoration::RowMajor || decoration == Decoration::ColMajor ||
         decoration == Decoration::MatrixStride)) {
      continue;
    }
    const uint32_t count = MemberCount(part.form);
    if (count > 1 && annotation->opcode() == kOpMemberDecorateIdEXT) {
      module_.Refuse(*annotation, "a vector of " + module_.subject().plural() +
                                      " in a uniform block needs a literal offset");
    }
    for (uint32_t i = 0; i < count; ++i) {
      operands[1].words = {*part.member + i};
      if (decoration == Decoration::Offset) {
        operands[3].words = {WordOf(*annotation, 3) + i * kScalarBytes};
      } else if (!decoration && count > 1) {
        const std::string name = annotation->GetInOperand(2).AsString() + "_" + std::to_string(i);
        operands[2].words = spvtools::utils::MakeVector(name);
      }
      module_.Annotate(annotation->opcode(), operands);
    }
  }
}

}  // namespace spirv_fix_f64::emulate
