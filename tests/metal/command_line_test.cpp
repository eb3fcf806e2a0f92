#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/support/process.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MetalCommand : public testing::Test {
 protected:
  MetalCommand() { WriteSpirv(folder_ / "in.spv", module_); }

  // Only the folder is searched for xcrun.
  ProcessResult Run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), TOOL_PATH);
    return RunProcess(arguments,
                      {.environment = {{"PATH", folder_.path()}}, .directory = folder_.path()});
  }

  // It keeps its arguments and its input, talks on standard output, and exits with `status`.
  void MockXcrun(int status) {
    WriteFile(folder_ / "xcrun",
              "#!/bin/sh\necho \"$@\" >arguments\n/bin/cat >source\necho remark\nexit " +
                  std::to_string(status));
    std::filesystem::permissions(folder_ / "xcrun", std::filesystem::perms::owner_all);
  }

  const TempFolder folder_;
  const Spirv module_ = LoadShader(SourcePath("test_shaders/metal/log.comp"));
};

TEST_F(MetalCommand, NeedsNoSpirvOutput) {
  ASSERT_EQ(Run({"in.spv", "--msl", "out.metal"}).exit_code, 0);
  EXPECT_EQ(ReadFile(folder_ / "out.metal"), Translate(module_).msl);
  EXPECT_EQ(ReadSpirv(folder_ / "in.spv"), module_);
}

TEST_F(MetalCommand, EmulatesTheSpirvOnlyOnRequest) {
  ASSERT_EQ(Run({"in.spv", "-o", "native.spv", "--msl", "a.metal"}).exit_code, 0);
  ASSERT_EQ(Run({"in.spv", "-o", "soft.spv", "--msl", "b.metal", "--emulate-f64"}).exit_code, 0);
  EXPECT_EQ(ReadSpirv(folder_ / "native.spv"), Fix(module_).words);
  EXPECT_THAT(Disassemble(ReadSpirv(folder_ / "native.spv")), HasSubstr("Float64"));
  EXPECT_THAT(Disassemble(ReadSpirv(folder_ / "soft.spv")), Not(HasSubstr("Float64")));
  EXPECT_EQ(ReadFile(folder_ / "a.metal"), ReadFile(folder_ / "b.metal"));
}

TEST_F(MetalCommand, TakesAVersionAPlatformAndAnEntryPoint) {
  EXPECT_THAT(
      Run({"in.spv", "--msl", "-", "--msl-version", "3.1", "--msl-ios", "--entry", "main"}).out,
      HasSubstr("Metal Shading Language 3.1 for iOS"));
}

TEST_F(MetalCommand, AnErrorLeavesBothOutputsAsTheyWere) {
  WriteFile(folder_ / "out.metal", "old");
  WriteFile(folder_ / "out.spv", "old");
  MockXcrun(1);
  const std::pair<const char*, const char*> cases[] = {
      {"--msl-version=2.5", "unknown MSL version '2.5'"},
      {"--entry=other", "no entry point is named 'other'"},
      {"--msl-check", "xcrun metal failed"}};
  for (const auto& [flag, cause] : cases) {
    const ProcessResult result = Run({"in.spv", "-o", "out.spv", "--msl", "out.metal", flag});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr("in.spv"), HasSubstr(cause)));
    EXPECT_EQ(ReadFile(folder_ / "out.metal"), "old");
    EXPECT_EQ(ReadFile(folder_ / "out.spv"), "old");
  }
}

TEST_F(MetalCommand, TheCheckGivesXcrunTheSourceAndItsStandard) {
  MockXcrun(0);
  const std::pair<const char*, const char*> cases[] = {
      {"--quiet", "--sdk macosx metal -x metal -std=macos-metal2.3 "},
      {"--msl-ios", "--sdk iphoneos metal -x metal -std=ios-metal2.3 "},
      {"--msl-version=3.0", "--sdk macosx metal -x metal -std=metal3.0 "}};
  for (const auto& [flag, arguments] : cases) {
    const ProcessResult result = Run({"in.spv", "--msl", "-", "--msl-check", flag});
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_THAT(result.err, HasSubstr("remark"));
    EXPECT_EQ(ReadFile(folder_ / "source"), result.out);
    EXPECT_THAT(ReadFile(folder_ / "arguments"), HasSubstr(arguments));
  }
}

TEST_F(MetalCommand, TheCheckSaysWhenXcrunIsMissing) {
  const ProcessResult result = Run({"in.spv", "--msl", "out.metal", "--msl-check"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("needs xcrun"));
}

TEST_F(MetalCommand, AnOpenClModulePassesThroughAndPointsToClspv) {
  const Spirv kernel =
      Assemble(ReadFile(SourcePath("test_shaders/metal/opencl_twiddle.spvasm")), "opencl1.2");
  ASSERT_EQ(ValidationErrors(kernel, "opencl1.2"), "");
  WriteSpirv(folder_ / "kernel.spv", kernel);
  EXPECT_EQ(Run({"kernel.spv", "--check"}).exit_code, 0);
  ASSERT_EQ(Run({"kernel.spv", "-o", "same.spv"}).exit_code, 0);
  EXPECT_EQ(ReadSpirv(folder_ / "same.spv"), kernel);

  for (const char* flag : {"--msl=out.metal", "--emulate-f64"}) {
    const ProcessResult result = Run({"kernel.spv", "-o", "out.spv", flag});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr("kernel.spv"), HasSubstr("clspv")));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out.spv"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out.metal"));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
