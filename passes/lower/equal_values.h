// Front ends load a variable, or repeat an expression, at each use. This finds such repeats within
// a block, so that sites on one value can share their work, and see a constant behind a variable.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "passes/definitions.h"

namespace spvtools::opt {
class BasicBlock;
}

namespace spirv_fix_f64 {

class EqualValues {
 public:
  EqualValues(spvtools::opt::IRContext& context, const Definitions& definitions);

  void AddBlock(const spvtools::opt::BasicBlock& block);

  // The earliest id known to have the same value, which is available wherever `value` is.
  uint32_t First(uint32_t value) const;

 private:
  const Definitions& definitions_;
  // A decoration can change what an instruction computes or which value a load sees.
  std::unordered_set<uint32_t> decorated_;
  std::unordered_map<uint32_t, uint32_t> first_;
};

}  // namespace spirv_fix_f64
