// Whole kernels: from Slang, across a subgroup, and too large to inline.
#include <algorithm>
#include <bit>

#include "tests/integers/emulation.h"
#include "tests/support/inlined_size.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

Longs RandomValues(size_t count) {
  Random random(count);
  Longs values(count);
  for (uint64_t& value : values) value = RandomValue(random);
  return values;
}

// The four members of the tally of test_shaders/integers/random-walk.slang.
Longs Walk(uint64_t seed) {
  std::array<uint64_t, 4> s = {};
  for (uint64_t state = seed; uint64_t& word : s) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    word = z ^ (z >> 31);
  }
  const auto next = [&] {
    const uint64_t result = std::rotl(s[1] * 5, 7) * 9;
    s = {s[0] ^ s[3] ^ s[1], s[1] ^ s[2] ^ s[0], s[2] ^ s[0] ^ s[1] << 17,
         std::rotl(s[3] ^ s[1], 45)};
    return result;
  };
  uint64_t start = 1;
  for (uint64_t factor = 279470273; seed != 0; seed >>= 1) {
    if ((seed & 1) != 0) start = start * factor % 4294967291;
    factor = factor * factor % 4294967291;
  }
  auto x = static_cast<int64_t>(start);
  int64_t y = 0;
  uint64_t checksum = 0xcbf29ce484222325;
  double energy = 1;
  for (int64_t step = 1; step <= 200; ++step) {
    const uint64_t draw = next();
    const int64_t stride = static_cast<int64_t>(draw) / (step << 20);
    if (draw % 5 == 0) x += stride;
    if (draw % 5 == 1) y -= stride;
    if (draw % 5 == 2) std::tie(x, y) = std::pair(y / 3, x / 3);
    if (draw % 5 == 3) x = std::max(x, -std::abs(stride));
    if (draw % 5 == 3) y = std::max(y, -std::abs(stride));
    if (draw % 5 == 4) energy *= static_cast<double>(next() >> 11) * 0x1p-53;
    checksum = (checksum ^ x) * 0x100000001b3;
  }
  return {static_cast<uint64_t>(x), static_cast<uint64_t>(y), checksum,
          std::bit_cast<uint64_t>(energy)};
}

void ExpectWalksAsOnCpu(const Driver& driver, const Options& options) {
  const Spirv module = LoadShader(SourcePath("test_shaders/integers/random-walk.spv"));
  const Longs seeds = RandomValues(256);
  Longs expected;
  for (const uint64_t seed : seeds) std::ranges::copy(Walk(seed), std::back_inserter(expected));
  EXPECT_EQ(
      RunCompute<uint64_t>(driver, WithoutInt64(module, options).words, seeds, expected.size(), 8),
      expected);
}

TEST_P(Integers, SlangsMonteCarloWalkMatchesTheCpu) {
  Options options;
  options.emulate_f64 = true;
  options.msl.emplace();
  ExpectWalksAsOnCpu(GetParam(), options);
}

TEST(Integer, SlangsMonteCarloWalkMatchesTheCpuOnNativeDoubles) {
  for (const Driver& driver : DriversWithDoubles()) ExpectWalksAsOnCpu(driver, {});
}

TEST(Integer, ThoseThatOnlyCarryDoublesGoWithThem) {
  const Spirv module = LoadShader(SourcePath("test_shaders/integers/byte-buffer.spv"));
  Options options;
  options.emulate_f64 = true;
  std::vector<double> inputs = {1.5, 2.25, 0.1, -1e-9};
  inputs.resize(512);
  for (const Spirv& input : {module, fix(module).words}) {
    const FixResult result = fix(input, options);
    ASSERT_TRUE(result.emulated_i64) << result.error;
    const std::vector<double> sums = RunCompute<double>(SwiftShader(), result.words, inputs, 256);
    EXPECT_EQ(sums[0], 3.75);
    EXPECT_EQ(sums[1], 0.1 - 1e-9);
  }
  options.allow_int64 = true;
  EXPECT_THAT(Disassemble(fix(module, options).words), HasSubstr("OpCapability Int64"));
}

