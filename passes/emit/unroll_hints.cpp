#include "passes/emit/unroll_hints.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "source/opt/module.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::BasicBlock;
using spvtools::opt::Function;
using spvtools::opt::Instruction;
using IdSet = std::unordered_set<uint32_t>;
using Edges = std::unordered_map<uint32_t, std::vector<uint32_t>>;

constexpr uint32_t kControlIndex = 2;
constexpr auto kUnroll = static_cast<uint32_t>(spv::LoopControlMask::Unroll);

// Adds to `ids` all that they lead to, but goes no further than `barrier`.
void Spread(IdSet& ids, Edges& edges, uint32_t barrier = 0) {
  std::vector<uint32_t> pending(ids.begin(), ids.end());
  while (!pending.empty()) {
    const std::vector<uint32_t>& targets = edges[pending.back()];
    pending.pop_back();
    for (const uint32_t target : targets) {
      if (target != barrier && ids.insert(target).second) pending.push_back(target);
    }
  }
}

// Drivers still get the hint where the version has a harmless bit to add to it.
void Disguise(Instruction& merge, uint32_t version) {
  if (version < SPV_SPIRV_VERSION_WORD(1, 4)) return merge.SetInOperand(kControlIndex, {0});
  merge.SetInOperand(kControlIndex,
                     {kUnroll | static_cast<uint32_t>(spv::LoopControlMask::MinIterations)});
  merge.AddOperand({SPV_OPERAND_TYPE_LITERAL_INTEGER, {0}});
}

}  // namespace

void KeepSpirvOptFromUnrolling(spvtools::opt::Module& module,
                               std::span<Instruction* const> decorated) {
  std::vector<BasicBlock*> headers;
  for (Function& function : module) {
    for (BasicBlock& block : function) {
      const Instruction* merge = block.GetLoopMergeInst();
      if (merge != nullptr && merge->GetSingleWordInOperand(kControlIndex) == kUnroll) {
        headers.push_back(&block);
      }
    }
  }
  if (headers.empty()) return;

  // An instruction is held by its block, a block by its function, and a function by its callers.
  IdSet affected;
  for (const Instruction* instruction : decorated) affected.insert(instruction->result_id());
  Edges holders;
  Edges successors;
  for (const Function& function : module) {
    for (const BasicBlock& block : function) {
      holders[block.id()].push_back(function.result_id());
      block.ForEachSuccessorLabel([&](uint32_t next) { successors[block.id()].push_back(next); });
      for (const Instruction& instruction : block) {
        if (affected.contains(instruction.result_id())) affected.insert(block.id());
        if (instruction.opcode() == spv::Op::OpFunctionCall) {
          holders[instruction.GetSingleWordInOperand(0)].push_back(block.id());
        }
      }
    }
  }
  Spread(affected, holders);

  for (BasicBlock* header : headers) {
    Instruction& merge = *header->GetLoopMergeInst();
    IdSet loop = {header->id()};
    Spread(loop, successors, merge.GetSingleWordInOperand(0));
    if (std::ranges::any_of(loop, [&](uint32_t block) { return affected.contains(block); })) {
      Disguise(merge, module.version());
    }
  }
}

}  // namespace spirv_fix_f64
