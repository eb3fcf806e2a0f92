// The math algorithms on the unrounded Real, against MPFR on the host and on drivers.
#include <gtest/gtest.h>
#include <spirv-fix-f64/fix.h>

#include <cctype>
#include <iostream>
#include <string>
#include <vector>

#include "numerics/algorithms.h"
#include "numerics/math/pow_constant.h"
#include "numerics/softfloat/unrounded_real.h"
#include "numerics/value/host.h"
#include "tests/softfloat/cases.h"
#include "tests/support/glsl_functions.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using F = softfloat::unrounded::Number<Host<>>;

// Emulates a kernel that computes `call` of x and y, and runs it.
std::vector<double> RunEmulated(const Driver& driver, const std::string& call,
                                const std::vector<Input>& inputs) {
  Options options;
  options.emulate_f64 = true;
  const FixResult fixed = fix(CompileGlsl(R"(#version 450
      #extension GL_GOOGLE_include_directive : require
      #include "spirv-fix-f64/math.glsl"
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer In { dvec2 inputs[]; };
      layout(binding = 1) buffer Out { double results[]; };
      void main() {
        const uint i = gl_GlobalInvocationID.x;
        if (i >= inputs.length()) return;
        const double x = inputs[i].x, y = inputs[i].y;
        results[i] = )" + call + "; }"),
                              options);
  if (!fixed.ok()) throw std::runtime_error(fixed.error);
  return RunCompute<double>(driver, fixed.words, inputs, inputs.size(), inputs.size() / 64 + 1);
}

std::string NameOfRow(const testing::TestParamInfo<size_t>& test) {
  return std::string(kCatalogue[test.param].name);
}

class EmulatedFunction : public testing::TestWithParam<size_t> {};

TEST_P(EmulatedFunction, IsUnderOneUlp) {
  const CatalogueRow& function = kCatalogue[GetParam()];
  WorstCase worst;
  for (const Input input : AllInputs(function.name, 60'000, 3)) {
    worst.Add(input, Native(kAlgorithms<F>[GetParam()](input.x, input.y).packed),
              Truth(function.name, input));
  }
  EXPECT_LT(worst.ulp, 1);
  std::cout << function.name << ": " << worst.Describe() << '\n';
}

INSTANTIATE_TEST_SUITE_P(Each, EmulatedFunction, testing::Range<size_t>(0, kCatalogue.size()),
                         NameOfRow);

class EmulatedGlslFunction : public testing::TestWithParam<size_t> {};

TEST_P(EmulatedGlslFunction, GivesTheHostsBitsOnDrivers) {
  const CatalogueRow& function = kCatalogue[GetParam()];
  std::string call(function.name == "Atan2" ? "Atan" : function.name);
  call[0] = static_cast<char>(std::tolower(call[0]));
  call += function.arity == 1 ? "(x)" : "(x, y)";
  const std::vector<Input> inputs = AllInputs(function.name, 5'000, 3);
  for (const Driver& driver : {SwiftShader(), Lavapipe()}) {
    SCOPED_TRACE(driver.name);
    const std::vector<double> results = RunEmulated(driver, call, inputs);
    for (size_t i = 0; i < inputs.size() && !HasFailure(); ++i) {
      const auto [x, y] = inputs[i];
      ExpectSame(kAlgorithms<F>[GetParam()](x, y).packed, results[i], {x, y});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, EmulatedGlslFunction,
                         testing::Range<size_t>(0, kGlslFunctions.size()), NameOfRow);

TEST(EmulatedPowWithExponent, IsUnderOneUlp) {
  WorstCase worst;
  for (const Input base : AllInputs("Degrees", 2'000, 3)) {
    const auto check = [&](double y) {
      const Input input = {base.x, y};
      worst.Add(input, Native(PowWithExponent<F>(base.x, y).packed), Truth("Pow", input));
    };
    for (int n = -kLargestUnrolledExponent; n <= kLargestUnrolledExponent; ++n) check(n);
    check(0.5);
    check(-0.5);
  }
  EXPECT_LT(worst.ulp, 1) << worst.Describe();
}

TEST(EmulatedPowWithExponent, IsUnderOneUlpOnADriver) {
  std::vector<Input> inputs = AllInputs("Degrees", 2'000, 3);
  for (Input& input : inputs) input.y = -3;
  const WorstCase worst =
      FindWorstCase("Pow", inputs, RunEmulated(SwiftShader(), "pow(x, -3.0lf)", inputs));
  EXPECT_LT(worst.ulp, 1) << worst.Describe();
}

}  // namespace
}  // namespace spirv_fix_f64::test
