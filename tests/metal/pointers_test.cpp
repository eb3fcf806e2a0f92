// Kernels that reach their data by address, and use pointers as values.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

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

TEST(MetalPointers, LoadsKeepTheirPlaceAndStoresSpareTheirNeighbours) {
  const std::string msl = Translate(LoadShader(SourcePath("test_shaders/metal/packed.spv"))).msl;
  std::vector<double> values = {1, 2};
  std::vector<float> points(13);
  std::iota(points.begin(), points.end(), 0.0f);
  std::vector<float> bodies(points.begin(), points.begin() + 10);
  std::vector<float> tagged = bodies;
  RunOnStandIn(msl, WithAddresses({values.data(), points.data(), bodies.data(), tagged.data()}),
               {"-O0", "-fsanitize=alignment", "-fsanitize-trap=all"});
  EXPECT_THAT(values, ElementsAre(2, 1));
  EXPECT_THAT(points, ElementsAre(6, 7, 8, 3, 4, 5, 0, 1, 2, -1, -2, -3, 12));
  EXPECT_THAT(bodies, ElementsAre(6, 7, 8, 3, 4, 5, 0, 1, 2, 9));
  EXPECT_THAT(tagged, ElementsAre(0, 1, 2, 3, 4, 5, 9, 8, 7, 6));
}

// Its built-in inputs are the members of one block.
TEST(MetalPointers, ACubeClKernelRunsOnEveryThread) {
  constexpr size_t kThreads = 128;
  constexpr size_t kResultsOfThread = 16;
  std::vector<double> inputs;
  for (uint32_t i = 0; i < kThreads; ++i) inputs.insert(inputs.end(), {0.75 * i, 1.0 * i});
  std::vector<double> results(kThreads * kResultsOfThread);
  Job job = WithAddresses({inputs.data(), results.data(), nullptr});
  job.groups = 2;
  RunOnStandIn(Translate(LoadShader(SourcePath("test_shaders/cubecl/powers-0.11.spv"))).msl, job);
  for (uint32_t i = 0; i < kThreads; ++i) EXPECT_EQ(results[i * kResultsOfThread], 1.25 * i) << i;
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

TEST(MetalPointers, AVolatileBlockStaysVolatile) {
  const std::string msl = Translate(WithReferences(R"(
layout(buffer_reference) buffer Cell;
layout(buffer_reference, std430) volatile buffer Cell { double value; Cell self; };
layout(push_constant) uniform Push { Cell given; };
void Mark(Cell cell) { cell.value = given.value + 1; cell.self = cell; }
void main() { Cell cell = given; Mark(cell); })"))
                              .msl;
  EXPECT_THAT(msl, HasSubstr("((volatile device Cell*)"));
  Node cell = {2, nullptr};
  RunOnStandIn(msl, WithAddresses({&cell}));
  EXPECT_EQ(cell.value, 3);
  EXPECT_EQ(cell.next, &cell);
}

TEST(MetalPointers, ArraysMayHoldAddresses) {
  const std::string source = R"(
layout(buffer_reference, std430) buffer Cell { double value; };
layout(push_constant, std140) uniform Push { Cell given[2]; };
shared Cell kept[2];
void Turn(inout Cell cells[2]) { cells = Cell[](cells[1], cells[0]); }
void main() {
  Cell cells[2] = given;
  Turn(cells);
  kept = cells;
  barrier();
  kept[0].value = cells[1].value + 1;
})";
  double first = 5;
  double second = 0;
  RunOnStandIn(Translate(WithReferences(source)).msl,
               WithAddresses({&first, nullptr, &second, nullptr}));
  EXPECT_EQ(second, 6);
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

TEST(MetalPointers, AWorkgroupVariableThatIsAnAddressIsRefusedByName) {
  EXPECT_THAT(Refusal(WithReferences(R"(
layout(buffer_reference, std430) buffer Result { double value; };
layout(push_constant) uniform Push { Result result; };
shared Result kept;
void main() { kept = result; barrier(); kept.value = 1; })")),
              HasSubstr("a workgroup variable that is an address"));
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

// Element 1 is copied to 2, 3, 4 and 5, through a pointer that is stepped from an access chain, a
// choice and a parameter, and backwards into a phi. Then the first part of element 0 is copied to
// that of 6.
Spirv Stepping(const std::string& element, const std::string& part, uint32_t stride) {
  const std::string strides = " ArrayStride " + std::to_string(stride) + "\n";
  return Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpMemberDecorate %struct 0 Offset 0
    OpMemberDecorate %struct 1 Offset 8
    OpDecorate %array ArrayStride 8
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    OpDecorate %Elements)" +
                  strides + "OpDecorate %Pointer" + strides + R"(
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %bool = OpTypeBool
    %no = OpSpecConstantFalse %bool
    %double = OpTypeFloat 64
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %three = OpConstant %uint 3
    %seven = OpConstant %uint 7
    %minus_one = OpConstant %uint 0xFFFFFFFF
    %minus_two = OpConstant %uint 0xFFFFFFFE
    %dvec2 = OpTypeVector %double 2
    %dvec3 = OpTypeVector %double 3
    %vec3 = OpTypeVector %float 3
    %struct = OpTypeStruct %double %float
    %array = OpTypeArray %double %two
    %Elements = OpTypeRuntimeArray %)" +
                  element + "\n%Pointer = OpTypePointer StorageBuffer %" + element +
                  "\n%Part = OpTypePointer StorageBuffer %" + part + R"(
    %Block = OpTypeStruct %Elements
    %Buffer = OpTypePointer StorageBuffer %Block
    %Step = OpTypeFunction %void %Pointer
    %data = OpVariable %Buffer StorageBuffer
    %step = OpFunction %void None %Step
    %given = OpFunctionParameter %Pointer
    %1 = OpLabel
    %fourth = OpPtrAccessChain %Pointer %given %three
    OpCopyMemory %fourth %given
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %Main
    %2 = OpLabel
    %first = OpAccessChain %Pointer %data %zero %one
    %last = OpAccessChain %Pointer %data %zero %seven
    %second = OpPtrAccessChain %Pointer %first %one
    OpCopyMemory %second %first
    %chosen = OpSelect %Pointer %no %last %first
    %third = OpPtrAccessChain %Pointer %chosen %two
    OpCopyMemory %third %chosen
    %3 = OpFunctionCall %void %step %first
    %fifth = OpPtrAccessChain %Pointer %last %minus_two
    OpBranch %4
    %4 = OpLabel
    %merged = OpPhi %Pointer %fifth %2
    OpCopyMemory %merged %first
    )" +
                  (part == element ? "%from = OpPtrAccessChain %Pointer %first %minus_one\n"
                                     "%to = OpPtrAccessChain %Pointer %last %minus_one"
                                   : "%from = OpPtrAccessChain %Part %first %minus_one %zero\n"
                                     "%to = OpPtrAccessChain %Part %last %minus_one %zero") +
                  R"(
    OpCopyMemory %to %from
    OpReturn
    OpFunctionEnd)");
}

