// CubeCL's hypot, cbrt and powi. The columns are those of the kernels `powers` and `cbrt`, whose
// sources test_shaders/cubecl/README.md names.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <random>
#include <regex>

#include "tests/compilers/repaired.h"

namespace spirv_fix_f64::test {
namespace {

using Doubles = std::vector<double>;
using Inputs = std::vector<Input>;
using testing::ElementsAre;

constexpr uint32_t kRspirv = 15;
constexpr const char* kVersions[] = {"powers", "powers-0.11", "powers-0.12"};

struct Results {
  Results(const Driver& driver, const Spirv& module, const Inputs& given, uint32_t arity)
      : inputs(given) {
    Doubles operands;
    for (const Input& input : inputs) {
      operands.push_back(input.x);
      if (arity == 2) operands.push_back(input.y);
    }
    all = RunCubeCl(driver, module, operands, arity);
  }

  Doubles Column(size_t column) const {
    Doubles results;
    for (size_t i = 0; i < inputs.size(); ++i) results.push_back(all[16 * i + column]);
    return results;
  }

  // `meant` gives the operands of the column's call.
  void Expect(size_t column, const char* function, Input (*meant)(Input) = nullptr) const {
    SCOPED_TRACE("column " + std::to_string(column));
    Inputs operands;
    for (const Input& input : inputs) operands.push_back(meant != nullptr ? meant(input) : input);
    ExpectRight(function, operands, Column(column));
  }

