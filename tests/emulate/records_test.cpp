// A module that was fixed first and is emulated later, as under the layer.
#include <algorithm>
#include <cmath>
#include <regex>

#include "spirv-fix-f64/devices.h"
#include "tests/emulate/emulation.h"
#include "tests/support/inlined_size.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

constexpr char kMath[] = "#include \"spirv-fix-f64/math.glsl\"\n";
constexpr char kArguments[] = "double x = arg(0), y = arg(1); dvec3 v = dvec3(x, y, 2);";

Kernel KernelOf(size_t outputs, const std::string& body, const std::string& declarations = "") {
  return {2, outputs, kArguments + body, kMath + declarations};
}

// No product here is added, so a repair fuses nothing and every route must give the same bits.
Kernel Mixed() {
  return KernelOf(9,
                  "put(exp(x) / y); put(sin(v.xy)); put(pow(x, y)); put(normalize(v)); put(mod(x, "
                  "y)); put(sqrt(x) < y);");
}

Spirv Fixed(const Spirv& module, const Options& options = {}) {
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  return result.words;
}

Spirv Optimized(const Spirv& module, std::vector<std::string> flags) {
  Options options;
  options.optimizer_flags = std::move(flags);
  return Fixed(module, options);
}

uint64_t EmulatedSize(const Spirv& module) {
  Options options;
  options.emulate_f64 = true;
  return SizeAfterInlining(Fixed(module, options)).instructions;
}

std::vector<double> Inputs() {
  Random random(1);
  std::vector<double> values(size_t{8} * kGroupSize);
  for (double& value : values) value = random.Uniform(0.1, 3);
  return values;
}

std::vector<double> RunEmulated(const Kernel& kernel, const Spirv& module,
                                const Driver& driver = SwiftShader()) {
  return kernel.Run(driver, {Emulate(module).words}, Inputs());
}

// The module's text, with each match replaced.
Spirv Edited(const Spirv& module, const std::string& pattern, const std::string& replacement) {
  const std::string before = Disassemble(module);
  const std::string after = std::regex_replace(before, std::regex(pattern), replacement);
  EXPECT_NE(before, after) << pattern;
  return Assemble(after);
}

TEST(FixedFirst, EachKindOfSiteIsNoLargerThanInOneStepOnEveryDevice) {
  for (const std::string value : {"exp(x)",
                                  "log(v)",
                                  "sin(x) - cos(x)",
                                  "pow(x, 2)",
                                  "pow(x, y)",
                                  "atan(x, y)",
                                  "radians(x)",
                                  "x / y",
                                  "v / y",
                                  "x / 3",
                                  "sqrt(v)",
                                  "inversesqrt(x)",
                                  "mod(x, y)",
                                  "length(v)",
                                  "distance(v, v.zxy)",
                                  "normalize(v)",
                                  "refract(v, v.yzx, y)",
                                  "smoothstep(x, y, 1.0lf)",
                                  "mix(x, y, x)",
                                  "inverse(dmat2(x, y, 1, x))",
                                  "round(x)",
                                  "fract(x)",
                                  "max(x / y, y)",
                                  "x / y < y",
                                  "double(float(x / y))",
                                  "double(int(x))",
                                  "ldexp(x, int(y))",
                                  "fma(x, y, x)"}) {
    const Spirv module = KernelOf(4, "put(" + value + ");").Compile();
    // A repair names the programmer's Fma, and a name keeps one copy.
    const uint64_t in_one_step = EmulatedSize(module) + (value.starts_with("fma") ? 1 : 0);
    for (const std::string_view device : kDeviceNames) {
      Options options;
      options.device = device;
      EXPECT_LE(EmulatedSize(Fixed(module, options)), in_one_step) << value << " for " << device;
    }
  }
}

TEST(FixedFirst, AnInstructionWithAPointerDoesNotKeepTheCodeOfItsOperand) {
  const Spirv module = KernelOf(2, "double whole; put(modf(x / y, whole)); put(whole);").Compile();
  EXPECT_LE(EmulatedSize(Fixed(module)), EmulatedSize(module) * 5 / 4);
}

// The repair has fused products with sums, which changes the size a little.
TEST(FixedFirst, RealKernelsAndCompilersFormulasAreAboutAsLargeAsInOneStep) {
  for (const std::string name : {"kernels/options.spv", "slang/expansions-O1.spv",
                                 "cubecl/watt.spv", "cubecl/expansions-0.11.spv"}) {
    const Spirv module = LoadShader(SourcePath("test_shaders/" + name));
    EXPECT_LE(EmulatedSize(Fixed(module)), EmulatedSize(module) * 5 / 4) << name;
  }
}

TEST_P(Emulated, FixedFirstGivesTheBitsOfOneStep) {
  const Kernel kernel = Mixed();
  const std::vector<double> expected = RunEmulated(kernel, kernel.Compile(), GetParam());
  for (const char* device : {"generic", "nvidia", "nvidia-datacenter"}) {
    Options options;
    options.device = device;
    EXPECT_TRUE(
        AreSame(RunEmulated(kernel, Fixed(kernel.Compile(), options), GetParam()), expected))
        << device;
  }
}

