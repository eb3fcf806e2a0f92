// Tells the code that touches no memory and has no effect but its result.
#pragma once

#include <cstdint>
#include <unordered_set>

#include "ir/module.h"

namespace spirv_fix_f64 {

class Purity {
 public:
  explicit Purity(const Module& module);

  // An OpFunction stands for its whole function. Whatever is not known to be pure is not.
  bool IsPure(const Instruction& instruction) const;

 private:
  const Module& module_;
  std::unordered_set<uint32_t> pure_functions_;
};

}  // namespace spirv_fix_f64