  Inputs inputs;
  Doubles all;
};

Inputs PowiInputs() {
  using Limits = std::numeric_limits<int32_t>;
  Inputs inputs;
  for (const double x :
       {0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 10.0, 1 + 0x1p-30, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    for (const int n :
         {0, 1, -1, 2, -2, 3, -3, 22, 1023, 1024, -1074, Limits::max(), Limits::min()}) {
      inputs.push_back({x, static_cast<double>(n)});
    }
  }
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> base(-4, 4);
  for (int n = -500; n <= 500; ++n) {
    inputs.push_back({base(random), static_cast<double>(n)});
    inputs.push_back({base(random), 98});
  }
  return inputs;
}

void ExpectHypotAndPowi(const Driver& driver, const Spirv& module) {
  const Results hypot(driver, module, AllInputs("Hypot", 3000, 1), 2);
  hypot.Expect(0, "Hypot");
  hypot.Expect(1, "Hypot");
  hypot.Expect(2, "Hypot", [](Input at) { return Input{at.x, -3}; });
  hypot.Expect(3, "Hypot", [](Input at) { return Input{-0.5, at.y}; });
  hypot.Expect(4, "Hypot", [](Input at) { return Input{at.x, at.x}; });
  const Results powi(driver, module, PowiInputs(), 2);
  powi.Expect(5, "Pow");
  powi.Expect(6, "Pow");
  powi.Expect(7, "Pow", [](Input at) { return Input{1.1, at.y}; });
}

void ExpectCbrt(const Driver& driver, const Options& options) {
  const Spirv module = Repaired(CubeCl("cbrt-0.12"), options);
  const Results cbrt(driver, module, AllInputs("Cbrt", 3000, 1), 1);
  cbrt.Expect(0, "Cbrt");
  cbrt.Expect(1, "Cbrt");
  const Results cubes(driver, module, {{-27}}, 1);
  EXPECT_THAT(Doubles(cubes.all.begin(), cubes.all.begin() + 4), ElementsAre(-3, -3, 3, 3));
  EXPECT_TRUE(std::isnan(cubes.all[5])) << "powf(1 / 3) is the programmer's";
  EXPECT_EQ(Results(driver, module, {{-128}}, 1).all[4], -0.25);
}

TEST_P(OnDriver, CubeClsHypotAndPowiAreRightInEachVersion) {
  for (const char* name : kVersions) {
    SCOPED_TRACE(name);
    ExpectHypotAndPowi(GetParam(), Repaired(CubeCl(name)));
  }
}

TEST_P(OnDriver, CubeClsCbrtIsRight) { ExpectCbrt(GetParam(), {}); }

TEST(CubeClPowers, AreRightEmulated) {
  ExpectHypotAndPowi(DriversWithDoubles().back(), Repaired(CubeCl("powers-0.12"), Emulated()));
  ExpectCbrt(DriversWithDoubles().back(), Emulated());
}

TEST(CubeClPowers, AreFoundAndNothingElseIs) {
  const auto names = [](const char* name) {
    return Names(check(CubeCl(name)).findings, Finding::Kind::kExpanded);
  };
  std::vector<std::string> expected(5, "Hypot");
  EXPECT_EQ(names("powers"), expected);
  EXPECT_EQ(names("powers-0.11"), expected);
  expected.insert(expected.end(), 3, "Powi");
  EXPECT_EQ(names("powers-0.12"), expected);
  EXPECT_EQ(names("cbrt-0.12"), std::vector<std::string>(5, "Cbrt"));
}

TEST(CubeClPowers, LeaveTheProgrammersProductsAndLoops) {
  const Spirv module = Repaired(CubeCl("powers-0.12"));
  constexpr double kX = 1.0123;
  double factor = kX;
  double product = 1;
  for (int bits = 98; bits != 0; bits /= 2, factor *= factor) {
    if (bits % 2 == 1) product *= factor;
  }
  ASSERT_NE(product, True("Pow", kX, 98));
  const Results results(Lavapipe(), module, {{kX, 98}, {1e200, 1}}, 2);
  EXPECT_EQ(results.Column(10)[0], product);
  EXPECT_EQ(results.Column(8)[0], product) << "a constant exponent leaves only products";
  EXPECT_EQ(results.Column(9)[1], HUGE_VAL) << "sqrt(x * x + y * y) overflows";
}

// Any one instruction that is not CubeCL's makes the formula somebody else's.
TEST(CubeClPowers, AreLeftWhereAStepDiffers) {
  const auto count = [](const char* name, const char* from, const char* to, const char* function) {
    const std::string text = std::regex_replace(Disassemble(CubeCl(name)), std::regex(from), to);
    const CheckResult result = check(WithGenerator(Assemble(text, "spv1.6"), kRspirv));
    EXPECT_EQ(result.error, "");
    return std::ranges::count(Names(result.findings, Finding::Kind::kExpanded), function);
  };
  EXPECT_EQ(count("powers-0.12", "OpFDiv", "OpFDiv", "Powi"), 3);
  EXPECT_EQ(count("powers-0.12", "OpFDiv", "OpFMul", "Hypot"), 0);
  EXPECT_EQ(count("powers", "OpFAdd", "OpFSub", "Hypot"), 0);
  EXPECT_EQ(count("powers-0.12", "OpINotEqual", "OpIEqual", "Powi"), 0);
  EXPECT_EQ(count("powers-0.12", "OpSLessThan", "OpULessThan", "Powi"), 0);
  EXPECT_EQ(count("cbrt-0.12", "OpIsInf", "OpIsNan", "Cbrt"), 0);
}

TEST(CubeClPowers, KeepTheirErrorsWhenOnlyIllegalInstructionsAreAskedFor) {
  Options options;
  options.only_illegal = true;
  const auto worst = [](const char* name, const Spirv& module, const char* function,
                        const Inputs& inputs, uint32_t arity, size_t column) {
    const Doubles results = Results(Lavapipe(), module, inputs, arity).Column(column);
    const WorstCase found = FindWorstCase(function, inputs, results);
    std::cout << name << ": " << found.Describe() << '\n';
    return found.ulp;
  };
  Inputs inputs;
  for (int i = 0; i < 10'000; ++i) inputs.push_back({1 + i * 0.0123456789, 98});
  const Spirv powers = fix(CubeCl("powers-0.12"), options).words;
  EXPECT_GT(worst("CubeCL's hypot", powers, "Hypot", inputs, 2, 0), 1);
  EXPECT_GT(worst("CubeCL's powi", powers, "Pow", inputs, 2, 5), 40);
  EXPECT_GT(worst("CubeCL's cbrt", fix(CubeCl("cbrt-0.12"), options).words, "Cbrt", inputs, 1, 0),
            1);
}

TEST(CubeClPowers, AreRightWithOptimizerFlags) {
  Options options;
  options.optimizer_flags = {"-O"};
  ExpectHypotAndPowi(Lavapipe(), fix(CubeCl("powers-0.12"), options).words);
  const Spirv cbrt = fix(CubeCl("cbrt-0.12"), options).words;
  const Results results(Lavapipe(), cbrt, AllInputs("Cbrt", 3000, 1), 1);
  results.Expect(0, "Cbrt");
  results.Expect(1, "Cbrt");
}

TEST(CubeClPowers, LeaveNoneOfTheirArithmeticBehind) {
  const Spirv cbrt = Repaired(CubeCl("cbrt-0.12"));
  EXPECT_EQ(CountOf(cbrt, "OpIsInf"), 0U);
  EXPECT_EQ(CountOf(cbrt, "OpFMod"), 0U);
  EXPECT_EQ(CountOf(Repaired(CubeCl("powers-0.12")), "OpPhi %v2double"), 0U);
}

}  // namespace
}  // namespace spirv_fix_f64::test
