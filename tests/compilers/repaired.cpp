#include "tests/compilers/repaired.h"

#include <array>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "tests/support/pipeline.h"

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

void ExpectRight(const std::string& function, const std::vector<Input>& inputs,
                 const std::vector<double>& results) {
  const WorstCase worst = FindWorstCase(function, inputs, results);
  EXPECT_LT(worst.ulp, 1) << function << ": " << worst.Describe();
}

Spirv CubeCl(const std::string& name) {
  return ReadSpirv(SourcePath("test_shaders/cubecl/" + name + ".spv"));
}

// From version 0.11, buffers are passed by address.
std::vector<double> RunCubeCl(const Driver& driver, const Spirv& module,
                              std::vector<double> operands, uint32_t arity) {
  constexpr uint32_t kGroupSize = 64;
  const auto groups =
      static_cast<uint32_t>((operands.size() / arity + kGroupSize - 1) / kGroupSize);
  const uint32_t in_size = arity * groups * kGroupSize;
  const uint32_t out_size = 16 * groups * kGroupSize;
  operands.resize(in_size);
  const Device& device = Open(driver);
  const Buffer in(device, operands);
  const Buffer out(device, out_size * sizeof(double));
  const Buffer sizes(device, std::vector<uint32_t>{in_size, out_size, in_size, out_size});
  const std::array addresses = {in.address(), out.address(), sizes.address()};
  ComputePipeline(device, {module})
      .Run({.buffers = Bind(in, out, sizes), .push_constants = BytesOf(addresses)}, groups);
  return out.Read<double>();
}

}  // namespace spirv_fix_f64::test
