#include "passes/emit/emitter.h"

#include <cassert>
#include <ranges>
#include <string>
#include <utility>

#include "passes/emit/strict_math.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;

thread_local Emitter* current_emitter = nullptr;

spv_operand_type_t OperandType(spv::Op opcode, size_t index) {
  if (opcode == OpExtInst && index == 1) return SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER;
  if (opcode == OpCompositeExtract && index >= 1) return SPV_OPERAND_TYPE_LITERAL_INTEGER;
  if (opcode == OpVectorShuffle && index >= 2) return SPV_OPERAND_TYPE_LITERAL_INTEGER;
  if (opcode == OpSelectionMerge && index == 1) return SPV_OPERAND_TYPE_SELECTION_CONTROL;
  if (opcode == OpLoopMerge && index == 2) return SPV_OPERAND_TYPE_LOOP_CONTROL;
  if (opcode == OpFunction && index == 0) return SPV_OPERAND_TYPE_FUNCTION_CONTROL;
  return SPV_OPERAND_TYPE_ID;
}

std::unique_ptr<Instruction> Make(spvtools::opt::IRContext& context, spv::Op opcode, uint32_t type,
                                  uint32_t id, const Ids& words) {
  Instruction::OperandList operands;
  operands.reserve(words.size());
  for (const uint32_t word : words)
    operands.push_back({OperandType(opcode, operands.size()), {word}});
  return std::make_unique<Instruction>(&context, opcode, type, id, operands);
}

}  // namespace

Emitter::Emitter(spvtools::opt::IRContext& context) : context_(context), declarations_(context) {
  context.InvalidateAnalysesExceptFor(spvtools::opt::IRContext::kAnalysisNone);
}

Emitter::~Emitter() = default;

Emitter& Emitter::Current() { return *current_emitter; }

void Emitter::InsertBefore(const spvtools::opt::BasicBlock& block, Instruction& site,
                           const std::function<void()>& body) {
  if (std::exchange(site_block_, &block) != &block) cursor_.available.clear();
  cursor_.site = &site;
  current_emitter = this;
  body();
  current_emitter = nullptr;
}

uint32_t Emitter::Emit(spv::Op opcode, uint32_t type, const Ids& operands) {
  Ids key = operands;
  key.push_back(static_cast<uint32_t>(opcode));
  key.push_back(type);
  uint32_t& id = cursor_.available[std::move(key)];
  if (id == 0) {
    id = declarations_.NewId();
    emitted_.push_back(Append(opcode, type, id, operands));
  }
  return id;
}

Instruction* Emitter::Append(spv::Op opcode, uint32_t type, uint32_t id, const Ids& operands) {
  return Insert(Make(context_, opcode, type, id, operands));
}

Instruction* Emitter::Insert(std::unique_ptr<Instruction> instruction) {
  Instruction* const added = instruction.get();
  if (cursor_.site == nullptr) {
    cursor_.block->AddInstruction(std::move(instruction));
  } else {
    cursor_.site->InsertBefore(std::move(instruction))->UpdateDebugInfoFrom(cursor_.site);
  }
  return added;
}

void Emitter::StartBlock(uint32_t label) {
  assert(cursor_.function != nullptr && "control flow outside a shared function");
  auto block = std::make_unique<spvtools::opt::BasicBlock>(Make(context_, OpLabel, 0, label, {}));
  cursor_.block = block.get();
  cursor_.function->AddBasicBlock(std::move(block));
}

uint32_t Emitter::Function(const void* key, std::span<const Scalar> parameter_types,
                           uint32_t result_type, const std::function<Ids(const Ids&)>& body) {
  uint32_t& function = function_ids_[key];
  if (function == 0) function = Define(parameter_types, result_type, body);
  return function;
}

Ids Emitter::Call(const void* key, std::span<const Scalar> parameter_types,
                  std::span<const Scalar> result_types, const Ids& arguments,
                  const std::function<Ids(const Ids&)>& body) {
  const uint32_t result_type = declarations_.BundleType(result_types);
  Ids operands = {Function(key, parameter_types, result_type, body)};
  for (const uint32_t argument : arguments) operands.push_back(argument);
  const uint32_t result = Emit(OpFunctionCall, result_type, operands);
  if (result_types.size() == 1) return {result};
  Ids members;
  for (uint32_t i = 0; i < result_types.size(); ++i) {
    members.push_back(Emit(OpCompositeExtract, declarations_.Type(result_types[i]), {result, i}));
  }
  return members;
}

uint32_t Emitter::Define(std::span<const Scalar> parameter_types, uint32_t result_type,
                         const std::function<Ids(const Ids&)>& body) {
  const uint32_t id = declarations_.NewId();
  auto function = std::make_unique<spvtools::opt::Function>(
      Make(context_, OpFunction, result_type, id,
           {static_cast<uint32_t>(spv::FunctionControlMask::Inline),
            declarations_.FunctionType(result_type, parameter_types)}));
  Ids parameters;
  for (const Scalar type : parameter_types) {
    parameters.push_back(declarations_.NewId());
    function->AddParameter(
        Make(context_, OpFunctionParameter, declarations_.Type(type), parameters.back(), {}));
  }

  Cursor caller = std::exchange(cursor_, {});
  cursor_.function = function.get();
  StartBlock(declarations_.NewId());
  const Ids results = body(parameters);
  Append(OpReturnValue, 0, 0,
         {results.size() == 1 ? results[0] : Emit(OpCompositeConstruct, result_type, results)});
  cursor_ = std::move(caller);

  function->SetFunctionEnd(Make(context_, OpFunctionEnd, 0, 0, {}));
  functions_.push_back(std::move(function));
  return id;
}

