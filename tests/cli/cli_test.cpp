#include <gmock/gmock.h>

#include "spirv-fix-f64/devices.h"
#include "tests/driver/samples.h"
#include "tests/support/drivers.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// scripts/test-windows.sh names the Windows build.
const char* Tool() {
  const char* other = std::getenv("SPIRV_FIX_F64_TEST_TOOL");
  return other != nullptr ? other : TOOL;
}

// Starts in a folder with in.spv, which needs fixing, and an old out.spv.
class Cli : public testing::Test {
 protected:
  Cli() {
    WriteSpirv(folder_ / "in.spv", kNeedsFixing.Words());
    Write("out.spv", "old");
  }

  // `script` is for bash, where the command is $fix.
  ProcessResult Run(const std::string& script) const {
    return RunProcess({"bash", "-o", "pipefail", "-c", script},
                      {.environment = {{"fix", Tool()}}, .directory = folder_.path()});
  }

  std::string Output(const std::string& script) const {
    const ProcessResult result = Run(script);
    EXPECT_EQ(result.exit_code, 0) << script << "\n" << result.err;
    return result.out;
  }

  void ExpectError(const std::string& script, const std::string& message) const {
    const ProcessResult result = Run(script);
    EXPECT_EQ(result.exit_code, 2) << script;
    EXPECT_THAT(result.err, HasSubstr(message)) << script;
    EXPECT_EQ(Read("out.spv"), "old") << script;
    for (const auto& entry : fs::directory_iterator(folder_.path())) {
      EXPECT_FALSE(entry.path().filename().string().starts_with('.')) << "left " << entry;
    }
  }

  // The start of a script that sees only this driver.
  static std::string On(const Driver& driver) {
    std::string script;
    for (const auto& [name, value] : driver.environment)
      script.append("export ").append(name).append("='").append(value).append("'; ");
    return script;
  }

  std::string Fixed() const { return Output("$fix in.spv -o -"); }
  std::string Read(const std::string& name) const { return ReadFile(folder_ / name); }
  void Write(const std::string& name, const std::string& bytes) const {
    WriteFile(folder_ / name, bytes);
  }

  TempFolder folder_;
};

// For what the Windows build cannot do, or Wine cannot show.
using PosixCli = Cli;

TEST_F(Cli, TakesAndListsEveryDevice) {
  const std::string help = Output("$fix --help");
  for (const std::string_view name : kDeviceNames) {
    EXPECT_THAT(help, HasSubstr(name));
    EXPECT_NE(Output("$fix in.spv -o - --device " + std::string(name)), Read("in.spv"));
  }
  ExpectError("$fix in.spv -o out.spv --device nvidea", "lavapipe webgpu auto");
}

TEST_F(Cli, UsesInt64OnlyIfAllowed) {
  EXPECT_THAT(Output("$fix in.spv -S -o - --device nvidia"), Not(HasSubstr("Int64")));
  EXPECT_THAT(Output("$fix in.spv -S -o - --device nvidia --allow-int64"), HasSubstr("Int64"));
}

TEST_F(Cli, AsksTheDriverForAutoAndSaysWhatItChose) {
  WriteSpirv(folder_ / "fma.spv",
             Sample{.body = "%y = OpExtInst %double %glsl Fma %x %x %x"}.Words());
  for (const Driver& driver : DriversWithDoubles()) {
    const ProcessResult result = Run(On(driver) + "$fix -q fma.spv -o - --device auto");
    const std::string lead = "fma.spv: note: --device auto chose ";
    ASSERT_THAT(result.err, testing::StartsWith(lead));
    const std::string name = result.err.substr(lead.size(), result.err.find(" for ") - lead.size());
    EXPECT_EQ(result.out, Output("$fix fma.spv -o - --device " + name));
  }
}

TEST_F(Cli, KnowsRadvByTheNameThatItGivesAChip) {
  const std::string script = "$fix in.spv --check --device auto";
  EXPECT_THAT(Run(On(Radv("navi21")) + script).err, HasSubstr("chose amd for"));
  EXPECT_THAT(Run(On(Radv("gfx1100")) + script).err, HasSubstr("chose amd-rdna3 for"));
}

TEST_F(Cli, NamesTheGpusThatAutoPassedOver) {
  Driver both = Lavapipe();
  for (auto& [name, value] : both.environment) value += ":" + SwiftShader().environment.at(name);
  const std::string said = Run(On(both) + "$fix in.spv --check --device auto").err;
  EXPECT_THAT(said,
              AllOf(HasSubstr("it passed over"), HasSubstr("llvmpipe"), HasSubstr("SwiftShader")));
}

