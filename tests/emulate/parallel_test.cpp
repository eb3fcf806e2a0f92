// Subgroup operations and atomics.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr char kSubgroupExtensions[] = R"(
  #extension GL_KHR_shader_subgroup_arithmetic : require
  #extension GL_KHR_shader_subgroup_ballot : require
  #extension GL_KHR_shader_subgroup_clustered : require
  #extension GL_KHR_shader_subgroup_shuffle : require
  #extension GL_KHR_shader_subgroup_vote : require
)";

std::vector<double> Values() {
  std::vector<double> values(kGroupSize);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<double>(i) + 1) * 3;
  return values;
}

TEST_P(Emulated, SubgroupsCombineTheActiveInvocationsInOrder) {
  const Kernel kernel = {1, 7, R"(
      double x = arg(0);
      put(double(gl_SubgroupSize));
      if (gl_LocalInvocationIndex % 3 == 1) return;
      put(subgroupAdd(dvec2(1, x))); put(subgroupInclusiveMul(x)); put(subgroupExclusiveAdd(x));
      put(subgroupExclusiveMin(x)); put(subgroupMax(x));)",
                         kSubgroupExtensions};
  const std::vector<double> x = Values();
  const auto results = kernel.Run(GetParam(), {EmulateForMetal(kernel.Compile()).words}, x);
  const auto size = static_cast<size_t>(results[0]);
  std::vector<double> expected;
  for (size_t i = 0; i < x.size(); ++i) {
    double count = 0, sum = 0, product = 1, before = 0, least = kInfinity, most = -kInfinity;
    for (size_t j = i - i % size; j < i - i % size + size && i % 3 != 1; ++j) {
      if (j % 3 == 1) continue;
      count += 1;
      sum += x[j];
      most = std::max(most, x[j]);
      if (j <= i) product *= x[j];
      if (j < i) before += x[j];
      if (j < i) least = std::min(least, x[j]);
    }
    expected.insert(expected.end(), {results[0], count, sum, product, before, least, most});
    if (i % 3 == 1) std::fill(expected.end() - 6, expected.end(), 0);
  }
  EXPECT_TRUE(AreSame(results, expected));
}

TEST_P(Emulated, SubgroupsExchangeAndCompareDoubles) {
  const Kernel kernel = {1, 9, R"(
      double x = arg(0), first = subgroupBroadcastFirst(x);
      put(double(gl_SubgroupSize)); put(first); put(subgroupShuffleXor(dvec2(x, -x), 1));
      put(subgroupAllEqual(dvec2(first))); put(subgroupAllEqual(dvec2(first, x)));
      put(subgroupAllEqual(x * 0)); put(subgroupAllEqual(sqrt(-abs(first))));
      put(subgroupAllEqual(double(gl_LocalInvocationIndex)));)",
                         kSubgroupExtensions};
  const std::vector<double> x = Values();
  const auto results = kernel.Run(GetParam(), {EmulateForMetal(kernel.Compile()).words}, x);
  std::vector<double> expected;
  for (size_t i = 0; i < x.size(); ++i) {
    const double first = x[i - i % static_cast<size_t>(results[0])];
    expected.insert(expected.end(), {results[0], first, x[i ^ 1], -x[i ^ 1], 1, 0, 1, 0, 0});
  }
  EXPECT_TRUE(AreSame(results, expected));
}

TEST_P(Emulated, SubgroupsCombineOnTheirOwnSideOfACallThatDiscards) {
  const Spirv vertex = Glsl(R"(void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })",
                            "vert");
  const Spirv fragment = Glsl(std::string(kSubgroupExtensions) + R"(
    layout(location = 0) out vec4 counts;
    void KeepFirstColumn() { if (gl_FragCoord.x > 1) discard; }
    void main() {
      counts.xy = vec2(subgroupAdd(1.0lf), subgroupAdd(1u));
      KeepFirstColumn();
      counts.zw = vec2(subgroupAdd(1.0lf), subgroupAdd(1u));
    })",
                              "frag");
  const auto counts =
      Draw(Open(GetParam()),
           {.vertex = {vertex}, .fragment = {Emulate(fragment).words}, .width = 2, .height = 2})
          .Read<float>();
  EXPECT_EQ(counts[0], counts[1]);
  EXPECT_EQ(counts[2], counts[3]);
}

