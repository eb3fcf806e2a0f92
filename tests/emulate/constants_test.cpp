#include <bit>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> FirstOutputs(const Kernel& kernel, const Driver& driver, const Shader& shader) {
  std::vector<double> outputs = kernel.Run(driver, shader, std::vector<double>(kGroupSize, 1));
  outputs.resize(kernel.outputs);
  return outputs;
}

TEST_P(Emulated, LiteralsTablesAndInitializersKeepEveryBit) {
  const Kernel kernel = {1, 8, R"(
      int i = int(arg(0));
      put(kTable[i]); put(kMatrix[i]); put(global.y); put(kTable[i].x * 3.0lf); put(-0.0lf);)",
                         R"(
      const dvec3 kTable[2] = {dvec3(0), dvec3(0.1lf, -1e300lf, 1e-300lf)};
      const dmat2 kMatrix = dmat2(1, 2, 0.3lf, 4);
      dvec2 global = dvec2(5, 0.7lf);)"};
  EXPECT_TRUE(AreSame(FirstOutputs(kernel, GetParam(), {EmulateForMetal(kernel.Compile()).words}),
                      {0.1, -1e300, 1e-300, 0.3, 4, 0.7, 0.1 * 3, -0.0}));
}

// The last two are constant expressions, which cannot convert words.
Kernel SpecializedKernel(const std::string& more = "") {
  return {
      1, 6,
      "put(kScale); put(dvec2(2, kScale)); put(double(kNarrow)); put(kWide); put(kOther);" + more,
      R"(
      layout(constant_id = 7) const double kScale = 0.1lf;
      layout(constant_id = 8) const double kOther = 0.3lf;
      layout(constant_id = 9) const float kFloat = 1.5;
      const float kNarrow = float(kScale);
      const double kWide = double(kFloat);)"};
}

TEST_P(Emulated, SpecializationConstantsAreSetInHalves) {
  const Kernel kernel = SpecializedKernel();
  std::string text = Disassemble(kernel.Compile());
  text.replace(text.find("SpecId 9"), 8, "SpecId 32775");
  const FixResult result = EmulateForMetal(Assemble(text));
  ASSERT_EQ(result.split_constants.size(), 2);
  const auto [id, high_id] = result.split_constants[0];
  EXPECT_EQ(id, 7);
  EXPECT_EQ(high_id, 32776) << "32775 is taken";
  EXPECT_THAT(result.notes, ElementsAre(AllOf(HasSubstr("constant 7"), HasSubstr("32776")),
                                        AllOf(HasSubstr("constant 8"), HasSubstr("32777"))));

  EXPECT_THAT(FirstOutputs(kernel, GetParam(), {result.words}),
              ElementsAre(0.1, 2, 0.1, 0.1F, 1.5, 0.3));
  const auto words = std::bit_cast<std::array<uint32_t, 2>>(-1.7);
  const Shader specialized = {
      result.words,
      "",
      {{id, BytesOf(words[0])}, {high_id, BytesOf(words[1])}, {32775, BytesOf(0.2F)}}};
  EXPECT_THAT(FirstOutputs(kernel, GetParam(), specialized),
              ElementsAre(-1.7, 2, -1.7, -1.7F, 0.2F, 0.3));
}

TEST_P(EmulatedWithInt64, SpecializationConstantsNeedNoChangeInTheHost) {
  const Kernel kernel = SpecializedKernel("int64_t unused = 0;");
  const FixResult result = EmulateForMetal(kernel.Compile());
  EXPECT_TRUE(result.split_constants.empty());
  EXPECT_THAT(result.notes, ElementsAre());
  EXPECT_THAT(FirstOutputs(kernel, GetParam(), {result.words, "", {{7, BytesOf(-1.7)}}}),
              ElementsAre(-1.7, 2, -1.7, -1.7F, 1.5, 0.3));
}

TEST_P(Emulated, ConstantExpressionsCanInitializeVariables) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %flag SpecId 0
    OpDecorate %Out Block
    OpMemberDecorate %Out 0 Offset 0
    OpMemberDecorate %Out 1 Offset 16
    OpMemberDecorate %Out 2 Offset 32
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %double = OpTypeFloat 64
    %dvec2 = OpTypeVector %double 2
    %Out = OpTypeStruct %dvec2 %dvec2 %dvec2
    %out_ptr = OpTypePointer StorageBuffer %Out
    %private_ptr = OpTypePointer Private %dvec2
    %local_ptr = OpTypePointer Function %dvec2
    %null = OpConstantNull %dvec2
    %a = OpConstant %double 0.1
    %b = OpSpecConstant %double 0.2
    %flag = OpSpecConstantFalse %bool
    %chosen = OpSpecConstantOp %double Select %flag %a %b
    %pair = OpSpecConstantComposite %dvec2 %a %chosen
    %swapped = OpSpecConstantOp %dvec2 VectorShuffle %pair %null 1 2
    %inserted = OpSpecConstantOp %dvec2 CompositeInsert %b %null 1
    %out = OpVariable %out_ptr StorageBuffer
    %global = OpVariable %private_ptr Private %pair
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %local = OpVariable %local_ptr Function %swapped
    %first = OpLoad %dvec2 %global
    %second = OpLoad %dvec2 %local
    %all = OpCompositeConstruct %Out %first %second %inserted
    OpStore %out %all
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(
      RunCompute<double>(GetParam(), EmulateForMetal(module).words, std::vector<double>(1), 6),
      ElementsAre(0.1, 0.2, 0.2, 0, 0, 0.2));
}

}  // namespace
}  // namespace spirv_fix_f64::test