TEST_F(Cli, DoesNotEmulateUnaskedWhereAutoFindsNoDoubles) {
  const std::string on = On(SwiftShader());
  ExpectError(on + "$fix in.spv -o out.spv --device auto", "has no doubles; add --emulate-f64");
  EXPECT_THAT(Run(on + "$fix in.spv --check --device auto").err, HasSubstr("has no doubles"));
  EXPECT_EQ(Output(on + "$fix in.spv -o - --device auto --emulate-f64"),
            Output("$fix in.spv -o - --emulate-f64"));
}

TEST_F(Cli, DoesNotEmulateUnaskedWhereAutoFindsNoInt64) {
  WriteSpirv(folder_ / "walk.spv", LoadShader(SourcePath("test_shaders/integers/random-walk.spv")));
  const std::string script =
      On(SwiftShader()) + "$fix walk.spv -o out.spv --device auto --emulate-f64";
  ExpectError(script, "has no 64-bit integers; add --emulate-i64");
  EXPECT_THAT(Run(script + " --emulate-i64").err,
              HasSubstr("emulated doubles and 64-bit integers"));
}

TEST_F(PosixCli, NeedsVulkanOnlyForAuto) {
  EXPECT_EQ(Output(On(NoLoader()) + "$fix in.spv -o -"), Fixed());
  EXPECT_EQ(Output(On(NoLoader()) + "$fix run --device auto echo ran"), "ran\n");
  ExpectError(On(NoLoader()) + "$fix in.spv -o out.spv --device auto",
              "cannot load libvulkan.so.1");
  ExpectError(On(NoDriver()) + "$fix in.spv -o out.spv --device auto", "Vulkan finds no device");
}

TEST_F(Cli, FixesAFileNamedProbe) {
  EXPECT_EQ(Output("cp in.spv probe && $fix ./probe -o -"), Fixed());
}

TEST_F(Cli, FixesAndSaysWhat) {
  const ProcessResult result = Run("$fix in.spv -o out.spv");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err, "in.spv: fixed 1 instruction (1 Exp)\n");
  EXPECT_EQ(ValidationErrors(ReadSpirv(folder_ / "out.spv")), "");
  EXPECT_EQ(Run("$fix --quiet in.spv -o out.spv").err, "");
}

TEST_F(Cli, AnswersHelpAndVersion) {
  EXPECT_THAT(Output("$fix --help"), AllOf(HasSubstr("--check"), HasSubstr("-Oconfig=")));
  EXPECT_THAT(Output("$fix --version"), testing::StartsWith("spirv-fix-f64 "));
}

TEST_F(Cli, FixesInPlaceAndThenChangesNothing) {
  const std::string fixed = Fixed();
  Output("$fix in.spv -o in.spv");
  EXPECT_EQ(Read("in.spv"), fixed);
  EXPECT_EQ(Run("$fix in.spv -o in.spv").err, "in.spv: nothing to fix\n");
  EXPECT_EQ(Read("in.spv"), fixed);
}

TEST_F(PosixCli, KeepsThePermissionsOfAnOutput) {
  EXPECT_EQ(Output("chmod 640 in.spv && $fix in.spv -o in.spv && stat -c %a in.spv"), "640\n");
}

TEST_F(PosixCli, GivesOneResultThroughEveryKindOfFile) {
  const std::string fixed = Fixed();
  for (const char* script : {
           "cat in.spv | $fix - -o - | cat",
           "$fix <(cat in.spv) -o /dev/stdout",
           "$fix /dev/stdin -o /dev/fd/3 <in.spv 3>&1",
           "mkfifo pipe && { cat pipe & $fix in.spv -o pipe; wait; }",
           "cp in.spv 'Größe 東京.SPV' && $fix 'Größe 東京.SPV' -o 'ü ü.Spv' && cat 'ü ü.Spv'",
           "cp in.spv ./-dash && $fix -o - -- -dash",
           "name=$(printf %0255d 0) && $fix in.spv -o $name && cat $name",
       }) {
    EXPECT_TRUE(Output(script) == fixed) << script;
  }
  EXPECT_TRUE(Output("echo log >log && $fix in.spv -o /dev/stdout >>log && cat log") ==
              "log\n" + fixed);
}

TEST_F(PosixCli, WritesThroughSymbolicLinks) {
  Output("mkdir a && ln -s ../out.spv a/link && ln -s a/link link && ln -s new.spv dangling");
  Output("$fix in.spv -o link && $fix in.spv -o dangling");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link") && fs::is_symlink(folder_ / "dangling"));
  EXPECT_TRUE(Read("out.spv") == Fixed() && Read("new.spv") == Fixed());
}