TEST(Integer, ThoseThatComputeStayUnlessAskedFor) {
  Options options;
  options.emulate_f64 = true;
  const FixResult result = fix(GlslWithInt64(R"(
    layout(binding = 0) buffer Data { double x; };
    void main() { x = uint64BitsToDouble(doubleBitsToUint64(x) + 1); })"),
                               options);
  EXPECT_FALSE(result.emulated_i64);
  EXPECT_THAT(Disassemble(result.words), HasSubstr("OpCapability Int64"));
}

TEST_P(Integers, SubgroupsCombineAndExchangeThem) {
  constexpr size_t kOutputs = 14;
  const Spirv module = GlslWithInt64(R"(
    #extension GL_EXT_shader_subgroup_extended_types_int64 : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_vote : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer In { uint64_t inputs[]; };
    layout(binding = 1) buffer Out { uint64_t outputs[][14]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      uint64_t x = inputs[i], neighbour = subgroupShuffleXor(u64vec2(0, x), 1).y;
      outputs[i][0] = gl_SubgroupSize;
      if (i % 4 == 1) return;
      uint64_t first = subgroupBroadcastFirst(x);
      outputs[i] = uint64_t[](gl_SubgroupSize, neighbour, first, subgroupAdd(u64vec2(1, x)).y,
          subgroupExclusiveAdd(x), subgroupInclusiveMul(x | 1), subgroupExclusiveMin(x),
          subgroupMax(x), subgroupMin(int64_t(x)), subgroupExclusiveMax(int64_t(x)),
          subgroupInclusiveXor(x), subgroupExclusiveAnd(x),
          uint64_t(subgroupAllEqual(first | 0x7fful << 52)),
          uint64_t(subgroupAllEqual(uint64_t(i & 2) << 62)));
    })");
  const Longs x = RandomValues(32);
  const Longs results =
      RunCompute<uint64_t>(GetParam(), WithoutInt64(module).words, x, x.size() * kOutputs);
  const size_t size = results[0];
  for (size_t i = 0; i < x.size(); ++i) {
    if (i % 4 == 1) continue;
    const size_t first = i - i % size;
    uint64_t sum = 0, before = 0, product = 1, least = UINT64_MAX, most = 0, odd = 0;
    uint64_t common = UINT64_MAX;
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (size_t j = first; j < first + size; ++j) {
      if (j % 4 == 1) continue;
      sum += x[j];
      most = std::max(most, x[j]);
      lowest = std::min(lowest, static_cast<int64_t>(x[j]));
      if (j > i) continue;
      product *= x[j] | 1;
      odd ^= x[j];
      if (j == i) continue;
      before += x[j];
      common &= x[j];
      least = std::min(least, x[j]);
      highest = std::max(highest, static_cast<int64_t>(x[j]));
    }
    EXPECT_THAT(std::span(results).subspan(i * kOutputs, kOutputs),
                testing::ElementsAre(size, x[i ^ 1], x[first], sum, before, product, least, most,
                                     lowest, highest, odd, common, 1, 0))
        << "invocation " << i;
  }
}

TEST(Integer, AKernelOfManyDivisionsBecomesALoop) {
  constexpr int kSteps = 150;
  std::string steps;
  for (int i = 0; i < kSteps; ++i) steps += "x = Stir(x, " + std::to_string(i % 60) + ");";
  const Spirv module =
      WithoutInt64(GlslWithInt64(R"(
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer In { uint64_t inputs[]; };
    layout(binding = 1) buffer Out { uint64_t outputs[]; };
    uint64_t Stir(uint64_t x, int shift) { return x + ~x / (x >> shift | 1) + x % 1000003; }
    void main() { uint64_t x = inputs[gl_LocalInvocationIndex];)" +
                                 steps + "outputs[gl_LocalInvocationIndex] = x; }"))
          .words;
  EXPECT_LT(SizeAfterInlining(module).instructions, 30'000);
  const Longs inputs = RandomValues(32);
  Longs expected = inputs;
  for (uint64_t& x : expected) {
    for (int i = 0; i < kSteps; ++i) x += ~x / (x >> i % 60 | 1) + x % 1000003;
  }
  EXPECT_EQ(RunCompute<uint64_t>(SwiftShader(), module, inputs, inputs.size()), expected);
}

}  // namespace
}  // namespace spirv_fix_f64::test
