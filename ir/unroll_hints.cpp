#include "ir/unroll_hints.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "source/spirv_constant.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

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

void KeepSpirvOptFromUnrolling(Module& module, const Ids& decorated) {
  // With the label of its block.
  std::vector<std::pair<uint32_t, Instruction*>> merges;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& merge : block) {
        if (merge.opcode() == OpLoopMerge && WordOf(merge, kControlIndex) == kUnroll) {
          merges.emplace_back(block.id(), &merge);
        }
      }
    }
  }
  if (merges.empty()) return;

  // An instruction is held by its block, a block by its function, and a function by its callers.
  IdSet affected(decorated.begin(), decorated.end());
  Edges holders;
  Edges successors;
  for (const Function& function : module.functions()) {
    for (const BasicBlock& block : function) {
      holders[block.id()].push_back(function.result_id());
      for (const Instruction& instruction : block) {
        if (affected.contains(instruction.result_id())) affected.insert(block.id());
        if (instruction.opcode() == OpFunctionCall) {
          holders[WordOf(instruction, 0)].push_back(block.id());
        } else if (instruction.IsBranch()) {
          for (const uint32_t id : OperandsOf(instruction)) {
            if (module.TypeIdOf(id) == 0) successors[block.id()].push_back(id);
          }
        }
      }
    }
  }
  Spread(affected, holders);

  for (const auto& [header, merge] : merges) {
    IdSet loop = {header};
    Spread(loop, successors, WordOf(*merge, 0));
    if (std::ranges::any_of(loop, [&](uint32_t block) { return affected.contains(block); })) {
      Disguise(*merge, module.version());
    }
  }
}

}  // namespace spirv_fix_f64
