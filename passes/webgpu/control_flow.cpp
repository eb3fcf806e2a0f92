// naga runs a block that nothing reaches, and WGSL has no variable that holds a pointer.
#include <set>
#include <unordered_map>

#include "ir/code.h"
#include "passes/compact/nesting.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

using compact::Nesting;

// naga does the same, and the later steps then need not mend any.
void ReplacePhis(Module& module, Function& function) {
  std::unordered_map<uint32_t, BasicBlock*> blocks;
  Instructions phis;
  for (BasicBlock& block : function) {
    blocks[block.id()] = &block;
    for (Instruction& instruction : block) {
      if (instruction.opcode() == OpPhi) phis.push_back(&instruction);
    }
  }
  for (Instruction* phi : phis) {
    const uint32_t variable = Code(module, {&function, phi}).Variable(phi->type_id());
    const Ids pairs = OperandsOf(*phi);
    for (size_t i = 0; i < pairs.size(); i += 2) {
      Code(module, {&function, &EndOf(*blocks.at(pairs[i + 1]))}).Store({variable}, pairs[i]);
    }
    phi->SetOpcode(OpLoad);
    phi->SetInOperands(IdOperands({variable}));
  }
}

void RemoveDeadBlocks(Module& module, Function& function) {
  const Nesting live(function);
  // Merge blocks and continue targets, and the header that the latter lead back to.
  std::unordered_map<uint32_t, uint32_t> named;
  for (const Nesting::Block& block : live.blocks) {
    named.emplace(block.code->MergeBlockIdIfAny(), 0);
    named.emplace(block.code->ContinueBlockIdIfAny(), block.code->id());
  }
  for (BasicBlock& block : function) {
    Instruction& terminator = *block.terminator();
    if (live.index_of.contains(block.id())) {
      // WGSL wants every path to return.
      if (terminator.opcode() == OpUnreachable) EndWithReturn(module, function, terminator);
      continue;
    }
    for (Instruction& instruction : block) {
      if (&instruction != &terminator) module.Remove(instruction);
    }
    for (Instruction* name : module.annotations(block.id())) module.Remove(*name);
    EndWithReturn(module, function, terminator);
    if (!named.contains(block.id()) || named.at(block.id()) == 0) continue;
    terminator.SetOpcode(OpBranch);
    terminator.SetInOperands(IdOperands({named.at(block.id())}));
  }
  module.ApplyEdits();
  for (auto block = function.begin(); block != function.end();) {
    if (live.index_of.contains(block->id()) || named.contains(block->id())) {
      ++block;
    } else {
      block = block.Erase();
    }
  }
}

// naga keeps in a variable what is used outside the braces that define it, and forgets to for the
// value of an atomic.
void MakeOperandsLocal(Module& module, Function& function) {
  for (BasicBlock& block : function) {
    std::set<uint32_t> own;
    for (Instruction& user : block) {
      Code code(module, {&function, &user});
      user.ForEachInId([&](uint32_t* id) {
        if (own.contains(*id) || module.Find(*id) == nullptr) return;
        const Type& type = module.TypeOf(*id);
        if (type.is_pointer()) *id = code.Address(PathOf(module, *id), type.element);
      });
      if (user.opcode() >= OpAtomicExchange && user.opcode() <= OpAtomicXor &&
          user.NumInOperands() == 4) {
        user.SetInOperand(3, {code.Add(OpCopyObject, user.type_id(), {WordOf(user, 3)})});
      }
      own.insert(user.result_id());
    }
  }
}

}  // namespace

void EndWithReturn(Module& module, const Function& function, Instruction& terminator) {
  const uint32_t type = function.type_id();
  const bool is_void = module.type(type).opcode == OpTypeVoid;
  terminator.SetOpcode(is_void ? OpReturn : OpReturnValue);
  terminator.SetInOperands(
      IdOperands(is_void ? Ids() : Ids{module.DeclareOnce(OpConstantNull, type, {})}));
}

void SimplifyControlFlow(Module& module) {
  for (Function& function : module.functions()) {
    ReplacePhis(module, function);
    RemoveDeadBlocks(module, function);
    MakeOperandsLocal(module, function);
  }
}

}  // namespace spirv_fix_f64::webgpu