TEST(Subgroups, ClustersCountEqualValuesEach) {
  const Kernel kernel = {1, 1, "put(subgroupClusteredAdd(arg(0), 4));", kSubgroupExtensions};
  const Spirv module = Emulate(kernel.Compile()).words;
  std::vector<double> x = Values();
  for (double& value : x) value = std::round(value / 2) * (1 + 0x1p-40);
  std::vector<double> expected(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    expected[i] = std::accumulate(&x[i & ~3U], &x[i & ~3U] + 4, -0.0);
  }
  // Neither SwiftShader nor Debian 12's lavapipe has clusters.
  for (const Driver& driver : DriversWithDoubles()) {
    if (driver.name == Lavapipe().name) continue;
    EXPECT_TRUE(AreSame(kernel.Run(driver, {module}, x), expected)) << driver;
  }
}

constexpr char kAtomicExtensions[] = R"(
  #extension GL_EXT_shader_atomic_float : require
  #extension GL_EXT_shader_atomic_float2 : require
  #extension GL_EXT_shader_atomic_int64 : require
  #extension GL_EXT_buffer_reference : require
)";

TEST_P(EmulatedWithInt64, AtomicsLoseNoUpdate) {
  const Spirv module = Glsl(std::string(kAtomicExtensions) + R"(
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer In { double x[]; };
    layout(binding = 1) buffer Out { dvec2 sums; double least, most, swapped, pointed; uint64_t n; };
    layout(buffer_reference) buffer Pointer { double values[]; };
    layout(push_constant) uniform Constants { Pointer pointer; };
    shared double partial;
    void main() {
      uint i = gl_GlobalInvocationID.x;
      partial = 0;
      barrier();
      atomicAdd(partial, x[i]);
      barrier();
      if (gl_LocalInvocationIndex == 0) atomicAdd(pointer.values[5], partial);
      atomicAdd(sums[i % 2], x[i]);
      atomicAdd(sums[i % 2], x[i]);
      atomicMin(least, x[i]);
      atomicMax(most, x[i]);
      atomicExchange(swapped, 0.1lf);
      atomicAdd(n, 0ul);
    })",
                            "comp", {"--target-env", "vulkan1.2"});
  constexpr double kUnit = 1 + 0x1p-30;
  std::vector<double> x(256);
  for (size_t i = 0; i < x.size(); ++i) x[i] = (static_cast<double>(i) - 100) * kUnit;
  const Device& device = Open(GetParam());
  const Buffer in(device, x);
  const Buffer out(device, 7 * sizeof(double));
  ComputePipeline(device, {Emulate(module).words})
      .Run({.buffers = Bind(in, out), .push_constants = BytesOf(out.address())}, 8);
  EXPECT_TRUE(AreSame(out.Read<double>(), {2 * 3456 * kUnit, 2 * 3584 * kUnit, x.front(), x.back(),
                                           0.1, 7040 * kUnit, 0}));
}

TEST(Atomics, AreRefusedWithoutIntegerAtomicsOf64Bits) {
  EXPECT_THAT(RefusalOf(Glsl(std::string(kAtomicExtensions) + R"(
    layout(binding = 0) buffer Data { double sum; };
    void main() { atomicAdd(sum, 1.0lf); })")),
              testing::AllOf(HasSubstr("OpAtomicFAddEXT"), HasSubstr("Int64Atomics")));
}

}  // namespace
}  // namespace spirv_fix_f64::test
