#include "spirv-fix-f64/c_api.h"

#include <gmock/gmock.h>

#include <memory>

#include "spirv-fix-f64/fix.h"
#include "tests/driver/samples.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

using Result = std::unique_ptr<const spirv_fix_f64_result, decltype(&spirv_fix_f64_free)>;

Result Call(const Spirv& module, const spirv_fix_f64_options* options = nullptr) {
  return {spirv_fix_f64_fix(module.data(), module.size(), options), spirv_fix_f64_free};
}

// Has the double %scale as specialization constant 4.
Spirv WithConstant(const std::string& body) {
  return Sample{.body = body,
                .debug = R"(%file = OpString "shader.comp"
                            OpName %main "main"
                            OpDecorate %scale SpecId 4)",
                .declarations = "%scale = OpSpecConstant %double 2"}
      .Words();
}

Spirv WordsOf(const Result& result) { return {result->words, result->words + result->word_count}; }

TEST(CApi, FixesWithDefaultOptions) {
  const Result result = Call(kNeedsFixing.Words());
  ASSERT_STREQ(result->error, nullptr);
  EXPECT_EQ(ValidationErrors(WordsOf(result)), "");
  EXPECT_EQ(result->fixed_count, 1);
  EXPECT_EQ(result->changed, 1);
  EXPECT_STREQ(result->msl, nullptr);
  EXPECT_EQ(Call(WordsOf(result))->changed, 0);
}

TEST(CApi, PassesItsOptionsOn) {
  const char* const flags[] = {"--strip-debug", "--compact-ids", nullptr};
  spirv_fix_f64_options given = {};
  given.flags = SPIRV_FIX_F64_OUTLINE | SPIRV_FIX_F64_WIDEN;
  given.optimizer_flags = flags;
  Options options;
  options.outline = options.widen = true;
  options.optimizer_flags = {flags[0], flags[1]};
  EXPECT_EQ(WordsOf(Call(kNarrowed.Words(), &given)), fix(kNarrowed.Words(), options).words);

  given.target_env = "vulkan1.0";
  EXPECT_THAT(Call(kNarrowed.Words(), &given)->error, HasSubstr("version 1.3"));
}

TEST(CApi, GivesMetalAndNotes) {
  const Spirv module = WithConstant("%y = OpCopyObject %double %scale");
  spirv_fix_f64_options options = {};
  options.flags = SPIRV_FIX_F64_MSL;
  const Result result = Call(module, &options);
  ASSERT_STREQ(result->error, nullptr);
  EXPECT_EQ(WordsOf(result), module);
  EXPECT_THAT(result->msl, HasSubstr("kernel void"));
  EXPECT_THAT(result->notes, HasSubstr("specialization"));
  options.msl_entry = "absent";
  EXPECT_THAT(Call(module, &options)->error, HasSubstr("absent"));
}

TEST(CApi, TakesEveryOptionAsText) {
  const char* const flags[] = {"--outline", "--strip-debug", "--widen", nullptr};
  spirv_fix_f64_options given = {};
  given.optimizer_flags = flags;
  Options options;
  options.outline = options.widen = true;
  options.optimizer_flags = {"--strip-debug"};
  EXPECT_EQ(WordsOf(Call(kNarrowed.Words(), &given)), fix(kNarrowed.Words(), options).words);

  const char* const environment[] = {"--target-env=vulkan1.0", nullptr};
  given.optimizer_flags = environment;
  EXPECT_THAT(Call(kNarrowed.Words(), &given)->error, HasSubstr("version 1.3"));
}

TEST(CApi, GivesFindingsAndSplitConstantsAsData) {
  const Spirv module = WithConstant("OpLine %file 6 0\n%y = OpExtInst %double %glsl Exp %scale");
  const Result checked(spirv_fix_f64_check(module.data(), module.size(), nullptr),
                       spirv_fix_f64_free);
  spirv_fix_f64_options options = {};
  options.flags = SPIRV_FIX_F64_EMULATE;
  const Result fixed = Call(module, &options);
  for (const spirv_fix_f64_result* result : {checked.get(), fixed.get()}) {
    ASSERT_EQ(result->finding_count, 1);
    const spirv_fix_f64_finding& finding = *result->findings[0];
    EXPECT_EQ(finding.kind, SPIRV_FIX_F64_FINDING_MATH);
    EXPECT_STREQ(finding.instruction, "Exp");
    EXPECT_STREQ(finding.function, "main");
    EXPECT_STREQ(finding.file, "shader.comp");
    EXPECT_EQ(finding.line, 6);
    EXPECT_STREQ(result->unvalidated, nullptr);
  }
  EXPECT_EQ(checked->words, nullptr);
  ASSERT_EQ(fixed->split_constant_count, 1);
  EXPECT_THAT(fixed->split_constants[0], testing::FieldsAre(4, 32772));
}