Ids Emitter::Conditionally(const std::function<Ids()>& body) {
  auto available = cursor_.available;
  Ids values = body();
  cursor_.available = std::move(available);
  return values;
}

Ids Emitter::If(uint32_t condition, std::span<const Scalar> types,
                const std::function<Ids()>& then_values, const std::function<Ids()>& else_values) {
  const uint32_t then_label = declarations_.NewId();
  const uint32_t else_label = declarations_.NewId();
  const uint32_t merge_label = declarations_.NewId();
  Append(OpSelectionMerge, 0, 0,
         {merge_label, static_cast<uint32_t>(spv::SelectionControlMask::DontFlatten)});
  Append(OpBranchConditional, 0, 0, {condition, then_label, else_label});

  const auto emit_side = [&](uint32_t label, const std::function<Ids()>& body) {
    StartBlock(label);
    Ids values = Conditionally(body);
    Append(OpBranch, 0, 0, {merge_label});
    return std::pair(std::move(values), cursor_.block->id());
  };
  const auto [from_then, then_end] = emit_side(then_label, then_values);
  const auto [from_else, else_end] = emit_side(else_label, else_values);

  StartBlock(merge_label);
  Ids merged;
  for (size_t i = 0; i < types.size(); ++i) {
    merged.push_back(Emit(OpPhi, declarations_.Type(types[i]),
                          {from_then[i], then_end, from_else[i], else_end}));
  }
  return merged;
}

Ids Emitter::While(std::span<const Scalar> types, const Ids& initial,
                   const std::function<uint32_t(const Ids&)>& holds,
                   const std::function<Ids(const Ids&)>& step) {
  const uint32_t header_label = declarations_.NewId();
  const uint32_t test_label = declarations_.NewId();
  const uint32_t body_label = declarations_.NewId();
  const uint32_t continue_label = declarations_.NewId();
  const uint32_t merge_label = declarations_.NewId();
  const uint32_t entry_label = cursor_.block->id();
  Append(OpBranch, 0, 0, {header_label});

  StartBlock(header_label);
  Ids state;
  std::vector<Instruction*> phis;
  for (size_t i = 0; i < types.size(); ++i) {
    state.push_back(declarations_.NewId());
    phis.push_back(Append(OpPhi, declarations_.Type(types[i]), state[i],
                          {initial[i], entry_label, state[i], continue_label}));
  }
  Append(OpLoopMerge, 0, 0, {merge_label, continue_label, 0});
  Append(OpBranch, 0, 0, {test_label});

  StartBlock(test_label);
  Append(OpBranchConditional, 0, 0, {holds(state), body_label, merge_label});

  StartBlock(body_label);
  const Ids next = Conditionally([&] { return step(state); });
  for (size_t i = 0; i < phis.size(); ++i) phis[i]->SetInOperand(2, {next[i]});
  Append(OpBranch, 0, 0, {continue_label});

  StartBlock(continue_label);
  Append(OpBranch, 0, 0, {header_label});
  StartBlock(merge_label);
  return state;
}

std::vector<Instruction*> Emitter::RemoveUnused() {
  std::vector<uint32_t> uses(context_.module()->IdBound());
  const auto count = [&](const Instruction& instruction, uint32_t change) {
    uses[instruction.type_id()] += change;
    instruction.ForEachInId([&](const uint32_t* id) { uses[*id] += change; });
  };
  context_.module()->ForEachInst([&](const Instruction* instruction) { count(*instruction, 1); });

  // Each of these follows its operands, so one backward sweep finds whole dead chains.
  std::vector<Instruction*> kept;
  const auto sweep = [&](const std::vector<Instruction*>& instructions) {
    for (Instruction* instruction : instructions | std::views::reverse) {
      if (uses[instruction->result_id()] != 0) {
        kept.push_back(instruction);
        continue;
      }
      count(*instruction, ~0U);
      instruction->RemoveFromList();
      delete instruction;
    }
  };
  sweep(emitted_);
  sweep(declarations_.added());
  return {kept.rbegin(), kept.rend()};
}

bool Emitter::Finish() {
  for (auto& function : functions_) context_.module()->AddFunction(std::move(function));
  HideFromSpirvOpt(context_, declarations_, emitted_);
  if (declarations_.ran_out_of_ids()) {
    const std::string message = "the fixed module would pass the id bound of " +
                                std::to_string(context_.max_id_bound()) +
                                "; compact its ids with --compact-ids, or split it";
    if (context_.consumer()) context_.consumer()(SPV_MSG_ERROR, "", {}, message.c_str());
    return false;
  }
  ForbidRearrangement(context_, RemoveUnused());
  return true;
}

}  // namespace spirv_fix_f64
