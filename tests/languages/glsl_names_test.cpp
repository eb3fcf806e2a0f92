// The C names of math.glsl, from source through the tool to real drivers.
#include <cmath>
#include <iostream>

#include "spirv-fix-f64/devices.h"
#include "tests/compilers/repaired.h"
#include "tests/languages/names.h"
#include "tests/metal/stand_in.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Options For(std::string_view device) {
  Options options;
  options.device = device;
  return options;
}

std::vector<Input> InputsOf(std::string_view function, size_t random_count) {
  std::vector<Input> inputs = RandomInputs(function, random_count, 14);
  std::ranges::copy(SpecialInputs(function), std::back_inserter(inputs));
  return inputs;
}

class CName : public testing::TestWithParam<size_t> {
 protected:
  const std::string_view name_ = kCFunctions[GetParam()].name;
  const Spirv kernel_ = GlslKernel("result = " + GlslCall(name_) + ";");
  const std::vector<Input> inputs_ = InputsOf(name_, SampleCount() / 400);
};
INSTANTIATE_TEST_SUITE_P(, CName, testing::Range<size_t>(0, kCFunctions.size()),
                         [](const auto& row) { return std::string(kCFunctions[row.param].name); });

TEST_P(CName, IsUnderOneUlpOnDoubles) {
  const Spirv fixed = Repaired(kernel_);
  for (const Driver& driver : DriversWithDoubles()) {
    const WorstCase worst = FindWorstCase(name_, inputs_, RunKernel(driver, fixed, inputs_));
    EXPECT_LT(worst.ulp, 1) << driver;
    std::cout << name_ << " on " << driver << ": " << worst.Describe() << '\n';
  }
}

TEST_P(CName, IsUnderOneUlpForTheDatacenter) {
  const Driver driver = DriversWithDoubles().back();
  if (SplitsFma(driver)) GTEST_SKIP() << "These forms need a fused Fma. " << kNeedsConda;
  const auto truth = [&](Input input) { return Truth(name_, input).rounded(); };
  ExpectUnderOneUlp(driver, Repaired(kernel_, For("nvidia-datacenter")), name_,
                    UnharmedByFlushing(driver, inputs_, truth));
}

TEST_P(CName, IsUnderOneUlpForSlowDoubles) {
  ExpectUnderOneUlp(DriversWithDoubles().back(), Repaired(kernel_, For("nvidia")), name_, inputs_);
}

TEST_P(CName, IsUnderOneUlpEmulated) {
  ExpectUnderOneUlp(SwiftShader(), Repaired(kernel_, Emulated()), name_, inputs_);
}

TEST_P(CName, KeepsItsRecordForALaterEmulation) {
  const Spirv later = Repaired(Repaired(kernel_), Emulated());
  EXPECT_LT(later.size(), Repaired(kernel_, Emulated()).size() * 11 / 10);
}

// One of each way in, and of each shape of algorithm.
constexpr std::string_view kSample[] = {"Erfc", "Normcdfinv", "Hypot", "Lgamma", "Fmod"};

TEST(CNames, AreUnderOneUlpForWebGpu) {
  for (const std::string_view name : kSample) {
    const FixResult fixed = fix(GlslKernel("result = " + GlslCall(name) + ";"), For(kWebGpuDevice));
    ASSERT_EQ(fixed.error, "");
    ExpectUnderOneUlp(SwiftShader(), fixed.words, name, InputsOf(name, 100));
  }
}

TEST(CNames, AreUnderOneUlpAsMetal) {
  Options options;
  options.msl = MslOptions();
  for (const std::string_view name : kSample) {
    const FixResult fixed = fix(GlslKernel("result = " + GlslCall(name) + ";"), options);
    ASSERT_EQ(fixed.error, "");
    std::vector<Input> inputs = InputsOf(name, 100);
    const auto groups = static_cast<uint32_t>(inputs.size() / 64 + 1);
    inputs.resize(size_t{groups} * 64, inputs.front());
    const Job job = {{Pack(inputs), Bytes(inputs.size() * sizeof(double))}, groups};
    const auto results = Unpack<double>(RunOnStandIn(fixed.msl, job, kStrict)[1]);
    const WorstCase worst = FindWorstCase(name, inputs, results);
    EXPECT_LT(worst.ulp, 1) << name << ": " << worst.Describe();
  }
}

TEST(CNames, TakeEveryVectorOfDoubles) {
  std::string statements = "result = 0;";
  for (const CatalogueRow& row : kCFunctions) {
    for (const char* type : {"dvec2", "dvec3", "dvec4"}) {
      statements += std::string("{ ") + type + " x = " + type + "(x), y = " + type +
                    "(y), all = " + GlslCall(row.name) + "; result += all.y; }";
    }
  }
  EXPECT_THAT(Names(check(GlslKernel(statements)).findings, Finding::Kind::kMath),
              testing::SizeIs(kCFunctions.size() * 3));
}

TEST_P(OnDriver, CNamesWorkOnEachComponent) {
  const std::pair<const char*, const char*> calls[] = {
      {"Erfinv", "erfinv(dvec3(y, y, x)).z"}, {"Hypot", "hypot(dvec2(0, x), dvec2(1, y)).y"}};
  for (const auto& [name, call] : calls) {
    ExpectUnderOneUlp(GetParam(), Repaired(GlslKernel(std::string("result = ") + call + ";")), name,
                      {{0.3, -0.7}, {-0.999, 0.1}});
  }
}

