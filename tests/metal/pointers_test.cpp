// Kernels that reach their data by address, and use pointers as values.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Node {
  double value;
  Node* next;
};

Job WithAddresses(const std::vector<void*>& addresses) {
  return {.buffers = {}, .push_constants = Pack(addresses)};
}

Spirv WithReferences(const std::string& source) {
  return CompileGlsl(R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
)" + source,
                     "comp", {"--target-env", "vulkan1.2"});
}

TEST(MetalPointers, SlangMayPassReturnAndCompareThem) {
  const std::string msl = Translate(LoadShader(SourcePath("test_shaders/metal/lists.spv"))).msl;
  for (const auto& flags : {kStrict, kFastMath}) {
    Node first = {1.5, nullptr};
    Node second = {4, nullptr};
    std::vector<double> results(7, -1);
    uint32_t count = 10;
    RunOnStandIn(msl, WithAddresses({&first, &second, results.data(), &count}), flags);
    EXPECT_THAT(results, ElementsAre(4, 5.5, 0, 2, 24, 6, 7));
    EXPECT_EQ(first.next, &second);
    EXPECT_EQ(second.value, 9);
    EXPECT_EQ(count, 13);
  }
}

// Its built-in inputs are the members of one block.
TEST(MetalPointers, ACubeClKernelRunsOnEveryThread) {
  constexpr size_t kThreads = 128;
  constexpr size_t kResultsOfThread = 16;
  std::vector<double> inputs;
  for (size_t i = 0; i < kThreads; ++i) inputs.insert(inputs.end(), {0.75 * i, 1.0 * i});
  std::vector<double> results(kThreads * kResultsOfThread);
  Job job = WithAddresses({inputs.data(), results.data(), nullptr});
  job.groups = 2;
  RunOnStandIn(Translate(LoadShader(SourcePath("test_shaders/cubecl/powers-0.11.spv"))).msl, job);
  for (size_t i = 0; i < kThreads; ++i) EXPECT_EQ(results[i * kResultsOfThread], 1.25 * i) << i;
}

TEST(MetalPointers, ReadOnlyBlocksMayBePassedAndReferToEachOther) {
  const Spirv module = WithReferences(R"(
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) readonly buffer Node { double value; Node next; };
layout(buffer_reference, std430) buffer Result { double value; };
layout(push_constant) uniform Push { Node first; Result result; };
Node Next(Node node) { return node.next; }
void main() { Node at = first; at = Next(at); result.value = at.value + at.next.value; })");
  Node last = {4, nullptr};
  Node middle = {2, &last};
  Node first = {1, &middle};
  double result = 0;
  RunOnStandIn(Translate(module).msl, WithAddresses({&first, &result}));
  EXPECT_EQ(result, 6);
}

TEST(MetalPointers, AnAddressMayBeTwoWords) {
  const Spirv module = WithReferences(R"(
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference, std430) buffer Cell { double value; uvec2 self; };
layout(push_constant) uniform Push { uvec2 address; };
void main() { Cell cell = Cell(address); cell.value = 3; cell.self = uvec2(cell); })");
  Node cell = {};
  RunOnStandIn(Translate(module).msl, WithAddresses({&cell}));
  EXPECT_EQ(cell.value, 3);
  EXPECT_EQ(cell.next, &cell);
}

TEST(MetalPointers, AWorkgroupVariableOfAddressesIsRefusedByName) {
  EXPECT_THAT(Refusal(WithReferences(R"(
layout(buffer_reference, std430) buffer Result { double value; };
layout(push_constant) uniform Push { Result result; };
shared Result kept[2];
void main() { kept[1] = result; barrier(); kept[1].value = 1; })")),
              HasSubstr("a workgroup variable that holds addresses"));
}

TEST(MetalPointers, AVariableMayHoldABufferThatNothingElseUses) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability VariablePointersStorageBuffer
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %source NonWritable
    OpDecorate %source DescriptorSet 0
    OpDecorate %source Binding 0
    OpDecorate %target DescriptorSet 0
    OpDecorate %target Binding 1
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %double = OpTypeFloat 64
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %Block = OpTypeStruct %double
    %Buffer = OpTypePointer StorageBuffer %Block
    %Member = OpTypePointer StorageBuffer %double
    %Holder = OpTypePointer Function %Buffer
    %source = OpVariable %Buffer StorageBuffer
    %target = OpVariable %Buffer StorageBuffer
    %main = OpFunction %void None %Main
    %1 = OpLabel
    %holder = OpVariable %Holder Function
    OpStore %holder %source
    %chosen = OpLoad %Buffer %holder
    %from = OpAccessChain %Member %chosen %zero
    %to = OpAccessChain %Member %target %zero
    %value = OpLoad %double %from
    OpStore %to %value
    OpReturn
    OpFunctionEnd)");
  const auto buffers = RunOnStandIn(Translate(module).msl, {.buffers = {BytesOf(0.1), Bytes(8)}});
  EXPECT_THAT(Unpack<double>(buffers[1]), ElementsAre(0.1));
}

}  // namespace
}  // namespace spirv_fix_f64::test
