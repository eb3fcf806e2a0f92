#include "passes/compact/nesting.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace spirv_fix_f64::compact {
namespace {

using Blocks = std::unordered_map<uint32_t, BasicBlock*>;

Ids SuccessorsOf(const BasicBlock& block) {
  Ids successors;
  block.ForEachSuccessorLabel([&](uint32_t label) { successors.push_back(label); });
  return successors;
}

// The reverse of the order in which a search finishes the blocks. With `follows_merges`, it looks
// at merge blocks and continue targets first, which keeps the blocks of a construct together.
Ids ReversePostorder(const Blocks& blocks, uint32_t entry, bool follows_merges) {
  const auto to_visit = [&](uint32_t label) {
    const BasicBlock& block = *blocks.at(label);
    Ids labels = SuccessorsOf(block);
    for (const uint32_t named : {block.ContinueBlockIdIfAny(), block.MergeBlockIdIfAny()}) {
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

Nesting::Nesting(Function& function) {
  if (function.begin() == function.end()) return;
  Blocks all;
  for (BasicBlock& block : function) all[block.id()] = &block;
  const uint32_t entry = function.entry()->id();
  std::unordered_map<uint32_t, size_t> predecessors = {{entry, 0}};
  for (const uint32_t label : ReversePostorder(all, entry, /*follows_merges=*/false)) {
    for (const uint32_t successor : SuccessorsOf(*all.at(label))) ++predecessors[successor];
  }

  std::unordered_map<uint32_t, uint32_t> depths = {{entry, 0}};
  size_t returns = 0;
  for (const uint32_t label : ReversePostorder(all, entry, /*follows_merges=*/true)) {
    if (!predecessors.contains(label)) continue;
    BasicBlock& code = *all.at(label);
    Block block = {.code = &code, .predecessors = predecessors.at(label)};
    block.entry_depth = block.depth = depths[label];
    uint32_t inner_depth = block.depth;
    if (const uint32_t merge = code.MergeBlockIdIfAny()) depths.emplace(merge, inner_depth++);
    if (const uint32_t target = code.ContinueBlockIdIfAny()) {
      block.repeat_depth = block.depth = inner_depth;
      depths.emplace(target, inner_depth);
      // Those that continue early wait for the others.
      if (predecessors.contains(target) && predecessors.at(target) > 1) ++inner_depth;
    }
    for (const uint32_t successor : SuccessorsOf(code)) depths.emplace(successor, inner_depth);
    if (code.ctail()->IsReturn()) ++returns;
    index_of[label] = blocks.size();
    blocks.push_back(block);
  }
  returns_at_end =
      returns == 1 && blocks.back().code->ctail()->IsReturn() && blocks.back().depth == 0;
}

}  // namespace spirv_fix_f64::compact
