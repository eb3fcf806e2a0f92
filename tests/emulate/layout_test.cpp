// Emulated shaders read and write the same bytes as native ones, and leave the padding alone.
#include <numeric>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

// Every slot of both buffers starts with a value of its own. The push constants are the addresses
// of the two, the indices 1 and 2, and more values.
std::vector<double> RunOnBuffers(const Driver& driver, const Spirv& module) {
  std::vector<double> values(1024);
  std::iota(values.begin(), values.end(), 0.1);
  const Device& device = Open(driver);
  const Buffer in(device, values);
  for (double& value : values) value = -value;
  const Buffer out(device, values);
  struct {
    uint64_t in, out;
    uint32_t one, two;
    double values[13];
  } constants = {in.address(), out.address(), 1, 2, {}};
  std::iota(std::begin(constants.values), std::end(constants.values), 5000.1);
  ComputePipeline(device, {module})
      .Run({.buffers = Bind(in, out), .push_constants = BytesOf(constants)});
  return out.Read<double>();
}

void ExpectAsNative(const Driver& driver, const Spirv& module, const Spirv& emulated) {
  const std::vector<double> native = RunOnBuffers(DriversWithDoubles()[0], module);
  EXPECT_THAT(native, testing::Contains(testing::Gt(0))) << "nothing is copied";
  EXPECT_TRUE(AreSame(RunOnBuffers(driver, emulated), native));
}

constexpr char kDeclarations[] = R"(
  #extension GL_EXT_buffer_reference : require
  #extension GL_EXT_buffer_reference_uvec2 : require
  layout(push_constant) uniform Constants {
    uvec2 in_address, out_address; uint one, two; double first; dvec3 vector; double last;
    layout(row_major) dmat3x2 matrix;
  } pc;
  struct Inner { float f; dvec3 v; double after; dmat2x3 m; dvec2 pairs[2]; };
  #define MEMBERS \
    int i; double x; dvec3 v3; float tail; dvec2 v2; dvec4 v4; double scalars[3]; dvec3 v3s[3]; \
    dmat3 m3; dmat3x2 m32; dmat2x4 ms[2][2]; Inner inner[2]; Inner single;
)";

// Whole members, parts, and parts at computed indices, between two blocks of different layouts.
constexpr char kCopies[] = R"(
  to.x = from.scalars[pc.two]; to.v3 = from.v3; to.tail = from.tail; to.v2 = from.v4.wy;
  to.v4[pc.two] = from.v3[pc.one]; to.v4.x = from.v2.y; to.scalars = from.scalars;
  to.v3s = from.v3s; to.v3s[pc.one][pc.two] = from.m3[pc.two][pc.one];
  to.m3 = from.m3; to.m3[pc.one] = from.m3[pc.two]; to.m32[pc.two][pc.one] = from.m32[2].x;
  to.m32[0] = from.m32[pc.one]; to.ms[pc.one] = from.ms[0]; to.ms[0][pc.one][1].w = from.x;
  to.inner[pc.one] = from.single; to.inner[0].m[1] = from.inner[pc.one].v;
  Inner local = from.inner[pc.one]; local.v[pc.two] = from.inner[0].after; to.single = local;
)";

Spirv Copier(const std::string& from, const std::string& to, const std::string& environment) {
  return Glsl(std::string(kDeclarations) + "layout(binding = 0, " + from + " In { MEMBERS } from;" +
                  "layout(binding = 1, " + to + ") buffer Out { MEMBERS } to; void main() {" +
                  kCopies + "}",
              "comp", {"--target-env", environment});
}

// Vulkan 1.0 has BufferBlock and the strictest layout rules, and 1.2 has OpCopyLogical.
TEST_P(Emulated, UniformBlocksAndStorageBuffersKeepTheirLayouts) {
  for (const Spirv& module : {Copier("std140) uniform", "std430, row_major", "vulkan1.0"),
                              Copier("std140, row_major) uniform", "std430", "vulkan1.2"),
                              Copier("std430, row_major) buffer", "std140", "vulkan1.2")}) {
    ExpectAsNative(GetParam(), module, EmulateForMetal(module).words);
  }
}

// spirv-opt, which SwiftShader runs too, would read the uniform block in place of each local copy.
TEST_P(Emulated, LocalCopiesOfUniformsTakeComputedIndices) {
  const Spirv module = Glsl(std::string(kDeclarations) + R"(
    struct Pair { double a, b; };
    struct Alone { dvec2 v; };
    layout(binding = 0) uniform In { dmat4 m; dvec3 vs[3]; dmat2 ms[2]; Pair pairs[2]; Alone alone[2]; } from;
    layout(binding = 1) buffer Out { double x[6]; dmat2 m; } to;
    dmat4 global;
    double Trace(dmat4 a) { double s = 0; for (int k = 0; k < 4; k++) s += a[k][k]; return s; }
    void main() {
      to.x[0] = Trace(from.m);
      global = from.m;
      to.x[1] = global[pc.one][pc.two];
      dvec3 vs[3] = from.vs;
      to.x[2] = vs[pc.two][pc.one];
      dmat2 ms[2] = from.ms;
      dmat2 picked = ms[pc.one];
      to.x[3] = picked[pc.one][pc.one];
      to.m = picked;
      dmat2 built = dmat2(from.pairs[0].a, from.pairs[0].b, from.pairs[1].a, from.pairs[1].b);
      to.x[4] = built[pc.one][pc.one];
      dvec2 column = from.alone[pc.one].v;
      to.x[5] = column[pc.one];
    })");
  const Spirv emulated = EmulateForMetal(module).words;
  ExpectAsNative(GetParam(), module, emulated);
  Options options;
  options.optimizer_flags = {"-O"};
  ExpectAsNative(GetParam(), module, Emulate(emulated, options).words);
}

