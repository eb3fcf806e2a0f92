#pragma once

#include <string>
#include <vector>

#include "driver/summary.h"
#include "driver/validator.h"
#include "ir/words.h"
#include "passes/choose/selection.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {

struct Input {
  // In the host's byte order.
  std::vector<uint32_t> words;
  Summary summary;
  std::vector<Finding> findings;
  // What SPIRV-Tools cannot parse, if anything. Its own passes then cannot run.
  std::string unknown;
  // What is wrong with a module that has nothing to fix and that was not to be validated.
  std::string damage;
  // Why the validator could not judge the module, if it could not.
  std::string unvalidated;
  bool passed_validation = false;
};

// Throws if the module is known to be invalid, its findings aside.
Input ReadInput(Words module, const Validator& validator, const Request& request);

// "this build's SPIRV-Tools (v2025.1) does not know SPV_KHR_fma"
std::string DescribeUnknown(const Input& input);

}  // namespace spirv_fix_f64
