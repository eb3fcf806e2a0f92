// The text of the Metal source: its comment, its names, and what is refused.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

MslOptions Entry(const std::string& entry) { return {.version = "", .entry = entry}; }

TEST(MetalComment, MapsEveryKindOfBindingInOrder) {
  const Spirv module = CompileGlsl(R"(#version 450
layout(local_size_x = 8, local_size_y = 4, local_size_z_id = 7) in;
layout(push_constant) uniform Push { double scale; } push;
layout(set = 1, binding = 0) buffer Results { double results[]; };
layout(set = 0, binding = 9) uniform Terms { double term; } terms[2];
layout(set = 0, binding = 8) buffer Unused { double unused; };
layout(set = 0, binding = 5, r32ui) uniform uimage2D counts;
layout(set = 0, binding = 4) uniform sampler point;
layout(set = 0, binding = 3) uniform texture2D plain;
layout(set = 0, binding = 2) uniform sampler2D combined;
layout(set = 0, binding = 1) buffer Words { uint words[4]; };
layout(set = 0, binding = 1) buffer SameWords { uvec4 quad; };
void main() {
  results[results.length() - 1] = push.scale + terms[0].term + terms[1].term + words[1] + quad.x +
      textureLod(combined, vec2(0), 0).x + textureLod(sampler2D(plain, point), vec2(0), 0).x +
      imageAtomicAdd(counts, ivec2(0), 1);
})");
  const std::string msl = Translate(module).msl;
  EXPECT_THAT(msl,
              StartsWith(R"(// Written by spirv-fix-f64 in Metal Shading Language 2.3 for macOS.
// Function: main0
// Threads per threadgroup: 8 x 4 x 1 (or constant 7)
//
)"));
  const char* rows_and_parameters[][2] = {
      {R"(set 0, binding 1 +buffer\(0\) )", R"(Set0Binding1 \[\[buffer\(0\))"},
      {R"(set 0, binding 2 +texture\(0\), sampler\(0\) +combined)",
       R"(combinedSmplr \[\[sampler\(0\))"},
      {R"(set 0, binding 3 +texture\(1\) +plain)", R"(plain \[\[texture\(1\))"},
      {R"(set 0, binding 4 +sampler\(1\) +point)", R"(point \[\[sampler\(1\))"},
      {R"(set 0, binding 5 +texture\(2\), buffer\(1\) +counts)",
       R"(counts_atomic \[\[buffer\(1\))"},
      {R"(set 0, binding 9 +buffer\(2\) onwards +terms)", R"(terms_1 \[\[buffer\(3\))"},
      {R"(set 1, binding 0 +buffer\(4\) +Results)", R"(Results& \w+ \[\[buffer\(4\))"},
      {R"(push constants +buffer\(5\) +push)", R"(push \[\[buffer\(5\))"},
      {R"(added for Metal +buffer\(30\) +spvBufferSizeConstants)", R"(Constants \[\[buffer\(30\))"},
      {R"(Constants\[4\] +the size in bytes of set 1, binding 0)",
       R"(= spvBufferSizeConstants\[4\])"}};
  for (const auto& [row, parameter] : rows_and_parameters) {
    EXPECT_THAT(msl, AllOf(ContainsRegex(row), ContainsRegex(parameter)));
  }
  EXPECT_THAT(msl, Not(HasSubstr("binding 8")));
}

TEST(MetalComment, ListsTheBuffersOfTessellation) {
  const Spirv module = CompileGlsl(R"(#version 450
layout(vertices = 3) out;
layout(location = 0) out float sizes[];
layout(location = 1) patch out float total;
void main() { sizes[gl_InvocationID] = 1; total = 3; gl_TessLevelInner[0] = 2; })",
                                   "tesc");
  const std::string msl = Translate(module).msl;
  for (const char* name : {"spvIndirectParams", "spvOut", "spvPatchOut", "spvTessLevel"}) {
    EXPECT_THAT(msl, ContainsRegex(std::string(R"(added for Metal +buffer\(2.\) +)") + name));
  }
}

