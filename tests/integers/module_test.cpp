// Constants, switches, what the driver reports, and what is refused.
#include <bit>
#include <sstream>

#include "tests/integers/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Longs RunOnce(const Driver& driver, const Shader& shader, const Longs& inputs, size_t count) {
  const Device& device = Open(driver);
  const Buffer in(device, inputs);
  const Buffer out(device, Longs(count));
  ComputePipeline(device, shader).Run({.buffers = Bind(in, out)});
  return out.Read<uint64_t>();
}

TEST_P(Integers, SpecializationConstantsAreSetInHalves) {
  Options options;
  options.emulate_f64 = true;
  options.msl.emplace();
  const FixResult result = WithoutInt64(GlslWithInt64(R"(
    layout(constant_id = 3) const int64_t kOffset = -5000000000l;
    layout(constant_id = 4) const double kScale = 0.1lf;
    layout(constant_id = 5) const uint kWord = 6;
    const uint64_t kMixed = uint64_t(kOffset) * uint64_t(kWord) >> 3;
    const i64vec2 kPair = i64vec2(1, kOffset);
    const uint kLow = uint(kOffset);
    layout(binding = 1) buffer Out { i64vec2 pair; uint64_t mixed, low; double scale; };
    void main() { pair = kPair; mixed = kMixed; low = kLow; scale = kScale; })",
                                                      "comp", "vulkan1.2"),
                                        options);
  ASSERT_EQ(result.split_constants.size(), 2);
  EXPECT_THAT(result.notes, ElementsAre(AllOf(HasSubstr("constant 3"), HasSubstr("32771")),
                                        AllOf(HasSubstr("constant 4"), HasSubstr("32772"))));
  const auto expected = [](uint64_t offset, uint64_t scale) {
    return Longs{1, offset, offset * 6 >> 3, offset & UINT32_MAX, scale};
  };
  Shader shader = {result.words};
  EXPECT_EQ(RunOnce(GetParam(), shader, {0}, 5),
            expected(-5000000000, std::bit_cast<uint64_t>(0.1)));
  for (const auto [id, high_id] : result.split_constants) {
    shader.specialization[id] = BytesOf(0x80000000 + id);
    shader.specialization[high_id] = BytesOf(0x40000000 + id);
  }
  EXPECT_EQ(RunOnce(GetParam(), shader, {0}, 5), expected(0x4000000380000003, 0x4000000480000004));
}

// GLSL has none of what these modules do. `body` stores to %target, and may use %x and %y.
Spirv Assembly(const std::string& declarations, const std::string& body,
               const std::string& preamble = "", const std::string& memory_model = "GLSL450") {
  return Assemble(R"(
    OpCapability Shader
    OpCapability Int64
  )" + preamble + R"(
    OpMemoryModel Logical )" +
                  memory_model + R"(
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %special SpecId 0
    OpDecorate %x RelaxedPrecision
    OpDecorate %Array ArrayStride 8
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %in DescriptorSet 0
    OpDecorate %in Binding 0
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %first = OpConstant %uint 0
    %device = OpConstant %uint 1
    %zero = OpConstant %ulong 0
    %one = OpConstant %ulong 1
    %two = OpConstant %ulong 2
    %special = OpSpecConstant %ulong 3
    %Array = OpTypeArray %ulong %two
    %Block = OpTypeStruct %Array
    %block_pointer = OpTypePointer StorageBuffer %Block
    %pointer = OpTypePointer StorageBuffer %ulong
    %in = OpVariable %block_pointer StorageBuffer
    %out = OpVariable %block_pointer StorageBuffer
  )" + declarations +
                  R"(
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %at_x = OpAccessChain %pointer %in %first %zero
    %at_y = OpAccessChain %pointer %in %first %one
    %target = OpAccessChain %pointer %out %first %zero
    %x = OpLoad %ulong %at_x
    %y = OpLoad %ulong %at_y
  )" + body + "\nOpReturn\nOpFunctionEnd");
}

