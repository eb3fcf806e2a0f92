// Emulated shaders read and write the same bytes as native ones, and leave the padding alone.
#include "tests/integers/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Every slot of both buffers starts with a value of its own. The push constants are the addresses
// of the two, the indices 1 and 2, and more values.
Longs RunOnBuffers(const Driver& driver, const Spirv& module) {
  Random random(1);
  Longs values(256);
  for (uint64_t& value : values) value = random.Bits() >> 2;
  const Device& device = Open(driver);
  const Buffer in(device, values);
  const Buffer out(device, Longs(values.rbegin(), values.rend()));
  std::array<uint64_t, 8> constants = {in.address(), out.address(), 1, 2};
  for (size_t i = 4; i < constants.size(); ++i) constants[i] = random.Bits();
  ComputePipeline(device, {module})
      .Run({.buffers = Bind(in, out), .push_constants = BytesOf(constants)});
  const Longs results = out.Read<uint64_t>();
  EXPECT_NE(results, Longs(values.rbegin(), values.rend())) << "nothing is written";
  return results;
}

void ExpectAsNative(const Driver& driver, const Spirv& module, const Spirv& emulated) {
  EXPECT_EQ(RunOnBuffers(driver, emulated), RunOnBuffers(DriversWithDoubles().back(), module));
}

Options BothForMetal() {
  Options options;
  options.emulate_f64 = true;
  options.msl.emplace();
  return options;
}

constexpr char kDeclarations[] = R"(
  #extension GL_EXT_buffer_reference : require
  layout(push_constant) uniform Constants {
    uint64_t in_address, out_address; int64_t one; uint64_t two; i64vec3 vector; uint64_t last;
  } pc;
  #define ONE int(pc.one)
  #define TWO uint(pc.two)
  struct Inner { float f; u64vec3 v; int64_t after; dvec3 d; i64vec2 pairs[2]; };
  #define MEMBERS \
    int i; uint64_t x; u64vec3 v3; float tail; i64vec2 v2; u64vec4 v4; int64_t scalars[3]; \
    u64vec3 v3s[3]; Inner inner[2]; Inner single;
)";

// Whole members, parts, and parts at computed indices, between two blocks of different layouts.
constexpr char kCopies[] = R"(
  to.x = from.scalars[TWO]; to.v3 = from.v3; to.tail = from.tail; to.v2 = i64vec2(from.v4.wy);
  to.v4[TWO] = from.v3[ONE]; to.v4.x = from.v2.y; to.scalars = from.scalars;
  to.v3s = from.v3s; to.v3s[ONE][TWO] = from.inner[ONE].pairs[ONE][ONE];
  to.inner[ONE] = from.single; to.inner[0].d = from.inner[ONE].d.zxy;
  Inner local = from.inner[ONE]; local.v[TWO] = from.inner[0].after; to.single = local;
)";

Spirv Copier(const std::string& from, const std::string& to, const std::string& environment) {
  return GlslWithInt64(std::string(kDeclarations) + "layout(binding = 0, " + from +
                           " In { MEMBERS } from; layout(binding = 1, " + to +
                           ") buffer Out { MEMBERS } to; void main() {" + kCopies + "}",
                       "comp", environment);
}

TEST_P(Integers, UniformBlocksAndStorageBuffersKeepTheirLayouts) {
  for (const Spirv& module : {Copier("std140) uniform", "std430", "vulkan1.0"),
                              Copier("std430) buffer", "std140", "vulkan1.2")}) {
    ExpectAsNative(GetParam(), module, WithoutInt64(module, BothForMetal()).words);
  }
}

TEST(Integer, LayoutsAreKeptBesideNativeDoubles) {
  const Spirv module = Copier("std140) uniform", "std430", "vulkan1.2");
  ExpectAsNative(Lavapipe(), module, WithoutInt64(module).words);
}

TEST_P(Integers, ScalarLayoutIsKept) {
  const Spirv module = Copier("scalar) uniform", "scalar", "vulkan1.2");
  Options options = BothForMetal();
  options.emulate_i64 = true;
  const FixResult result = fix(module, options);
  ASSERT_EQ(result.error, "");
  ExpectAsNative(GetParam(), module, result.words);
}

TEST_P(Integers, AddressesAreComputedInWords) {
  const Spirv module = GlslWithInt64(std::string(kDeclarations) + R"(
    layout(buffer_reference, std430) buffer Block { MEMBERS };
    void main() {
      Block from = Block(pc.in_address);
      Block far = Block(pc.out_address + pc.last);
      Block to = Block(uint64_t(far) - pc.last + 32);
    )" + kCopies + "}",
                                     "comp", "vulkan1.2");
  ExpectAsNative(GetParam(), module, WithoutInt64(module, BothForMetal()).words);
}

