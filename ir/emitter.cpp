#include "ir/emitter.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "ir/strict_math.h"
#include "ir/unused.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

thread_local Emitter* current_emitter = nullptr;

}  // namespace

Emitter& Emitter::Current() { return *current_emitter; }

bool Emitter::CurrentHasInt64() {
  return current_emitter != nullptr && current_emitter->has_int64_;
}

Promises Emitter::CurrentPromises() {
  return current_emitter != nullptr ? current_emitter->promises_ : Promises();
}

void Emitter::InsertBefore(const BasicBlock& block, Instruction& site,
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
  if (id == 0) id = AppendPure(opcode, type, operands)->result_id();
  return id;
}

uint32_t Emitter::EmitGlsl(uint32_t number, uint32_t type, const Ids& operands) {
  Ids all = {module_.GlslImport(), number};
  all.insert(all.end(), operands.begin(), operands.end());
  return Emit(OpExtInst, type, all);
}

uint32_t Emitter::Execute(spv::Op opcode, uint32_t type, const Operands& operands) {
  return Insert(module_.Make(opcode, type, operands))->result_id();
}

void Emitter::Append(spv::Op opcode, const Ids& operands) {
  Execute(opcode, 0, TypedOperands(opcode, operands));
}

Instruction* Emitter::AppendPure(spv::Op opcode, uint32_t type, const Ids& operands) {
  Instruction* added =
      Insert(module_.Make(opcode, type, module_.NewId(), TypedOperands(opcode, operands)));
  is_pure_.resize(module_.id_bound());
  is_pure_[added->result_id()] = true;
  ++pure_count_;
  return added;
}

bool Emitter::IsPure(const Instruction& instruction) const {
  return instruction.result_id() < is_pure_.size() && is_pure_[instruction.result_id()];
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
  auto block = std::make_unique<BasicBlock>(module_.Make(OpLabel, 0, label, {}));
  cursor_.block = block.get();
  cursor_.function->AddBasicBlock(std::move(block));
}

uint32_t Emitter::BundleType(const Ids& members) {
  return members.size() == 1 ? members[0] : module_.DeclareOnce(OpTypeStruct, 0, members);
}

uint32_t Emitter::SharedFunction(const void* key, const Ids& parameter_types, uint32_t result_type,
                                 const Body& body) {
  uint32_t& function = function_ids_[key];
  if (function == 0) function = Define(parameter_types, result_type, body);
  return function;
}

Ids Emitter::Call(const void* key, const Ids& parameter_types, const Ids& result_types,
                  const Ids& arguments, const Body& body) {
  const uint32_t result_type = BundleType(result_types);
  Ids operands = {SharedFunction(key, parameter_types, result_type, body)};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  const uint32_t result = Emit(OpFunctionCall, result_type, operands);
  if (result_types.size() == 1) return {result};
  Ids members;
  for (uint32_t i = 0; i < result_types.size(); ++i) {
    members.push_back(Emit(OpCompositeExtract, result_types[i], {result, i}));
  }
  return members;
}

uint32_t Emitter::Define(const Ids& parameter_types, uint32_t result_type, const Body& body) {
  Ids signature = {result_type};
  signature.insert(signature.end(), parameter_types.begin(), parameter_types.end());
  const Ids head = {static_cast<uint32_t>(spv::FunctionControlMask::Inline),
                    module_.DeclareOnce(OpTypeFunction, 0, signature)};
  auto function = std::make_unique<Function>(
      module_.Make(OpFunction, result_type, TypedOperands(OpFunction, head)));
  Ids parameters;
  for (const uint32_t type : parameter_types) {
    auto parameter = module_.Make(OpFunctionParameter, type, {});
    parameters.push_back(parameter->result_id());
    function->AddParameter(std::move(parameter));
  }

  Cursor caller = std::exchange(cursor_, {});
  cursor_.function = function.get();
  StartBlock(module_.NewId());
  const Ids results = body(parameters);
  Append(OpReturnValue,
         {results.size() == 1 ? results[0] : Emit(OpCompositeConstruct, result_type, results)});
  cursor_ = std::move(caller);

  function->SetFunctionEnd(module_.Make(OpFunctionEnd, 0, {}));
  return functions_.emplace_back(std::move(function))->result_id();
}

Ids Emitter::Conditionally(const std::function<Ids()>& body) {
  auto available = cursor_.available;
  Ids values = body();
  cursor_.available = std::move(available);
  return values;
}

