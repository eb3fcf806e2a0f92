// What the pass keeps, adds and refuses.
#include <gmock/gmock.h>

#include <cstdlib>
#include <stdexcept>

#include "numerics/catalogue.h"
#include "tests/lower/lowering.h"
#include "tests/support/glsl_functions.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Spirv EveryFunction() {
  std::string statements = "result = 0;";
  for (const CatalogueRow& function : kGlslFunctions) {
    statements += "result += " + GlslCall(function.name) + ";";
  }
  return GlslKernel(statements);
}

void ExpectRefusal(const Spirv& module, const std::string& text) {
  EXPECT_THAT([&] { Lower(module); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr(text)));
}

TEST(Lowering, AddsNoCapabilityExtensionOrVariable) {
  const Spirv module = EveryFunction();
  for (const bool outline : {false, true}) {
    const Spirv lowered = Lower(module, {.outline = outline});
    for (const char* opcode : {"OpCapability", "OpExtension", "OpExtInstImport", "OpVariable"}) {
      EXPECT_EQ(CountOf(lowered, opcode), CountOf(module, opcode)) << opcode;
    }
  }
}

TEST(Lowering, IsDeterministicAndLeavesItsOutputAlone) {
  const Spirv module = EveryFunction();
  const Spirv lowered = Lower(module);
  EXPECT_EQ(Lower(module), lowered);
  EXPECT_EQ(Lower(lowered), lowered);
}

// Shows a reviewer what a change does to the output. The drivers' tests say whether it is right.
TEST(Lowering, MatchesTheGoldenFiles) {
  for (const std::string function : {"Exp", "Tanh"}) {
    const std::string text = Disassemble(
        Lower(AssemblyKernel{.body = "%result = OpExtInst %double %glsl " + function + " %x"}
                  .Assembled()));
    const auto path = SourcePath("golden/" + function + ".spvasm");
    if (std::getenv("SPIRV_FIX_F64_UPDATE_GOLDEN") != nullptr) WriteFile(path, text);
    EXPECT_EQ(text, ReadFile(path)) << "SPIRV_FIX_F64_UPDATE_GOLDEN=1 rewrites " << path;
  }
}

TEST(Lowering, CanLeaveLegalCallsAlone) {
  const Spirv module = GlslKernel(
      "float16_t h = float16_t(index); float f = float(index);"
      "result = sqrt(x) + inversesqrt(y) + fma(x, y, x) + floor(x) + exp(f) + float(sin(h));",
      "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n");
  EXPECT_EQ(Lower(module, {.only_illegal = true}), module);
  const Spirv mixed = Lower(GlslKernel("result = exp(x) + exp(float(index));"));
  EXPECT_EQ(CountOf(mixed, " Exp "), 1U);
  EXPECT_THAT(Disassemble(mixed), ContainsRegex("OpExtInst %float %[0-9]+ Exp "));
}

TEST(Lowering, KeepsNamesDecorationsAndLines) {
  const std::string text = Disassemble(Lower(AssemblyKernel{
      .debug = "%file = OpString \"decay.comp\"\nOpName %result \"rate\"",
      .decorations = "OpDecorate %result NoContraction",
      .body = "OpLine %file 7 3\n%result = OpExtInst %double %glsl Exp %x\nOpLine %file 8 1"}
                                                 .Assembled()));
  EXPECT_THAT(text, HasSubstr("OpDecorate %rate NoContraction"));
  const size_t line = text.find(" 7 3\n");
  const size_t next_line = text.find(" 8 1\n");
  ASSERT_LT(line, next_line);
  const std::string covered = text.substr(line, next_line - line);
  EXPECT_THAT(covered, HasSubstr(" Fma "));
  EXPECT_THAT(covered, HasSubstr("%rate = "));
  EXPECT_THAT(covered, testing::Not(HasSubstr("OpNoLine")));
  EXPECT_THAT(text.substr(0, line), testing::Not(HasSubstr(" Fma ")));
}

TEST_P(OnDriver, NonSemanticDebugInformationSurvives) {
  const Spirv module = LoadShader(SourcePath("tests/lower/debug_lines.spvasm"));
  const Spirv lowered = Lower(module);
  const std::string text = Disassemble(lowered);
  const size_t line = text.find("DebugLine");
  ASSERT_LT(line, text.find(" Fma "));
  // The last call in the kernel gives the result.
  const size_t result = text.rfind("OpFunctionCall", text.find("OpFunctionEnd"));
  ASSERT_LT(line, result);
  EXPECT_THAT(text.substr(line, result - line), testing::Not(HasSubstr("DebugNo")));
  ExpectUnderOneUlp(GetParam(), lowered, "Log", {{0.3}});
}

TEST(Lowering, GrowsByAFewWordsForEachSitePastTheBudget) {
  const auto size_with = [](int sites) {
    std::string body = "%v0 = OpCopyObject %double %x\n";
    for (int i = 1; i <= sites; ++i) {
      body += "%v" + std::to_string(i) + " = OpExtInst %double %glsl Tan %v" +
              std::to_string(i - 1) + "\n";
    }
    return Lower(AssemblyKernel{.body = body + "%result = OpCopyObject %double %x"}.Assembled())
        .size();
  };
  EXPECT_LE(size_with(1200) - size_with(200), 1000U * 12);
}

TEST(Lowering, RefusesDerivativesAndInterpolationByName) {
  const std::pair<std::string, std::string> cases[] = {
      {"OpDPdx %double %x", "OpDPdx"},
      {"OpFwidthCoarse %double %x", "OpFwidthCoarse"},
      {"OpExtInst %double %glsl InterpolateAtCentroid %x_pointer", "InterpolateAtCentroid"}};
  for (const auto& [instruction, name] : cases) {
    ExpectRefusal(AssemblyKernel{.body = "%result = " + instruction}.Assembled(), name);
  }
}

TEST(Lowering, RefusesMismatchedOperands) {
  for (const char* operands : {"%x %index", "%x %nowhere", "%double %y"}) {
    ExpectRefusal(
        AssemblyKernel{.body = std::string("%result = OpExtInst %double %glsl Pow ") + operands}
            .Assembled(),
        "do not match");
  }
}

AssemblyKernel WithFloatControl(const std::string& mode, int width) {
  return {.capabilities = "OpCapability " + mode,
          .modes = "OpExecutionMode %main " + mode + " " + std::to_string(width),
          .body = "%result = OpExtInst %double %glsl Exp %x",
          .minor_version = 4};
}

TEST_P(OnDriver, FlushingToZeroCostsNoAccuracy) {
  ExpectUnderOneUlp(GetParam(), Lower(WithFloatControl("DenormFlushToZero", 64).Assembled()), "Exp",
                    AllInputs("Exp", 2000, 13));
}

TEST(Lowering, RefusesWhenIdsRunOut) {
  Spirv module = EveryFunction();
  constexpr size_t kBoundWord = 3;
  module[kBoundWord] = 0x3FFFFF - 50;
  ExpectRefusal(module, "id bound");
}

}  // namespace
}  // namespace spirv_fix_f64::test
