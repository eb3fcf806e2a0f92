#include "passes/compact/call_graph.h"

namespace spirv_fix_f64::compact {

// Calls may nest too deeply for recursion.
CallGraph::CallGraph(const Module& module) {
  std::unordered_map<uint32_t, Ids> callers;
  std::unordered_map<uint32_t, size_t> open_calls;
  for (Function& function : module.functions()) {
    const uint32_t id = function.result_id();
    functions_[id] = &function;
    Ids& callees = callees_[id];
    function.ForEachInst([&](const Instruction* instruction) {
      if (instruction->opcode() != spv::Op::OpFunctionCall) return;
      callees.push_back(WordOf(*instruction, 0));
      callers[callees.back()].push_back(id);
    });
    open_calls[id] = callees.size();
    if (callees.empty()) order_.push_back(id);
  }
  // The list grows meanwhile. NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t next = 0; next < order_.size(); ++next) {
    for (const uint32_t caller : callers[order_[next]]) {
      if (--open_calls[caller] == 0) order_.push_back(caller);
    }
  }
}

Function* CallGraph::Find(uint32_t id) const {
  const auto found = functions_.find(id);
  return found == functions_.end() ? nullptr : found->second;
}

Totals CallGraph::Sum(const Weight& weight) const {
  Totals totals;
  for (const uint32_t id : order_) {
    double total = 0;
    Find(id)->ForEachInst([&](const Instruction* instruction) { total += weight(*instruction); });
    for (const uint32_t callee : callees_.at(id)) total += totals.at(callee);
    totals[id] = total;
  }
  return totals;
}

Totals CallGraph::Sizes() const {
  return Sum([](const Instruction&) { return 1; });
}

Totals CallGraph::Copies(uint32_t root, const Functions& closed) const {
  Totals copies = {{root, 1}};
  for (const uint32_t id : Ids(order_.rbegin(), order_.rend())) {
    if (!copies.contains(id) || (closed && closed(id))) continue;
    const double count = copies.at(id);
    for (const uint32_t callee : callees_.at(id)) copies[callee] += count;
  }
  return copies;
}

}  // namespace spirv_fix_f64::compact
