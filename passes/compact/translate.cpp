#include "passes/compact/translate.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "passes/compact/locals.h"
#include "passes/compact/nesting.h"
#include "passes/compact/scheduler.h"

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

// Calls are followed by recursion.
constexpr size_t kDeepestCall = 100;
// Half of the id bound, which leaves enough for the loop itself.
constexpr uint32_t kMostIds = 1 << 21;

// One call of a function.
struct Frame {
  const Nesting& nesting;
  uint32_t depth;
  std::unordered_map<uint32_t, Atoms> values = {};
  // The pointers into variables that live in cells.
  std::unordered_map<uint32_t, Local> locals = {};
  // Where each phi's operands go.
  std::unordered_map<uint32_t, Local> inboxes = {};
  // By block, and last for what follows the call.
  std::vector<size_t> first_states = {};
  // The states whose jumps still lead to blocks of this call, and not to states.
  std::vector<std::pair<size_t, std::vector<Jump>>> exits = {};
  Local result = {};
};

class Translator {
 public:
  Translator(Module& module, const CallGraph& graph, Leaves& leaves, Program& program)
      : module_(module),
        graph_(graph),
        leaves_(leaves),
        locals_(module, graph, leaves),
        program_(program),
        scheduler_(module, leaves, program) {
    for (size_t i = 0; i < program.routines.size(); ++i)
      routine_indices_[program.routines[i].function] = i;
    reasons_to_enter_ = graph.Sum([&](const Instruction& instruction) {
      return routine_indices_.contains(instruction.result_id()) || IsWorkgroupBarrier(instruction);
    });
  }

  void Run(uint32_t entry_point) {
    SetFirstValuesOfGlobals(entry_point);
    scheduler_.BeginBlock();
    Frame frame = NewFrame(entry_point);
    Walk(frame, 0);
    scheduler_.EndBlock({});
    scheduler_.Finish();
  }

 private:
  void SetFirstValue(uint32_t id, const Instruction& model) {
    if (const uint32_t value = locals_.FirstValueOf(model))
      program_.first_values.emplace_back(id, value);
  }

  void SetFirstValuesOfGlobals(uint32_t entry_point) {
    std::set<uint32_t> used;
    for (const auto& [function, copies] : graph_.Copies(entry_point)) {
      graph_.Find(function)->ForEachInst([&](const Instruction* instruction) {
        if (IsDebugInformation(module_, *instruction)) return;
        instruction->ForEachInId([&](const uint32_t* id) {
          if (module_.TypeOf(*id).storage == spv::StorageClass::Private) used.insert(*id);
        });
      });
    }
    for (const uint32_t id : used) {
      const Instruction& variable = module_.definition(id);
      if (variable.opcode() == OpVariable && variable.NumInOperands() == 1)
        SetFirstValue(id, variable);
    }
  }

  bool IsWorkgroupBarrier(const Instruction& instruction) const {
    return instruction.opcode() == OpControlBarrier &&
           module_.ConstantValue(WordOf(instruction, 0)) !=
               static_cast<uint32_t>(spv::Scope::Subgroup);
  }

  // Metal before 3.2 has no memory barrier without the other kind, so the two stay together.
  bool LeadsToWorkgroupBarrier(const Instruction* instruction) const {
    while (instruction->opcode() == OpMemoryBarrier || IsDebugInformation(module_, *instruction)) {
      instruction = instruction->NextNode();
    }
    return IsWorkgroupBarrier(*instruction);
  }

  Frame NewFrame(uint32_t id) {
    const Nesting& nesting = nestings_.try_emplace(id, *graph_.Find(id)).first->second;
    if (nesting.blocks.empty()) throw CannotCompact();
    // Those that return early wait for the others.
    return {nesting, scheduler_.depth() + (nesting.returns_at_end ? 0 : 1)};
  }

  Atoms ZerosOf(uint32_t type) {
    Atoms zeros;
    for (const uint32_t leaf : leaves_.Of(type)) {
      // An address has no null constant.
      const uint32_t null = module_.type(leaf).is_pointer() ? leaves_.CellType(leaf) : leaf;
      zeros.push_back(scheduler_.Global(module_.DeclareOnce(OpConstantNull, null, {})));
    }
    return zeros;
  }