TEST_P(Emulated, ScalarLayoutIsKept) {
  const Spirv module = Copier("scalar) uniform", "scalar, row_major", "vulkan1.2");
  Options options;
  options.emulate_f64 = true;
  options.msl.emplace();
  const FixResult result = fix(module, options);
  ASSERT_EQ(result.error, "");
  // Only the result: an old glslang gives local variables a layout, which Vulkan now forbids.
  options.target_env = "vulkan1.2";
  options.optimizer_flags = {"--scalar-block-layout"};
  EXPECT_EQ(check(result.words, options).error, "");
  ExpectAsNative(GetParam(), module, result.words);
}

TEST_P(Emulated, BufferPointersKeepTheirLayouts) {
  const Spirv module = Glsl(std::string(kDeclarations) + R"(
    layout(buffer_reference) buffer Link;
    layout(buffer_reference, buffer_reference_align = 32, std430) buffer In { MEMBERS };
    layout(buffer_reference, buffer_reference_align = 32, std430, row_major) buffer Link {
      MEMBERS Link next; dvec3 extra;
    };
    void main() {
      In from = In(pc.in_address);
      Link to = Link(pc.out_address);
      to.next = to;
      to.next.extra = from.v3;
      to.next = Link(uvec2(0));
    )" + kCopies + "}",
                            "comp", {"--target-env", "vulkan1.2"});
  ExpectAsNative(GetParam(), module, EmulateForMetal(module).words);
}

TEST_P(Emulated, PushConstantsSharedAndPrivateMemoryHoldDoubles) {
  const Spirv module = Glsl(std::string(kDeclarations) + R"(
    layout(binding = 1, std430) buffer Out { double count; dmat3x2 m; dvec3 rest[]; } to;
    shared dvec3 vectors[3];
    shared Inner inner;
    dmat3x2 global;
    void Swap(inout dvec3 v, out double x) { x = v[pc.one]; v = v.zxy; }
    void main() {
      vectors[pc.one] = pc.vector; vectors[pc.one][pc.two] = pc.last; inner.v = vectors[1];
      global = pc.matrix; global[pc.two].y = pc.first;
      Swap(inner.v, to.rest[1].y);
      modf(pc.vector, to.rest[2]);
      to.m = global; to.rest[0] = inner.v; to.count = to.rest.length();
    })");
  ExpectAsNative(GetParam(), module, EmulateForMetal(module).words);
}

// What glslang never writes: one struct for memory and values, and computed pointers.
std::string Assembly(const std::string& body, const std::string& functions = "") {
  return R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %in %out %push
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %group Offset 0
    %group = OpDecorationGroup
    OpGroupMemberDecorate %group %Item 0 %Plain 0 %Block 0 %Push 0
    OpMemberDecorate %Item 1 Offset 32
    OpMemberDecorate %Item 1 RowMajor
    OpMemberDecorate %Item 1 MatrixStride 16
    OpDecorate %Items ArrayStride 96
    OpDecorate %Vectors ArrayStride 32
    OpDecorate %vector_sb ArrayStride 32
    OpDecorate %vector_psb ArrayStride 32
    OpDecorate %Block Block
    OpMemberDecorate %Block 1 Offset 384
    OpDecorate %Push Block
    OpMemberDecorate %Push 1 Offset 8
    OpMemberDecorate %Push 2 Offset 16
    OpDecorate %in DescriptorSet 0
    OpDecorate %in Binding 0
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %double = OpTypeFloat 64
    %dvec3 = OpTypeVector %double 3
    %dmat2x3 = OpTypeMatrix %dvec3 2
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uvec2 = OpTypeVector %uint 2
    %0u = OpConstant %uint 0
    %1u = OpConstant %uint 1
    %2u = OpConstant %uint 2
    %4u = OpConstant %uint 4
    %Item = OpTypeStruct %dvec3 %dmat2x3
    %Plain = OpTypeStruct %double
    %Items = OpTypeArray %Item %4u
    %Vectors = OpTypeArray %dvec3 %4u
    %Block = OpTypeStruct %Items %Vectors
    %Push = OpTypeStruct %uvec2 %uvec2 %uint
    %block_ubo = OpTypePointer Uniform %Block
    %item_ubo = OpTypePointer Uniform %Item
    %block_sb = OpTypePointer StorageBuffer %Block
    %item_sb = OpTypePointer StorageBuffer %Item
    %vector_sb = OpTypePointer StorageBuffer %dvec3
    %vector_psb = OpTypePointer PhysicalStorageBuffer %dvec3
    %double_psb = OpTypePointer PhysicalStorageBuffer %double
    %push_ptr = OpTypePointer PushConstant %Push
    %takes_vector = OpTypeFunction %void %vector_sb
    %in = OpVariable %block_ubo Uniform
    %out = OpVariable %block_sb StorageBuffer
    %push = OpVariable %push_ptr PushConstant
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %pushed = OpLoad %Push %push
    %in_address = OpCompositeExtract %uvec2 %pushed 0
    %one = OpCompositeExtract %uint %pushed 2
  )" + body +
         "\nOpReturn\nOpFunctionEnd\n" + functions;
}

