// Buffers keep their layout, and atomics and barriers their meaning.
#include <cstdlib>

#include "tests/metal/random_layout.h"
#include "tests/webgpu/routes.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

void ExpectSameAsNative(const Spirv& module, const Job& job) {
  const std::vector<Bytes> native = RunOnVulkan(Lavapipe(), module, job);
  EXPECT_TRUE(native != job.buffers);
  EXPECT_EQ(FirstDifference(Route::Run(module, job), native), "");
}

TEST_P(Route, RandomLayoutsMatchVulkan) {
  const char* count = std::getenv("SPIRV_FIX_F64_WEBGPU_SEEDS");
  for (int seed = 0; seed < (count == nullptr ? 10 : std::stoi(count)); ++seed) {
    RandomLayout layout(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + layout.glsl());
    EXPECT_NO_THROW(ExpectSameAsNative(layout.Compile(), SourceAndTarget()));
  }
}

TEST_P(Route, ComputedIndicesAndLengthsFollowAnyLayout) {
  for (const std::string layout : {"std140", "std430", "scalar", "std430, row_major"}) {
    SCOPED_TRACE(layout);
    ExpectSameAsNative(CompileKernel(R"(
      struct Body { float tag; dvec3 position; mat3x2 frame; dmat2x3 axes; };
      layout(binding = 0, LAYOUT) uniform Source { double terms[5]; Body pair[2]; };
      layout(binding = 1, LAYOUT) buffer Target { int count; Body bodies[]; };
      layout(push_constant) uniform Push { float scales[3]; dvec3 shift; };
      void main() {
        int i = int(gl_GlobalInvocationID.x);
        if (i == 0) count = bodies.length();
        bodies[i].tag = scales[i % 3];
        bodies[i].position[i % 3] = terms[i % 5];
        bodies[i].frame[i % 3][i % 2] = pair[i % 2].frame[(i + 1) % 3][(i / 2) % 2];
        bodies[i].axes[i % 2] = i < 32 ? shift : pair[1].axes[i % 2];
      })",
                                     {"-DLAYOUT=" + layout}),
                       {.buffers = SourceAndTarget().buffers,
                        .push_constants = Pack<double>({1.1, 2.1, 3.1, 4.1, 5.1, 6.1, 7.1, 8.1})});
  }
}

TEST_P(Route, AtomicsOnComponentsAndBesideCopiesLoseNothing) {
  ExpectSameAsNative(CompileKernel(R"(
    struct Tally { uvec2 sums; int least; };
    layout(binding = 0) buffer Plain { uint count; int most; uint mixed; };
    layout(binding = 1) buffer Nested { Tally tally; Tally copies[4]; };
    struct Local { bool is_set; uvec3 sums; };
    shared Local local[2];
    void main() {
      uint i = gl_LocalInvocationIndex;
      if (i < 2) local[i] = Local(i == 1, uvec3(i));
      barrier();
      atomicAdd(local[i & 1].sums[i % 3], i);
      atomicAdd(count, 1);
      atomicMax(most, -int(i));
      atomicXor(mixed, i * i * (gl_WorkGroupID.x + 7));
      atomicAdd(tally.sums[i & 1], i);
      atomicMin(tally.least, 9 - int(i));
      memoryBarrierShared();
      barrier();
      if (i == 0) copies[gl_WorkGroupID.x] = Tally(local[1].sums.yz, local[1].is_set ? 5 : 6);
    })"),
                     {.buffers = {Pack<int>({0, -99, 0}), Bytes(80)}, .groups = 4});
}

TEST_P(Route, AtomicsOnDoublesLoseNothing) {
  const Spirv module = CompileKernel(R"(
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    layout(binding = 0) buffer Tally { double most; dvec2 sums[]; };
    shared double own;
    void main() {
      if (gl_LocalInvocationIndex == 0) own = 0;
      barrier();
      double x = gl_GlobalInvocationID.x * 4294967297.0lf;
      atomicMax(most, x);
      atomicAdd(sums[gl_GlobalInvocationID.x & 1].x, x);
      atomicAdd(own, 0.5lf);
      barrier();
      if (gl_LocalInvocationIndex == 0) atomicAdd(sums[0].y, own);
    })");
  constexpr double kUnit = 4294967297;
  EXPECT_THAT(Unpack<double>(Run(module, {.buffers = {Bytes(48)}, .groups = 16})[0]),
              ElementsAre(1023 * kUnit, 0, 511 * 512 * kUnit, 512, 512 * 512 * kUnit, 0));
}