  Atoms ValueOf(const Frame& frame, uint32_t id) {
    if (const auto known = frame.values.find(id); known != frame.values.end()) {
      if (known->second.size() != leaves_.Of(module_.TypeIdOf(id)).size()) throw CannotCompact();
      return known->second;
    }
    const Instruction& global = module_.definition(id);
    const uint32_t type = global.type_id();
    if (leaves_.Of(type) == Ids{type}) return {scheduler_.Global(id)};
    if (global.opcode() == OpConstantNull || global.opcode() == OpUndef) return ZerosOf(type);
    if (global.opcode() == OpConstantComposite) return Joined(frame, OperandsOf(global));
    const Instruction copy(global.context(), OpCopyObject, type, 0, IdOperands({id}));
    return scheduler_.Execute(copy, {{}});
  }

  Atoms Joined(const Frame& frame, const Ids& parts) {
    Atoms all;
    for (const uint32_t part : parts) {
      for (const Atom atom : ValueOf(frame, part)) all.push_back(atom);
    }
    return all;
  }

  Atoms Execute(const Frame& frame, const Instruction& instruction) {
    if (!UnknownWordsOf(instruction).empty()) throw CannotCompact();
    std::vector<Atoms> operands;
    instruction.ForEachInId([&](const uint32_t* id) {
      const auto value = frame.values.find(*id);
      // A result of no type cannot be told from an id that is to stay.
      if (value != frame.values.end() && value->second.empty()) throw CannotCompact();
      operands.push_back(value == frame.values.end() ? Atoms() : value->second);
    });
    return scheduler_.Execute(instruction, operands);
  }

  Leaves::Part PartOf(const Instruction& instruction, uint32_t composite) {
    Ids indices;
    for (uint32_t i = composite + 1; i < instruction.NumInOperands(); ++i) {
      indices.push_back(WordOf(instruction, i));
    }
    return leaves_.Locate(module_.TypeIdOf(WordOf(instruction, composite)), indices);
  }

  // The result of an instruction that only moves leaves about.
  std::optional<Atoms> Rearrange(const Frame& frame, const Instruction& instruction) {
    const uint32_t type = instruction.type_id();
    if (module_.FindDecoration(instruction.result_id(), spv::Decoration::NonUniform) != nullptr) {
      return std::nullopt;
    }
    const auto operand = [&](uint32_t i) { return ValueOf(frame, WordOf(instruction, i)); };
    const auto is_wide = [&](uint32_t id) {
      return leaves_.CellType(id) == leaves_.pair_type() && !module_.type(id).is_pointer();
    };
    switch (instruction.opcode()) {
      case OpCopyObject:
        return operand(0);
      case OpBitcast:
        if (is_wide(type) && is_wide(module_.TypeIdOf(WordOf(instruction, 0)))) return operand(0);
        break;
      case OpCompositeConstruct: {
        if (!leaves_.Fits(type)) break;
        Atoms parts = Joined(frame, OperandsOf(instruction));
        if (type == leaves_.pair_type()) return Atoms{scheduler_.PairOf(parts.at(0), parts.at(1))};
        // A pair may be two components of a longer vector.
        if (parts.size() == leaves_.Of(type).size()) return parts;
        break;
      }
      case OpCompositeExtract: {
        const auto [first, part, rest] = PartOf(instruction, 0);
        if (!rest.empty() && part != leaves_.pair_type()) break;
        const Atoms whole = operand(0);
        if (!rest.empty()) return Atoms{{whole[first].source, Atom::Half(rest[0])}};
        const auto leaves = std::span(whole).subspan(first, leaves_.Of(part).size());
        return Atoms(leaves.begin(), leaves.end());
      }
      case OpCompositeInsert: {
        const auto [first, part, rest] = PartOf(instruction, 1);
        if (!rest.empty() || part != module_.TypeIdOf(WordOf(instruction, 0))) break;
        Atoms whole = operand(1);
        std::ranges::copy(operand(0), &whole[first]);
        return whole;
      }
      default:
        break;
    }
    return std::nullopt;
  }

  void Declare(Frame& frame, const Instruction& variable) {
    const uint32_t id = variable.result_id();
    const bool is_initialized = variable.NumInOperands() > 1;
    if (locals_.IsSimple(id)) {
      const Local local = frame.locals[id] = scheduler_.NewLocal(module_.TypeOf(id).element);
      if (is_initialized) scheduler_.Write(local, ValueOf(frame, WordOf(variable, 1)));
      return;
    }
    // No function calls itself, so all calls of one can share its variables.
    uint32_t& copy = variables_[id];
    if (copy == 0) {
      copy = Append(module_, program_.variables, OpVariable, variable.type_id(),
                    {WordOf(variable, 0)});
      program_.annotated_copies.emplace_back(copy, id);
      SetFirstValue(copy, variable);
    }
    frame.values[id] = {scheduler_.Global(copy)};
    if (!is_initialized) return;
    Execute(frame,
            Instruction(variable.context(), OpStore, 0, 0, IdOperands({id, WordOf(variable, 1)})));
  }

