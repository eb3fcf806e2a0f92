// Uses the product as other projects do, in temporary folders outside the checkout.
#include <gmock/gmock.h>

#include <sstream>

#include "spirv-fix-f64/devices.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"
#include "tests/support/process.h"
#include "tests/support/slang.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr double kCarbonHalfLife = 5700;

void Copy(const fs::path& from, const fs::path& to) {
  fs::copy(SourcePath(from), to, fs::copy_options::recursive);
}

// The file system's own clock is too coarse to tell this from the build just before.
void Touch(const fs::path& file) { last_write_time(file, fs::file_time_type::clock::now()); }

void Edit(const fs::path& file, const std::string& text) {
  WriteFile(file, text);
  Touch(file);
}

// Runs the kernel of examples/build-step.
void ExpectDecay(const fs::path& file, double half_life = kCarbonHalfLife) {
  const Spirv module = ReadSpirv(file);
  ASSERT_EQ(ValidationErrors(module), "") << file;
  const std::vector<double> years = {half_life * 0.25};
  const double left = RunCompute<double>(Lavapipe(), module, years, 1).front();
  // The driver may divide with an error of its own.
  EXPECT_LT(Truth("Exp2", {-0.25}).ErrorOf(left), 2) << file;
}

void ExpectMainJob(const fs::path& prefix) {
  const TempFolder folder;
  WriteSpirv(folder / "in.spv", LoadShader(SourcePath("examples/build-step/shaders/decay.comp")));
  RunOrThrow({prefix / "bin/spirv-fix-f64", folder / "in.spv", "-o", folder / "out.spv"});
  ExpectDecay(folder / "out.spv");
}

// A copy of enclosing/ with the examples in it.
class Project {
 public:
  Project() {
    Copy("tests/package/enclosing", source);
    Copy("examples/build-step", source / "build-step");
    Copy("examples/optimizer", source / "optimizer");
  }

  ProcessResult TryConfigure(std::vector<std::string> options, const fs::path& part = {}) const {
    options.insert(options.begin(), {"cmake", "-C", SETTINGS, "-S", source / part, "-B", build});
    return RunProcess(options);
  }

  void Configure(const std::vector<std::string>& options, const fs::path& part = {}) const {
    const ProcessResult result = TryConfigure(options, part);
    if (result.exit_code != 0) throw std::runtime_error(result.out + result.err);
  }

  std::string Build() const { return RunOrThrow({"cmake", "--build", build}); }

  void ExpectEveryPartWorks() const {
    Build();
    const fs::path example = build / "build-step";
    ExpectDecay(example / "kernels/shaders/decay.comp.spv");
    RunOrThrow({example / "write-module", folder_ / "embedded.spv"});
    ExpectDecay(folder_ / "embedded.spv");
    EXPECT_THAT(ReadFile(example / "kernels/shaders/decay.comp.metal"), HasSubstr("kernel void"));
    RunOrThrow({build / "optimize", example / "kernels.unfixed/shaders/decay.comp.spv",
                folder_ / "optimized.spv", "--lower-f64-math"});
    ExpectDecay(folder_ / "optimized.spv");
    EXPECT_EQ(RunOrThrow({build / "version"}), VERSION "\n");
  }

 private:
  TempFolder folder_;

 public:
  const fs::path source = folder_ / "the source";
  const fs::path build = folder_ / "the build";
};

fs::path Pack(const TempFolder& folder, const std::string& generator, const std::string& suffix) {
  const std::string config = BUILD_DIR "/CPackConfig.cmake";
  RunOrThrow({"cpack", "--config", config, "-G", generator, "-B", folder.path()});
  for (const fs::path& file : fs::directory_iterator(folder.path())) {
    if (file.extension() == suffix) return file;
  }
  throw std::runtime_error("cpack made no " + suffix);
}

