#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "passes/definitions.h"
#include "passes/lower/equal_values.h"
#include "passes/sites.h"

namespace spirv_fix_f64 {

// Whether the operands of a Site::Kind::kMath instruction have its result's type.
bool IsWellTypedMathSite(const spvtools::opt::Instruction& site, const Definitions& definitions);

// Lowers kMath sites, using what the module shows of their operands.
class MathSiteLowering {
 public:
  MathSiteLowering(spvtools::opt::IRContext& context, std::span<const Site> sites,
                   const Definitions& definitions);

  // Emits the value of one of the sites: inline, or as calls of a shared function.
  uint32_t Lower(const Site& site, bool outline);

 private:
  using Argument = std::pair<const spvtools::opt::BasicBlock*, uint32_t>;

  Argument ArgumentOf(const Site& site) const;

  const Definitions& definitions_;
  EqualValues equal_values_;
  std::map<Argument, std::vector<std::string_view>> companions_;
};

}  // namespace spirv_fix_f64
