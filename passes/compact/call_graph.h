// What a module's functions come to once a driver has inlined every call.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>

#include "ir/module.h"

namespace spirv_fix_f64::compact {

// By function. A total can double with each level of calls, hence the type.
using Totals = std::unordered_map<uint32_t, double>;
using Weight = std::function<double(const Instruction&)>;
// Tells some functions from the others, by their ids.
using Functions = std::function<bool(uint32_t)>;

class CallGraph {
 public:
  explicit CallGraph(const Module& module);

  // Null if the id is not that of a function.
  Function* Find(uint32_t id) const;
  // Callees first. It lacks those of a cycle, which only an invalid module has.
  const Ids& order() const { return order_; }
  // Adds up `weight` over each function's instructions, and over those of all that it calls.
  Totals Sum(const Weight& weight) const;
  // In instructions.
  Totals Sizes() const;
  // How often each function stands in `root`, leaving out the calls within the `closed` ones.
  Totals Copies(uint32_t root, const Functions& closed = {}) const;

 private:
  std::unordered_map<uint32_t, Function*> functions_;
  // One entry for each call.
  std::unordered_map<uint32_t, Ids> callees_;
  Ids order_;
};

}  // namespace spirv_fix_f64::compact