TEST_P(Route, IntegersOf64BitsAreEmulatedToo) {
  ExpectSameAsNative(CompileKernel(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(binding = 0) buffer Source { u64vec3 seeds[]; };
    layout(binding = 1) buffer Target { int64_t results[]; };
    void main() {
      u64vec3 s = seeds[gl_GlobalInvocationID.x];
      uint64_t z = (s.x ^ s.y >> 30) * 0xBF58476D1CE4E5B9ul;
      results[gl_GlobalInvocationID.x] = int64_t(z) / int64_t(s.z >> 20) + int64_t(double(z >> 11) * 0.5);
    })"),
                     SourceAndTarget());
}

TEST_P(Route, ABarrierWorksInAKernelThatIsALoop) {
  const Spirv module = CompileKernel(R"(
    layout(binding = 0) buffer Values { double values[]; };
    shared double ring[64];
    #define STEP precise double y = x * 0.75lf + 0.125lf; x = y;
    #define TWICE(code) { code } { code }
    void main() {
      uint i = gl_LocalInvocationIndex;
      double x = values[gl_GlobalInvocationID.x];
      for (uint round = 0; round < 2 + gl_WorkGroupID.x; ++round) {
        TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(STEP)))))))
        if (i % 3 == round) { x = -x * x; }
        ring[i] = x * double(i);
        barrier();
        x = ring[(i + 1) % 64];
        values[gl_GlobalInvocationID.x] = x;
        barrier();
      }
    })");
  ExpectSameAsNative(module, {.buffers = {Pack(std::vector(128, 0.3))}, .groups = 2});
}

TEST_F(Naga, KeepsTheNamesAndAccessOfABufferThatNeedsNoChange) {
  const NagaOutput output = Through(ForWebGpu(CompileKernel(R"(
    layout(binding = 0) uniform Settings { double rate; uint count; };
    layout(binding = 1) readonly buffer Source { dvec2 points[]; };
    layout(binding = 2) coherent writeonly buffer Target { double sums[]; };
    void main() { sums[count] = points[count].x * rate; })")));
  ASSERT_EQ(output.error, "");
  for (const char* text :
       {"rate: vec2<u32>", "points: array<", "var<storage> ", "var<storage, read_write> "}) {
    EXPECT_THAT(output.wgsl, HasSubstr(text));
  }
  EXPECT_THAT(output.wgsl, Not(HasSubstr("@coherent")));
}

TEST_F(Naga, PrintsABarrierThatNamesNoMemory) {
  const NagaOutput output = Through(ForWebGpu(CompileKernel(R"(
    #extension GL_KHR_memory_scope_semantics : require
    void main() { controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0); })")));
  EXPECT_THAT(output.wgsl, HasSubstr("workgroupBarrier();"));
}

TEST_F(Naga, TakesTheOverridesOfADoubleInHalves) {
  const Spirv module = CompileKernel(R"(
    layout(constant_id = 7) const double rate = 2;
    layout(constant_id = 8) const int count = 3;
    const ivec2 both = ivec2(count * 2, count - 1);
    layout(binding = 0) buffer Values { double values[]; };
    void main() { values[0] = rate * both.x + both.y; })");
  const Job job = {
      .buffers = {Bytes(8)},
      .specialization = {{7, BytesOf(0)}, {32775, BytesOf(0x3FE00000)}, {8, BytesOf(5)}}};
  EXPECT_THAT(Unpack<double>(RunOnVulkan(SwiftShader(), ForWebGpu(module), job)[0]),
              ElementsAre(9));
  const NagaOutput output = Through(ForWebGpu(module));
  ASSERT_EQ(output.error, "");
  EXPECT_THAT(output.wgsl, HasSubstr("@id(32775) override"));
  EXPECT_THAT(
      Unpack<double>(RunOnVulkan(SwiftShader(), output.from_wgsl, {.buffers = {Bytes(8)}})[0]),
      ElementsAre(14));
}

}  // namespace
}  // namespace spirv_fix_f64::test
