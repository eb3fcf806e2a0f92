// Subgroup operations.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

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

}  // namespace
}  // namespace spirv_fix_f64::test
