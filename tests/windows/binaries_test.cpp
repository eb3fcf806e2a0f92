// What the Windows binaries import and export, and that they compute what those of Linux do.

#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

#include "tests/driver/samples.h"
#include "tests/support/drivers.h"
#include "tests/support/glsl_functions.h"
#include "tests/windows/wine.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

const char kLibrary[] = "bin/libspirv-fix-f64.dll";
const char kLayer[] = "lib/libVkLayer_spirv_fix_f64.dll";

// The first group of each match in the file's headers.
Strings FindInHeaders(const fs::path& file, const char* pattern) {
  const std::string text = RunOrThrow({"x86_64-w64-mingw32-objdump", "-p", file});
  const std::string before_unwind_tables = text.substr(0, text.find("The Function Table"));
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(before_unwind_tables.begin(), before_unwind_tables.end(),
                                     regex, 1),
          {}};
}

Strings Exports(const fs::path& file) { return FindInHeaders(file, R"(\t\[ *\d+\] (\w+)\n)"); }

void ExpectTheSameOnBoth(const Strings& arguments, const ProcessOptions& options = {}) {
  SCOPED_TRACE(testing::PrintToString(arguments));
  Strings command = arguments;
  command.insert(command.begin(), LINUX_TOOL);
  const ProcessResult expected = RunProcess(command, options);
  command.front() = WindowsTool();
  const ProcessResult result = RunInWine(command, options);
  EXPECT_EQ(result.exit_code, expected.exit_code);
  EXPECT_EQ(result.err, expected.err);
  EXPECT_TRUE(result.out == expected.out);
}

void ExpectTheSameOutputs(const fs::path& module) {
  for (Strings arguments : std::vector<Strings>{{"--check"},
                                                {"-o", "-"},
                                                {"-o", "-", "--emulate-f64"},
                                                {"-o", "-", "--device=nvidia", "--allow-int64"},
                                                {"-o", "-", "--device=nvidia-datacenter", "-S"},
                                                {"-o", "-", "--device=webgpu"},
                                                {"--msl", "-"}}) {
    arguments.push_back(module);
    ExpectTheSameOnBoth(arguments);
  }
}

TEST(Binaries, NeedOnlyLibrariesThatWindowsHas) {
  for (const fs::path& file : {WindowsTool(), Built(kLibrary), Built(kLayer)}) {
    EXPECT_THAT(FindInHeaders(file, R"(DLL Name: (\S+))"),
                testing::AllOf(testing::Contains("KERNEL32.dll"),
                               testing::IsSubsetOf(
                                   {"ADVAPI32.dll", "KERNEL32.dll", "msvcrt.dll", "SHELL32.dll"})))
        << file;
  }
}

TEST(Binaries, ExportOnlyTheirInterfaces) {
  EXPECT_THAT(Exports(Built(kLibrary)),
              testing::AllOf(testing::Contains("spirv_fix_f64_fix"),
                             testing::Each(testing::StartsWith("spirv_fix_f64_"))));
  EXPECT_THAT(Exports(Built(kLayer)), ElementsAre("vkNegotiateLoaderLayerInterfaceVersion"));
}

TEST(Output, IsThatOfLinuxForEveryTestModule) {
  int modules = 0;
  for (const auto& entry : fs::recursive_directory_iterator(SourcePath("test_shaders"))) {
    if (!entry.path().extension().string().starts_with(".spv")) continue;
    ExpectTheSameOutputs(entry.path());
    ++modules;
  }
  EXPECT_GT(modules, 20);
}

// The host computes these, with its C library's fma.
TEST(Output, IsThatOfLinuxForFoldedConstants) {
  Sample sample = {.body = "", .declarations = ""};
  int count = 0;
  for (const char* operand : {"0.1", "0.37", "0.7", "0.93", "1.9", "23.4", "1e15"}) {
    const std::string constant = "%c" + std::to_string(count);
    sample.declarations += constant + " = OpConstant %double " + operand + "\n";
    for (const CatalogueRow& row : kGlslFunctions) {
      const std::string call = "%call" + std::to_string(++count);
      sample.body.append(call).append(" = OpExtInst %double %glsl ").append(row.name);
      for (uint32_t i = 0; i < row.arity; ++i) sample.body.append(" ").append(constant);
      sample.body.append("\nOpStore %place ").append(call).append("\n");
    }
  }
  sample.body += "%y = OpCopyObject %double %x";
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", sample.Words());
  ASSERT_THAT(RunProcess({LINUX_TOOL, folder / "in.spv", "-o", "-"}).err,
              testing::HasSubstr("fixed " + std::to_string(count) + " instructions"));
  ExpectTheSameOutputs(folder / "in.spv");
}

}  // namespace
}  // namespace spirv_fix_f64::test
