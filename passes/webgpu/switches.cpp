// naga misreads a switch whose cases share or fall into the default, and a branch from a switch out
// of its loop. WGSL has no fall-through at all. These steps rely on there being no phis.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/code.h"
#include "passes/compact/nesting.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

using compact::Nesting;

void Retarget(Instruction& branch, uint32_t from, uint32_t to) {
  branch.ForEachInId([&](uint32_t* id) { *id = *id == from ? to : *id; });
}

struct Switch {
  // The case into which each one falls.
  std::map<uint32_t, uint32_t> next;
  // The branches that fall into each.
  std::multimap<uint32_t, Instruction*> falls;
  // The branches to its merge block.
  Instructions breaks;
  // The blocks that branch to the merge block of the loop around it.
  std::vector<BasicBlock*> loop_exits;
  uint32_t loop_merge = 0;
};

// By the label of the header.
std::map<uint32_t, Switch> FindSwitches(Function& function) {
  // The innermost loop around a block, and the innermost switch within that.
  struct Context {
    uint32_t loop_merge = 0;
    const Nesting::Block* header = nullptr;
    uint32_t own_case = 0;
  };
  const Nesting nesting(function);
  std::unordered_map<uint32_t, Context> contexts;
  std::unordered_map<uint32_t, BasicBlock*> blocks;
  for (BasicBlock& block : function) blocks[block.id()] = &block;
  std::map<uint32_t, Switch> switches;
  for (const Nesting::Block& block : nesting.blocks) {
    const uint32_t label = block.code->id();
    const uint32_t merge = block.code->MergeBlockIdIfAny();
    Context context = contexts[label];
    contexts.emplace(merge, context);
    if (block.code->IsLoopHeader()) context = {merge};
    contexts.emplace(block.code->ContinueBlockIdIfAny(), context);
    const bool is_switch = block.terminator->opcode() == OpSwitch;
    if (is_switch) switches[label].loop_merge = context.loop_merge;
    Instruction* branch = blocks.at(label)->terminator();
    for (const uint32_t target : std::set(block.successors.begin(), block.successors.end())) {
      if (is_switch) context = {context.loop_merge, &block, target};
      contexts.emplace(target, context);
      if (context.header == nullptr) continue;
      Switch& found = switches[context.header->code->id()];
      const Context& there = contexts.at(target);
      if (target == context.loop_merge) {
        found.loop_exits.push_back(blocks.at(label));
      } else if (target == context.header->code->MergeBlockId()) {
        found.breaks.push_back(branch);
      } else if (target != context.own_case && there.header == context.header &&
                 there.own_case == target) {
        found.next[context.own_case] = target;
        found.falls.emplace(target, branch);
      }
    }
  }
  return switches;
}

// Each case stands right after the one that falls into it.
Ids OrderOfCases(const Instruction& branch, uint32_t merge, const Switch& found) {
  const Ids operands = OperandsOf(branch);
  std::set<uint32_t> seen = {merge};
  Ids order;
  for (size_t i = 1; i < operands.size(); ++i) {
    if (found.falls.contains(operands[i])) continue;
    for (uint32_t label = operands[i]; seen.insert(label).second;) {
      order.push_back(label);
      if (found.next.contains(label)) label = found.next.at(label);
    }
  }
  return order;
}

// Whether the switch goes straight to `label`.
uint32_t Matches(Module& module, Code& code, const Instruction& branch, uint32_t label) {
  const uint32_t bool_type = module.ScalarType(Scalar::kBool);
  const bool is_default = WordOf(branch, 1) == label;
  uint32_t any = module.Constant(Scalar::kBool, 0);
  for (uint32_t i = 2; i < branch.NumInOperands(); i += 2) {
    if ((WordOf(branch, i + 1) == label) == is_default) continue;
    const uint32_t value = module.WordConstant(WordOf(branch, i));
    const uint32_t is_equal = code.Add(OpIEqual, bool_type, {WordOf(branch, 0), value});
    any = code.Add(OpLogicalOr, bool_type, {any, is_equal});
  }
  return is_default ? code.Add(OpLogicalNot, bool_type, {any}) : any;
}

// The switch keeps only a default, which a `break` still leaves:
//
//   switch (0) { default: if (x == 1) { ... } if (x == 1 || x == 2) { ...; break; } ... }
void ChainCases(Module& module, Function& function, BasicBlock& header, const Switch& found) {
  Instruction& branch = *header.terminator();
  const uint32_t merge = header.MergeBlockId();
  Ids cases = OrderOfCases(branch, merge, found);
  // Without a way past all cases, the last needs no test. Its values may be used after the switch.
  if (std::ranges::count(OperandsOf(branch), merge) != 0) cases.push_back(merge);

  Code code(module, {&function, &EndOf(header)});
  BasicBlock* previous = &header;
  const uint32_t first_test = module.NewId();
  uint32_t test = first_test;
  uint32_t enters = 0;
  for (const uint32_t label : cases) {
    auto block = std::make_unique<BasicBlock>(module.Make(OpLabel, 0, test, {}));
    for (auto [fall, end] = found.falls.equal_range(label); fall != end; ++fall) {
      Retarget(*fall->second, label, test);
    }
    if (label == cases.back()) {
      block->AddInstruction(module.Make(OpBranch, 0, IdOperands({label})));
    } else {
      const uint32_t matches = Matches(module, code, branch, label);
      enters = found.falls.contains(label)
                   ? code.Add(OpLogicalOr, module.TypeIdOf(matches), {enters, matches})
                   : matches;
      test = module.NewId();
      block->AddInstruction(
          module.Make(OpSelectionMerge, 0, TypedOperands(OpSelectionMerge, {test, 0})));
      block->AddInstruction(module.Make(OpBranchConditional, 0, IdOperands({enters, label, test})));
    }
    previous = function.InsertBasicBlockAfter(std::move(block), previous);
  }
  // SPIRV-Cross makes a loop of a switch that has no case, and a `continue` then goes astray.
  Operands operands = IdOperands({module.WordConstant(0), first_test, 0, first_test});
  operands[2].type = SPV_OPERAND_TYPE_LITERAL_INTEGER;
  branch.SetInOperands(std::move(operands));
}

