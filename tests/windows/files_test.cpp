// The command's files, where Windows has rules of its own. tests/cli has the rest.

#include <gmock/gmock.h>

#include "tests/driver/samples.h"
#include "tests/windows/wine.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Starts in a folder with in.spv, which needs fixing, and an old out.spv.
class Files : public testing::Test {
 protected:
  Files() {
    WriteSpirv(folder_ / "in.spv", kNeedsFixing.Words());
    WriteFile(folder_ / "out.spv", "old");
    fixed_ = RunOrThrow({LINUX_TOOL, folder_ / "in.spv", "-o", "-"});
  }

  ProcessResult Fix(Strings arguments) const {
    arguments.insert(arguments.begin(), WindowsTool());
    return RunInWine(arguments, {.directory = folder_.path()});
  }

  void ExpectError(const ProcessResult& result, const std::string& message) const {
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(ReadFile(folder_ / "out.spv"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 2);
  }

  TempFolder folder_;
  std::string fixed_;
};

TEST_F(Files, HaveNamesInAnyScript) {
  const std::string name = "Größe 東京 🙂";
  fs::create_directory(folder_ / name);
  fs::copy(folder_ / "in.spv", folder_ / name / name);
  const std::string path = OnDriveZ(folder_ / name / name);
  EXPECT_EQ(Fix({path, "-o", path}).err, path + ": fixed 1 instruction (1 Exp)\n");
  EXPECT_TRUE(ReadFile(folder_ / name / name) == fixed_);
}

TEST_F(Files, HaveEveryFormOfPath) {
  // Wine's stand-in for a network.
  const fs::path server = fs::path(std::getenv("WINEPREFIX")) / "dosdevices/unc/server";
  fs::create_directories(server);
  fs::remove(server / "share");
  fs::create_directory_symlink(folder_.path(), server / "share");
  const std::string drive = OnDriveZ(folder_.path());
  for (const std::string& start :
       Strings{drive + "\\", drive.substr(2) + "\\", "Z:", ".\\", folder_.path().string() + "/",
               R"(\\server\share\)", R"(\\?\)" + drive + "\\"}) {
    WriteFile(folder_ / "out.spv", "old");
    const ProcessResult result = Fix({start + "in.spv", "-o", start + "out.spv"});
    EXPECT_TRUE(ReadFile(folder_ / "out.spv") == fixed_) << start << "\n" << result.err;
  }
}

TEST_F(Files, PassThroughStreamsUnchanged) {
  // In text mode, a line feed would gain a return, and Ctrl-Z would end the input.
  const Sample sample = {.body = kNeedsNothing.body, .debug = "OpName %main \"\r\n\x1a\n\""};
  WriteSpirv(folder_ / "in.spv", sample.Words());
  const std::string bytes = ReadFile(folder_ / "in.spv");
  EXPECT_TRUE(RunInWine({WindowsTool(), "-", "-o", "-"}, {.input = bytes}).out == bytes);
}

TEST_F(Files, ReachAConsoleAsTextButNotAsBinary) {
  const auto on_console = [&](const std::string& arguments) {
    return RunProcess({"script", "-qec", "wine \"$fix\" " + arguments, "/dev/null"},
                      {.environment = {{"fix", WindowsTool()}}, .directory = folder_.path()});
  };
  fs::copy(folder_ / "in.spv", folder_ / "Größe");
  EXPECT_THAT(on_console("--check Größe").out, HasSubstr("Größe:"));
  EXPECT_THAT(on_console("--check Müßig").out, HasSubstr("Müßig:"));
  EXPECT_THAT(on_console("in.spv -o -").out, HasSubstr("terminal;"));
}

TEST_F(Files, MayGoToNul) {
  const ProcessResult result = Fix({"in.spv", "-o", "NUL"});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_FALSE(fs::exists(folder_ / "NUL"));
}

TEST_F(Files, AreTheSameInAnyCase) {
  ExpectError(Fix({"out.spv", "--msl", "OUT.SPV"}), "overwrite the input");
  ExpectError(Fix({"in.spv", "-o", "new", "--msl", "NEW"}), "the same file");
}

TEST_F(Files, StayAsTheyWereIfTheyCannotBeReplaced) {
  ExpectError(Fix({"in.spv", "-o", "absent\\out.spv"}), "out.spv: cannot write: No such file");
  ExpectError(Fix({"in.spv", "-o", "."}), "Is a directory");
  ExpectError(Fix({"in.spv", "-o", "what?.spv"}), "what?.spv: cannot write");
  // cmd.exe holds the file open.
  ExpectError(
      RunInWine({"cmd", "/c", OnDriveZ(WindowsTool()), "in.spv", "-o", "out.spv", "<out.spv"},
                {.directory = folder_.path()}),
      "out.spv: cannot write: Permission denied");
}

}  // namespace
}  // namespace spirv_fix_f64::test
