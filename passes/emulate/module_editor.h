// The module under emulation: an index of it, and the edits that all parts of the pass share.
//
// Function bodies are rewritten first and declarations last. Until then the id of the double type
// already stands for its replacement, so new code builds a "double" from two words.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "passes/emit/emitter.h"
#include "source/opt/instruction.h"

namespace spirv_fix_f64::emulate {

using spvtools::opt::Instruction;
using Operands = Instruction::OperandList;
using enum spv::Op;

Operands IdOperands(const Ids& ids);

// A type as the input declares it.
struct Type {
  // A double, or a vector or matrix of them.
  bool is_double() const { return is_float && width == 64; }
  uint32_t size() const { return rows * columns; }

  spv::Op opcode = OpNop;
  // Of a vector, matrix, array or pointer.
  uint32_t element = 0;
  spv::StorageClass storage = spv::StorageClass::Max;

  // These describe the components of a scalar, vector or matrix.
  uint32_t scalar = 0;
  uint32_t width = 0;
  bool is_float = false;
  bool is_signed = false;
  uint32_t rows = 1;
  uint32_t columns = 1;

  // These cover members and elements at any depth, but not what pointers point to.
  bool holds_doubles = false;
  bool holds_double_vectors = false;
  uint32_t largest_scalar_bytes = 8;
  uint32_t depth = 0;
};

class ModuleEditor {
 public:
  explicit ModuleEditor(spvtools::opt::IRContext& context);

  spvtools::opt::IRContext& context() { return context_; }
  Emitter& emitter() { return emitter_; }

  // Null for what the emitter made.
  Instruction* definition(uint32_t id) const;
  const Type& type(uint32_t id) const;
  uint32_t TypeIdOf(uint32_t value) const;
  const Type& TypeOf(uint32_t value) const { return type(TypeIdOf(value)); }
  // The low word of an integer constant that cannot be specialized.
  std::optional<uint32_t> ConstantValue(uint32_t id) const;
  // The type of a composite's member or element.
  uint32_t PartType(uint32_t composite_type, uint32_t index) const;
  uint32_t double_type() const { return double_type_; }
  bool Has(spv::Capability capability) const { return capabilities_.contains(capability); }
  bool HasStage(spv::ExecutionModel model) const { return stages_.contains(model); }

  // Atomics on doubles need them in one 64-bit integer, not in two words.
  bool doubles_are_int64() const { return doubles_are_int64_; }

  // Names and decorations, of the members too.
  const std::vector<Instruction*>& annotations(uint32_t id) const;
  Instruction* FindDecoration(uint32_t id, spv::Decoration decoration,
                              std::optional<uint32_t> member = {}) const;
  // The literal of a decoration that has one, or 0.
  uint32_t DecorationValue(uint32_t id, spv::Decoration decoration,
                           std::optional<uint32_t> member = {}) const;
  // What an annotation says, if it is a decoration, and of which member.
  static std::optional<spv::Decoration> DecorationOf(const Instruction& annotation);
  static std::optional<uint32_t> MemberOf(const Instruction& annotation);
  // The type of the value or member that it describes, or of what that points to.
  uint32_t TypeDescribedBy(const Instruction& annotation) const;
  void Annotate(spv::Op opcode, const Operands& operands);
  void Decorate(uint32_t id, spv::Decoration decoration, std::optional<uint32_t> value = {},
                std::optional<uint32_t> member = {});

  // An instruction that the index knows, with a new result id unless `type` is 0.
  std::unique_ptr<Instruction> Make(spv::Op opcode, uint32_t type, const Operands& operands);
  // Adds a type or constant. It may be used before its place in the module.
  uint32_t Declare(spv::Op opcode, uint32_t type, const Operands& operands);
  // The same, but returns an equal earlier one of these.
  uint32_t DeclareOnce(spv::Op opcode, uint32_t type, const Operands& operands);
  bool IsFromInput(uint32_t id) const { return id < input_bound_; }
  uint32_t WordType() { return emitter_.declarations().Type(Scalar::kWord); }
  uint32_t WordsType(uint32_t count) { return VectorType(WordType(), count); }
  uint32_t Int64Type();
  uint32_t FloatType() {
    return DeclareOnce(OpTypeFloat, 0, {{SPV_OPERAND_TYPE_LITERAL_INTEGER, {32}}});
  }
  uint32_t VectorType(uint32_t scalar, uint32_t count);
  uint32_t PointerType(spv::StorageClass storage, uint32_t pointee);
  uint32_t WordConstant(uint32_t value);

  uint32_t Emit(spv::Op opcode, uint32_t type, const Ids& operands) {
    return emitter_.Emit(opcode, type, operands);
  }
  // For instructions with effects, which Emit would merge or drop.
  uint32_t Execute(spv::Op opcode, uint32_t type, const Operands& operands);
  // Equal descriptions give one key for a shared function of the emitter.
  const void* FunctionKey(const Ids& description) { return &*keys_.insert(description).first; }

  // These two take effect in ApplyEdits. Names and decorations go with the instruction.
  void Replace(Instruction& instruction, uint32_t id);
  void Remove(Instruction& instruction) { removed_.push_back(&instruction); }
  void ApplyEdits();
  // `id` itself unless it is about to be replaced.
  uint32_t ReplacementOf(uint32_t id) const;

  // "OpFAdd" or "Exp".
  std::string NameOf(const Instruction& instruction) const;
  // "%7 (name)".
  std::string Describe(uint32_t id) const;
  // Fails the pass. The caller carries on, and may leave the module in any state.
  void Refuse(const std::string& what, const std::string& why);
  void Refuse(const Instruction& instruction, const std::string& why);
  bool failed() { return refused_ || emitter_.declarations().ran_out_of_ids(); }
  // Says what the host program must do differently.
  void TellHost(const std::string& message) const;

 private:
  void Index(Instruction& instruction);
  void IndexType(const Instruction& instruction);

  spvtools::opt::IRContext& context_;
  Emitter emitter_;
  uint32_t input_bound_;
  std::vector<Instruction*> definitions_;
  std::unordered_map<uint32_t, Type> types_;
  std::unordered_map<uint32_t, std::vector<Instruction*>> annotations_;
  std::unordered_map<uint32_t, uint32_t> word_constants_;
  std::set<spv::Capability> capabilities_;
  std::set<spv::ExecutionModel> stages_;
  std::map<Ids, uint32_t> declared_;
  std::set<Ids> keys_;
  // By id, and 0 where there is none.
  Ids replacements_;
  std::vector<Instruction*> removed_;
  uint32_t double_type_ = 0;
  bool doubles_are_int64_ = false;
  bool refused_ = false;
};

}  // namespace spirv_fix_f64::emulate