// The .tar.gz, unpacked at a place that the build never knew.
const fs::path& Prefix() {
  static const TempFolder folder;
  static const fs::path prefix = [] {
    fs::path place = folder / "prefix";
    const fs::path archive = Pack(folder, "TGZ", ".gz");
    create_directory(place);
    RunOrThrow({"tar", "-xf", archive, "--strip-components=1", "-C", place});
    return place;
  }();
  return prefix;
}

std::string PrefixOption() { return "-DCMAKE_PREFIX_PATH=" + Prefix().string(); }

TEST(Archive, RunsTheMainJob) { ExpectMainJob(Prefix()); }

TEST(Archive, RunsAProgramUnderItsLayer) {
  const TempFolder folder;
  WriteSpirv(folder / "unfixed.spv", LoadShader(SourcePath("examples/five-values/values.comp")));
  EXPECT_THAT(RunOrThrow({Prefix() / "bin/spirv-fix-f64", "run", "--", FIVE_VALUES,
                          folder / "unfixed.spv"}),
              HasSubstr("1.0000010000005      1.0000010000005"));
}

TEST(Archive, ServesFindPackage) {
  const Project project;
  project.Configure({PrefixOption()});
  project.ExpectEveryPartWorks();
}

TEST(Archive, ServesPkgConfig) {
  const TempFolder folder;
  const fs::path libraries = Prefix() / LIBDIR;
  const std::string script = R"sh(cc "$0" $(pkg-config --cflags --libs spirv-fix-f64) && ./a.out &&
                                  "$(pkg-config --variable=tool spirv-fix-f64)" --version)sh";
  EXPECT_THAT(RunOrThrow({"sh", "-c", script, SourcePath("tests/package/enclosing/version.c")},
                         {.environment = {{"PKG_CONFIG_PATH", libraries / "pkgconfig"},
                                          {"LD_LIBRARY_PATH", libraries}},
                          .directory = folder.path()}),
              testing::StartsWith(VERSION "\nspirv-fix-f64 " VERSION));
}

TEST(Archive, HasAManPageWithEveryOptionAndDevice) {
  std::string page = ReadFile(Prefix() / "share/man/man1/spirv-fix-f64.1");
  std::erase(page, '\\');
  std::istringstream help(RunOrThrow({Prefix() / "bin/spirv-fix-f64", "--help"}));
  int options = 0;
  for (std::string word; help >> word;) {
    const size_t start = word.find("--");
    if (start == std::string::npos) continue;
    EXPECT_THAT(page, HasSubstr(word.substr(start, word.find_first_of(",;.=", start) - start)));
    ++options;
  }
  EXPECT_GT(options, 10);
  for (const std::string_view name : kDeviceNames) EXPECT_THAT(page, HasSubstr(name));
}

TEST(Deb, RunsTheMainJobAndOwnsNoOtherPackagesFiles) {
  const TempFolder folder;
  const fs::path deb = Pack(folder, "DEB", ".deb");
  EXPECT_THAT(RunOrThrow({"dpkg-deb", "--field", deb, "Depends"}), HasSubstr("libstdc++6"));
  RunOrThrow({"dpkg-deb", "--extract", deb, folder / "root"});
  ExpectMainJob(folder / "root/usr");
  for (const fs::path& file : fs::recursive_directory_iterator(folder / "root")) {
    if (is_directory(file)) continue;
    EXPECT_THAT(file.lexically_relative(folder.path()).string(),
                testing::ContainsRegex("spirv.fix.f64"));
  }
}

class BuildStep : public testing::TestWithParam<std::string> {
 protected:
  // Replaces the example's call of the function.
  ProcessResult ConfigureWith(const std::string& arguments, std::vector<std::string> options = {}) {
    WriteFile(example_ / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(example NONE)
      find_package(spirv-fix-f64 REQUIRED)
      spirv_fix_f64_add_shaders(kernels )" + arguments +
                                               ")");
    options.insert(options.end(), {"-G", GetParam(), PrefixOption()});
    return project_.TryConfigure(options, "build-step");
  }