  // Returns whether it is an access of a variable that lives in cells.
  bool AccessLocal(Frame& frame, const Instruction& access) {
    const spv::Op opcode = access.opcode();
    if (opcode != OpLoad && opcode != OpStore && !IsAccessChain(access)) return false;
    if (!frame.locals.contains(WordOf(access, 0))) return false;
    const Local local = frame.locals.at(WordOf(access, 0));
    if (opcode == OpLoad) {
      frame.values[access.result_id()] = scheduler_.Read(local, access.type_id());
    } else if (opcode == OpStore) {
      scheduler_.Write(local, ValueOf(frame, WordOf(access, 1)));
    } else {
      frame.locals[access.result_id()] = {local.first +
                                          static_cast<Cell>(locals_.PartOf(access)->first)};
    }
    return true;
  }

  Atoms Invoke(const Frame& frame, const Instruction& call, size_t call_depth) {
    Ids arguments = OperandsOf(call);
    const uint32_t callee = arguments[0];
    arguments.erase(arguments.begin());
    if (routine_indices_.contains(callee)) {
      return scheduler_.CallRoutine(routine_indices_.at(callee), Joined(frame, arguments));
    }
    const Instructions parameters = ParametersOf(*graph_.Find(callee));
    const auto is_pointer = [&](uint32_t id) { return module_.TypeOf(id).is_pointer(); };
    if (reasons_to_enter_.at(callee) == 0 && std::ranges::none_of(arguments, is_pointer) &&
        !ReturnsParameter(callee)) {
      return Execute(frame, call);
    }
    Frame inner = NewFrame(callee);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const uint32_t id = parameters[i]->result_id();
      if (frame.locals.contains(arguments.at(i))) {
        inner.locals[id] = frame.locals.at(arguments[i]);
      } else {
        inner.values[id] = ValueOf(frame, arguments[i]);
      }
    }
    return Walk(inner, call_depth + 1, call.type_id());
  }

  bool ReturnsParameter(uint32_t function) const {
    const Instruction* returned = module_.Find(module_.OnlyReturnValue(function));
    return returned != nullptr && returned->opcode() == OpFunctionParameter;
  }

  Local InboxOf(const Instruction& phi, std::unordered_map<uint32_t, Local>& inboxes) {
    if (!inboxes.contains(phi.result_id())) {
      inboxes[phi.result_id()] = scheduler_.NewLocal(phi.type_id());
    }
    return inboxes.at(phi.result_id());
  }

  void Step(Frame& frame, const Instruction& instruction, size_t call_depth) {
    const spv::Op opcode = instruction.opcode();
    const uint32_t id = instruction.result_id();
    if (opcode == OpSelectionMerge || opcode == OpLoopMerge || opcode == OpNop ||
        IsDebugInformation(module_, instruction) || AccessLocal(frame, instruction)) {
      return;
    }
    if (opcode == OpVariable) return Declare(frame, instruction);
    if (opcode == OpUntypedVariableKHR || module_.id_bound() > kMostIds) throw CannotCompact();
    if (LeadsToWorkgroupBarrier(&instruction)) {
      barrier_.emplace_back(opcode, OperandsOf(instruction));
      if (opcode == OpControlBarrier) scheduler_.Synchronize(std::exchange(barrier_, {}));
      return;
    }
    if (opcode == OpPhi) {
      frame.values[id] =
          scheduler_.Read(InboxOf(instruction, frame.inboxes), instruction.type_id());
    } else if (opcode == OpFunctionCall) {
      frame.values[id] = Invoke(frame, instruction, call_depth);
    } else {
      std::optional<Atoms> moved = Rearrange(frame, instruction);
      frame.values[id] = moved ? std::move(*moved) : Execute(frame, instruction);
    }
  }

  // A phi reads its inbox only as its block begins, so filling one for a way not taken is harmless.
  void FillInboxes(Frame& frame, const Nesting::Block& from) {
    for (const uint32_t label : from.successors) {
      for (const Instruction& phi : *frame.nesting.blocks[frame.nesting.index_of.at(label)].code) {
        for (uint32_t i = 0; phi.opcode() == OpPhi && i < phi.NumInOperands(); i += 2) {
          if (WordOf(phi, i + 1) != from.code->id()) continue;
          scheduler_.Write(InboxOf(phi, frame.inboxes), ValueOf(frame, WordOf(phi, i)));
        }
      }
    }
  }

  void Branch(Frame& frame, size_t from, const Instruction& branch) {
    const spv::Op opcode = branch.opcode();
    const Atoms decider = opcode == OpBranch ? Atoms() : ValueOf(frame, WordOf(branch, 0));
    const size_t state = scheduler_.EndBlock(decider);
    std::vector<Jump> jumps;
    const auto jump = [&](uint32_t condition, uint32_t operand) {
      const size_t index = frame.nesting.index_of.at(WordOf(branch, operand));
      const Nesting::Block& to = frame.nesting.blocks[index];
      jumps.push_back(
          {condition, index, frame.depth + (index > from ? to.entry_depth : to.repeat_depth)});
    };
    const uint32_t type = opcode == OpBranch ? 0 : module_.TypeIdOf(WordOf(branch, 0));
    const uint32_t selector = opcode == OpBranch ? 0 : scheduler_.IdIn(state, decider, type);
    for (uint32_t i = 2; opcode == OpSwitch && i < branch.NumInOperands(); i += 2) {
      const auto& words = branch.GetInOperand(i).words;
      const uint32_t label = module_.DeclareOnce(OpConstant, type, {words.begin(), words.end()});
      jump(Append(module_, program_.states[state].code, OpIEqual, module_.ScalarType(Scalar::kBool),
                  {selector, label}),
           i + 1);
    }
    if (opcode == OpBranchConditional) jump(selector, 1);
    jump(0, opcode == OpBranch ? 0 : opcode == OpSwitch ? 1 : 2);
    frame.exits.emplace_back(state, std::move(jumps));
  }

  // Returns the function's result, in the block that follows the call.
  Atoms Walk(Frame& frame, size_t call_depth, uint32_t result_type = 0) {
    if (call_depth > kDeepestCall) throw CannotCompact();
    const std::vector<Nesting::Block>& blocks = frame.nesting.blocks;
    const uint32_t outer_depth = scheduler_.depth();
    const bool has_result = result_type != 0 && !leaves_.Of(result_type).empty();
    if (has_result && !frame.nesting.returns_at_end)
      frame.result = scheduler_.NewLocal(result_type);
    frame.first_states.resize(blocks.size() + 1);
    Atoms result;
    bool is_open = true;
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (!is_open) frame.first_states[i] = scheduler_.BeginBlock();
      scheduler_.set_depth(frame.depth + blocks[i].depth);
      const Instruction& last = *blocks[i].terminator;
      if (!last.IsBlockTerminator()) throw CannotCompact();
      for (const Instruction& instruction : *blocks[i].code) {
        if (&instruction == &last) break;
        Step(frame, instruction, call_depth);
      }
      FillInboxes(frame, blocks[i]);
      // Where nobody else joins and nobody waits, two blocks are one.
      is_open = last.opcode() == OpBranch && i + 1 < blocks.size() &&
                WordOf(last, 0) == blocks[i + 1].code->id() && blocks[i + 1].predecessors == 1 &&
                blocks[i + 1].entry_depth >= blocks[i].depth;
      if (is_open) continue;
      if (last.IsBranch()) {
        Branch(frame, i, last);
      } else if (!last.IsReturn()) {
        if (last.NumInOperands() != 0) throw CannotCompact();
        program_.states[scheduler_.EndBlock({})].ending = last.opcode();
      } else {
        if (has_result) result = ValueOf(frame, WordOf(last, 0));
        if (frame.nesting.returns_at_end) continue;
        scheduler_.Write(frame.result, result);
        frame.exits.push_back({scheduler_.EndBlock({}), {{0, blocks.size(), outer_depth}}});
      }
    }
    if (!frame.nesting.returns_at_end) {
      frame.first_states.back() = scheduler_.BeginBlock();
      if (has_result) result = scheduler_.Read(frame.result, result_type);
    }
    scheduler_.set_depth(outer_depth);
    for (auto& [state, jumps] : frame.exits) {
      for (Jump& jump : jumps) jump.target = frame.first_states[jump.target];
      program_.states[state].jumps = std::move(jumps);
    }
    return result;
  }

  Module& module_;
  const CallGraph& graph_;
  Leaves& leaves_;
  Locals locals_;
  Program& program_;
  Scheduler scheduler_;
  std::unordered_map<uint32_t, size_t> routine_indices_;
  // The routines and barriers in each function.
  Totals reasons_to_enter_;
  std::unordered_map<uint32_t, Nesting> nestings_;
  std::unordered_map<uint32_t, uint32_t> variables_;
  Barrier barrier_;
};

}  // namespace

void Translate(Module& module, const CallGraph& graph, Leaves& leaves, uint32_t entry_point,
               Program& program) {
  Translator(module, graph, leaves, program).Run(entry_point);
}

}  // namespace spirv_fix_f64::compact
