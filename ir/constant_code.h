// Turns constant expressions into instructions at the start of the functions that use them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>

#include "ir/module.h"

namespace spirv_fix_f64 {

class ConstantCode {
 public:
  // Takes the constants that `is_wanted`, and all that are made from them.
  ConstantCode(Module& module, const std::function<bool(const Instruction&)>& is_wanted);

  bool Takes(uint32_t id) const { return ranks_.contains(id); }

  // Each entry point stores the first values of these global variables, and of those that start
  // with a constant that is taken.
  void MoveInitializers(const std::function<bool(Instruction& variable)>& is_wanted);
  // Returns a declaration that still needs one of the constants, such as an array's type, or null.
  const Instruction* MoveConstants();

 private:
  void ComputeIn(Function& function);

  Module& module_;
  // Their order in the module.
  std::unordered_map<uint32_t, size_t> ranks_;
};

}  // namespace spirv_fix_f64
