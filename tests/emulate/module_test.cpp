// What emulation does to a module as a whole: modes, decorations, debug information and limits.
#include <spirv-tools/optimizer.hpp>

#include "spirv-fix-f64/passes.h"
#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Converts the two doubles of binding 0 to a float and a half, in binding 1.
std::string Narrowing(const std::string& capabilities, const std::string& modes,
                      const std::string& decorations = "") {
  return R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability StorageBuffer16BitAccess
  )" + capabilities +
         R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %in %out
  )" + modes +
         R"(
    OpExecutionMode %main LocalSize 1 1 1
    OpName %sum "sum"
  )" + decorations +
         R"(
    OpDecorate %In Block
    OpMemberDecorate %In 0 Offset 0
    OpMemberDecorate %In 1 Offset 8
    OpDecorate %Out Block
    OpMemberDecorate %Out 0 Offset 0
    OpMemberDecorate %Out 1 Offset 4
    OpDecorate %in DescriptorSet 0
    OpDecorate %in Binding 0
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %double = OpTypeFloat 64
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %In = OpTypeStruct %double %double
    %Out = OpTypeStruct %float %half
    %in_ptr = OpTypePointer StorageBuffer %In
    %out_ptr = OpTypePointer StorageBuffer %Out
    %float_ptr = OpTypePointer StorageBuffer %float
    %half_ptr = OpTypePointer StorageBuffer %half
    %in = OpVariable %in_ptr StorageBuffer
    %out = OpVariable %out_ptr StorageBuffer
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %both = OpLoad %In %in
    %x = OpCompositeExtract %double %both 0
    %y = OpCompositeExtract %double %both 1
    %to_half = OpAccessChain %half_ptr %out %one
    %old_half = OpLoad %half %to_half
    %nothing = OpFConvert %double %old_half
    %sum = OpFAdd %double %x %nothing
    %as_float = OpFConvert %float %sum
    %as_half = OpFConvert %half %y
    %to_float = OpAccessChain %float_ptr %out %zero
    OpStore %to_float %as_float
    OpStore %to_half %as_half
    OpReturn
    OpFunctionEnd)";
}

Spirv Module(const std::string& text) { return Assemble(text, "spv1.4"); }

// The inputs lie just under 2.
std::vector<uint32_t> NarrowedBits(const std::string& text, double for_half = 2 - 0x1p-30) {
  return RunCompute<uint32_t>(Lavapipe(), Emulate(Module(text)).words,
                              std::vector{2 - 0x1p-30, for_half}, 2);
}

TEST(Rounding, ConversionsRoundOnceToNearest) {
  EXPECT_THAT(NarrowedBits(Narrowing("", "")), ElementsAre(0x40000000, 0x4000));
  EXPECT_THAT(NarrowedBits(Narrowing("", ""), 2 - 0x1p-11 - 0x1p-40),
              ElementsAre(0x40000000, 0x3FFF));
}

TEST(Rounding, ConversionsFollowTheirDecorationOrTheModeOfTheirResult) {
  EXPECT_THAT(NarrowedBits(Narrowing("", "", "OpDecorate %as_half FPRoundingMode RTZ")),
              ElementsAre(0x40000000, 0x3FFF));
  EXPECT_THAT(NarrowedBits(Narrowing("OpCapability RoundingModeRTZ",
                                     "OpExecutionMode %main RoundingModeRTZ 32")),
              ElementsAre(0x3FFFFFFF, 0x4000));
}

TEST(Rounding, TowardZeroIsRefusedForDoubles) {
  EXPECT_THAT(RefusalOf(Module(Narrowing("OpCapability RoundingModeRTZ",
                                         "OpExecutionMode %main RoundingModeRTZ 64"))),
              HasSubstr("RoundingModeRTZ for 64 bits"));
}

