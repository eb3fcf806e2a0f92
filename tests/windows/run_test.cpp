// `run`, and the layer under Khronos's loader for Windows. Wine hands the calls to a Linux driver.

#include <gmock/gmock.h>

#include <sstream>

#include "tests/layer/shaders.h"
#include "tests/support/drivers.h"
#include "tests/support/oracle.h"
#include "tests/windows/wine.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const char kManifest[] = "share/vulkan/explicit_layer.d/VkLayer_spirv_fix_f64.json";

std::string Program(const std::string& name) { return OnDriveZ(Built("test-bin") / name); }

// Wine keeps the variables VK_* for the loader of Linux, and gives WINEVK_* to that of Windows.
Environment On(const Driver& driver, Environment variables = {}) {
  variables.insert(driver.environment.begin(), driver.environment.end());
  variables["WINEDLLOVERRIDES"] = "vulkan-1=native";
  return variables;
}

ProcessResult RunClient(Strings launcher, const Environment& environment,
                        const std::string& route = "module",
                        const Spirv& code = ShaderOf("exp(x * scale)")) {
  const TempFolder folder;
  WriteSpirv(folder / "module.spv", code);
  launcher.insert(launcher.end(),
                  {Program("layer_client.exe"), route, folder / "module.spv", "2", "1.25"});
  return RunInWine(launcher, {.environment = environment});
}

testing::AssertionResult PrintsExp(const ProcessResult& result, int times = 1) {
  std::istringstream lines(result.out);
  int right = 0;
  for (std::string line; lines >> line;) {
    right += Truth("Exp", {2 * 1.25}).ErrorOf(std::strtod(line.c_str(), nullptr)) < 1;
  }
  return testing::AssertionResult(result.exit_code == 0 && right == times)
         << "exit status " << result.exit_code << "\n"
         << result.out << result.err;
}

const Strings kRun = {WindowsTool(), "run", "--"};

TEST(WithoutTheLayer, ExpIsWrongOrUnavailable) {
  const ProcessResult wrong = RunClient({}, On(Lavapipe()));
  EXPECT_EQ(wrong.exit_code, 0) << wrong.err;
  EXPECT_FALSE(PrintsExp(wrong));
  EXPECT_THAT(RunClient({}, On(SwiftShader())).err, HasSubstr("the device has no doubles"));
}

TEST(Layer, FixesOnLavapipeAndEmulatesOnSwiftShader) {
  for (const Driver& driver : {Lavapipe(), SwiftShader()}) {
    EXPECT_TRUE(PrintsExp(RunClient(kRun, On(driver)))) << driver;
    EXPECT_TRUE(
        PrintsExp(RunClient(kRun, On(driver), "library", ShaderOf("exp(x * scale)", "vert"))))
        << driver;
  }
}

TEST(Layer, TakesItsSettingsAndFixesAModuleOnceForManyThreads) {
  const ProcessResult result = RunClient({WindowsTool(), "run", "--verbose", "--device", "nvidia"},
                                         On(Lavapipe()), "threads");
  EXPECT_TRUE(PrintsExp(result, 6));
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("--device=nvidia"), HasSubstr("module of")));
  EXPECT_EQ(result.err.find("module of"), result.err.rfind("module of"));
}

TEST(Layer, FailsCreationWithAMessage) {
  const ProcessResult result = RunClient(kRun, On(Lavapipe()), "module", UnfixableShader());
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, testing::ContainsRegex("spirv-fix-f64: refusing .*DPdx"));
}

TEST(Layer, StaysLoadedWhenTheLoaderFreesIt) {
  EXPECT_EQ(
      RunInWine({Program("stays_loaded.exe"), OnDriveZ(Built("lib/libVkLayer_spirv_fix_f64.dll"))})
          .exit_code,
      0);
}