// After this, no use depends on which blocks dominate it.
void PassValuesInVariables(Module& module, Function& function) {
  std::unordered_map<uint32_t, BasicBlock*> homes;
  for (BasicBlock& block : function) {
    for (const Instruction& instruction : block) {
      const Type& type = module.type(instruction.type_id());
      if (instruction.HasResultId() && !type.is_pointer() && !type.is_opaque &&
          &block != function.entry().get()) {
        homes[instruction.result_id()] = &block;
      }
    }
  }
  std::unordered_map<uint32_t, uint32_t> variables;
  for (BasicBlock& block : function) {
    for (Instruction& user : block) {
      Code code(module, {&function, user.IsBlockTerminator() ? &EndOf(block) : &user});
      user.ForEachInId([&](uint32_t* id) {
        if (!homes.contains(*id) || homes.at(*id) == &block) return;
        uint32_t& variable = variables[*id];
        if (variable == 0) {
          variable = code.Variable(module.TypeIdOf(*id));
          Code(module, {&function, &EndOf(*homes.at(*id))}).Store({variable}, *id);
        }
        *id = code.Load({variable}, module.TypeIdOf(*id));
      });
    }
  }
}

// Each branch out of the loop leaves only the switch, and sets a flag that is tested after it.
void LeaveInTwoSteps(Module& module, Function& function, BasicBlock& header, const Switch& found) {
  const uint32_t merge = header.MergeBlockId();
  const uint32_t test = module.NewId();
  const uint32_t bool_type = module.ScalarType(Scalar::kBool);
  Code start(module, {&function, &EndOf(header)});
  const uint32_t flag = start.Variable(bool_type);
  start.Store({flag}, module.Constant(Scalar::kBool, 0));
  for (BasicBlock* block : found.loop_exits) {
    Instruction& branch = *block->terminator();
    Code code(module, {&function, &EndOf(*block)});
    uint32_t leaves = module.Constant(Scalar::kBool, 1);
    if (branch.opcode() == OpSwitch) leaves = Matches(module, code, branch, found.loop_merge);
    if (branch.opcode() == OpBranchConditional && WordOf(branch, 1) != WordOf(branch, 2)) {
      leaves = WordOf(branch, 0);
      if (WordOf(branch, 2) == found.loop_merge)
        leaves = code.Add(OpLogicalNot, bool_type, {leaves});
    }
    code.Store({flag}, leaves);
    Retarget(branch, found.loop_merge, test);
  }
  Retarget(*header.GetMergeInst(), merge, test);
  for (Instruction* branch : found.breaks) Retarget(*branch, merge, test);
  for (BasicBlock* block : found.loop_exits) {
    Instruction& branch = *block->terminator();
    if (branch.opcode() != OpBranchConditional || WordOf(branch, 1) != WordOf(branch, 2)) continue;
    if (Instruction* selection = block->GetMergeInst()) module.Remove(*selection);
    branch.SetOpcode(OpBranch);
    branch.SetInOperands(IdOperands({test}));
  }
  module.ApplyEdits();

  auto block = std::make_unique<BasicBlock>(module.Make(OpLabel, 0, test, {}));
  block->AddInstruction(module.Make(OpLoad, bool_type, IdOperands({flag})));
  const uint32_t leaves = block->begin()->result_id();
  block->AddInstruction(
      module.Make(OpBranchConditional, 0, IdOperands({leaves, found.loop_merge, merge})));
  function.InsertBasicBlockBefore(std::move(block), &*function.FindBlock(merge));
}

}  // namespace

void SimplifySwitches(Module& module) {
  for (Function& function : module.functions()) {
    auto switches = FindSwitches(function);
    const auto leaves_loop = [](const auto& entry) { return !entry.second.loop_exits.empty(); };
    if (std::ranges::any_of(switches, leaves_loop)) PassValuesInVariables(module, function);
    // The new branch may stand in an outer switch.
    while (std::ranges::any_of(switches, leaves_loop)) {
      const auto& [header, found] = *std::ranges::find_if(switches, leaves_loop);
      LeaveInTwoSteps(module, function, *function.FindBlock(header), found);
      switches = FindSwitches(function);
    }
    for (const auto& [header, found] : switches) {
      ChainCases(module, function, *function.FindBlock(header), found);
    }
  }
}

}  // namespace spirv_fix_f64::webgpu