TEST_P(Emulated, CopiesAndComputedPointersKeepLayouts) {
  const Spirv module = Assemble(Assembly(R"(
    %source = OpAccessChain %item_ubo %in %0u %one
    %alias = OpCopyObject %item_ubo %source
    %target = OpInBoundsAccessChain %item_sb %out %0u %2u
    OpCopyMemory %target %alias Aligned 32 Volatile

    %base = OpBitcast %vector_psb %in_address
    %next = OpPtrAccessChain %vector_psb %base %one
    %vector = OpLoad %dvec3 %next Aligned 32
    %address = OpBitcast %uvec2 %next
    %cast = OpBitcast %double_psb %address
    %x = OpLoad %double %cast Aligned 8
    %z_pointer = OpPtrAccessChain %double_psb %base %2u %2u
    %z = OpLoad %double %z_pointer Aligned 8
    %with_x = OpCompositeInsert %dvec3 %x %vector 1
    %with_z = OpCompositeInsert %dvec3 %z %with_x 2

    %third = OpAccessChain %vector_sb %out %1u %2u
    OpStore %third %with_z)"),
                                "spv1.5");
  ExpectAsNative(GetParam(), module, Emulate(module).words);
}

constexpr char kVariablePointers[] = "OpCapability VariablePointersStorageBuffer";

TEST(Layouts, PointersToVectorsCanBePassedAndSelected) {
  const std::string text = kVariablePointers + Assembly(R"(
    %base = OpAccessChain %vector_sb %out %1u %0u
    %first = OpPtrAccessChain %vector_sb %base %2u
    %other = OpAccessChain %vector_sb %out %0u %one %0u
    %is_one = OpIEqual %bool %one %1u
    %chosen = OpSelect %vector_sb %is_one %first %other
    %call = OpFunctionCall %void %negate %chosen)",
                                                        R"(
    %negate = OpFunction %void None %takes_vector
    %pointer = OpFunctionParameter %vector_sb
    %start = OpLabel
    %old = OpLoad %dvec3 %pointer
    %new = OpFNegate %dvec3 %old
    OpStore %pointer %new
    OpReturn
    OpFunctionEnd)");
  const Spirv module = Assemble(text, "spv1.5");
  ExpectAsNative(Lavapipe(), module, Emulate(module).words);
}

TEST(Layouts, APointerToAColumnOfARowMajorMatrixCannotEscape) {
  const std::string text = kVariablePointers + Assembly(R"(
    %column = OpAccessChain %vector_sb %out %0u %0u %1u %one
    %is_one = OpIEqual %bool %one %1u
    %chosen = OpSelect %vector_sb %is_one %column %column)");
  EXPECT_THAT(RefusalOf(Assemble(text, "spv1.5")),
              testing::AnyOf(HasSubstr("cannot emulate OpSelect"),
                             HasSubstr("must not point to a column")));
}

TEST(Layouts, HugeCopiesAreRefusedAtOnce) {
  std::string text = Assembly("OpCopyMemory %out %in");
  const std::string length = "OpConstant %uint 4";
  text.replace(text.find(length), length.size(), length + "000000000");
  EXPECT_THAT(RefusalOf(Assemble(text, "spv1.5")), HasSubstr("copy the elements in a loop"));
}

TEST(Layouts, NonUniformIndicesStayMarked) {
  const std::string text = Disassemble(Emulate(Glsl(R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform In { dvec2 v; } blocks[4];
    layout(binding = 1) buffer Out { dvec2 v; };
    void main() { v = blocks[nonuniformEXT(gl_LocalInvocationIndex)].v; })"))
                                           .words);
  const std::string chain = " = OpAccessChain %_ptr_Uniform_v2uint %blocks";
  int chains = 0;
  for (size_t at = text.find(chain); at != std::string::npos; at = text.find(chain, at + 1)) {
    const size_t start = text.rfind('%', at);
    EXPECT_THAT(text, HasSubstr("OpDecorate " + text.substr(start, at - start) + " NonUniform"));
    ++chains;
  }
  EXPECT_EQ(chains, 2);
}

}  // namespace
}  // namespace spirv_fix_f64::test