TEST_P(Integers, SwitchesCompareBothWords) {
  const Spirv module = WithoutInt64(Assembly("", R"(
    OpSelectionMerge %merge None
    OpSwitch %x %merge 0x100000002 %high 2 %low 0xffffffffffffffff %high
    %low = OpLabel
    OpBranch %merge
    %high = OpLabel
    OpBranch %merge
    %merge = OpLabel
    %chosen = OpPhi %ulong %y %entry %one %low %two %high
    OpStore %target %chosen)"))
                           .words;
  for (const auto& [x, chosen] : {std::pair<uint64_t, uint64_t>(2, 1),
                                  {0x100000002, 2},
                                  {UINT64_MAX, 2},
                                  {0x200000002, 9},
                                  {1, 9}}) {
    EXPECT_EQ(RunOnce(GetParam(), {module}, {x, 9}, 2)[0], chosen) << x;
  }
}

TEST_P(Integers, LengthsAndIndicesMayHave64Bits) {
  const Spirv module = WithoutInt64(Assembly(R"(
    %Table = OpTypeArray %ulong %special
    %table_pointer = OpTypePointer Workgroup %Table
    %shared_pointer = OpTypePointer Workgroup %ulong
    %table = OpVariable %table_pointer Workgroup
    %uvec2 = OpTypeVector %uint 2
    %null = OpConstantNull %uvec2)",
                                             R"(
    %slot = OpAccessChain %shared_pointer %table %two
    OpStore %slot %y
    %words = OpVectorInsertDynamic %uvec2 %null %device %x
    %word = OpVectorExtractDynamic %uint %words %x
    %index = OpIAdd %uint %word %word
    %same = OpAccessChain %shared_pointer %table %index
    %loaded = OpLoad %ulong %same
    %high = OpBitcast %ulong %words
    %sum = OpIAdd %ulong %loaded %high
    OpStore %target %sum)"))
                           .words;
  EXPECT_EQ(RunOnce(GetParam(), {module}, {1, 0x700000007}, 2)[0], 0x800000007);
  EXPECT_THAT(Disassemble(module), testing::Not(HasSubstr("RelaxedPrecision")));
}

TEST(Integer, ConvertsToAndFromNarrowTypes) {
  const Spirv module = GlslWithInt64(R"(
    layout(binding = 0) buffer In { i64vec2 x; };
    layout(binding = 1) buffer Out { i64vec2 shorts, bytes, halves; uint64_t swapped; };
    void main() {
      shorts = i64vec2(i16vec2(x)); bytes = i64vec2(u8vec2(x)); halves = i64vec2(f16vec2(x >> 32));
      swapped = pack64(unpack16(uint64_t(x.y)).wzyx);
    })");
  EXPECT_THAT(RunOnce(DriversWithDoubles().back(), {WithoutInt64(module).words},
                      {0x8030000fffe, 0xfffff7ff00010002}, 7),
              ElementsAre(-2, 2, 0xfe, 2, 2052, -2048, 0x00020001f7ffffff));
}

TEST(Integer, TheDriverSeesWhatThereIsToDo) {
  const Spirv module = Assembly("", "OpStore %target %x");
  Options options;
  EXPECT_FALSE(MayNeedFix(module, options));
  EXPECT_FALSE(fix(module, options).changed);
  options.emulate_i64 = true;
  options.allow_int64 = true;
  EXPECT_TRUE(MayNeedFix(module, options));
  EXPECT_EQ(check(module, options).error, "");
  const FixResult once = WithoutInt64(module, options);
  EXPECT_TRUE(once.emulated_i64);
  EXPECT_FALSE(once.emulated);
  EXPECT_FALSE(MayNeedFix(once.words, options));
  EXPECT_FALSE(fix(once.words, options).changed);
}

TEST(Integer, DebugInformationStaysValid) {
  const Spirv module = CompileGlsl(R"(#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 0) uniform In { u64vec3 v; };
    layout(binding = 1) buffer Out { int64_t x[2]; };
    const int64_t kStep = 5000000000l;
    void main() { u64vec3 local = v; x[1] = int64_t(local.y) + kStep; })",
                                   "comp", {"-gVS"});
  Options options;
  options.emulate_i64 = true;
  const FixResult result = fix(module, options);
  ASSERT_EQ(result.error, "");
  EXPECT_TRUE(result.emulated_i64);
}