Ids Emitter::If(uint32_t condition, const Ids& types, const std::function<Ids()>& then_values,
                const std::function<Ids()>& else_values) {
  const uint32_t then_label = module_.NewId();
  const uint32_t else_label = module_.NewId();
  const uint32_t merge_label = module_.NewId();
  Append(OpSelectionMerge,
         {merge_label, static_cast<uint32_t>(spv::SelectionControlMask::DontFlatten)});
  Append(OpBranchConditional, {condition, then_label, else_label});

  const auto emit_side = [&](uint32_t label, const std::function<Ids()>& body) {
    StartBlock(label);
    Ids values = Conditionally(body);
    Append(OpBranch, {merge_label});
    return std::pair(std::move(values), cursor_.block->id());
  };
  const auto [from_then, then_end] = emit_side(then_label, then_values);
  const auto [from_else, else_end] = emit_side(else_label, else_values);

  StartBlock(merge_label);
  Ids merged;
  for (size_t i = 0; i < types.size(); ++i) {
    merged.push_back(Emit(OpPhi, types[i], {from_then[i], then_end, from_else[i], else_end}));
  }
  return merged;
}

Ids Emitter::While(const Ids& types, const Ids& initial,
                   const std::function<uint32_t(const Ids&)>& holds, const Body& step) {
  const uint32_t header_label = module_.NewId();
  const uint32_t test_label = module_.NewId();
  const uint32_t body_label = module_.NewId();
  const uint32_t continue_label = module_.NewId();
  const uint32_t merge_label = module_.NewId();
  const uint32_t entry_label = cursor_.block->id();
  Append(OpBranch, {header_label});

  StartBlock(header_label);
  Ids state;
  Instructions phis;
  for (size_t i = 0; i < types.size(); ++i) {
    phis.push_back(
        AppendPure(OpPhi, types[i], {initial[i], entry_label, initial[i], continue_label}));
    state.push_back(phis.back()->result_id());
  }
  Append(OpLoopMerge, {merge_label, continue_label, 0});
  Append(OpBranch, {test_label});

  StartBlock(test_label);
  Append(OpBranchConditional, {holds(state), body_label, merge_label});

  StartBlock(body_label);
  const Ids next = Conditionally([&] { return step(state); });
  for (size_t i = 0; i < phis.size(); ++i) phis[i]->SetInOperand(2, {next[i]});
  Append(OpBranch, {continue_label});

  StartBlock(continue_label);
  Append(OpBranch, {header_label});
  StartBlock(merge_label);
  return state;
}

// Sorts the new declarations, the new functions, and each stretch of pure instructions.
void Emitter::Arrange(const Instructions& order) {
  Ids ranks(module_.id_bound());
  for (uint32_t i = 0; i < order.size(); ++i) ranks[order[i]->result_id()] = i + 1;
  const auto rank = [&](const auto* item) { return ranks[item->result_id()]; };

  Instructions declarations = module_.globals();
  std::erase_if(declarations, [&](const Instruction* global) { return rank(global) == 0; });
  std::ranges::sort(declarations, {}, rank);
  for (Instruction* declaration : declarations) module_.MoveAfterGlobals(*declaration);

  Instructions stretch;
  for (Instruction* instruction : module_.instructions()) {
    if (IsPure(*instruction) && instruction->opcode() != OpPhi) {
      stretch.push_back(instruction);
      continue;
    }
    std::ranges::sort(stretch, {}, rank);
    for (Instruction* pure : stretch) pure->InsertBefore(instruction);
    stretch.clear();
  }

  // SPIRV-Tools' iterator hides the pointers that own the functions.
  spvtools::opt::Module& functions = module_.functions();
  const auto first_new =
      std::find_if(functions.begin().Get(), functions.end().Get(),
                   [&](const auto& function) { return rank(function.get()) != 0; });
  std::sort(first_new, functions.end().Get(),
            [&](const auto& a, const auto& b) { return rank(a.get()) < rank(b.get()); });
}

void Emitter::Finish() {
  for (auto& function : functions_) module_.AddFunction(std::move(function));
  const auto is_pure = [&](const Instruction& instruction) { return IsPure(instruction); };
  HideFromSpirvOpt(module_, is_pure);
  std::vector<bool> is_global(module_.id_bound());
  for (const Instruction* global : module_.globals()) {
    // Debug information has its place beside what refers to it.
    if (module_.IsFromInput(global->result_id()) || module_.IsNonSemantic(*global)) continue;
    is_global[global->result_id()] = true;
  }
  Arrange(RemoveUnused(module_, [&](const Instruction& instruction) {
    const uint32_t id = instruction.result_id();
    return IsPure(instruction) || is_global[id] ||
           (instruction.opcode() == OpFunction && !module_.IsFromInput(id));
  }));
  ForbidRearrangement(module_, is_pure);
  if (has_int64_ && module_.HasInt64Type()) module_.AddCapability(spv::Capability::Int64);
}

}  // namespace spirv_fix_f64
