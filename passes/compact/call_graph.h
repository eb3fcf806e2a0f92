// What a module's functions come to once a driver has inlined every call.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>

#include "ir/module.h"

namespace spirv_fix_f64::compact {

// By function. A total can double with each level of calls, hence the type.
using Totals = std::unordered_map<uint32_t, double>;

class CallGraph {
 public:
  explicit CallGraph(const Module& module);

  // Null if the id is not that of a function.
  Function* Find(uint32_t id) const;
  // Adds up `weight` over each function's instructions, and over those of all that it calls. The
  // functions that are `kept` add nothing to their callers.
  Totals Sum(const std::function<double(const Instruction&)>& weight,
             const std::function<bool(uint32_t)>& is_kept = {}) const;
  // In instructions.
  Totals Sizes(const std::function<bool(uint32_t)>& is_kept = {}) const;
  // How often each function stands in `root`, leaving out the calls within those that are kept.
  Totals Copies(uint32_t root, const std::function<bool(uint32_t)>& is_kept = {}) const;

 private:
  std::unordered_map<uint32_t, Function*> functions_;
  // One entry for each call.
  std::unordered_map<uint32_t, Ids> callees_;
  // Callees first. It lacks those of a cycle, which only an invalid module has.
  Ids order_;
};

double Largest(const Totals& totals);

}  // namespace spirv_fix_f64::compact