TEST(FixedFirst, RecordsOutliveStrippingAndPassesThatKeepCalls) {
  const Kernel kernel = Mixed();
  const Spirv module = kernel.Compile();
  const Spirv optimized =
      Optimized(Fixed(module),
                {"--strip-debug", "--ssa-rewrite", "--ccp", "--simplify-instructions",
                 "--redundancy-elimination", "--eliminate-dead-code-aggressive", "--compact-ids"});
  EXPECT_LE(EmulatedSize(optimized), EmulatedSize(module));
  EXPECT_TRUE(AreSame(RunEmulated(kernel, optimized), RunEmulated(kernel, module)));
}

TEST(FixedFirst, WithDebugInformationTheReplacedCodeGoesToo) {
  const Spirv module = Mixed().Compile({"-gVS"});
  EXPECT_LE(EmulatedSize(Fixed(module)), EmulatedSize(module) * 5 / 4);
}

// As is a module from a release that wrote none.
TEST(FixedFirst, IsRightOnceItsRecordsAreInlined) {
  const Kernel kernel = KernelOf(2, "put(x / y); put(exp(x));");
  const Spirv inlined = Optimized(Fixed(kernel.Compile()), {"-O"});
  ASSERT_THAT(Disassemble(inlined), testing::Not(HasSubstr("OpFunctionCall")));
  const std::vector<double> results = RunEmulated(kernel, inlined, Lavapipe());
  const std::vector<double> expected = RunEmulated(kernel, kernel.Compile());
  for (size_t i = 0; i < results.size(); i += 2) {
    EXPECT_EQ(results[i], expected[i]);
    // Each is within 1 ULP of the true value.
    EXPECT_THAT(results[i + 1], testing::AnyOf(expected[i + 1], std::nextafter(expected[i + 1], 0),
                                               std::nextafter(expected[i + 1], HUGE_VAL)));
  }
}

TEST(FixedFirst, PreciseCallsKeepOneForm) {
  const auto power = [](const std::string& qualifier) {
    return KernelOf(1, qualifier + " double p = pow(x, 3) * y; put(p);").Compile();
  };
  ASSERT_LT(EmulatedSize(power("")), EmulatedSize(power("precise")));
  EXPECT_EQ(EmulatedSize(Fixed(power("precise"))), EmulatedSize(power("precise")));
}

TEST(FixedFirst, AConversionKeepsItsRoundingMode) {
  const Spirv plain = KernelOf(1, "put(double(float(x)));").Compile();
  std::smatch narrowing;
  const std::string text = Disassemble(plain);
  ASSERT_TRUE(std::regex_search(text, narrowing, std::regex(R"((%\w+) = OpFConvert %float)")));
  const Spirv module = Edited(plain, "OpDecorate %gl_GlobalInvocationID",
                              "OpDecorate " + narrowing.str(1) + " FPRoundingMode RTZ\n$&");
  Options options;
  options.skip_validation = true;
  const std::vector<double> results = RunEmulated(KernelOf(1, ""), Fixed(module, options));
  const std::vector<double> inputs = Inputs();
  for (size_t i = 0; i < results.size(); ++i) EXPECT_LE(results[i], inputs[2 * i]);
}

TEST(FixedFirst, TheProgrammersOwnIdentityIsNoRecord) {
  const Kernel kernel =
      KernelOf(1, "put(First(y, 1.5lf, x));",
               "double First(const double a, const double b, const double c) { return a; }");
  const std::vector<double> results = RunEmulated(kernel, kernel.Compile());
  const std::vector<double> inputs = Inputs();
  for (size_t i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], inputs[2 * i + 1]);
}

TEST(FixedFirst, ATagMeansNothingToAFunctionThatReturnsAnotherValue) {
  const Kernel kernel = KernelOf(1, "put(radians(x));");
  const Spirv returns_x = Edited(
      Fixed(kernel.Compile()),
      R"((%\w+)( = OpFunctionParameter %double\s+%\w+ = OpLabel\s+OpReturnValue )%\w+)", "$1$2$1");
  const std::vector<double> results = RunEmulated(kernel, returns_x);
  const std::vector<double> inputs = Inputs();
  for (size_t i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], inputs[2 * i]);
}

// Fixed modules outlive the release that made them.
TEST(FixedFirst, TagsStayAsTheyAre) {
  const Spirv fixed = Fixed(KernelOf(1, "put(exp(x));").Compile());
  const Spirv tag_of_exp = {0xa2d7360e, 0x3a68e7a5};
  EXPECT_FALSE(std::ranges::search(fixed, tag_of_exp).empty());
}

TEST(FixedFirst, WhatHasAnEffectStaysThoughItsResultIsUnused) {
  const Kernel kernel =
      KernelOf(2, "Outer(x); put(exp(y));",
               "void put(double); double Inner(const double a) { put(a); return a; }"
               "double Outer(const double a) { return Inner(a); }");
  EXPECT_TRUE(
      AreSame(RunEmulated(kernel, Fixed(kernel.Compile())), RunEmulated(kernel, kernel.Compile())));
}

}  // namespace
}  // namespace spirv_fix_f64::test