std::string ManyBuffers(int count) {
  std::string blocks;
  std::string body;
  for (int i = 0; i < count; ++i) {
    const std::string n = std::to_string(i);
    blocks.append("layout(binding = ").append(n).append(") buffer B").append(n);
    blocks.append(" { uint v").append(n).append("[]; };\n");
    body.append("v").append(n).append("[0] = v0.length();\n");
  }
  return blocks + "void main() {" + body + "}";
}

TEST(MetalComment, MoreBuffersThanMetalHasAreRefused) {
  EXPECT_EQ(Refusal(CompileKernel(ManyBuffers(30))), "");
  EXPECT_THAT(Refusal(CompileKernel(ManyBuffers(31))), HasSubstr("more buffers than the 31"));
}

// Doubles its buffer's one value. Everything that can have a name has this one.
Spirv ModuleNamed(const std::string& name) {
  std::string names;
  for (const char* target :
       {"%main", "%Block", "%block", "%local", "%twice", "%parameter", "%factor"}) {
    names.append("OpName ").append(target).append(" \"").append(name).append("\"\n");
  }
  return Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpExtension "SPV_KHR_non_semantic_info"
    %printf = OpExtInstImport "NonSemantic.DebugPrintf"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main ")" +
                  name + R"("
    OpExecutionMode %main LocalSize 1 1 1
    %text = OpString ")" +
                  name + "\"\n" + names + "OpMemberName %Block 0 \"" + name + R"("
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %block DescriptorSet 0
    OpDecorate %block Binding 0
    OpDecorate %factor SpecId 0
    %void = OpTypeVoid
    %double = OpTypeFloat 64
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %factor = OpSpecConstant %uint 2
    %Block = OpTypeStruct %double
    %BlockPointer = OpTypePointer StorageBuffer %Block
    %MemberPointer = OpTypePointer StorageBuffer %double
    %LocalPointer = OpTypePointer Function %double
    %block = OpVariable %BlockPointer StorageBuffer
    %Main = OpTypeFunction %void
    %Twice = OpTypeFunction %double %double
    %twice = OpFunction %double None %Twice
    %parameter = OpFunctionParameter %double
    %1 = OpLabel
    %two = OpConvertUToF %double %factor
    %product = OpFMul %double %parameter %two
    OpReturnValue %product
    OpFunctionEnd
    %main = OpFunction %void None %Main
    %2 = OpLabel
    %local = OpVariable %LocalPointer Function
    OpLine %text 1 1
    %printed = OpExtInst %void %printf 1 %text
    %member = OpAccessChain %MemberPointer %block %zero
    OpCopyMemory %local %member
    %value = OpLoad %double %local
    %result = OpFunctionCall %double %twice %value
    OpStore %member %result
    OpReturn
    OpFunctionEnd)");
}

TEST(MetalNames, StayTextWhateverTheyHold) {
  for (const char* name : {"a\n#error injected\n",
                           R"(\"); injected(); (\")",
                           "*/ injected; /*",
                           "a\\\\",
                           "\x1b[2J\xc3\xa9",
                           "",
                           "(",
                           "9",
                           "main",
                           "new",
                           "operator",
                           "kernel",
                           "fragment",
                           "device",
                           "double",
                           "uint2",
                           "as_type",
                           "metal",
                           "_Pragma",
                           "__LINE__",
                           "_5",
                           "spvMultiplyWide",
                           "INFINITY",
                           "bias",
                           "saturate",
                           "coherent",
                           "MAXHALF",
                           "INT_MAX"}) {
    SCOPED_TRACE(name);
    const std::string msl = Translate(ModuleNamed(name)).msl;
    EXPECT_THAT(msl, Not(ContainsRegex("[^_]injected|[^\n -~]|debugPrintf")));
    const Job job = {.buffers = {BytesOf(1.25)}};
    EXPECT_EQ(Unpack<double>(RunOnStandIn(msl, job, kStrict)[0])[0], 2.5);
  }
}

