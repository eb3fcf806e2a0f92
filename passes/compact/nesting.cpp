#include "passes/compact/nesting.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

struct Exits {
  const BasicBlock* code = nullptr;
  const Instruction* terminator = nullptr;
  Ids successors = {};
  uint32_t merge = 0;
  uint32_t continue_target = 0;
};
using Blocks = std::unordered_map<uint32_t, Exits>;

// A module that was not validated may name anything as a block.
Blocks ExitsOf(const Function& function) {
  Blocks blocks;
  for (const BasicBlock& block : function) blocks[block.id()].code = &block;
  for (auto& [label, exits] : blocks) {
    const auto block_at = [&](const Instruction& instruction, uint32_t i) {
      return blocks.contains(WordOf(instruction, i)) ? WordOf(instruction, i) : 0;
    };
    exits.terminator = exits.code->GetLabelInst();
    for (const Instruction& instruction : *exits.code) {
      const spv::Op opcode = instruction.opcode();
      if (opcode == OpSelectionMerge || opcode == OpLoopMerge)
        exits.merge = block_at(instruction, 0);
      if (opcode == OpLoopMerge) exits.continue_target = block_at(instruction, 1);
      if (instruction.IsBlockTerminator()) exits.terminator = &instruction;
    }
    if (!exits.terminator->IsBranch()) continue;
    exits.successors = OperandsOf(*exits.terminator);
    std::erase_if(exits.successors, [&](uint32_t id) { return !blocks.contains(id); });
  }
  return blocks;
}

// The reverse of the order in which a search finishes the blocks. With `follows_merges`, it looks
// at merge blocks and continue targets first, which keeps the blocks of a construct together.
Ids ReversePostorder(const Blocks& blocks, uint32_t entry, bool follows_merges) {
  const auto to_visit = [&](uint32_t label) {
    const Exits& exits = blocks.at(label);
    Ids labels = exits.successors;
    for (const uint32_t named : {exits.continue_target, exits.merge}) {
      if (follows_merges && named != 0) labels.push_back(named);
    }
    return std::pair(label, labels);
  };
  Ids order;
  std::unordered_set<uint32_t> seen = {entry};
  std::vector path = {to_visit(entry)};
  while (!path.empty()) {
    auto& [label, left] = path.back();
    if (left.empty()) {
      order.push_back(label);
      path.pop_back();
      continue;
    }
    const uint32_t next = left.back();
    left.pop_back();
    if (seen.insert(next).second) path.push_back(to_visit(next));
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

Nesting::Nesting(const Function& function) {
  if (function.begin() == function.end()) return;
  const Blocks all = ExitsOf(function);
  const uint32_t entry = function.entry()->id();
  std::unordered_map<uint32_t, size_t> predecessors = {{entry, 0}};
  for (const uint32_t label : ReversePostorder(all, entry, /*follows_merges=*/false)) {
    for (const uint32_t successor : all.at(label).successors) ++predecessors[successor];
  }

  std::unordered_map<uint32_t, uint32_t> depths = {{entry, 0}};
  size_t returns = 0;
  for (const uint32_t label : ReversePostorder(all, entry, /*follows_merges=*/true)) {
    if (!predecessors.contains(label)) continue;
    const Exits& exits = all.at(label);
    Block block = {.code = exits.code,
                   .terminator = exits.terminator,
                   .successors = exits.successors,
                   .predecessors = predecessors.at(label)};
    block.entry_depth = block.depth = depths[label];
    uint32_t inner_depth = block.depth;
    if (exits.merge != 0) depths.emplace(exits.merge, inner_depth++);
    if (const uint32_t target = exits.continue_target) {
      block.repeat_depth = block.depth = inner_depth;
      depths.emplace(target, inner_depth);
      // Those that continue early wait for the others.
      if (predecessors.contains(target) && predecessors.at(target) > 1) ++inner_depth;
    }
    for (const uint32_t successor : exits.successors) depths.emplace(successor, inner_depth);
    if (exits.terminator->IsReturn()) ++returns;
    index_of[label] = blocks.size();
    blocks.push_back(block);
  }
  returns_at_end = returns == 1 && blocks.back().terminator->IsReturn() && blocks.back().depth == 0;
}

}  // namespace spirv_fix_f64::compact
