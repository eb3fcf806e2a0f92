#include "passes/emit/declarations.h"

#include <memory>

#include "source/opt/ir_context.h"
#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using spvtools::opt::Operand;

constexpr char kGlslImportName[] = "GLSL.std.450";

bool CanBeShared(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpTypeBool || opcode == OpTypeInt || opcode == OpTypeFloat ||
         opcode == OpTypeVector || opcode == OpTypeFunction || opcode == OpConstant ||
         opcode == OpConstantTrue || opcode == OpConstantFalse;
}

Instruction::OperandList TypedOperands(spv::Op opcode, const std::vector<uint32_t>& words) {
  if (opcode == spv::Op::OpConstant) {
    return {Operand(SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER, Operand::OperandData(words))};
  }
  Instruction::OperandList operands;
  for (const uint32_t word : words) {
    const bool is_literal = opcode == spv::Op::OpTypeInt || opcode == spv::Op::OpTypeFloat ||
                            (opcode == spv::Op::OpTypeVector && !operands.empty());
    operands.push_back(
        {is_literal ? SPV_OPERAND_TYPE_LITERAL_INTEGER : SPV_OPERAND_TYPE_ID, {word}});
  }
  return operands;
}

}  // namespace

Declarations::Declarations(spvtools::opt::IRContext& context) : context_(context) {
  for (const Instruction& instruction : context.types_values()) {
    if (!CanBeShared(instruction.opcode())) continue;
    std::vector<uint32_t> key = {static_cast<uint32_t>(instruction.opcode()),
                                 instruction.type_id()};
    for (uint32_t i = 0; i < instruction.NumInOperands(); ++i) {
      for (const uint32_t word : instruction.GetInOperand(i).words) key.push_back(word);
    }
    ids_.emplace(std::move(key), instruction.result_id());
  }
}

uint32_t Declarations::Type(Scalar scalar) {
  uint32_t& id = scalar_types_[static_cast<int>(scalar)];
  if (id != 0) return id;
  switch (scalar) {
    case Scalar::kBool:
      return id = Declare(spv::Op::OpTypeBool, 0, {});
    case Scalar::kFloat:
      return id = Declare(spv::Op::OpTypeFloat, 0, {32});
    case Scalar::kDouble:
      return id = Declare(spv::Op::OpTypeFloat, 0, {64});
    default:
      return id = Declare(spv::Op::OpTypeInt, 0, {32, 0});
  }
}

uint32_t Declarations::SignedType() { return Declare(spv::Op::OpTypeInt, 0, {32, 1}); }

uint32_t Declarations::VectorType(Scalar scalar, uint32_t size) {
  return Declare(spv::Op::OpTypeVector, 0, {Type(scalar), size});
}

uint32_t Declarations::BundleType(std::span<const Scalar> members) {
  if (members.size() == 1) return Type(members[0]);
  std::vector<uint32_t> types;
  for (const Scalar member : members) types.push_back(Type(member));
  return Declare(spv::Op::OpTypeStruct, 0, types);
}

uint32_t Declarations::FunctionType(uint32_t result, std::span<const Scalar> parameters) {
  std::vector<uint32_t> types = {result};
  for (const Scalar parameter : parameters) types.push_back(Type(parameter));
  return Declare(spv::Op::OpTypeFunction, 0, types);
}

uint32_t Declarations::Constant(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::kBool) {
    return Declare(bits != 0 ? spv::Op::OpConstantTrue : spv::Op::OpConstantFalse, Type(scalar),
                   {});
  }
  std::vector<uint32_t> words = {static_cast<uint32_t>(bits)};
  if (scalar == Scalar::kDouble) words.push_back(static_cast<uint32_t>(bits >> 32));
  return Declare(spv::Op::OpConstant, Type(scalar), words);
}

uint32_t Declarations::GlslImport() {
  if (glsl_import_ != 0) return glsl_import_;
  glsl_import_ = context_.module()->GetExtInstImportId(kGlslImportName);
  if (glsl_import_ != 0) return glsl_import_;
  glsl_import_ = NewId();
  const Operand name(SPV_OPERAND_TYPE_LITERAL_STRING, spvtools::utils::MakeVector(kGlslImportName));
  context_.module()->AddExtInstImport(std::make_unique<Instruction>(
      &context_, spv::Op::OpExtInstImport, 0, glsl_import_, Instruction::OperandList{name}));
  context_.ResetFeatureManager();
  return glsl_import_;
}

uint32_t Declarations::NewId() {
  const uint32_t id = context_.module()->TakeNextIdBound();
  if (id != 0) return id;
  ran_out_of_ids_ = true;
  return context_.module()->IdBound() - 1;
}

uint32_t Declarations::Declare(spv::Op opcode, uint32_t type,
                               const std::vector<uint32_t>& operands) {
  std::vector<uint32_t> key = {static_cast<uint32_t>(opcode), type};
  for (const uint32_t word : operands) key.push_back(word);
  uint32_t& id = ids_[std::move(key)];
  if (id != 0) return id;
  id = NewId();
  auto instruction =
      std::make_unique<Instruction>(&context_, opcode, type, id, TypedOperands(opcode, operands));
  added_.push_back(instruction.get());
  context_.module()->AddGlobalValue(std::move(instruction));
  return id;
}

}  // namespace spirv_fix_f64
