#include "tests/compilers/repaired.h"

#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace spirv_fix_f64::test {

Spirv Repaired(const Spirv& module, const Options& options) {
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  EXPECT_EQ(ValidationErrors(result.words, "spv1.6"), "");
  const FixResult again = fix(result.words, options);
  EXPECT_TRUE(again.words == result.words && again.fixed.empty()) << "a second run changes it";
  return result.words;
}

Options Emulated() {
  Options options;
  options.emulate_f64 = true;
  return options;
}

Options Widened() {
  Options options;
  options.widen = true;
  return options;
}

Spirv Optimized(const Spirv& module) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv optimized;
  if (!optimizer.Run(module.data(), module.size(), &optimized, options)) {
    throw std::runtime_error("spirv-opt failed");
  }
  return optimized;
}

Spirv WithGenerator(Spirv module, uint32_t generator) {
  module[2] = generator << 16;
  return module;
}

std::vector<std::string> Names(const std::vector<Finding>& findings, Finding::Kind kind) {
  std::vector<std::string> names;
  for (const Finding& finding : findings) {
    if (finding.kind == kind) names.push_back(finding.instruction);
  }
  return names;
}

double True(std::string_view function, double x, double y) {
  return Truth(function, {x, y}).rounded();
}

}  // namespace spirv_fix_f64::test
