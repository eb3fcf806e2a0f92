// Front ends load a variable, or repeat an expression, at each use. This finds such repeats within
// a block, so that sites on one value can share their work, and see a constant behind a variable.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "ir/module.h"

namespace spirv_fix_f64 {

class EqualValues {
 public:
  explicit EqualValues(const Module& module) : module_(module) {}

  void AddBlock(const BasicBlock& block);

  // The earliest id known to have the same value, which is available wherever `value` is.
  uint32_t First(uint32_t value) const;

 private:
  const Module& module_;
  std::unordered_map<uint32_t, uint32_t> first_;
};

}  // namespace spirv_fix_f64
