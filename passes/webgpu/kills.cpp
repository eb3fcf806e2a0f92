// OpKill ends an invocation, but naga prints it as `discard`, after which the invocation goes on as
// a helper. It would never leave a loop that only the kill ends. So each becomes
//
//   discard_in_a_function(); is_killed = true; return;
//
// and each caller returns too.
#include <memory>
#include <set>
#include <utility>

#include "ir/code.h"
#include "ir/variables.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

std::unique_ptr<BasicBlock> NewBlock(Module& module) {
  return std::make_unique<BasicBlock>(module.Make(OpLabel, 0, module.NewId(), {}));
}

uint32_t DefineKill(Module& module, const Instruction& entry) {
  auto function = std::make_unique<Function>(
      module.Make(OpFunction, entry.type_id(), TypedOperands(OpFunction, {0, WordOf(entry, 1)})));
  auto block = NewBlock(module);
  block->AddInstruction(module.Make(OpKill, 0, Operands()));
  function->AddBasicBlock(std::move(block));
  function->SetFunctionEnd(module.Make(OpFunctionEnd, 0, Operands()));
  const uint32_t id = function->result_id();
  module.AddFunction(std::move(function));
  return id;
}

void ReturnIfSet(Module& module, const Site& call, uint32_t flag) {
  Function& function = *call.function;
  BasicBlock* block = nullptr;
  for (BasicBlock& candidate : function) {
    for (const Instruction& instruction : candidate) {
      if (&instruction == call.instruction) block = &candidate;
    }
  }
  if (block == nullptr || block->IsLoopHeader()) Refuse("a discard within the header of a loop");
  auto rest = NewBlock(module);
  while (Instruction* next = call.instruction->NextNode()) {
    next->RemoveFromList();
    rest->AddInstruction(std::unique_ptr<Instruction>(next));
  }
  auto exit = NewBlock(module);
  exit->AddInstruction(module.Make(OpUnreachable, 0, Operands()));
  EndWithReturn(module, function, *exit->terminator());

  auto load = module.Make(OpLoad, module.ScalarType(Scalar::kBool), IdOperands({flag}));
  const Ids branch = {load->result_id(), exit->id(), rest->id()};
  block->AddInstruction(std::move(load));
  block->AddInstruction(
      module.Make(OpSelectionMerge, 0, TypedOperands(OpSelectionMerge, {rest->id(), 0})));
  block->AddInstruction(module.Make(OpBranchConditional, 0, IdOperands(branch)));
  function.InsertBasicBlockAfter(std::move(rest), block);
  function.InsertBasicBlockAfter(std::move(exit), block);
}

}  // namespace

void ReturnAfterKills(Module& module) {
  const std::vector<Site> kills =
      FindSites(module, [](const Instruction& site) { return site.opcode() == OpKill; });
  if (kills.empty() || module.entry_points().empty()) return;
  const Instruction& entry = module.definition(WordOf(*module.entry_points().front(), 1));
  const uint32_t kill = DefineKill(module, entry);
  const uint32_t flag = DeclarePrivateFlag(module);
  std::set<uint32_t> seen;
  Ids pending;
  const auto add = [&](const Function& function) {
    if (seen.insert(function.result_id()).second) pending.push_back(function.result_id());
  };
  for (const Site& site : kills) {
    Code code(module, site);
    code.Add(OpFunctionCall, entry.type_id(), {kill});
    code.Store({flag}, module.Constant(Scalar::kBool, 1));
    EndWithReturn(module, *site.function, *site.instruction);
    add(*site.function);
  }
  while (!pending.empty()) {
    const uint32_t callee = pending.back();
    pending.pop_back();
    const auto is_call = [&](const Instruction& site) {
      return site.opcode() == OpFunctionCall && WordOf(site, 0) == callee;
    };
    for (const Site& call : FindSites(module, is_call)) {
      ReturnIfSet(module, call, flag);
      add(*call.function);
    }
  }
}

}  // namespace spirv_fix_f64::webgpu
