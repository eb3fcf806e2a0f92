// Kernels of a real size: what a driver has to compile, and what they compute.
#include <cmath>

#include "tests/compact/looped.h"
#include "tests/support/large_kernels.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kKernels[] = {"orbit.comp", "shock_tube.comp", "molecules.comp",
                                    "survey.comp", "options.spv"};

Spirv Load(const std::string& name) {
  return LoadShader(SourcePath("test_shaders/kernels") / name);
}

Spirv Fixed(const Spirv& module, const Options& options = {}) {
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  EXPECT_EQ(ValidationErrors(result.words), "");
  EXPECT_FALSE(fix(result.words, options).changed);
  return result.words;
}

Options For(const std::string& device) {
  Options options;
  options.device = device;
  return options;
}

std::vector<double> ResultsOf(const Driver& driver, const Spirv& module) {
  return RunCompute<double>(driver, module, LargeKernelInputs(1), kLargeKernelGroup);
}

void ExpectNear(const std::vector<double>& actual, const std::vector<double>& expected,
                double tolerance) {
  for (size_t i = 0; i < expected.size(); ++i) {
    ASSERT_NE(expected[i], 0) << "invocation " << i;
    ASSERT_NEAR(actual[i], expected[i], tolerance * std::fmax(1, std::fabs(expected[i])))
        << "invocation " << i;
  }
}

class RealKernel : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, RealKernel, testing::ValuesIn(kKernels), [](const auto& kernel) {
  return std::filesystem::path(kernel.param).stem().string();
});

TEST_P(RealKernel, EmulatedIsSmallAndAgreesWithNativeDoubles) {
  const Spirv kernel = Load(GetParam());
  const Spirv emulated = EmulateAsLoop(kernel);
  EXPECT_LT(SizeOf(emulated), 20'000);
  const std::vector<double> results = ResultsOf(SwiftShader(), emulated);
  Options least;
  least.only_illegal = true;
  ExpectNear(results, ResultsOf(NewestWithDoubles(), Fixed(kernel, least)), 1e-11);
  // The older lavapipe cuts these loops short.
  if (NewestWithDoubles().name == Lavapipe().name) return;
  EXPECT_TRUE(AreSame(ResultsOf(NewestWithDoubles(), emulated), results));
}

TEST_P(RealKernel, IsAtMostTwiceAsLargeWhenItWasFixedFirst) {
  const Spirv kernel = Load(GetParam());
  for (const char* device : {"generic", "nvidia", "nvidia-datacenter", "amd", "amd-rdna3"}) {
    EXPECT_LT(SizeOf(Emulate(Fixed(kernel, For(device))).words), 2 * SizeOf(Emulate(kernel).words))
        << device;
  }
}

TEST(Sizes, AnOperationAddsAFewInstructions) {
  for (const size_t count : {100, 1'000, 10'000}) {
    EXPECT_LT(SizeOf(EmulateAsLoop(KernelOfOperations(count))), 2'000 + 3 * count);
  }
}

TEST(Sizes, AMathSiteAddsAFewInstructions) {
  for (const size_t count : {100, 1'000}) {
    EXPECT_LT(SizeOf(EmulateAsLoop(KernelOfMathSites(count))), 8'000 + 8 * count);
  }
  EXPECT_LT(SizeOf(Fixed(KernelOfMathSites(1'000))), 25'000);
}

TEST(Sizes, OptimizingAfterEmulationDoesNotInlineTheRoutinesAgain) {
  Options options;
  options.optimizer_flags = {"--emulate-f64", "-O"};
  const Spirv kernel = KernelOfMathSites(200);
  const Spirv optimized = Emulate(kernel, options).words;
  EXPECT_LT(SizeOf(optimized), 10'000);
  EXPECT_TRUE(AreSame(ResultsOf(SwiftShader(), optimized),
                      ResultsOf(SwiftShader(), Emulate(kernel).words)));
}

// The second is long enough for a queue of its own length, and for groups of states.
TEST_P(Looped, ThousandsOfOperationsGiveTheBitsOfNativeDoubles) {
  for (const size_t count : {1'000, 3'200}) {
    const Spirv kernel = KernelOfOperations(count);
    EXPECT_TRUE(AreSame(ResultsOf(GetParam(), EmulateAsLoop(kernel)),
                        ResultsOf(NewestWithDoubles(), kernel)));
  }
}

TEST(Native, HundredsOfMathSitesRunAsALoop) {
  const Spirv kernel = KernelOfMathSites(700);
  const Spirv fixed = Fixed(kernel);
  EXPECT_LT(SizeOf(fixed), SizeOf(Fixed(kernel, For("lavapipe"))) / 5);
  ExpectNear(ResultsOf(NewestWithDoubles(), fixed), ResultsOf(SwiftShader(), Emulate(kernel).words),
             1e-15);
}

TEST(Native, OnlyALargeKernelKeepsOurFunctionsAndNeverItsOwn) {
  for (const char* device : {"generic", "nvidia", "nvidia-datacenter"}) {
    const std::string large = Disassemble(Fixed(Load("orbit.comp"), For(device)));
    EXPECT_THAT(large, HasSubstr("DontInline"));
    EXPECT_THAT(large, testing::ContainsRegex("%rate_[A-Za-z0-9_]* = OpFunction %State None"));
    EXPECT_THAT(Disassemble(Fixed(KernelOfMathSites(10), For(device))),
                Not(HasSubstr("DontInline")));
  }
}

TEST(Native, AKernelThatDwellsInSmallLoopsIsInlinedInFull) {
  for (const char* name : {"shock_tube.comp", "molecules.comp", "options.spv"}) {
    const Spirv fixed = Fixed(Load(name), For("nvidia"));
    EXPECT_GT(SizeOf(fixed), 30'000);
    EXPECT_THAT(Disassemble(fixed), Not(HasSubstr("DontInline")));
  }
}

TEST(OldLavapipe, GetsNoLoopThatItWouldCutShort) {
  const Kernel kernel = {
      1, 1, "double x = arg(0); for (int i = 0; i < 1000; ++i) x = ballast(x); put(x);", kBallast};
  const std::vector<double> x(kGroupSize, 0.3);
  EXPECT_TRUE(AreSame(kernel.Run(Lavapipe(), {EmulateInline(kernel.Compile())}, x),
                      kernel.Run(Lavapipe(), {kernel.Compile()}, x)));
}

TEST(OldLavapipe, LosesNoneOfItsTripsToRemainders) {
  constexpr int kTrips = 25'000;
  const Kernel kernel = {2, 1, R"(
    double sum = 0;
    for (int i = 0; i < 25000; ++i) sum += mod(arg(0) + i, arg(1)) + mod(1e300lf, arg(1) + i);
    put(sum);)"};
  double sum = 0;
  for (int i = 0; i < kTrips; ++i) sum += std::fmod(0.75 + i, 0.75) + std::fmod(1e300, 0.75 + i);
  const Spirv module = kernel.Compile();
  for (const Spirv& fixed :
       {Fixed(module), Fixed(module, For("lavapipe")), EmulateInline(module)}) {
    EXPECT_THAT(kernel.Run(Lavapipe(), {fixed}, std::vector(2 * kGroupSize, 0.75)),
                testing::Each(sum));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
