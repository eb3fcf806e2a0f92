// Structs and arrays are copied whole between buffers of any layout.
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <regex>

#include "tests/metal/random_layout.h"
#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(MetalCopies, RandomLayoutsMatchVulkan) {
  const char* count = std::getenv("SPIRV_FIX_F64_METAL_LAYOUTS");
  std::vector<uint64_t> seeds(count == nullptr ? 12 : std::stoul(count));
  std::iota(seeds.begin(), seeds.end(), 0);
  // Rare shapes: structs that Metal would align otherwise, members within an array's last stride,
  // and arrays of matrices in workgroup memory.
  seeds.insert(seeds.end(), {26, 102, 105, 110, 123, 134, 223});
  for (const uint64_t seed : seeds) {
    RandomLayout layout(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + layout.glsl());
    EXPECT_NO_THROW(ExpectSameAsNative(layout.Compile(), SourceAndTarget()));
  }
}

TEST(MetalCopies, AStructMayHoldAVectorOfDoublesAndAnArray) {
  const Spirv module = CompileKernel(R"(
struct Body { dvec3 position; double history[3]; };
layout(binding = 0, std430) readonly buffer Bodies { Body bodies[]; };
layout(binding = 1) buffer Sums { double sums[]; };
void main() {
  Body body = bodies[gl_GlobalInvocationID.x];
  sums[gl_GlobalInvocationID.x] = body.position.x + body.history[1];
})");
  ExpectSameAsNative(module, SourceAndTarget());
}

TEST(MetalCopies, AnArrayMayHaveAnyStride) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0, std140) uniform Source { double terms[4]; };
layout(binding = 1, std430) buffer Target { double sums[]; };
void main() { sums[gl_GlobalInvocationID.x] = terms[gl_GlobalInvocationID.x & 3] + sums.length(); })");
  for (const int factor : {2, 3, 64}) {
    ExpectSameAsNative(Spread(module, "ArrayStride", factor), SourceAndTarget());
  }
}

// As in an HLSL constant buffer.
TEST(MetalCopies, AMemberMayStartWithinTheLastStrideOfAnArray) {
  const Spirv module = CompileKernel(R"(
struct Tail { double pair[2]; };
layout(binding = 0, std140) buffer Source { double one[1]; double a; Tail tail; double b; };
layout(binding = 1, std430) buffer Target { Tail copy; double sum; };
void main() { copy = tail; sum = one[0] + a + b; })");
  std::string text = Disassemble(module);
  text = std::regex_replace(text, std::regex("Source 1 Offset 16"), "Source 1 Offset 8");
  text = std::regex_replace(text, std::regex("Source 3 Offset 64"), "Source 3 Offset 56");
  const std::string msl = Translate(Assemble(text)).msl;
  const Job job = {.buffers = {Pack<double>({1, 2, 4, 8, 16, 32, 64, 128, 256}), Bytes(24)}};
  EXPECT_THAT(Unpack<double>(RunOnStandIn(msl, job, kStrict)[1]), ElementsAre(16, 64, 131));
}

TEST(MetalCopies, ALongArrayIsCopiedInALoop) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Source { double source[2000]; };
layout(binding = 1) buffer Target { double target[2000]; };
void main() { target = source; })",
                                     {"--target-env", "vulkan1.2"});
  const std::string msl = Translate(module).msl;
  EXPECT_LT(msl.size(), 5000);
  const std::vector<Bytes> buffers = RunOnStandIn(msl, SourceAndTarget());
  EXPECT_EQ(std::ranges::mismatch(buffers[0], buffers[1]).in1 - buffers[0].begin(), 2000 * 8 + 3);
}

TEST(MetalCopies, StructsAreCopiedThroughBufferAddresses) {
  const Spirv module = CompileKernel(R"(
#extension GL_EXT_buffer_reference : require
struct Body { dvec2 position; double history[2]; };
layout(buffer_reference, std140) buffer Bodies { Body at[]; };
layout(push_constant) uniform Push { Bodies bodies; };
void main() { Body body = bodies.at[0]; bodies.at[1] = body; })",
                                     {"--target-env", "vulkan1.2"});
  std::vector<double> memory = {1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0};
  RunOnStandIn(
      Translate(module).msl,
      {.buffers = {}, .push_constants = BytesOf(reinterpret_cast<uintptr_t>(memory.data()))});
  EXPECT_THAT(memory, ElementsAre(1, 2, 3, 4, 5, 6, 1, 2, 3, 0, 5, 0));
}

TEST(MetalCopies, ABufferAddressMayPointToAnArray) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %push
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Pair ArrayStride 24
    OpDecorate %Address ArrayStride 64
    OpDecorate %Push Block
    OpMemberDecorate %Push 0 Offset 0
    OpMemberDecorate %Push 1 Offset 8
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %double = OpTypeFloat 64
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %Pair = OpTypeArray %double %two
    %Address = OpTypePointer PhysicalStorageBuffer %Pair
    %Push = OpTypeStruct %Address %Address
    %PushPointer = OpTypePointer PushConstant %Push
    %MemberPointer = OpTypePointer PushConstant %Address
    %push = OpVariable %PushPointer PushConstant
    %main = OpFunction %void None %Main
    %1 = OpLabel
    %first = OpAccessChain %MemberPointer %push %zero
    %second = OpAccessChain %MemberPointer %push %one
    %source = OpLoad %Address %first
    %target = OpLoad %Address %second
    %next = OpPtrAccessChain %Address %target %one
    OpCopyMemory %next %source Aligned 8
    OpReturn
    OpFunctionEnd)",
                                "spv1.5");
  std::vector<double> source = {1, 2, 3, 4};
  std::vector<double> target(12);
  RunOnStandIn(Translate(module).msl,
               {.buffers = {}, .push_constants = Pack<double*>({source.data(), target.data()})});
  EXPECT_THAT(target, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 4));
}

TEST(MetalCopies, SlangsPointersToVectorsMayBeKeptAndPassed) {
  std::vector<double> vectors = {1, 2, 3, 0, 0, 0, 0, 0, 0};
  std::vector<double> bodies = {4, 5, 6, 7, 8, 0, 0, 0, 0, 0};
  double* kept = nullptr;
  RunOnStandIn(
      Translate(LoadShader(SourcePath("test_shaders/metal/pointers.spv"))).msl,
      {.buffers = {},
       .push_constants = Pack<void*>({vectors.data(), bodies.data(), static_cast<void*>(&kept)})});
  EXPECT_THAT(vectors, ElementsAre(1, 2, 3, 0, -1, 0, 4, 5, 6));
  EXPECT_THAT(bodies, ElementsAre(4, 5, 6, 7, -1, 4, 5, 6, 7, 8));
  EXPECT_EQ(kept, &bodies[5]);
}

TEST(MetalCopies, AMatrixOfFloatsWithAWideStrideIsRefusedByName) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Frame { mat4 frame; };
void main() { frame[1].x = 1; })");
  EXPECT_THAT(Refusal(Spread(module, "MatrixStride", 2)), HasSubstr("(Frame) has a wider stride"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