TEST_F(Cli, ReadsBigEndianModules) {
  WriteSpirv(folder_ / "big.spv", WithOtherByteOrder(kNeedsFixing.Words()));
  EXPECT_TRUE(Output("$fix big.spv -o -") == Fixed());
  WriteSpirv(folder_ / "big.spv", WithOtherByteOrder(kNeedsNothing.Words()));
  EXPECT_TRUE(Output("$fix big.spv -o -") == Read("big.spv"));
  EXPECT_THAT(Output("$fix big.spv -S -o -"), HasSubstr("\"GLSL.std.450\""));
}

TEST_F(Cli, ReadsAssemblyAsEditorsSaveIt) {
  const std::string fixed = Fixed();
  Write("in.spvasm", kNeedsFixing.Text());
  for (const char* filter : {"cat", R"(tr '\n' '\r')", R"(sed 's/$/\r/')",
                             R"(sed '1s/^/\xEF\xBB\xBF/')", R"(sed 's/$/\r/' | iconv -t UTF-16)"}) {
    EXPECT_TRUE(Output(std::string("cat in.spvasm | ") + filter + " | $fix - -o -") == fixed)
        << filter;
  }
}

TEST_F(Cli, WritesAssemblyThatReadsBack) {
  EXPECT_THAT(Output("$fix in.spv -S -o -"),
              AllOf(HasSubstr("; Version: 1.3"), HasSubstr(" Fma "), Not(HasSubstr(" Exp "))));
  Output("$fix in.spv -S -o - | $fix - -o out.spv");
  const Spirv module = ReadSpirv(folder_ / "out.spv");
  EXPECT_EQ(ValidationErrors(module), "");
  EXPECT_EQ(module.size() * sizeof(uint32_t), Fixed().size());
}

TEST_F(Cli, CheckListsSitesWithTheirSourceLines) {
  const std::string source = R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 0) buffer Values { double x; };
    void main() {
      x = exp(x);
      x = sqrt(x);
      x = pow(x, x);
    })";
  for (const char* debug_flag : {"-g", "-gV"}) {
    WriteSpirv(folder_ / "in.spv", CompileGlsl(source, "comp", {debug_flag}));
    const ProcessResult result = Run("$fix --check in.spv");
    EXPECT_EQ(result.exit_code, 1) << result.err;
    EXPECT_THAT(result.out, testing::MatchesRegex("in.spv: .*comp:6: Exp on .* in main.\n"
                                                  "in.spv: .*comp:8: Pow on .* in main.\n"));
    EXPECT_EQ(Output("$fix in.spv -o - | $fix --check -"), "");
  }
}

