#include "passes/emulate/module_editor.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "source/ext_inst.h"
#include "source/opcode.h"
#include "source/opt/ir_context.h"
#include "source/opt/reflect.h"

namespace spirv_fix_f64::emulate {

Operands IdOperands(const Ids& ids) {
  Operands operands;
  for (const uint32_t id : ids) operands.push_back({SPV_OPERAND_TYPE_ID, {id}});
  return operands;
}

ModuleEditor::ModuleEditor(spvtools::opt::IRContext& context)
    : context_(context), emitter_(context), input_bound_(context.module()->IdBound()) {
  context.module()->ForEachInst([&](Instruction* instruction) {
    Index(*instruction);
    if (spvOpcodeIsAtomicOp(instruction->opcode()) && Has(spv::Capability::Int64Atomics) &&
        type(TypeOf(instruction->GetSingleWordInOperand(0)).element).is_double()) {
      doubles_are_int64_ = true;
    }
  });
}

void ModuleEditor::Index(Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  if (const uint32_t id = instruction.result_id()) {
    if (id >= definitions_.size()) definitions_.resize(id + 1);
    definitions_[id] = &instruction;
    if (spvOpcodeGeneratesType(opcode)) IndexType(instruction);
  } else if (opcode == OpCapability) {
    capabilities_.insert(spv::Capability(instruction.GetSingleWordInOperand(0)));
  } else if (opcode == OpEntryPoint) {
    stages_.insert(spv::ExecutionModel(instruction.GetSingleWordInOperand(0)));
  } else if (opcode == OpName || opcode == OpMemberName || DecorationOf(instruction)) {
    annotations_[instruction.GetSingleWordInOperand(0)].push_back(&instruction);
  }
}

void ModuleEditor::IndexType(const Instruction& instruction) {
  const auto word = [&](uint32_t i) { return instruction.GetSingleWordInOperand(i); };
  const spv::Op opcode = instruction.opcode();
  Type result;
  if (opcode == OpTypeInt || opcode == OpTypeFloat || opcode == OpTypeBool) {
    result.scalar = instruction.result_id();
    result.width = opcode == OpTypeBool ? 0 : word(0);
    result.is_float = opcode == OpTypeFloat;
    result.is_signed = opcode == OpTypeInt && word(1) != 0;
    result.holds_doubles = result.is_double();
    result.largest_scalar_bytes = result.width / 8;
    if (result.is_double()) double_type_ = result.scalar;
  } else if (opcode == OpTypeVector || opcode == OpTypeMatrix) {
    result = type(word(0));
    result.element = word(0);
    (opcode == OpTypeVector ? result.rows : result.columns) = word(1);
    result.holds_double_vectors = result.holds_doubles;
  } else if (opcode == OpTypePointer || opcode == OpTypeUntypedPointerKHR) {
    result.storage = spv::StorageClass(word(0));
    if (opcode == OpTypePointer) result.element = word(1);
  } else if (opcode == OpTypeStruct || opcode == OpTypeArray || opcode == OpTypeRuntimeArray) {
    if (opcode != OpTypeStruct) result.element = word(0);
    result.largest_scalar_bytes = 1;
    for (uint32_t i = 0; i < (opcode == OpTypeStruct ? instruction.NumInOperands() : 1); ++i) {
      const Type& part = type(word(i));
      result.holds_doubles |= part.holds_doubles;
      result.holds_double_vectors |= part.holds_double_vectors;
      result.largest_scalar_bytes =
          std::max(result.largest_scalar_bytes, part.largest_scalar_bytes);
      result.depth = std::max(result.depth, part.depth + 1);
    }
  }
  result.opcode = opcode;
  types_[instruction.result_id()] = result;
}

Instruction* ModuleEditor::definition(uint32_t id) const {
  return id < definitions_.size() ? definitions_[id] : nullptr;
}

const Type& ModuleEditor::type(uint32_t id) const {
  static constexpr Type kUnknown;
  const auto found = types_.find(id);
  return found == types_.end() ? kUnknown : found->second;
}

uint32_t ModuleEditor::TypeIdOf(uint32_t value) const {
  const Instruction* instruction = definition(value);
  return instruction == nullptr ? 0 : instruction->type_id();
}

std::optional<uint32_t> ModuleEditor::ConstantValue(uint32_t id) const {
  if (const auto word = word_constants_.find(id); word != word_constants_.end()) {
    return word->second;
  }
  const Instruction* constant = definition(id);
  if (constant == nullptr) return std::nullopt;
  if (constant->opcode() == OpConstantNull) return 0;
  if (constant->opcode() == OpConstant) return constant->GetInOperand(0).words[0];
  return std::nullopt;
}

uint32_t ModuleEditor::PartType(uint32_t composite_type, uint32_t index) const {
  const Type& composite = type(composite_type);
  if (composite.opcode != OpTypeStruct) return composite.element;
  return definition(composite_type)->GetSingleWordInOperand(index);
}

const std::vector<Instruction*>& ModuleEditor::annotations(uint32_t id) const {
  static const std::vector<Instruction*> kNone;
  const auto found = annotations_.find(id);
  return found == annotations_.end() ? kNone : found->second;
}

std::optional<uint32_t> ModuleEditor::MemberOf(const Instruction& annotation) {
  const spv::Op opcode = annotation.opcode();
  if (opcode != OpMemberName && opcode != OpMemberDecorate && opcode != OpMemberDecorateString) {
    return std::nullopt;
  }
  return annotation.GetSingleWordInOperand(1);
}

std::optional<spv::Decoration> ModuleEditor::DecorationOf(const Instruction& annotation) {
  if (!spvtools::opt::IsAnnotationInst(annotation.opcode())) return std::nullopt;
  return spv::Decoration(annotation.GetSingleWordInOperand(MemberOf(annotation) ? 2 : 1));
}

uint32_t ModuleEditor::TypeDescribedBy(const Instruction& annotation) const {
  const uint32_t target = annotation.GetSingleWordInOperand(0);
  const auto member = MemberOf(annotation);
  const uint32_t id = member ? PartType(target, *member) : TypeIdOf(target);
  return type(id).opcode == OpTypePointer ? type(id).element : id;
}

Instruction* ModuleEditor::FindDecoration(uint32_t id, spv::Decoration decoration,
                                          std::optional<uint32_t> member) const {
  for (Instruction* annotation : annotations(id)) {
    if (MemberOf(*annotation) == member && DecorationOf(*annotation) == decoration) {
      return annotation;
    }
  }
  return nullptr;
}

uint32_t ModuleEditor::DecorationValue(uint32_t id, spv::Decoration decoration,
                                       std::optional<uint32_t> member) const {
  const Instruction* found = FindDecoration(id, decoration, member);
  return found == nullptr ? 0 : found->GetSingleWordInOperand(member ? 3 : 2);
}

void ModuleEditor::Annotate(spv::Op opcode, const Operands& operands) {
  auto annotation = Make(opcode, 0, operands);
  if (DecorationOf(*annotation)) {
    context_.module()->AddAnnotationInst(std::move(annotation));
  } else {
    context_.module()->AddDebug2Inst(std::move(annotation));
  }
}

void ModuleEditor::Decorate(uint32_t id, spv::Decoration decoration, std::optional<uint32_t> value,
                            std::optional<uint32_t> member) {
  Operands operands = IdOperands({id});
  if (member) operands.push_back({SPV_OPERAND_TYPE_LITERAL_INTEGER, {*member}});
  operands.push_back({SPV_OPERAND_TYPE_DECORATION, {static_cast<uint32_t>(decoration)}});
  if (value) operands.push_back({SPV_OPERAND_TYPE_LITERAL_INTEGER, {*value}});
  Annotate(member ? OpMemberDecorate : OpDecorate, operands);
}

std::unique_ptr<Instruction> ModuleEditor::Make(spv::Op opcode, uint32_t type,
                                                const Operands& operands) {
  const bool has_result = type != 0 || spvOpcodeGeneratesType(opcode);
  auto instruction = std::make_unique<Instruction>(
      &context_, opcode, type, has_result ? emitter_.declarations().NewId() : 0, operands);
  // Once ids have run out, new ones repeat an old one.
  if (!emitter_.declarations().ran_out_of_ids()) Index(*instruction);
  return instruction;
}

uint32_t ModuleEditor::Declare(spv::Op opcode, uint32_t type, const Operands& operands) {
  auto instruction = Make(opcode, type, operands);
  const uint32_t id = instruction->result_id();
  context_.module()->AddGlobalValue(std::move(instruction));
  return id;
}

uint32_t ModuleEditor::DeclareOnce(spv::Op opcode, uint32_t type, const Operands& operands) {
  Ids key = {static_cast<uint32_t>(opcode), type};
  for (const auto& operand : operands) key.push_back(operand.words[0]);
  uint32_t& id = declared_[std::move(key)];
  if (id == 0) id = Declare(opcode, type, operands);
  return id;
}

uint32_t ModuleEditor::Int64Type() {
  return DeclareOnce(
      OpTypeInt, 0,
      {{SPV_OPERAND_TYPE_LITERAL_INTEGER, {64}}, {SPV_OPERAND_TYPE_LITERAL_INTEGER, {0}}});
}

uint32_t ModuleEditor::VectorType(uint32_t scalar, uint32_t count) {
  if (count == 1) return scalar;
  return DeclareOnce(
      OpTypeVector, 0,
      {{SPV_OPERAND_TYPE_ID, {scalar}}, {SPV_OPERAND_TYPE_LITERAL_INTEGER, {count}}});
}

uint32_t ModuleEditor::PointerType(spv::StorageClass storage, uint32_t pointee) {
  return DeclareOnce(OpTypePointer, 0,
                     {{SPV_OPERAND_TYPE_STORAGE_CLASS, {static_cast<uint32_t>(storage)}},
                      {SPV_OPERAND_TYPE_ID, {pointee}}});
}

uint32_t ModuleEditor::WordConstant(uint32_t value) {
  const uint32_t id = emitter_.declarations().Constant(Scalar::kWord, value);
  word_constants_.emplace(id, value);
  return id;
}

uint32_t ModuleEditor::Execute(spv::Op opcode, uint32_t type, const Operands& operands) {
  return emitter_.Insert(Make(opcode, type, operands))->result_id();
}

uint32_t ModuleEditor::ReplacementOf(uint32_t id) const {
  return id < replacements_.size() && replacements_[id] != 0 ? replacements_[id] : id;
}

void ModuleEditor::Replace(Instruction& instruction, uint32_t id) {
  replacements_.resize(std::max<size_t>(replacements_.size(), instruction.result_id() + 1));
  // `id` comes earlier in the module, so its own replacement is already final.
  replacements_[instruction.result_id()] = ReplacementOf(id);
  Remove(instruction);
}

void ModuleEditor::ApplyEdits() {
  std::vector<std::unique_ptr<Instruction>> unlinked;
  const auto unlink = [&](Instruction* instruction) {
    if (!instruction->IsInAList()) return;
    instruction->RemoveFromList();
    unlinked.emplace_back(instruction);
  };
  for (Instruction* instruction : std::exchange(removed_, {})) {
    unlink(instruction);
    if (const uint32_t id = instruction->result_id()) {
      for (Instruction* annotation : annotations(id)) unlink(annotation);
      if (definition(id) != nullptr) definitions_[id] = nullptr;
    }
  }
  for (auto& [id, list] : annotations_) {
    std::erase_if(list, [](const Instruction* annotation) { return !annotation->IsInAList(); });
  }
  if (replacements_.empty()) return;
  context_.module()->ForEachInst([&](Instruction* instruction) {
    instruction->ForEachId([&](uint32_t* id) { *id = ReplacementOf(*id); });
  });
  replacements_.clear();
}

std::string ModuleEditor::NameOf(const Instruction& instruction) const {
  if (instruction.opcode() == OpExtInst) {
    const std::string set =
        definition(instruction.GetSingleWordInOperand(0))->GetInOperand(0).AsString();
    spv_ext_inst_desc description = nullptr;
    if (context_.grammar().lookupExtInst(spvExtInstImportTypeGet(set.c_str()),
                                         instruction.GetSingleWordInOperand(1),
                                         &description) == SPV_SUCCESS) {
      return description->name;
    }
    return set + " instruction";
  }
  return std::string("Op") + spvOpcodeString(instruction.opcode());
}

std::string ModuleEditor::Describe(uint32_t id) const {
  std::string description = "%" + std::to_string(id);
  for (const Instruction* annotation : annotations(id)) {
    if (annotation->opcode() != OpName) continue;
    const std::string name = annotation->GetInOperand(1).AsString();
    if (!name.empty()) return description.append(" (").append(name).append(")");
  }
  return description;
}

void ModuleEditor::Refuse(const std::string& what, const std::string& why) {
  if (std::exchange(refused_, true) || !context_.consumer()) return;
  context_.consumer()(SPV_MSG_ERROR, "", {}, ("cannot emulate " + what + ": " + why).c_str());
}

void ModuleEditor::Refuse(const Instruction& instruction, const std::string& why) {
  const uint32_t id = instruction.result_id();
  Refuse(NameOf(instruction) + (id == 0 ? "" : " " + Describe(id)), why);
}

void ModuleEditor::TellHost(const std::string& message) const {
  if (context_.consumer()) context_.consumer()(SPV_MSG_WARNING, "", {}, message.c_str());
}

}  // namespace spirv_fix_f64::emulate