TEST(Installed, WorksFromAMovedPrefixAndThroughTheRegistry) {
  const TempFolder folder;
  const fs::path prefix = folder / "Größe 東京";
  RunOrThrow({CMAKE, "--install", Built(""), "--prefix", folder / "staged"});
  fs::rename(folder / "staged", prefix);
  EXPECT_TRUE(PrintsExp(RunClient({prefix / "bin/spirv-fix-f64.exe", "run"}, On(Lavapipe()))));

  fs::rename(prefix, folder / "plain");
  const std::string key = R"(HKLM\SOFTWARE\Khronos\Vulkan\ExplicitLayers)";
  const std::string manifest = OnDriveZ(folder / "plain" / kManifest);
  RunOrThrow({"wine", "reg", "add", key, "/v", manifest, "/t", "REG_DWORD", "/d", "0"});
  const Environment by_name =
      On(Lavapipe(), {{"WINEVK_INSTANCE_LAYERS", "VK_LAYER_spirv_fix_f64"}});
  EXPECT_TRUE(PrintsExp(RunClient({}, by_name)));
  RunOrThrow({"wine", "reg", "delete", key, "/v", manifest, "/f"});
}

TEST(Run, WorksWithinItselfAndBesideTheUsersLayerPath) {
  const Environment path = On(Lavapipe(), {{"WINEVK_LAYER_PATH", R"(C:\東京)"}});
  EXPECT_TRUE(PrintsExp(RunClient({WindowsTool(), "run", OnDriveZ(WindowsTool()), "run"}, path)));
  EXPECT_EQ(RunInWine({WindowsTool(), "run", Program("child"), "0", "$VK_LAYER_PATH"},
                      {.environment = path})
                .out,
            "<" + OnDriveZ(Built(kManifest)) + R"(;C:\東京>)");
}

TEST(Run, PassesOnArgumentsStreamsAndExitStatus) {
  Strings command = {WindowsTool(), "run", "--device", "nvidia", "--", Program("child"), "42"};
  const std::string input = "in\r\n\x1a\n";
  std::string expected = input;
  for (const char* word : {"", "a b", "\t", "--", "--help", "/x", R"(")", R"(a\"b)", R"(C:\a b\)",
                           R"(\\)", "*", "%PATH%", "東京 🙂"}) {
    command.emplace_back(word);
    expected.append("<").append(word).append(">");
  }
  const ProcessResult result = RunInWine(command, {.input = input});
  EXPECT_EQ(result.exit_code, 42);
  EXPECT_EQ(result.out, expected);
}

// A Linux process sees only 8 bits of a status.
TEST(Run, KeepsAllBitsOfTheStatusAndTheQuotingOfCmd) {
  const TempFolder folder;
  WriteFile(folder / "inner.bat", "@echo %*\r\n");
  const std::string run = "@\"" + OnDriveZ(WindowsTool()) + "\"  \"run\" ";
  WriteFile(folder / "outer.bat", run + '"' + Program("child") + "\" -1073741819\r\n" +
                                      "@echo %ERRORLEVEL%\r\n" + run +
                                      "-- cmd /c inner.bat a=\"b c\"\r\n");
  EXPECT_EQ(RunInWine({"cmd", "/c", "outer.bat"}, {.directory = folder.path()}).out,
            "-1073741819\r\na=\"b c\"\r\n");
}

// Every process under Wine has them.
TEST(Run, WarnsOfAnAdministratorsRights) {
  EXPECT_THAT(RunInWine({WindowsTool(), "run", Program("child"), "0"}).err,
              HasSubstr("warning: with an administrator's rights"));
}

TEST(Run, SaysWhyItCannotStart) {
  const TempFolder folder;
  const auto fails = [&](const Strings& command, int status, const std::string& message) {
    const ProcessResult result = RunInWine(command, {.directory = folder.path()});
    EXPECT_EQ(result.exit_code, status) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  };
  fails({WindowsTool(), "run"}, 2, "nothing to run");
  fails({WindowsTool(), "run", "東京"}, 127, "cannot run 東京: ");
  WriteFile(folder / "damaged.exe", "MZ");
  fails({WindowsTool(), "run", "damaged.exe"}, 126, "cannot run damaged.exe: ");
  fs::create_directory(folder / "bin");
  fs::copy(WindowsTool(), folder / "bin");
  fails({folder / "bin/spirv-fix-f64.exe", "run", "cmd"}, 2, ".dll: the Vulkan layer is missing");
}

}  // namespace
}  // namespace spirv_fix_f64::test