TEST(MetalPointers, APointerIntoABufferStepsByItsStride) {
  const struct {
    const char* element;
    const char* part;
    uint32_t size;
    uint32_t part_size;
    uint32_t stride;
  } kLayouts[] = {{"double", "double", 8, 8, 8},   {"double", "double", 8, 8, 16},
                  {"dvec2", "double", 16, 8, 16},  {"dvec3", "double", 24, 8, 24},
                  {"dvec3", "double", 24, 8, 32},  {"vec3", "float", 12, 4, 12},
                  {"vec3", "float", 12, 4, 16},    {"vec3", "float", 12, 4, 32},
                  {"struct", "double", 12, 8, 16}, {"struct", "double", 12, 8, 32},
                  {"array", "double", 16, 8, 16},  {"array", "double", 16, 8, 48}};
  for (const auto& [element, part, size, part_size, stride] : kLayouts) {
    SCOPED_TRACE(std::string(element) + " at a stride of " + std::to_string(stride));
    std::vector<uint32_t> words(2 * size_t{stride});
    std::iota(words.begin(), words.end(), 0x40000000);
    const Bytes before = Pack(words);
    Bytes after = before;
    for (size_t i = 2; i <= 5; ++i) std::copy_n(&before[stride], size, &after[i * stride]);
    std::copy_n(before.begin(), part_size, &after[6 * size_t{stride}]);
    const std::string msl = Translate(Stepping(element, part, stride)).msl;
    EXPECT_EQ(FirstDifference(RunOnStandIn(msl, {.buffers = {before}}, kStrict), {after}), "");
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
