// OpenCL.std instructions in a Vulkan module, as any compiler may write them.
#include <cctype>

#include "spirv-fix-f64/devices.h"
#include "tests/compilers/repaired.h"
#include "tests/languages/names.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using enum Finding::Kind;

constexpr char kImport[] = "%cl = OpExtInstImport \"OpenCL.std\"\n";

Spirv KernelWith(const std::string& body, const std::string& declarations = "",
                 const std::string& capabilities = "") {
  return AssemblyKernel{
      .capabilities = capabilities + kImport, .declarations = declarations, .body = body}
      .Assembled();
}

Spirv Calling(const std::string& call, const std::string& declarations = "") {
  return KernelWith("%result = OpExtInst %double %cl " + call, declarations);
}

Spirv WithCode(int code) {
  return Calling("lgamma_r %x %code", "%code = OpConstant %uint " + std::to_string(code));
}

Options With(const std::vector<std::string>& optimizer_flags) {
  Options options;
  options.optimizer_flags = optimizer_flags;
  return options;
}

TEST(OpenCl, EachInstructionIsTheFunctionOfItsName) {
  const std::vector<std::string> coded = {"erfinv", "erfcinv", "normcdf", "normcdfinv"};
  for (const CatalogueRow& row : kCatalogue) {
    std::string name(row.name);
    name[0] = static_cast<char>(std::tolower(name[0]));
    const auto code = std::ranges::find(coded, name);
    const Spirv kernel = code != coded.end() ? WithCode(static_cast<int>(code - coded.begin()) + 1)
                                             : Calling(name + (row.arity == 1 ? " %x" : " %x %y"));
    EXPECT_THAT(Names(check(kernel).findings, kMath), ElementsAre("OpenCL.std " + name));
  }
}

TEST_P(OnDriver, OpenClsOperandsAreInCsOrder) {
  ExpectUnderOneUlp(GetParam(), Repaired(Calling("atan2 %x %y")), "Atan2", {{1, -3}});
  ExpectUnderOneUlp(GetParam(), Repaired(Calling("pow %x %y")), "Pow", {{-1.7, 3}});
}

TEST(OpenCl, TheImportGoesOnEveryPath) {
  std::vector<Options> paths = {{}, Emulated(), With({"-O"}), With({"--emulate-f64", "-O"})};
  paths.emplace_back().only_illegal = true;
  paths.emplace_back().skip_validation = true;
  paths.emplace_back().target_env = "vulkan1.1";
  paths.emplace_back().outline = true;
  for (const std::string_view device : kDeviceNames) paths.emplace_back().device = device;
  // glslang 12 also writes OpExtension "OpenCL.std".
  const Spirv kernel = GlslKernel("result = log1p(x) * normcdf(y);");
  for (const Options& options : paths) {
    EXPECT_TRUE(MayNeedFix(kernel, options));
    const FixResult fixed = fix(kernel, options);
    ASSERT_EQ(fixed.error, "");
    EXPECT_EQ(fixed.unvalidated, "");
    EXPECT_THAT(Names(fixed.fixed, kMath), ElementsAre("OpenCL.std log1p", "OpenCL.std normcdf"));
    EXPECT_THAT(Disassemble(fixed.words), Not(HasSubstr("OpenCL")));
    EXPECT_EQ(ValidationErrors(fixed.words), "");
  }
  EXPECT_THAT(Disassemble(Lower(kernel)), Not(HasSubstr("OpenCL")));
}

TEST(OpenCl, TheOptimizerIsNotPutOffByGlslangsExtension) {
  const Spirv kernel = GlslKernel("double unused = x; result = erf(x);");
  EXPECT_THAT(Disassemble(fix(kernel, With({"-O"})).words), Not(HasSubstr("%unused")));
}

TEST(OpenCl, AnImportWithNoCallGoesToo) {
  const Spirv kernel = KernelWith("%result = OpCopyObject %double %x");
  EXPECT_TRUE(MayNeedFix(kernel));
  EXPECT_THAT(Names(check(kernel).findings, kMath), ElementsAre("OpenCL.std import"));
  EXPECT_THAT(Disassemble(Repaired(kernel)), Not(HasSubstr("OpenCL")));
}

TEST(OpenCl, CheckNamesEachCallAndItsLine) {
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", CompileGlsl(GlslPreamble() + R"(
    layout(binding = 0) buffer Data { double x; };
    void main() { x = cbrt(x); })",
                                            "comp", {"-g"}));
  const ProcessResult result = RunProcess({TOOL, "--check", folder / "in.spv"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr(":6: OpenCL.std cbrt is illegal in Vulkan (%"));
}