  Project project_;
  const fs::path example_ = project_.source / "build-step";
  const fs::path output_ = project_.build / "kernels/shaders/decay.comp.spv";
};
INSTANTIATE_TEST_SUITE_P(, BuildStep, testing::Values("Ninja", "Unix Makefiles"));

TEST_P(BuildStep, RebuildsAfterAnIncludedFileOrTheToolChangesAndNotOtherwise) {
  project_.Configure({"-G", GetParam(), PrefixOption()}, "build-step");
  EXPECT_THAT(project_.Build(), HasSubstr("Fixing"));
  EXPECT_THAT(project_.Build(), Not(HasSubstr("Fixing")));

  Edit(example_ / "shaders/half_life.glsl", "const double kHalfLife = 12.32lf;\n");
  project_.Build();
  RunOrThrow({project_.build / "write-module", project_.build / "embedded.spv"});
  ExpectDecay(project_.build / "embedded.spv", 12.32);

  Touch(Prefix() / "bin/spirv-fix-f64");
  EXPECT_THAT(project_.Build(), HasSubstr("Fixing"));
}

TEST_P(BuildStep, RebuildsAfterAnOptionOrItsFileChanges) {
  ASSERT_EQ(ConfigureWith("SHADERS shaders/decay.comp").exit_code, 0);
  project_.Build();
  EXPECT_THAT(Disassemble(ReadSpirv(output_)), HasSubstr("OpName"));

  Edit(example_ / "flags", "--strip-debug");
  ASSERT_EQ(ConfigureWith("SHADERS shaders/decay.comp OPTIONS -Oconfig=flags").exit_code, 0);
  project_.Build();
  EXPECT_THAT(Disassemble(ReadSpirv(output_)), Not(HasSubstr("OpName")));

  Edit(example_ / "flags", "--eliminate-dead-const");
  project_.Build();
  EXPECT_THAT(Disassemble(ReadSpirv(output_)), HasSubstr("OpName"));
}

TEST_P(BuildStep, PassesOnTheDeviceAndInt64) {
  ASSERT_EQ(ConfigureWith("SHADERS shaders/decay.comp DEVICE nvidia ALLOW_INT64").exit_code, 0);
  project_.Build();
  EXPECT_THAT(Disassemble(ReadSpirv(output_)), HasSubstr("OpCapability Int64"));
  ExpectDecay(output_);
  EXPECT_THAT(ConfigureWith("SHADERS shaders/decay.comp DEVICE").err, HasSubstr("usage"));
}

