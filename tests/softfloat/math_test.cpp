// The math algorithms on the unrounded Real, on the host against MPFR.
#include <gtest/gtest.h>

#include <iostream>
#include <string>

#include "passes/math/functions.h"
#include "passes/softfloat/unrounded_real.h"
#include "passes/value/host.h"
#include "tests/softfloat/cases.h"
#include "tests/support/oracle.h"

namespace spirv_fix_f64::test {
namespace {

using F = softfloat::unrounded::Number<Host<>>;

class EmulatedFunction : public testing::TestWithParam<size_t> {};

TEST_P(EmulatedFunction, IsUnderOneUlp) {
  const MathFunction<F>& function = kMathFunctions<F>[GetParam()];
  WorstCase worst;
  for (const Input input : AllInputs(function.name, 100'000, 3)) {
    worst.Add(input, Native(function.evaluate(input.x, input.y).packed),
              Truth(function.name, input));
  }
  EXPECT_LT(worst.ulp, 1);
  std::cout << function.name << ": " << worst.Describe() << '\n';
}

INSTANTIATE_TEST_SUITE_P(Host, EmulatedFunction, testing::Range<size_t>(0, kMathFunctionCount),
                         [](const auto& test) {
                           return std::string(kMathFunctions<F>[test.param].name);
                         });

}  // namespace
}  // namespace spirv_fix_f64::test