// The estimate before the repair must count these calls, or the first few dozen are written inline.
TEST(OpenCl, ALargeKernelHasOneCopyOfAFunction) {
  const auto fmas_for = [](int sites) {
    std::string statements;
    for (int i = 0; i < sites; ++i) statements += "x = log1p(x);";
    return CountOf(fix(GlslKernel(statements + "result = x;")).words, " Fma ");
  };
  EXPECT_GT(fmas_for(1), 0);
  EXPECT_EQ(fmas_for(200), fmas_for(1));
}

TEST_P(OnDriver, OpenClOnFloatsIsComputedOnDoubles) {
  const Spirv kernel = KernelWith(R"(
    %narrow = OpFConvert %float %x
    %pair = OpCompositeConstruct %float2 %narrow %narrow
    %both = OpExtInst %float2 %cl erf %pair
    %one = OpCompositeExtract %float %both 1
    %result = OpFConvert %double %one)",
                                  "%float = OpTypeFloat 32\n%float2 = OpTypeVector %float 2");
  for (const Options& options : {Options(), Emulated()}) {
    EXPECT_EQ(RunKernel(GetParam(), Repaired(kernel, options), {{0.75}})[0],
              static_cast<float>(True("Erf", 0.75)));
  }
}

TEST(OpenCl, OnHalvesIsComputedOnDoubles) {
  const Spirv kernel = KernelWith(R"(
    %narrow = OpFConvert %half %x
    %logarithm = OpExtInst %half %cl log10 %narrow
    %result = OpFConvert %double %logarithm)",
                                  "%half = OpTypeFloat 16", "OpCapability Float16\n");
  EXPECT_EQ(RunKernel(DriversWithDoubles().back(), Repaired(kernel), {{1000}})[0], 3);
}

std::string ModuleWithoutBuffers(const std::string& start, const std::string& model, int width) {
  return start + kImport + "OpMemoryModel " + model + R"(
    %void = OpTypeVoid
    %main_type = OpTypeFunction %void
    %real = OpTypeFloat )" +
         std::to_string(width) + R"(
    %one = OpConstant %real 1
    %main = OpFunction %void None %main_type
    %entry = OpLabel
    %result = OpExtInst %real %cl erf %one
    OpReturn
    OpFunctionEnd)";
}

TEST(OpenCl, AddsNoDoublesToAModuleThatHasNone) {
  const Spirv module = Assemble(
      ModuleWithoutBuffers("OpCapability Shader\nOpCapability Linkage\n", "Logical GLSL450", 32));
  EXPECT_THAT(Names(check(module).findings, kUnsupported), ElementsAre("OpenCL.std erf"));
  EXPECT_THAT(fix(module).error, HasSubstr("convert its operands to double"));
}

TEST(OpenCl, KernelModulesKeepTheirSet) {
  // Vector16 implies Kernel.
  for (const std::string capability : {"Kernel", "Vector16"}) {
    const Spirv module = Assemble(ModuleWithoutBuffers(
        "OpCapability Addresses\nOpCapability Linkage\nOpCapability Float64\nOpCapability " +
            capability + "\n",
        "Physical64 OpenCL", 64));
    EXPECT_FALSE(MayNeedFix(module));
    EXPECT_THAT(check(module).findings, IsEmpty());
    EXPECT_EQ(fix(module).words, module);
    EXPECT_THAT(Disassemble(fix(module, With({"--compact-ids"})).words), HasSubstr(" erf "));
  }
}

TEST(OpenCl, OtherInstructionsAreRefusedByName) {
  const Spirv kernel = Calling("copysign %x %y");
  EXPECT_THAT(Names(check(kernel).findings, kUnsupported), ElementsAre("OpenCL.std copysign"));
  for (const Options& options : {Options(), Emulated()}) {
    EXPECT_THAT(fix(kernel, options).error,
                testing::AllOf(HasSubstr("OpenCL.std copysign"), HasSubstr("GLSL.std.450")));
  }
  EXPECT_THAT(fix(WithCode(5)).error, HasSubstr("no function with that code"));
  EXPECT_THAT(fix(Calling("lgamma_r %x %index")).error, HasSubstr("OpenCL.std lgamma_r"));
}

TEST(OpenCl, OperandsOfAnotherTypeAreRefused) {
  const Spirv kernel = Calling("hypot %x %index");
  EXPECT_THAT(fix(kernel).error, HasSubstr("invalid SPIR-V"));
  Options options;
  options.skip_validation = true;
  EXPECT_THAT(fix(kernel, options).error, HasSubstr("of one type"));
}

TEST(OpenCl, NoValidatorPassesACodedCallUnfixed) {
  EXPECT_THAT(ValidationErrors(WithCode(1)), HasSubstr("lgamma_r"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
