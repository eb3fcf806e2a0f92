// The forms of --device nvidia-datacenter. They run on any driver that fuses Fma. On one that
// flushes subnormals, only where flushing cannot matter.
#include <cfloat>
#include <cmath>
#include <iostream>

#include "numerics/catalogue.h"
#include "tests/lower/lowering.h"
#include "tests/math/hard_roundings.h"
#include "tests/math/host_math.h"
#include "tests/support/glsl_functions.h"

namespace spirv_fix_f64::test {
namespace {

Spirv ForDatacenter(const Spirv& module) {
  LowerOptions options;
  options.device = "nvidia-datacenter";
  return Lower(module, options);
}

Spirv Kernel(const std::string& statements) { return ForDatacenter(GlslKernel(statements)); }

template <class Result>
void ExpectSameBits(const Driver& driver, const Spirv& kernel, const std::vector<Input>& all,
                    Result result) {
  const std::vector<Input> inputs = UnharmedByFlushing(driver, all, result);
  const std::vector<double> results = RunKernel(driver, kernel, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    ASSERT_PRED2(IsSame, results[i], result(inputs[i]))
        << std::hexfloat << inputs[i].x << ", " << inputs[i].y;
  }
}

TEST_P(OnDriver, DatacenterFunctionsAreUnderOneUlp) {
  if (SplitsFma(GetParam())) return;
  for (size_t row = 0; row < kGlslFunctions.size(); ++row) {
    const std::string_view function = kGlslFunctions[row].name;
    const auto on_host = [&](Input input) {
      return HostArithmetics()[kKnownIeee].forms[row].evaluate(input.x, input.y);
    };
    const auto inputs = UnharmedByFlushing(GetParam(), AllInputs(function, 30'000, 3), on_host);
    const auto results =
        RunKernel(GetParam(), Kernel("result = " + GlslCall(function) + ";"), inputs);
    const WorstCase worst = FindWorstCase(function, inputs, results);
    EXPECT_LT(worst.ulp, 1) << function;
    std::cout << function << " for the datacenter on " << GetParam() << ": " << worst.Describe()
              << '\n';
  }
}

TEST_P(OnDriver, DatacenterFunctionsThatShareWorkAreUnderOneUlp) {
  if (SplitsFma(GetParam())) return;
  const std::pair<const char*, const char*> pairs[] = {
      {"Sin", "Cos"}, {"Cos", "Sin"}, {"Exp", "Sinh"}, {"Sinh", "Cosh"}, {"Cosh", "Exp"}};
  for (const auto& pair : pairs) {
    const char* function = pair.first;
    const Spirv kernel = Kernel("inputs[index].y = " + GlslCall(pair.second) +
                                "; result = " + GlslCall(function) + ";");
    const auto truth = [&](Input input) { return Truth(function, input).rounded(); };
    ExpectUnderOneUlp(GetParam(), kernel, function,
                      UnharmedByFlushing(GetParam(), AllInputs(function, 5000, 4), truth));
  }
}

TEST_P(OnDriver, DatacenterQuotientsAndRootsAreCorrectlyRounded) {
  if (SplitsFma(GetParam())) return;
  const Spirv shared = Kernel("inputs[index].x = 3 / y; result = x / y;");
  const auto quotient = [](Input input) { return input.x / input.y; };
  ExpectSameBits(GetParam(), shared, AllInputs("Atan2", 30'000, 5), quotient);
  ExpectSameBits(GetParam(), shared, HardQuotients(5000), quotient);

  const Spirv by_constant = Kernel("result = x / 6004799503160661.0lf;");
  const auto by_that = [](Input input) { return input.x / 6004799503160661; };
  ExpectSameBits(GetParam(), by_constant, AllInputs("Degrees", 30'000, 6), by_that);
  ExpectSameBits(GetParam(), by_constant, HardQuotients(5000, 6004799503160661), by_that);

  const Spirv root = Kernel("result = sqrt(x);");
  const auto root_of = [](Input input) { return std::sqrt(input.x); };
  ExpectSameBits(GetParam(), root, AllInputs("Log", 30'000, 7), root_of);
  ExpectSameBits(GetParam(), root, HardRoots(), root_of);
}

// That target has the fused forms too, and assumes nothing of subnormals.
TEST_P(OnDriver, TheFormsForAmdAreRightOnEveryInput) {
  if (SplitsFma(GetParam())) return;
  LowerOptions options;
  options.device = "amd";
  const auto kernel = [&](const std::string& expression) {
    return Lower(GlslKernel("result = " + expression + ";"), options);
  };
  for (const CatalogueRow& row : kGlslFunctions) {
    ExpectUnderOneUlp(GetParam(), kernel(GlslCall(row.name)), row.name,
                      AllInputs(row.name, 3000, 9));
  }
  const std::vector<Input> inputs = AllInputs("Atan2", 10'000, 10);
  const std::vector<double> quotients = RunKernel(GetParam(), kernel("x / y"), inputs);
  const std::vector<double> roots = RunKernel(GetParam(), kernel("sqrt(x)"), inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto [x, y] = inputs[i];
    ASSERT_PRED2(IsSame, quotients[i], x / y) << std::hexfloat << x << " / " << y;
    ASSERT_PRED2(IsSame, roots[i], std::sqrt(x)) << std::hexfloat << x;
  }
}

TEST(Datacenter, DivisionsByOneValueShareItsReciprocal) {
  const size_t two = UsualPathLength(Kernel("result = max(x / y, 3 / y);"));
  EXPECT_EQ(two, 3 + 2 * 4);
  EXPECT_EQ(UsualPathLength(Kernel("result = max(max(x / y, 3 / y), 5 / y);")), two + 4);
  EXPECT_EQ(UsualPathLength(Kernel("result = x / 3;")), 4);
}

TEST(Datacenter, ALoneDivisionStaysTheDrivers) {
  const Spirv kernel = Kernel("result = x / y;");
  EXPECT_EQ(CountOf(kernel, "OpFDiv"), 1);
  EXPECT_EQ(CountOf(kernel, "OpFunctionCall"), 0);
}

TEST(Datacenter, ASecondRunChangesNothing) {
  const Spirv kernel = Kernel("result = sqrt(x) / y + sin(x) / y + x / 3;");
  EXPECT_EQ(ForDatacenter(kernel), kernel);
}

TEST(Datacenter, FunctionsAreShorter) {
  for (const char* function : {"Sin", "Exp", "Log", "Pow"}) {
    const Spirv module = GlslKernel("result = " + GlslCall(function) + ";");
    EXPECT_LT(UsualPathLength(ForDatacenter(module)), UsualPathLength(Lower(module))) << function;
  }
}

TEST_P(OnDriver, OnlyALoadThatIsNeededIsPinnedAheadOfABranch) {
  const auto kernel = [](const std::string& result) {
    return ForDatacenter(
        AssemblyKernel{.body = "%e = OpExtInst %double %glsl Exp2 %x\n%result = " + result}
            .Assembled());
  };
  EXPECT_EQ(CountOf(kernel("OpFAdd %double %e %x"), " UMin "), 0);
  const Spirv pinned = kernel("OpFAdd %double %e %y");
  EXPECT_GT(CountOf(pinned, " UMin "), 0);
  if (SplitsFma(GetParam())) return;
  const std::vector<Input> inputs = RandomInputs("Atan2", 2000, 8);
  ExpectSameBits(GetParam(), pinned, inputs, [](Input input) {
    return HostArithmetics()[kKnownIeee].forms[IndexOf(MathFunction::kExp2)].evaluate(input.x, 0) +
           input.y;
  });
}

}  // namespace
}  // namespace spirv_fix_f64::test