TEST_P(BuildStep, KeepsModulesOfOneNameApartAndFailsOnABadOne) {
  const Spirv module = LoadShader(example_ / "shaders/decay.comp");
  WriteSpirv(example_ / "a.spv", module);
  WriteFile(example_ / "shaders/a.spvasm", "; Version: 1.3\n" + Disassemble(module));
  ASSERT_EQ(ConfigureWith("SHADERS a.spv shaders/a.spvasm OUTPUT_DIRECTORY out").exit_code, 0);
  project_.Build();
  ExpectDecay(project_.build / "out/a.spv");
  EXPECT_EQ(ValidationErrors(ReadSpirv(project_.build / "out/shaders/a.spv")), "");

  Edit(example_ / "a.spv", "junk");
  EXPECT_THAT([&] { project_.Build(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("not SPIR-V")));
}

TEST_P(BuildStep, FollowsAGeneratedShaderAndItsHeaderInARelativeFolder) {
  ASSERT_EQ(ConfigureWith(R"(SHADERS ${CMAKE_BINARY_DIR}/made.comp GLSLANG_OPTIONS -Ishaders)
    add_custom_command(OUTPUT made.comp COMMAND ${CMAKE_COMMAND} -E copy
                       ${CMAKE_SOURCE_DIR}/shaders/decay.comp made.comp)")
                .exit_code,
            0);
  project_.Build();
  ExpectDecay(project_.build / "kernels/made.comp.spv");
  Edit(example_ / "shaders/half_life.glsl", "const double kHalfLife = 12.32lf;\n");
  project_.Build();
  ExpectDecay(project_.build / "kernels/made.comp.spv", 12.32);
}

// The example's kernel, in the language that HLSL and Slang share.
constexpr char kDecay[] = R"(
  [[vk::binding(0)]] RWStructuredBuffer<double> years;
  [[vk::binding(1)]] RWStructuredBuffer<double> left;
  [numthreads(1, 1, 1)]
  void main() { left[0] = exp2(-years[0] / kHalfLife); })";

TEST_P(BuildStep, CompilesHlslAndFollowsItsHeader) {
  WriteFile(example_ / "decay.hlsl", std::string("#include \"half_life.hlsli\"") + kDecay);
  WriteFile(example_ / "shaders/half_life.hlsli", "static const double kHalfLife = 5700;\n");
  ASSERT_EQ(ConfigureWith("SHADERS decay.hlsl GLSLANG_OPTIONS -Ishaders").exit_code, 0);
  project_.Build();
  ExpectDecay(project_.build / "kernels/decay.hlsl.spv");
  EXPECT_THAT(project_.Build(), Not(HasSubstr("Fixing")));
  Edit(example_ / "shaders/half_life.hlsli", "static const double kHalfLife = 12.32L;\n");
  project_.Build();
  ExpectDecay(project_.build / "kernels/decay.hlsl.spv", 12.32);
}

TEST_P(BuildStep, TakesHlslsStageFromItsNameAndLegalizesIt) {
  const std::string source = R"(
    struct Source { Texture2D image; SamplerState how; };
    Texture2D image;
    SamplerState how;
    float4 shade(float2 at : TEXCOORD) : SV_Target {
      Source source = {image, how};
      return source.image.Sample(source.how, at);
    })";
  for (const std::string name : {"tint.frag.hlsl", "a.frag.HLSL", "b.FRAG.hlsl"}) {
    WriteFile(example_ / name, source);
    ASSERT_EQ(ConfigureWith("SHADERS " + name + " GLSLANG_OPTIONS -e shade").exit_code, 0);
    project_.Build();
    const Spirv module = ReadSpirv(project_.build / "kernels" / (name + ".spv"));
    EXPECT_EQ(ValidationErrors(module), "") << name;
    EXPECT_THAT(Disassemble(module), HasSubstr("OpEntryPoint Fragment")) << name;
  }
}

TEST_P(BuildStep, FailsUntilHlslsEntryPointIsNamed) {
  WriteFile(example_ / "decay.hlsl",
            std::string("#define main CSMain\n#define kHalfLife 5700") + kDecay);
  ASSERT_EQ(ConfigureWith("SHADERS decay.hlsl").exit_code, 0);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { project_.Build(); }, testing::ThrowsMessage<std::runtime_error>(
                                               HasSubstr("decay.hlsl: entry point not found")));
  }
  EXPECT_FALSE(exists(project_.build / "kernels.unfixed/decay.hlsl.spv"));
  EXPECT_FALSE(exists(project_.build / "kernels/decay.hlsl.spv"));

  ASSERT_EQ(ConfigureWith("SHADERS decay.hlsl GLSLANG_OPTIONS -e CSMain").exit_code, 0);
  project_.Build();
  EXPECT_THAT(Disassemble(ReadSpirv(project_.build / "kernels/decay.hlsl.spv")),
              HasSubstr("OpStore"));
}

