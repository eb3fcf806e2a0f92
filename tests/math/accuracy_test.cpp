// The algorithms against MPFR on the CPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <numbers>

#include "numerics/math/pow_constant.h"
#include "tests/math/host_math.h"
#include "tests/support/oracle.h"

namespace spirv_fix_f64::test {
namespace {

template <class Evaluate>
void ExpectUnderOneUlp(std::string_view function, std::string_view label,
                       const std::vector<Input>& inputs, Evaluate evaluate) {
  const auto& arithmetics = HostArithmetics();
  std::vector<WorstCase> worst(arithmetics.size());
  for (const Input input : inputs) {
    const Truth truth(function, input);
    for (size_t i = 0; i < worst.size(); ++i) {
      worst[i].Add(input, evaluate(arithmetics[i], input), truth);
    }
  }
  for (size_t i = 0; i < worst.size(); ++i) {
    EXPECT_LT(worst[i].ulp, 1) << label;
    std::cout << label << " (" << arithmetics[i].name << "): " << worst[i].Describe() << '\n';
  }
}

class Form : public testing::TestWithParam<size_t> {};

TEST_P(Form, IsUnderOneUlpInEveryArithmetic) {
  const HostForm& form = HostArithmetics().front().forms[GetParam()];
  ExpectUnderOneUlp(form.function, form.name, AllInputs(form.function, SampleCount(), 1),
                    [](const HostArithmetic& arithmetic, Input input) {
                      return arithmetic.forms[GetParam()].evaluate(input.x, input.y);
                    });
}

INSTANTIATE_TEST_SUITE_P(Host, Form,
                         testing::Range<size_t>(0, HostArithmetics().front().forms.size()),
                         [](const auto& test) {
                           return HostArithmetics().front().forms[test.param].name;
                         });

TEST(PowWithExponent, IsUnderOneUlpInEveryArithmetic) {
  std::vector<double> exponents = {0.5, -0.5};
  for (int n = -kLargestUnrolledExponent; n <= kLargestUnrolledExponent; ++n)
    exponents.push_back(n);
  std::vector<Input> inputs;
  for (const double y : exponents) {
    for (const Input base : AllInputs("Degrees", SampleCount() / 20, 2))
      inputs.push_back({base.x, y});
  }
  ExpectUnderOneUlp("Pow", "PowWithExponent", inputs,
                    [](const HostArithmetic& arithmetic, Input input) {
                      return arithmetic.pow_with_exponent(input.x, input.y);
                    });
}

// The true value is 0.48 ULP below 1, so the bound alone would allow its neighbour.
TEST(Log, OfEIsOne) {
  for (const HostArithmetic& arithmetic : HostArithmetics()) {
    const auto log = std::ranges::find(arithmetic.forms, "Log", &HostForm::name);
    EXPECT_EQ(log->evaluate(std::numbers::e, 0), 1) << arithmetic.name;
  }
}

// The signs are those of C23's Annex F. Stating them here keeps the oracle honest too.
TEST(SpecialValues, AreThoseOfC23) {
  struct Case {
    std::string_view function;
    double x;
    double expected;
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Case cases[] = {{"Log1p", -0.0, -0.0},
                        {"Log1p", -1, -kInfinity},
                        {"Log1p", -2, NAN},
                        {"Expm1", -0.0, -0.0},
                        {"Expm1", -kInfinity, -1},
                        {"Log10", 1, 0},
                        {"Log10", 1000, 3},
                        {"Exp10", 22, 1e22},
                        {"Sinpi", 1, 0},
                        {"Sinpi", -1, -0.0},
                        {"Sinpi", -1e300, -0.0},
                        {"Sinpi", kInfinity, NAN},
                        {"Cospi", 0.5, 0},
                        {"Cospi", -1.5, 0},
                        {"Cospi", 0x1p52 + 1, -1},
                        {"Tanpi", 0.25, 1},
                        {"Tanpi", 1, -0.0},
                        {"Tanpi", 2, 0},
                        {"Tanpi", -1, 0},
                        {"Tanpi", -2, -0.0},
                        {"Tanpi", 0.5, kInfinity},
                        {"Tanpi", 1.5, -kInfinity},
                        {"Tanpi", -0.5, -kInfinity},
                        {"Erf", -0.0, -0.0},
                        {"Erf", -kInfinity, -1},
                        {"Erfc", -kInfinity, 2},
                        {"Erfc", kInfinity, 0},
                        {"Erfc", 0, 1},
                        {"Erfinv", -0.0, -0.0},
                        {"Erfinv", -1, -kInfinity},
                        {"Erfinv", 1.5, NAN},
                        {"Erfcinv", -0.0, kInfinity},
                        {"Erfcinv", 1, 0},
                        {"Erfcinv", 2, -kInfinity},
                        {"Erfcinv", -1e-320, NAN},
                        {"Normcdf", 0, 0.5},
                        {"Normcdf", -kInfinity, 0},
                        {"Normcdf", kInfinity, 1},
                        {"Normcdfinv", 0, -kInfinity},
                        {"Normcdfinv", 0.5, 0},
                        {"Normcdfinv", 1, kInfinity},
                        {"Normcdfinv", 1.5, NAN},
                        {"Cbrt", -0.0, -0.0},
                        {"Cbrt", -27, -3},
                        {"Cbrt", -kInfinity, -kInfinity},
                        {"Tgamma", -0.0, -kInfinity},
                        {"Tgamma", -1, NAN},
                        {"Tgamma", -kInfinity, NAN},
                        {"Tgamma", 19, 6402373705728000},
                        {"Lgamma", 1, 0},
                        {"Lgamma", 2, 0},
                        {"Lgamma", -0.0, kInfinity},
                        {"Lgamma", -3, kInfinity},
                        {"Lgamma", -kInfinity, kInfinity}};
  for (const auto& [function, x, expected] : cases) {
    SCOPED_TRACE(testing::Message() << function << " at " << std::hexfloat << x);
    const Truth truth(function, {x});
    EXPECT_EQ(truth.ErrorOf(expected), 0);
    for (const HostArithmetic& arithmetic : HostArithmetics()) {
      const auto form = std::ranges::find(arithmetic.forms, function, &HostForm::name);
      EXPECT_EQ(truth.ErrorOf(form->evaluate(x, 0)), 0) << arithmetic.name;
    }
  }
}

// MPFR has no inverses of erf, and no normcdf. These values are mpmath's.
TEST(Oracle, AgreesWithAnotherOnWhatMpfrLacks) {
  EXPECT_EQ(Truth("Erfinv", {0.3}).rounded(), 0.2724627147267543);
  EXPECT_EQ(Truth("Erfinv", {-0.9999}).rounded(), -2.75106390571208);
  EXPECT_EQ(Truth("Erfcinv", {1e-300}).rounded(), 26.209469960516124);
  EXPECT_EQ(Truth("Erfcinv", {1.5}).rounded(), -0.4769362762044699);
  EXPECT_EQ(Truth("Normcdfinv", {0.975}).rounded(), 1.9599639845400538);
  EXPECT_EQ(Truth("Normcdf", {-30.1}).rounded(), 2.4226672179857586e-199);
}

TEST(Oracle, MeasuresLgammaAbsolutelyOnlyNearItsNegativeZeros) {
  EXPECT_EQ(Truth("Lgamma", {-2.457}).ulp(), 0x1p-53);
  EXPECT_EQ(Truth("Lgamma", {-1.01}).ulp(), 0x1p-50);
  EXPECT_EQ(Truth("Lgamma", {1 + 0x1p-20}).ulp(), 0x1p-73);
}

TEST(Oracle, MeasuresInUlpAndInsistsOnExactAndSpecialValues) {
  EXPECT_NEAR(Truth("Exp", {1}).ErrorOf(0x1.5bf0a8b145769p+1), 0.3255, 1e-4);
  EXPECT_NEAR(Truth("Exp", {1}).ErrorOf(0x1.5bf0a8b145768p+1), 1.3255, 1e-4);
  EXPECT_NEAR(Truth("Exp2", {-1073.5}).ErrorOf(0x1p-1074), 0.4142, 1e-4);
  EXPECT_GE(Truth("Exp", {0}).ErrorOf(1 - 0x1p-53), 1);
  EXPECT_GE(Truth("Sin", {-0.0}).ErrorOf(0.0), 1);
  EXPECT_GE(Truth("Log", {-1}).ErrorOf(0.0), 1);
  EXPECT_GE(Truth("Log", {2}).ErrorOf(NAN), 1);
  EXPECT_GE(Truth("Exp", {710}).ErrorOf(0x1.fffffffffffffp1023), 1);
}

}  // namespace
}  // namespace spirv_fix_f64::test