// No driver here has all of these. fix() validates its output, in which no such integer can remain.
TEST(Integer, VendorAndGroupInstructionsEmulateToValidModules) {
  std::string preamble;
  for (const char* capability :
       {"Groups", "GroupUniformArithmeticKHR", "GroupNonUniformClustered", "GroupNonUniformBallot",
        "GroupNonUniformShuffle", "ShaderClockKHR", "ExpectAssumeKHR"}) {
    preamble += std::string("OpCapability ") + capability + "\n";
  }
  for (const char* extension :
       {"KHR_uniform_group_instructions", "KHR_shader_clock", "KHR_expect_assume",
        "AMD_shader_ballot", "AMD_shader_trinary_minmax"}) {
    preamble += std::string("OpExtension \"SPV_") + extension + "\"\n";
  }
  preamble += "%amd = OpExtInstImport \"SPV_AMD_shader_trinary_minmax\"";
  // In a form, @ stands for each name in turn.
  for (const auto& [form, names] : std::initializer_list<std::pair<std::string, std::string>>{
           {"OpExtInst %ulong %amd @3AMD %x %y %special", "UMin UMax UMid SMin SMax SMid"},
           {"OpGroup@ %ulong %group InclusiveScan %x",
            "IAdd UMin UMax SMin SMax BitwiseAndKHR BitwiseOrKHR BitwiseXorKHR"},
           {"OpGroup@NonUniformAMD %ulong %group Reduce %x", "IAdd UMin UMax SMin SMax"},
           {"OpGroupNonUniform@ %ulong %group ClusteredReduce %x %device",
            "IAdd IMul SMin BitwiseOr"},
           {"OpGroupNonUniform@ %ulong %group %x %one", "Broadcast Shuffle"},
           {"OpGroupNonUniform@ %uint %group %first %x", "ShuffleXor"},
           {"Op@ %ulong %group", "ReadClockKHR"},
           {"Op@ %ulong %x %one", "ExpectKHR"}}) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      const std::string code = "%result = " + std::string(form).replace(form.find('@'), 1, name);
      EXPECT_EQ(IntegerRefusalOf(Assembly("%group = OpConstant %uint 3", code, preamble)), "")
          << code;
    }
  }
}

TEST(Integer, WhatHasNoEmulationIsRefusedByName) {
  EXPECT_THAT(IntegerRefusalOf(Assembly("", "%old = OpAtomicIAdd %ulong %target %device %first %x",
                                        "OpCapability Int64Atomics")),
              AllOf(HasSubstr("OpAtomicIAdd"), HasSubstr("64-bit integers")));
  EXPECT_THAT(IntegerRefusalOf(Assembly("%Image = OpTypeImage %ulong 2D 0 0 0 2 R64ui", "", R"(
    OpCapability Int64ImageEXT
    OpExtension "SPV_EXT_shader_image_int64")")),
              HasSubstr("cannot emulate OpTypeImage"));
  EXPECT_THAT(IntegerRefusalOf(Assembly(R"(
    %length = OpSpecConstantOp %ulong IAdd %special %one
    %Table = OpTypeArray %uint %length)",
                                        "")),
              AllOf(HasSubstr("OpTypeArray"), HasSubstr("--freeze-spec-const")));
  EXPECT_THAT(IntegerRefusalOf(Assembly(R"(
    %huge = OpConstant %ulong 0x100000001
    %Table = OpTypeArray %uint %huge)",
                                        "")),
              HasSubstr("needs more than a word"));
  EXPECT_THAT(IntegerRefusalOf(Assembly(
                  R"(
    %group = OpConstant %uint 3
    %Matrix = OpTypeCooperativeMatrixKHR %uint %group %group %group %first
    %vector = OpTypeVector %ulong 2
    %vector_pointer = OpTypePointer Workgroup %vector
    %shared = OpVariable %vector_pointer Workgroup)",
                  "%matrix = OpCooperativeMatrixLoadKHR %Matrix %shared %first %device", R"(
    OpCapability CooperativeMatrixKHR
    OpCapability VulkanMemoryModel
    OpExtension "SPV_KHR_vulkan_memory_model"
    OpExtension "SPV_KHR_cooperative_matrix")",
                  "Vulkan")),
              HasSubstr("cannot emulate OpCooperativeMatrixLoadKHR"));
  EXPECT_THAT(IntegerRefusalOf(GlslWithInt64(R"(
    #extension GL_EXT_debug_printf : require
    layout(binding = 0) buffer In { uint64_t x; };
    void main() { debugPrintfEXT("%lu", x); })")),
              HasSubstr("DebugPrintf"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