TEST_P(BuildStep, ShowsTheCompilersErrors) {
  WriteFile(example_ / "bad.comp", "#version 450\nvoid main() { missing = 1; }\n");
  ASSERT_EQ(ConfigureWith("SHADERS bad.comp").exit_code, 0);
  EXPECT_THAT([&] { project_.Build(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("bad.comp:2: 'missing'")));
}

// The flags that docs/build-step.md gives for glslang 12.
TEST_P(BuildStep, CompilesHlslsBuffersForVulkan12) {
  WriteFile(example_ / "decay.hlsl", kDecay);
  ASSERT_EQ(ConfigureWith("SHADERS decay.hlsl GLSLANG_OPTIONS -DkHalfLife=5700 "
                          "--target-env vulkan1.2 --target-env spirv1.3")
                .exit_code,
            0);
  project_.Build();
  ExpectDecay(project_.build / "kernels/decay.hlsl.spv");
}

TEST_P(BuildStep, SaysHowToNameAMissingSlang) {
  const ProcessResult result = ConfigureWith(R"(SHADERS a.spv)
    set(CMAKE_FIND_ROOT_PATH /nonexistent)
    set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)
    spirv_fix_f64_add_shaders(more SHADERS a.slang)");
  EXPECT_NE(result.exit_code, 0);
  EXPECT_THAT(result.err, HasSubstr("SPIRV_FIX_F64_SLANGC"));
}

class SlangBuildStep : public BuildStep {
 protected:
  void SetUp() override { RequireSlang(); }
};
INSTANTIATE_TEST_SUITE_P(, SlangBuildStep, testing::Values("Ninja", "Unix Makefiles"));

TEST_P(SlangBuildStep, FindsTheInstalledModuleAndFollowsAnImport) {
  WriteFile(example_ / "decay.slang",
            std::string("import spirv_fix_f64.math;\nimport half_life;") + kDecay);
  WriteFile(example_ / "shaders/half_life.slang", "static const double kHalfLife = 5700;\n");
  ASSERT_EQ(ConfigureWith("SHADERS decay.slang SLANG_OPTIONS -Ishaders",
                          {std::string("-DSPIRV_FIX_F64_SLANGC=") + Slangc()})
                .exit_code,
            0);
  project_.Build();
  ExpectDecay(project_.build / "kernels/decay.slang.spv");
  EXPECT_THAT(project_.Build(), Not(HasSubstr("Fixing")));
  Edit(example_ / "shaders/half_life.slang", "static const double kHalfLife = 12.32l;\n");
  project_.Build();
  ExpectDecay(project_.build / "kernels/decay.slang.spv", 12.32);
}

TEST_P(BuildStep, RefusesToOverwriteAnInput) {
  const ProcessResult result =
      ConfigureWith("SHADERS a.spv OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}");
  EXPECT_NE(result.exit_code, 0);
  EXPECT_THAT(result.err, HasSubstr("already"));
}

// One test, so that the product is compiled once: the second route adds the first one's clone.
TEST(Source, ServesFetchContentAndAddSubdirectoryAndInstallsWhatOutlivesIt) {
  const TempFolder outside;
  {
    const TempFolder repository;
    for (const char* part : {"CMakeLists.txt", "LICENSE", "cmake", "docs", "driver", "gpu",
                             "include", "ir", "metal", "numerics", "passes", "probe", "tools"}) {
      Copy(part, repository / part);
    }
    RunOrThrow(
        {"sh", "-c",
         "git init -q -b main && git add . && "
         "git -c user.name=test -c user.email=test@invalid commit -q -m Snapshot"},
        {.environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}}, .directory = repository.path()});

    const Project project;
    project.Configure({"-GNinja", "-DROUTE=FetchContent", "-DSPIRV_FIX_F64_INSTALL=ON",
                       "-DURL=file://" + repository.path().string()});
    project.ExpectEveryPartWorks();

    for (const char* made : {"build-step", "optimize", "version"}) remove_all(project.build / made);
    project.Configure({"-DROUTE=add_subdirectory",
                       "-DFOLDER=" + (project.build / "_deps/spirv-fix-f64-src").string()});
    project.ExpectEveryPartWorks();
    RunOrThrow({"cmake", "--install", project.build, "--prefix", outside.path()});
  }
  ExpectMainJob(outside.path());
}

}  // namespace
}  // namespace spirv_fix_f64::test