TEST(MetalSource, ABufferAddressIsAPointer) {
  const Spirv module = CompileKernel(R"(
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430) buffer Vectors { dvec3 at[]; };
layout(push_constant) uniform Push { Vectors vectors; };
void main() { vectors.at[1] = vectors.at[0].zyx * 2; })");
  std::vector<double> memory = {1, 2, 3, 4, 5, 6, 7, 8};
  RunOnStandIn(
      Translate(module).msl,
      {.buffers = {}, .push_constants = BytesOf(reinterpret_cast<uintptr_t>(memory.data()))});
  EXPECT_THAT(memory, testing::ElementsAre(1, 2, 3, 4, 6, 4, 2, 8));
}

TEST(MetalSource, ExtendedMultipliesOfOtherTypesStillWork) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { ivec2 a; uvec2 b, c; };
void main() {
  if (gl_GlobalInvocationID.x != 0) return;
  imulExtended(a.x, a.y, a.x, a.y);
  umulExtended(b, c, b, c);
})");
  const Job job = {.buffers = {Pack<int32_t>({-70000, 90000, -1, 5, -3, 7})}};
  EXPECT_EQ(FirstDifference(RunOnStandIn(Translate(module).msl, job),
                            RunOnVulkan(Lavapipe(), module, job)),
            "");
}

TEST(MetalSource, OtherCompilersModulesCompile) {
  for (const char* file : {"cubecl/watt.spv", "cubecl/debug.spv", "naga/functions.spv"}) {
    const std::string msl = Translate(LoadShader(SourcePath("test_shaders") / file)).msl;
    EXPECT_EQ(StandInErrors(msl), "") << file;
  }
}

Spirv ManyEntryPoints() {
  return Assemble(R"(
    OpCapability Shader
    OpCapability Geometry
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %wide "first"
    OpEntryPoint GLCompute %wide "alias"
    OpEntryPoint GLCompute %narrow "main"
    OpEntryPoint Fragment %shade "main"
    OpEntryPoint Geometry %amplify "amplify"
    OpExecutionMode %wide LocalSize 32 1 1
    OpExecutionMode %narrow LocalSize 2 1 1
    OpExecutionMode %shade OriginUpperLeft
    OpExecutionMode %amplify InputPoints
    OpExecutionMode %amplify OutputPoints
    OpExecutionMode %amplify OutputVertices 1
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %wide = OpFunction %void None %type     %1 = OpLabel  OpReturn  OpFunctionEnd
    %narrow = OpFunction %void None %type   %2 = OpLabel  OpReturn  OpFunctionEnd
    %shade = OpFunction %void None %type    %3 = OpLabel  OpReturn  OpFunctionEnd
    %amplify = OpFunction %void None %type  %4 = OpLabel  OpReturn  OpFunctionEnd)");
}

TEST(MetalEntry, IsChosenByNameOrByNameAndStage) {
  const Spirv module = ManyEntryPoints();
  EXPECT_THAT(Translate(module, Entry("alias")).msl,
              AllOf(HasSubstr("kernel void alias("), HasSubstr("threadgroup: 32 x 1 x 1")));
  EXPECT_THAT(Translate(module, Entry("main:comp")).msl, HasSubstr("threadgroup: 2 x 1 x 1"));
  EXPECT_THAT(Translate(module, Entry("main:frag")).msl, HasSubstr("fragment void main0("));
}

TEST(MetalEntry, IsNeverGuessed) {
  const Spirv module = ManyEntryPoints();
  const auto lists_them = HasSubstr("first:comp, alias:comp, main:comp, main:frag, amplify");
  EXPECT_THAT(Refusal(module), AllOf(HasSubstr("--entry"), lists_them));
  EXPECT_THAT(Refusal(module, Entry("main")), lists_them);
  EXPECT_THAT(Refusal(module, Entry("mian")), AllOf(HasSubstr("'mian'"), lists_them));
  EXPECT_THAT(Refusal(module, Entry("amplify")), HasSubstr("stage that Metal lacks"));
}

