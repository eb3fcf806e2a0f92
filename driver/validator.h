#pragma once

#include <optional>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <string>

#include "ir/words.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

// spirv-val, under the rules that the options choose.
class Validator {
 public:
  explicit Validator(const Options& options);

  // Whether `flag` is one of spirv-opt's that relax validation, which the constructor takes.
  static bool TakesFlag(const std::string& flag);

  bool is_skipped() const { return options_.skip_validation; }
  spv_target_env Environment(Words module) const;

  // The first rule that the module breaks, or nothing. `tolerated` may have any width.
  std::string FindError(Words module, std::span<const Finding> tolerated = {}) const;

 private:
  const Options& options_;
  std::optional<spv_target_env> named_environment_;
};

}  // namespace spirv_fix_f64