double ResultOf(const Spirv& kernel) {
  return RunKernel(Lavapipe(), Repaired(kernel), {{7, 2}})[0];
}

TEST(CNames, LeaveAShaderItsOwnVariablesMacrosAndFloatFunctions) {
  EXPECT_EQ(ResultOf(GlslKernel("double erf = x, hypot = y; result = erf * hypot;")), 14);
  EXPECT_EQ(ResultOf(GlslKernel("result = fmod(x, y);", "#define fmod(a, b) (a + b)\n")), 9);
  EXPECT_EQ(ResultOf(GlslKernel("result = log10(float(x)) + log10(1);",
                                "float log10(float x) { return 2 * x; }")),
            16);
}

TEST(CNames, LeaveAMacroThatComesBeforeTheHeader) {
  const Spirv module = CompileGlsl(GlslPreamble() + R"(
    layout(binding = 0) buffer Data { double x, y; };
    void main() { x = fmod(x, y) + log10(y); })",
                                   "comp", {"-Dfmod=mod", "-Dlog10(x)=log(x)"});
  EXPECT_THAT(Names(check(module).findings, Finding::Kind::kMath), testing::ElementsAre("Log"));
}

// `statements` has x and result, as in GlslKernel.
Spirv AroundHeader(const std::string& before, const std::string& after,
                   const std::string& statements) {
  return CompileGlsl("#version 460\n#extension GL_GOOGLE_include_directive : require\n" + before +
                     "\n#include \"spirv-fix-f64/math.glsl\"\n" + after + R"(
    #undef x
    layout(binding = 0) buffer In { double x; };
    layout(binding = 1) buffer Out { double result; };
    void main() { )" +
                     statements + "}");
}

TEST_P(CName, LeavesAShaderItsOwnOverloadsOnBothSidesOfTheHeader) {
  const std::string call = GlslCall(name_);
  const std::string name = call.substr(0, call.find('('));
  const std::string own = "float " + name + "(float a) { return 100 * a; }\n" + "float " + name +
                          "(float a, float b) { return a * b; }\n" + "int " + name +
                          "(int a, int b, int c) { return a + b + c; }\n";
  const std::string calls =
      "result = " + name + "(float(x)) + " + name + "(float(x), 3) + " + name + "(1, 2, 3);";
  EXPECT_EQ(ResultOf(AroundHeader(own, "", calls)), 727);
  EXPECT_EQ(ResultOf(AroundHeader("", own, calls)), 727);
}

TEST(GlslHeader, IsNotHarmedByAShadersMacros) {
  std::string macros;
  for (const char* name :
       {"x", "y", "code", "name", "number", "declare", "D", "F64_UNARY", "F64_CODED"}) {
    macros += std::string("#define ") + name + " 3\n";
  }
  EXPECT_EQ(
      ResultOf(AroundHeader(macros, "", "result = pow(x, y) + normcdf(x - 7) * code + F64_CODED;")),
      347.5);
}

TEST(GlslHeader, LeavesAShaderItsOwnMacrosOfGlslsNames) {
  for (const CatalogueRow& row : std::span(kCatalogue).first(kGlslFunctions.size())) {
    const std::string call = GlslCall(row.name);
    if (call.starts_with("atan(")) continue;
    const std::string statement = "double y = 0; result = " + call + ";";
    EXPECT_EQ(ResultOf(AroundHeader("#define " + call + " (x + 1)", "", statement)), 8) << call;
  }
}

TEST(GlslHeader, GivesWayToAnOverloadForIntegersOnRequest) {
  EXPECT_EQ(ResultOf(AroundHeader("int log2(int n) { return findMSB(n); }", "#undef log2",
                                  "result = log2(int(x)) + log2(x + 1);")),
            5);
}

TEST(CNames, LeaveAShaderItsMembersAndOnRequestItsGlobalVariables) {
  EXPECT_EQ(ResultOf(AroundHeader("", "struct Split { double remainder; };",
                                  "result = Split(remainder(x, 4)).remainder;")),
            -1);
  const std::string statements = "remainder = x; result = remainder;";
  EXPECT_THROW(AroundHeader("", "double remainder;", statements), std::runtime_error);
  EXPECT_EQ(ResultOf(AroundHeader("#define remainder remainder", "double remainder;", statements)),
            7);
}

TEST(CNames, GiveWayToAShadersOwnFunctionOnRequest) {
  const std::string own = "double erf(double x) { return 2 * x; }";
  EXPECT_THROW(GlslKernel("result = erf(x);", own), std::runtime_error);
  EXPECT_EQ(ResultOf(GlslKernel("result = erf(x);", "#define erf own_erf\n" + own)), 14);
  const Spirv without = CompileGlsl(GlslPreamble() + own + R"(
    layout(binding = 0) buffer Data { double x; };
    void main() { x = exp(erf(x)); })",
                                    "comp", {"-DSPIRV_FIX_F64_NO_C_NAMES"});
  EXPECT_THAT(Names(check(without).findings, Finding::Kind::kMath), testing::ElementsAre("Exp"));
}

TEST(CNames, CostAShaderThatCallsNoneNothing) {
  EXPECT_THAT(Disassemble(GlslKernel("result = exp(x);")), Not(HasSubstr("OpenCL")));
}

}  // namespace
}  // namespace spirv_fix_f64::test