TEST_P(Integers, PushConstantsSharedAndPrivateMemoryHoldThem) {
  const Spirv module = GlslWithInt64(std::string(kDeclarations) + R"(
    layout(binding = 1, std430) buffer Out { uint64_t count; uvec2 words; i64vec3 rest[]; } to;
    shared i64vec3 vectors[3];
    const i64vec2 kTable[2] = {i64vec2(1, 2), i64vec2(-5000000000l, 0x123456789abcdefl)};
    i64vec3 global = i64vec3(7, -8, 9);
    void Swap(inout i64vec3 v, out int64_t x) { x = v[ONE]; v = v.zxy; }
    void main() {
      vectors[ONE] = pc.vector; vectors[ONE][TWO] = int64_t(pc.last);
      global.xz += kTable[ONE];
      Swap(vectors[1], to.rest[1].y);
      to.rest[0] = vectors[1]; to.rest[2] = global; to.count = to.rest.length();
      to.words = unpack32(pc.last).yx; to.rest[1].x = pack64(ivec2(to.words));
    })");
  ExpectAsNative(GetParam(), module, WithoutInt64(module, BothForMetal()).words);
}

// Each base lies 2^40 elements before the buffer, so the low word of its index does not lead back.
TEST_P(Integers, IndicesBehindAnAddressKeepAllTheirBits) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability Int64
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %push
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Push Block
    OpMemberDecorate %Push 0 Offset 0
    OpMemberDecorate %Push 1 Offset 8
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %Array ArrayStride 16
    OpDecorate %vector_pointer ArrayStride 16
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %vector = OpTypeVector %ulong 2
    %Array = OpTypeRuntimeArray %vector
    %Block = OpTypeStruct %Array
    %Push = OpTypeStruct %ulong %ulong
    %push_pointer = OpTypePointer PushConstant %Push
    %block_pointer = OpTypePointer PhysicalStorageBuffer %Block
    %vector_pointer = OpTypePointer PhysicalStorageBuffer %vector
    %pointer = OpTypePointer PhysicalStorageBuffer %ulong
    %first = OpConstant %uint 0
    %one = OpConstant %ulong 1
    %index = OpConstant %ulong 0x10000000001
    %distance = OpConstant %ulong 0x100000000000
    %push = OpVariable %push_pointer PushConstant
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %pushed = OpLoad %Push %push
    %in = OpCompositeExtract %ulong %pushed 0
    %out = OpCompositeExtract %ulong %pushed 1
    %before_in = OpISub %ulong %in %distance
    %before_out = OpISub %ulong %out %distance
    %vectors = OpBitcast %vector_pointer %before_in
    %block = OpConvertUToPtr %block_pointer %before_out
    %source = OpPtrAccessChain %pointer %vectors %index %one
    %target = OpAccessChain %pointer %block %first %index %first
    %value = OpLoad %ulong %source Aligned 8
    OpStore %target %value Aligned 8
    OpReturn
    OpFunctionEnd)",
                                "spv1.5");
  const Device& device = Open(GetParam());
  const Buffer in(device, Longs{1, 2, 3, 0x400000004});
  const Buffer out(device, Longs(4));
  ComputePipeline(device, {WithoutInt64(module).words})
      .Run({.push_constants = BytesOf(std::array{in.address(), out.address()})});
  EXPECT_THAT(out.Read<uint64_t>(), ElementsAre(0, 0, 0x400000004, 0));
}

TEST_P(Integers, PassFromVertexBuffersToFragments) {
  const std::string varyings = R"(
    layout(location = 0) flat DIRECTION i64vec3 v3;
    layout(location = 2) flat DIRECTION uint64_t x;
    layout(location = 2, component = 2) flat DIRECTION int64_t beside;
    layout(location = 3) flat DIRECTION u64vec2 v2;
  )";
  const FixResult vertex = WithoutInt64(GlslWithInt64("#define DIRECTION out" + varyings + R"(
    layout(location = 0) in u64vec2 a;
    layout(location = 1) in int64_t b;
    void main() {
      v3 = i64vec3(a, b); x = a.x + a.y; beside = -b; v2 = a.yx;
      gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    })",
                                                      "vert"));
  const FixResult fragment = WithoutInt64(GlslWithInt64("#define DIRECTION in" + varyings + R"(
    layout(location = 0) out uvec4 color;
    void main() {
      u64vec2 pixels[] = {u64vec2(v3.yz), u64vec2(x, beside), v2};
      u64vec2 pixel = pixels[int(gl_FragCoord.x)];
      color = uvec4(unpack32(pixel.x), unpack32(pixel.y));
    })",
                                                        "frag"));
  EXPECT_THAT(vertex.notes, testing::Contains(HasSubstr("(a) at location 0")));
  constexpr uint64_t kX = 0x1ffffffff, kY = 0x500000007, kB = 0x900000001;
  const Device& device = Open(GetParam());
  const Buffer a(device, Longs{kX, kY});
  const Buffer b(device, Longs{kB});
  const Buffer pixels = Draw(device, {.vertex = {vertex.words},
                                      .fragment = {fragment.words},
                                      .width = 3,
                                      .vertex_inputs = {{0, VK_FORMAT_R32G32B32A32_UINT, 0, &a},
                                                        {1, VK_FORMAT_R32G32_UINT, 0, &b}}});
  EXPECT_THAT(pixels.Read<uint64_t>(), ElementsAre(kY, kB, kX + kY, -kB, kY, kX));
}

}  // namespace
}  // namespace spirv_fix_f64::test