TEST(MetalSource, AnInstructionThatSpirvCrossSkipsIsAnError) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability ArithmeticFenceEXT
    OpExtension "SPV_EXT_arithmetic_fence"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %float = OpTypeFloat 32
    %one = OpConstant %float 1
    %main = OpFunction %void None %type
    %1 = OpLabel
    %2 = OpArithmeticFenceEXT %float %one
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(Refusal(module),
              HasSubstr("SPIRV-Cross cannot translate op 6145 (OpArithmeticFenceEXT)"));
}

TEST(MetalSource, WhatSpirvCrossLeavesAsGlslOrAsAPlaceholderIsAnError) {
  const char* cases[][3] = {
      {"#extension GL_ARB_shader_clock : require", "clock2x32ARB().x", "reading a clock"},
      {"#extension GL_EXT_shader_realtime_clock : require", "clockRealtime2x32EXT().x",
       "reading a clock"},
      {"#extension GL_AMD_shader_ballot : require", "swizzleInvocationsAMD(i, uvec4(1, 0, 3, 2))",
       "GL_AMD_shader_ballot"},
      {"#extension GL_AMD_shader_ballot : require",
       "x + addInvocationsAMD(x) + addInvocationsNonUniformAMD(i)", "a use of OpGroup"},
      {"#extension GL_AMD_gcn_shader : require", "cubeFaceIndexAMD(vec3(i))", "GL_AMD_gcn_shader"},
      {"#extension GL_NV_shader_sm_builtins : require", "gl_SMIDNV", "the built-in SMIDNV"},
      {"layout(binding = 1) uniform sampler1DShadow image;", "textureLod(image, vec3(i), 0)",
       "a 1D depth image"}};
  for (const auto& [declaration, value, cause] : cases) {
    const Spirv module = CompileGlsl(std::string("#version 450\n") + declaration + R"(
      layout(binding = 0) buffer Values { double x; uint i; };
      void main() { x += )" + value + "; }");
    EXPECT_THAT(Refusal(module), HasSubstr(cause));
  }
}

TEST(MetalSource, OverloadsThatEmulationMakesAlikeStayApart) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { double x; uvec2 words; };
uint Pick(double value) { return uint(value); }
uint Pick(uvec2 value) { return value.y; }
void main() { if (gl_GlobalInvocationID.x == 0) words = uvec2(Pick(words), Pick(x)); })");
  ExpectSameAsNative(module, {.buffers = {Pack<double>({7, 0.1})}});
}

TEST(MetalSource, OneOfSeveralBuffersMayBeAskedForItsLength) {
  const std::string msl = Translate(CompileKernel(R"(
layout(binding = 0) buffer Values { double values[]; } lists[2];
layout(binding = 1) buffer Result { uint index; uint count; };
void main() { count = lists[index].values.length(); })"))
                              .msl;
  EXPECT_EQ(StandInErrors(msl), "");
  EXPECT_THAT(msl, HasSubstr("spvBufferSizeConstants[0] onwards"));
}

TEST(MetalSource, ResourcesThatSpirvCrossMisplacesAreRefusedByName) {
  const Spirv layers = CompileKernel(R"(
layout(binding = 0, r32ui) uniform uimage2DArray counts;
void main() { imageAtomicAdd(counts, ivec3(1), 1); })");
  EXPECT_THAT(Refusal(layers), HasSubstr("an atomic on an image with layers"));
  EXPECT_EQ(Refusal(layers, {.version = "3.1", .entry = ""}), "");
  EXPECT_THAT(Refusal(CompileKernel(R"(
layout(binding = 0) buffer Doubles { double value; } doubles[2];
layout(binding = 0) buffer Words { uint value; } words[2];
void main() { doubles[0].value = words[1].value; })")),
              // Newer releases of SPIRV-Cross refuse it themselves.
              testing::ContainsRegex("arrays of buffers that share a binding|alias same binding"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
