#pragma once

#include <string>
#include <vector>

#include "driver/validator.h"
#include "driver/words.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

struct Input {
  // In the host's byte order.
  std::vector<uint32_t> words;
  Summary summary;
  std::vector<Finding> findings;
  // Why the module must stay as it is, if it must: SPIRV-Tools cannot read it, and either a newer
  // extension may be the cause or validation is skipped.
  std::string unreadable;
};

// Throws if the module is invalid, its findings aside.
Input ReadInput(Words module, const Validator& validator);

}  // namespace spirv_fix_f64