TEST_F(Cli, CheckDoesNotSayNothingToFixOfWhatTheOptionsWouldChange) {
  WriteSpirv(folder_ / "in.spv", CompileGlsl(R"(#version 450
    #extension GL_EXT_shader_atomic_float : require
    layout(binding = 0) buffer Values { double x; };
    void main() { atomicAdd(x, 1.0lf); })"));
  EXPECT_EQ(Run("$fix --check in.spv").err, "in.spv: nothing to fix\n");
  for (const std::string flag : {"--allow-int64-atomics", "--emulate-f64", "--device webgpu"}) {
    EXPECT_EQ(Run("$fix --check in.spv " + flag).err, "in.spv: nothing is illegal\n") << flag;
  }
}

TEST_F(Cli, DoesNotSayNothingToFixOfAModuleForWebGpu) {
  WriteSpirv(folder_ / "in.spv", CompileGlsl(R"(#version 450
    layout(binding = 0) buffer Values { uint high, low; };
    void main() { umulExtended(high, low, high, low); })"));
  EXPECT_EQ(Run("$fix --check in.spv --device webgpu").err, "in.spv: nothing is illegal\n");
  EXPECT_EQ(Run("$fix in.spv -o out.spv --device webgpu").err, "in.spv: rewritten as asked\n");
}

TEST_F(Cli, CheckMentionsNarrowedCallsAndWidenFixesThem) {
  WriteSpirv(folder_ / "in.spv", kNarrowed.Words());
  EXPECT_THAT(Output("$fix --check in.spv"), AllOf(HasSubstr("Log"), HasSubstr("--widen")));
  EXPECT_THAT(Output("$fix in.spv -S -o -"), HasSubstr(" Log "));
  EXPECT_THAT(Output("$fix in.spv --widen -S -o -"), HasSubstr(" Fma "));
}

TEST_F(PosixCli, NamesCannotReachTheTerminalAsEscapes) {
  const Sample sample = {.body = "OpLine %file 3 7\n" + kNeedsFixing.body,
                         .debug =
                             "%file = OpString \"é\x1b[2J\n\xc2\x9b\"\n"
                             "OpName %main \"\x1b]0;\a\xff\""};
  WriteSpirv(folder_ / "in.spv", sample.Words());
  EXPECT_THAT(Run("$fix --check in.spv").out, AllOf(HasSubstr(R"(é\x1b[2J\x0a\xc2\x9b:3:7: Exp)"),
                                                    HasSubstr(R"(\x1b]0;\x07\xff)")));
  EXPECT_THAT(Output("script -qec '$fix in.spv -S -o -' /dev/null"),
              AllOf(HasSubstr(R"(\x1b[2J)"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(Run("script -qec '$fix in.spv -o -' /dev/null").out, HasSubstr("to a terminal"));
  ExpectError(R"($fix $'\e[2J' -o out.spv)", R"(\x1b[2J: cannot read)");
}

TEST_F(Cli, TakesOptimizerFlagsInOrder) {
  WriteSpirv(folder_ / "in.spv", Sample{.debug = "OpName %main \"named\""}.Words());
  const std::string inlined = "--inline-entry-points-exhaustive --eliminate-dead-functions";
  EXPECT_THAT(Output("$fix in.spv -S -o - --outline --strip-debug " + inlined),
              AllOf(HasSubstr("OpFunctionCall"), Not(HasSubstr("named")), Not(HasSubstr(" Exp "))));
  EXPECT_THAT(Output("$fix --lower-f64-math " + inlined + " in.spv -S -o - --outline"),
              AllOf(Not(HasSubstr("OpFunctionCall")), HasSubstr("named")));

  Write("flags", "# A comment\r\n--loop-unroll-partial 2 --lower-f64-math\r\n-Os --outline\n");
  EXPECT_TRUE(Output("$fix -Oconfig=flags in.spv -o -") ==
              Output("$fix --loop-unroll-partial=2 --lower-f64-math -Os --outline in.spv -o -"));
}

TEST_F(Cli, ReadsFlagFilesAsEditorsSaveThem) {
  WriteSpirv(folder_ / "in.spv", Sample{.debug = "OpName %main \"named\""}.Words());
  const std::string stripped = Output("$fix --strip-debug in.spv -o -");
  Write("flags", "# A comment\n--strip-debug\n");
  for (const char* filter : {R"(tr '\n' '\r')", R"(sed '1s/^/\xEF\xBB\xBF/')", "iconv -t UTF-16"}) {
    EXPECT_TRUE(Output(std::string("<flags ") + filter + " | $fix in.spv -o - -Oconfig=-") ==
                stripped)
        << filter;
  }
}

TEST_F(Cli, SaysWhichNotesAreOnlyForTheMetalSource) {
  WriteSpirv(folder_ / "in.spv", CompileGlsl(R"(#version 450
    layout(constant_id = 7) const double scale = 2;
    layout(binding = 0) buffer Values { double x; };
    void main() { x *= scale; })"));
  EXPECT_THAT(Run("$fix in.spv -o out.spv --msl out.metal").err,
              AllOf(HasSubstr("in the Metal source only, specialization constant 7"),
                    Not(HasSubstr("VkSpecializationMapEntry"))));
  EXPECT_THAT(Run("$fix in.spv -o out.spv --msl out.metal --emulate-f64").err,
              AllOf(HasSubstr("VkSpecializationMapEntry"), Not(HasSubstr("only"))));
}

TEST_F(Cli, RefusesEveryCutOfAModuleEvenWithoutValidation) {
  for (const Sample& sample : {kNeedsFixing, Sample{.body = "%y = OpCopyObject %double %x"}}) {
    const Spirv whole = sample.Words();
    for (auto end = whole.begin() + 1; end != whole.end(); ++end) {
      SCOPED_TRACE(std::to_string(end - whole.begin()) + " words");
      WriteSpirv(folder_ / "cut.spv", {whole.begin(), end});
      ExpectError("$fix cut.spv --skip-validation -o out.spv", "cut.spv: truncated");
    }
  }
}

TEST_F(Cli, NamesTheLanguageOfSourceWithOrWithoutAnEntryPoint) {
  const std::pair<std::string, std::string> sources[] = {
      {"GLSL", "#extension GL_EXT_spirv_intrinsics : require"},
      {"GLSL", "layout(binding = 0) buffer Values { double x; };"},
      {"GLSL", "double norm(dvec2 v) { return length(v); }"},
      {"WGSL", "@compute @workgroup_size(64) fn main() {}"},
      {"WGSL", "@group(0) @binding(0) var<storage> x: array<f64>;"},
      {"WGSL", "fn twice(x: f64) -> f64 { return x + x; }"},
      {"HLSL or Slang", "[NumThreads(64, 1, 1)] void main() {}"},
      {"HLSL or Slang", "float4 main() : sv_target { return 0; }"},
      {"HLSL or Slang", "[shader(\"raygeneration\")] void main() {}"},
      {"HLSL or Slang", "RWStructuredBuffer<double> values;"},
      {"HLSL or Slang", "Optional<double2> find();"},
      {"HLSL or Slang", "[Differentiable] double twice(double x) { return x + x; }"},
      {"shader", "const double kHalfLife = 5700.0lf;"}};
  for (const auto& [language, source] : sources) {
    SCOPED_TRACE(source);
    Write("source", source);
    ExpectError("$fix source -o out.spv", "looks like " + language + " source; compile it first");
  }
  ExpectError("echo Dear reader | $fix - -o out.spv", "it is text, but not SPIR-V assembly");
}

TEST_F(Cli, ExplainsWrongUsage) {
  ExpectError("$fix", "input is required");
  ExpectError("$fix in.spv", "give -o FILE");
  ExpectError("$fix in.spv out.spv", "more than one input: 'out.spv'");
  ExpectError("$fix in.spv --check -o out.spv", "excludes");
  ExpectError("$fix in.spv --outlin -o out.spv", "'--outlin'");
  ExpectError("$fix in.spv --outlin --check", "'--outlin'");
  ExpectError("$fix in.spv --target-env vulkan9 -o out.spv", "vulkan1.3");
  ExpectError("$fix in.spv -Oconfig=absent -o out.spv", "absent: cannot read");
  ExpectError("$fix in.spv -o out.spv --msl ./out.spv", "the same file");
  ExpectError("$fix out.spv --msl out.spv", "overwrite the input");
}

TEST_F(Cli, SaysWhatABadInputIs) {
  ExpectError("$fix absent.spv -o out.spv", "absent.spv: cannot read: No such file");
  ExpectError("mkdir a && $fix a -o out.spv", "a: not a file (it is a directory)");
  ExpectError(": >b && $fix b -o out.spv", "b: not SPIR-V (it is empty)");
  ExpectError("echo '#version 450' >c && $fix c -o out.spv", "c: not SPIR-V (it looks like GLSL");
  ExpectError("echo 'OpCapability Shader\nOpWhat' | $fix - -o out.spv", "<stdin>: line 2: ");
  ExpectError("head -c 101 in.spv >d && $fix d -o out.spv", "d: truncated");
  ExpectError("head -c -4 in.spv >e && $fix e --check", "e: truncated");
  ExpectError("$fix /dev/zero -o out.spv", "too large: the limit is 64 MiB");
}

TEST_F(PosixCli, KeepsTheOldOutputWhenWritingFails) {
  ExpectError("ulimit -f 1 && $fix in.spv -o out.spv", "out.spv: cannot write: File too large");
  ExpectError("$fix in.spv -o /dev/full", "No space left");
  ExpectError("$fix in.spv -o - >/dev/full", "<stdout>: cannot write");
  ExpectError("$fix in.spv -o absent/out.spv", "absent/out.spv: cannot write");
  ExpectError("$fix in.spv -o .", "Is a directory");
  ExpectError("ln -s loop loop && $fix in.spv -o loop", "loop: cannot write");
}

TEST_F(PosixCli, AnInterruptLeavesTheOldOutputOrTheNew) {
  const std::string fixed = Fixed();
  for (int microseconds = 500; microseconds < 30'000; microseconds += microseconds / 10) {
    Write("out.spv", "old");
    Run("timeout -s INT " + std::to_string(microseconds * 1e-6) + " $fix in.spv -o out.spv");
    EXPECT_TRUE(Read("out.spv") == "old" || Read("out.spv") == fixed);
    EXPECT_EQ(Output("ls -A"), "in.spv\nout.spv\n");
  }
}

TEST_F(PosixCli, RunningOutOfMemoryIsAnError) {
  Spirv module = kNeedsFixing.Words();
  constexpr uint32_t kNop = 1 << 16;
  module.insert(module.end() - 2, 4'000'000, kNop);
  WriteSpirv(folder_ / "in.spv", module);
  ExpectError("ulimit -v 200000 && $fix in.spv -o out.spv", "in.spv: out of memory");
}

}  // namespace
}  // namespace spirv_fix_f64::test
