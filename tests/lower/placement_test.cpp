// Sites wherever they may stand: control flow, stages, versions and fast-math modes.
#include <sstream>

#include "tests/lower/lowering.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

constexpr char kExp[] = "%result = OpExtInst %double %glsl Exp %x\n";

void ExpectExp(const Driver& driver, const AssemblyKernel& kernel) {
  const Spirv module = kernel.Assembled();
  EXPECT_NE(ValidationErrors(module), "");
  ExpectUnderOneUlp(driver, Lower(module), "Exp", RandomInputs("Exp", 500, 12));
}

TEST_P(OnDriver, ASiteMayStandInALoopThatIsOneBlock) {
  ExpectExp(GetParam(), {.body = R"(
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %uint %0u %entry %next %loop
    %result = OpPhi %double %y %entry %value %loop
    %value = OpExtInst %double %glsl Exp %x
    %next = OpIAdd %uint %i %1u
    %again = OpULessThan %bool %i %1u
    OpLoopMerge %after %loop None
    OpBranchConditional %again %loop %after
    %after = OpLabel)"});
}

TEST_P(OnDriver, ASiteMayStandInAContinueBlock) {
  ExpectExp(GetParam(), {.body = R"(
    OpBranch %header
    %header = OpLabel
    %i = OpPhi %uint %0u %entry %next %continue
    %result = OpPhi %double %y %entry %value %continue
    %again = OpULessThan %bool %i %1u
    OpLoopMerge %after %continue None
    OpBranchConditional %again %continue %after
    %continue = OpLabel
    %value = OpExtInst %double %glsl Exp %x
    %next = OpIAdd %uint %i %1u
    OpBranch %header
    %after = OpLabel)"});
}

TEST_P(OnDriver, SitesMayStandInSwitchCasesBeforeAPhi) {
  ExpectExp(GetParam(), {.body = R"(
    %parity = OpBitwiseAnd %uint %index %1u
    OpSelectionMerge %after None
    OpSwitch %parity %even 1 %odd
    %even = OpLabel
    %first = OpExtInst %double %glsl Exp %x
    OpBranch %after
    %odd = OpLabel
    %second = OpExtInst %double %glsl Exp %x
    OpBranch %after
    %after = OpLabel
    %result = OpPhi %double %first %even %second %odd)"});
}

TEST_P(OnDriver, ASiteMayStandInACallee) {
  ExpectExp(GetParam(), {.declarations = "%callee_type = OpTypeFunction %double %double",
                         .body = "%result = OpFunctionCall %double %callee %x",
                         .functions = R"(
    %callee = OpFunction %double None %callee_type
    %parameter = OpFunctionParameter %double
    %start = OpLabel
    %value = OpExtInst %double %glsl Exp %parameter
    OpReturnValue %value
    OpFunctionEnd)"});
}

TEST_P(OnDriver, ASiteMayUseASecondImport) {
  ExpectExp(GetParam(),
            {.capabilities = R"(%first = OpExtInstImport "GLSL.std.450")", .body = kExp});
}

TEST_P(OnDriver, EveryVersionWorks) {
  for (int minor = 0; minor <= 6; ++minor)
    ExpectExp(GetParam(), {.body = kExp, .minor_version = minor});
}

TEST_P(OnDriver, TheVulkanMemoryModelWorks) {
  ExpectExp(GetParam(), {.capabilities = "OpCapability VulkanMemoryModel",
                         .memory_model = "Vulkan",
                         .body = kExp,
                         .minor_version = 5});
}

TEST_P(OnDriver, SitesPastTheInlineBudgetAreRight) {
  std::ostringstream body;
  for (int i = 0; i < 60; ++i) {
    body << "%load" << i << " = OpLoad %double %y_pointer\n"
         << "%value" << i << " = OpExtInst %double %glsl Asinh %load" << i << "\n"
         << "OpStore %y_pointer %value" << i << "\n";
  }
  ExpectExp(GetParam(), {.body = body.str() + kExp});
}

TEST_P(OnDriver, VertexAndFragmentStagesComputeRight) {
  const std::string buffer = "layout(binding = 0) buffer Values { double values[]; };";
  const Spirv vertex = CompileGlsl(GlslPreamble() + buffer + R"(
    void main() {
      values[2] = log(values[0]);
      gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    })",
                                   "vert");
  const Spirv fragment = CompileGlsl(GlslPreamble() + buffer + R"(
    layout(location = 0) out vec4 color;
    void main() { values[3] = sin(values[1]); color = vec4(1); })",
                                     "frag");
  const Device& device = Open(GetParam());
  const Buffer values(device, std::vector<double>{0.1, 1e22, 0, 0});
  Draw(device, {{Lower(vertex)}, {Lower(fragment)}, {.buffers = Bind(values)}});
  EXPECT_LT(Truth("Log", {0.1}).ErrorOf(values.Read<double>()[2]), 1);
  EXPECT_LT(Truth("Sin", {1e22}).ErrorOf(values.Read<double>()[3]), 1);
}

TEST(Lowering, MakesEveryOtherStageValid) {
  const std::string rays = "#extension GL_EXT_ray_tracing : require\n";
  const std::string meshes = "#extension GL_EXT_mesh_shader : require\n";
  const std::pair<std::string, std::string> stages[] = {
      {"tesc", "layout(vertices = 3) out;"},
      {"tese", "layout(triangles) in;"},
      {"geom", "layout(points) in; layout(points, max_vertices = 1) out;"},
      {"mesh", meshes + "layout(points, max_vertices = 1, max_primitives = 1) out;"},
      {"task", meshes},
      {"rgen", rays},
      {"rint", rays},
      {"rahit", rays},
      {"rchit", rays},
      {"rmiss", rays},
      {"rcall", rays}};
  for (const auto& [stage, layout] : stages) {
    const Spirv module = CompileGlsl(GlslPreamble() + layout + R"(
      layout(binding = 0) buffer Values { dvec3 v; };
      void main() { v = pow(tan(v), v); })",
                                     stage, {"--target-env", "vulkan1.2"});
    EXPECT_NE(ValidationErrors(module), "") << stage;
    EXPECT_EQ(CountOf(Lower(module), " Pow "), 0U) << stage;
  }
}

// Every fast-math flag, and those of them that cannot change a finite result.
constexpr char kAllFlags[] = "%flags = OpConstant %uint 0x7000f";
constexpr char kHarmlessFlags[] = "FPFastMathMode NotNaN|NotInf|NSZ\n";
constexpr char kFloatControls2[] =
    "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"";

// Debian 12's lavapipe predates SPV_KHR_float_controls2, so the newest driver runs these.
void ExpectRightUnderFastMath(const Spirv& lowered) {
  std::vector<Input> inputs;
  for (int i = 1; i < 500; ++i) inputs.push_back({i * 0.0731});
  if (!CondaPrefix()) GTEST_SKIP() << kNeedsConda;
  ExpectUnderOneUlp(DriversWithDoubles().back(), lowered, "Exp", inputs);
}

TEST(Lowering, OverridesFastMathDefaultsEvenWhenEntryPointsDiffer) {
  const Spirv lowered = Lower(AssemblyKernel{
      .capabilities = kFloatControls2,
      .modes = R"(OpEntryPoint Vertex %other "strict" %in
                  OpExecutionModeId %main FPFastMathDefault %double %flags)",
      .declarations = kAllFlags + std::string("\n%callee_type = OpTypeFunction %double %double"),
      .body = "%result = OpFunctionCall %double %callee %x",
      .functions = R"(
        %callee = OpFunction %double None %callee_type
        %parameter = OpFunctionParameter %double
        %start = OpLabel
        %value = OpExtInst %double %glsl Exp %parameter
        OpReturnValue %value
        OpFunctionEnd
        %other = OpFunction %void None %main_type
        %other_start = OpLabel
        %first = OpAccessChain %pointer %in %0u %0u
        %loaded = OpLoad %double %first
        %called = OpFunctionCall %double %callee %loaded
        OpReturn
        OpFunctionEnd)",
      .minor_version = 4}
                                  .Assembled());
  EXPECT_EQ(CountOf(lowered, "NoContraction"), 0U);
  EXPECT_GT(CountOf(lowered, kHarmlessFlags), 10U);
  EXPECT_EQ(CountOf(lowered, kHarmlessFlags), CountOf(lowered, "FPFastMathMode"));
  ExpectRightUnderFastMath(lowered);
}

TEST(Lowering, DoesNotPassASitesFastMathModeOn) {
  const Spirv lowered = Lower(AssemblyKernel{
      .capabilities = kFloatControls2,
      .decorations =
          "OpDecorate %result FPFastMathMode NSZ|AllowContract|AllowReassoc|AllowTransform",
      .body = kExp,
      .minor_version = 4}
                                  .Assembled());
  EXPECT_EQ(CountOf(lowered, "AllowReassoc"), 1U);
  ExpectRightUnderFastMath(lowered);
}

}  // namespace
}  // namespace spirv_fix_f64::test