TEST(CApi, FixesAModuleThatIsNewerThanItsValidator) {
  const Result result = Call(Sample{.capabilities = "!0x00020011 !60000"}.Words());
  EXPECT_EQ(result->fixed_count, 1);
  EXPECT_THAT(result->unvalidated, HasSubstr("capability 60000"));
  EXPECT_THAT(result->notes, HasSubstr("could not be validated"));
}

// Programs built against version 0.1.0 have these offsets compiled in.
TEST(CApi, KeepsItsLayout) {
  constexpr size_t kSlot = sizeof(void*);
  EXPECT_EQ(sizeof(spirv_fix_f64_options), 5 * kSlot);
  EXPECT_EQ(offsetof(spirv_fix_f64_options, msl_entry), 4 * kSlot);
  EXPECT_EQ(offsetof(spirv_fix_f64_result, changed), 6 * kSlot);
}

TEST(CApi, ReportsWrongUse) {
  EXPECT_THAT(Call({})->error, HasSubstr("empty"));
  EXPECT_THAT(Result(spirv_fix_f64_fix(nullptr, 9, nullptr), spirv_fix_f64_free)->error,
              HasSubstr("NULL"));
  spirv_fix_f64_options options = {};
  options.flags = 1 << 20;
  const Result result = Call(kNeedsFixing.Words(), &options);
  EXPECT_THAT(result->error, HasSubstr(spirv_fix_f64_version()));
  EXPECT_EQ(result->words, nullptr);
  spirv_fix_f64_free(nullptr);
}

TEST(CApi, GivesTheLayersEnvironment) {
  const TempFolder folder;
  const std::filesystem::path manifest = folder / "layer.json";
  const auto ask = [&](const char* flag) {
    const char* const flags[] = {flag, nullptr};
    return Result(spirv_fix_f64_layer_environment(manifest.generic_string().c_str(), flags),
                  spirv_fix_f64_free);
  };
  EXPECT_THAT(ask(nullptr)->error, HasSubstr("the Vulkan layer is missing"));
  WriteFile(manifest, "{}");
  EXPECT_THAT(ask("--outline")->error, HasSubstr("no option --outline"));
  EXPECT_THAT(ask("--device=absent")->error, HasSubstr("absent"));

  const Result result = ask("--device=nvidia");
  ASSERT_EQ(result->variable_count, 3);
  EXPECT_STREQ(result->variables[0].name, "SPIRV_FIX_F64_DEVICE");
  EXPECT_STREQ(result->variables[0].value, "nvidia");
  EXPECT_THAT(result->variables[1].value, testing::StartsWith(manifest.string()));
  EXPECT_THAT(result->variables[2].value, testing::StartsWith("VK_LAYER_spirv_fix_f64"));
}

// These start programs of Linux.
#ifndef _WIN32

TEST(CApi, ExportsOnlyItsOwnSymbols) {
  EXPECT_EQ(
      RunOrThrow({"nm", "--dynamic", "--defined-only", "--format=just-symbols", C_LIBRARY}),
      "spirv_fix_f64_add_wgsl_math\nspirv_fix_f64_check\nspirv_fix_f64_fix\nspirv_fix_f64_free\n"
      "spirv_fix_f64_layer_environment\nspirv_fix_f64_version\n");
}

TEST(CApi, HeaderIsC89) {
  const ProcessResult result = RunProcess({"cc", "-std=c89", "-pedantic-errors", "-fsyntax-only",
                                           SourcePath("include/spirv-fix-f64/c_api.h")});
  EXPECT_EQ(result.exit_code, 0) << result.err;
}

#endif

}  // namespace
}  // namespace spirv_fix_f64::test