TEST(FloatControls, ThoseForDoublesGoAndTheOthersStay) {
  const FixResult result = Emulate(Module(Narrowing(
      R"(OpCapability DenormFlushToZero
         OpCapability RoundingModeRTE)",
      R"(OpExecutionMode %main DenormFlushToZero 64
         OpExecutionMode %main RoundingModeRTE 64
         OpExecutionMode %main RoundingModeRTE 32)")));
  const std::string text = Disassemble(result.words);
  EXPECT_THAT(text, Not(HasSubstr("DenormFlushToZero")));
  EXPECT_THAT(text, Not(HasSubstr("RoundingModeRTE 64")));
  EXPECT_THAT(text, HasSubstr("RoundingModeRTE 32"));
  EXPECT_THAT(result.notes, ElementsAre(HasSubstr("keep subnormals")));
}

TEST(FloatControls, FloatsStayStrictWhenTheFastMathDefaultOfDoublesGoes) {
  const Spirv module =
      Module(Narrowing("OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"",
                       "OpExecutionModeId %main FPFastMathDefault %double %one",
                       "OpDecorate %sum FPFastMathMode NSZ"));
  const std::string text = Disassemble(Emulate(module).words);
  EXPECT_THAT(text, HasSubstr("FPFastMathDefault %float %uint_0"));
  EXPECT_THAT(text, Not(HasSubstr("FPFastMathMode")));
}

TEST(Decorations, NamesStayAndWordsAreNeverRelaxed) {
  const std::string text = Disassemble(Emulate(Module(Narrowing("", "", R"(
    OpDecorate %sum NoContraction
    OpDecorate %x RelaxedPrecision
    OpMemberDecorate %In 0 RelaxedPrecision)")))
                                           .words);
  EXPECT_THAT(text, HasSubstr("%sum = "));
  EXPECT_THAT(text, Not(HasSubstr("NoContraction")));
  EXPECT_THAT(text, Not(HasSubstr("RelaxedPrecision")));
}

TEST(Decorations, AGroupMayRepeatOne) {
  const Spirv module = Module(Narrowing("", "", R"(
    OpDecorate %group DescriptorSet 0
    %group = OpDecorationGroup
    OpGroupDecorate %group %in %out)"));
  EXPECT_EQ(RefusalOf(module), "");
}

TEST(Modules, DebugInformationSurvives) {
  const Kernel kernel = {1, 3, "dvec3 v = dvec3(arg(0), kScale, 3);\nput(v * v);",
                         "layout(constant_id = 0) const double kScale = 2;"};
  for (const auto& [flag, line] : {std::pair("-g", "OpLine"), std::pair("-gVS", "DebugLine")}) {
    // Newer validators reject the line numbers of an old glslang, so only ours is asked.
    Options options;
    options.emulate_f64 = true;
    const FixResult result = fix(kernel.Compile({flag}), options);
    ASSERT_EQ(result.error, "");
    const Spirv& module = result.words;
    EXPECT_THAT(Disassemble(module), HasSubstr(line));
    EXPECT_EQ(kernel.Run(SwiftShader(), {module}, std::vector<double>(kGroupSize, 0.1))[0],
              0.1 * 0.1);
  }
}

TEST(Modules, StrippingDebugInformationLeavesNoScopes) {
  const Spirv module = Kernel{1, 1, "put(arg(0));"}.Compile({"-gVS"});
  for (const char* flag : {"--strip-debug", "--strip-nonsemantic", "--emulate-f64"}) {
    Options options;
    options.optimizer_flags = {flag};
    options.msl.emplace();
    const FixResult result = fix(module, options);
    EXPECT_EQ(result.error, "") << flag;
    EXPECT_THAT(result.msl, HasSubstr("kernel void"));
  }
}

TEST(Modules, FunctionTypesThatBecomeEqualAreMerged) {
  const Kernel kernel = {1, 1, "put(Twice(packDouble2x32(Same(unpackDouble2x32(arg(0))))));", R"(
      uvec2 Same(const uvec2 x) { return x; }
      double Twice(const double x) { return x + x; })"};
  EXPECT_EQ(kernel.Run(SwiftShader(), {Emulate(kernel.Compile()).words},
                       std::vector<double>(kGroupSize, 0.1))[0],
            0.2);
}

TEST(Modules, EmulationIsRepeatableAndASecondRunChangesNothing) {
  const Spirv module = LoadShader(SourcePath("test_shaders/cubecl/watt.spv"));
  Options options;
  options.emulate_f64 = true;
  const FixResult once = fix(module, options);
  ASSERT_TRUE(once.emulated) << once.error;
  EXPECT_EQ(fix(module, options).words, once.words);
  EXPECT_EQ(fix(once.words, options).words, once.words);
}

Spirv Chain(int sites) {
  std::string body = "double x = arg(0);";
  for (int i = 0; i < sites; ++i) body += "x = exp(x) * 0.25lf;\n";
  return Kernel{1, 1, body + "put(x);", "#include \"spirv-fix-f64/math.glsl\""}.Compile();
}

TEST(Modules, EachFurtherSiteCostsOnlyACall) {
  const size_t growth = Emulate(Chain(200)).words.size() - Emulate(Chain(100)).words.size();
  EXPECT_LT(growth, 100 * 80);
}

TEST(Modules, RunningOutOfIdsIsAnError) {
  const Spirv module =
      Kernel{16, 16, "put(inverse(dmat4(arg4(0), arg4(4), arg4(8), arg4(12))));"}.Compile();
  for (const uint32_t room : {0, 1, 5, 50, 500}) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    std::string messages;
    optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                     const char* message) { messages += message; });
    optimizer.RegisterPass(CreateEmulateF64Pass());
    spvtools::OptimizerOptions options;
    options.set_max_id_bound(module[3] + room);
    Spirv output;
    EXPECT_FALSE(optimizer.Run(module.data(), module.size(), &output, options));
    EXPECT_THAT(messages, HasSubstr("id bound"));
  }
}

TEST(Modules, PrintingADoubleIsRefused) {
  EXPECT_THAT(RefusalOf(Kernel{1, 1, R"(debugPrintfEXT("%f", arg(0));)",
                               "#extension GL_EXT_debug_printf : require"}
                            .Compile()),
              HasSubstr("DebugPrintf"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
