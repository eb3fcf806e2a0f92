// Specialization constants as function constants.
#include <gmock/gmock.h>

#include <regex>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;

TEST(MetalConstants, AreSetAsTheCommentSays) {
  const std::string msl = Translate(CompileKernel(R"(
layout(constant_id = 3) const double kScale = 0.1LF;
layout(constant_id = 4) const int kSize = 2;
layout(binding = 0) buffer Values { double values[kSize]; };
void main() { values[0] = kScale; })"))
                              .msl;
  EXPECT_THAT(msl, AllOf(ContainsRegex(R"(constant 3 +function_constant\(3\) +the low 32)"),
                         ContainsRegex(R"(constant 3 +function_constant\(32771\) +the high 32)"),
                         ContainsRegex("constant 4 +macro SPIRV_CROSS_CONSTANT_ID_4 +kSize")));
  Job job = {.buffers = {Bytes(16)}};
  EXPECT_EQ(Unpack<double>(RunOnStandIn(msl, job, kStrict)[0])[0], 0.1);
  const auto halves = Unpack<uint32_t>(BytesOf(-1e-200));
  job.specialization = {{3, BytesOf(halves[0])}, {32771, BytesOf(halves[1])}};
  EXPECT_EQ(Unpack<double>(RunOnStandIn(msl, job, kStrict)[0])[0], -1e-200);
}

TEST(MetalConstants, MayHaveNamesThatMetalTakes) {
  const Spirv module = CompileKernel(R"(
layout(constant_id = 0) const double bias = 1.5LF;
layout(constant_id = 1) const double M_PI = 3.25LF;
layout(constant_id = 2) const int level = 1;
layout(constant_id = 3) const double DBL_EPSILON = 0.125LF;
layout(constant_id = 4) const uint kTaken = 4;
layout(constant_id = 5) const uint kTaken_tmp = 5;
const int saturate = level + 1;
layout(binding = 0) buffer Values { double INT_MAX[]; };
void main() {
  double M_PI_H = DBL_EPSILON;
  INT_MAX[0] = bias; INT_MAX[level] = M_PI; INT_MAX[saturate] = M_PI_H;
  INT_MAX[4] = kTaken * 10 + kTaken_tmp;
})");
  const Job job = {.buffers = {Bytes(40)}, .specialization = {{2, BytesOf(2)}}};
  EXPECT_THAT(Unpack<double>(RunOnStandIn(Translate(module).msl, job, kStrict)[0]),
              ElementsAre(1.5, 0, 3.25, 0.125, 45));
}

// glslang takes only small ids.
Spirv WithIds(const Spirv& module, const std::map<int, uint32_t>& ids) {
  std::string text = Disassemble(module);
  for (const auto& [small, large] : ids) {
    const std::string old = "SpecId " + std::to_string(small) + "\n";
    text.replace(text.find(old), old.size(), "SpecId " + std::to_string(large) + "\n");
  }
  return Assemble(text);
}

TEST(MetalConstants, GetIndicesWithinTheLimit) {
  const Spirv module = CompileKernel(R"(
layout(constant_id = 0) const double kHighHalfTooLarge = 0;
layout(constant_id = 1) const uint kLast = 0;
layout(constant_id = 2) const uint kTooLarge = 0;
layout(constant_id = 3) const uint kSameId = 0;
layout(constant_id = 4) const int kSize = 4;
layout(binding = 0) buffer Values { double values[kSize]; };
void main() {
  values[0] = kHighHalfTooLarge; values[1] = kLast; values[2] = kTooLarge; values[3] = kSameId;
})");
  const std::string msl =
      Translate(WithIds(module, {{0, 40000}, {1, 65535}, {2, 65536}, {3, 65536}, {4, 100000}})).msl;
  const auto index = [&](const std::string& row) {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(msl, match, std::regex(row))) << row;
    return static_cast<uint32_t>(std::stoul(match[1]));
  };
  const auto halves = Unpack<uint32_t>(BytesOf(0.1));
  const Job job = {
      .buffers = {Bytes(32)},
      .specialization = {
          {40000, BytesOf(halves[0])},
          {index(R"(constant 40000 +function_constant\((\d+)\) +the high)"), BytesOf(halves[1])},
          {65535, BytesOf(7)},
          {index(R"(constant 65536 +function_constant\((\d+)\))"), BytesOf(8)}}};
  EXPECT_THAT(Unpack<double>(RunOnStandIn(msl, job, kStrict)[0]), ElementsAre(0.1, 7, 8, 8));
  EXPECT_THAT(msl, ContainsRegex("constant 100000 +macro SPIRV_CROSS_CONSTANT_ID_100000"));
}

TEST(MetalConstants, ADoubleStaysWholeBesideInt64) {
  const Spirv module = CompileKernel(R"(
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 3) const double bias = 0.1LF;
layout(binding = 0) buffer Values { double value; uint64_t bits; };
void main() { value = bias; bits = 1; })");
  const Job job = {.buffers = {Bytes(16)}, .specialization = {{3, BytesOf(-1e-200)}}};
  EXPECT_EQ(Unpack<double>(RunOnStandIn(Translate(module).msl, job, kStrict)[0])[0], -1e-200);
}

TEST(MetalConstants, TheSizeOfAnArrayMovesNoMemberAfterIt) {
  const Spirv module = CompileKernel(R"(
layout(constant_id = 0) const int kSize = 4;
layout(binding = 0) buffer Values { double first[kSize]; double after; };
void main() { first[kSize - 1] = 1; after = 2; })");
  EXPECT_THAT(Unpack<double>(RunOnStandIn(Translate(module).msl, {.buffers = {Bytes(40)}},
                                          {"-DSPIRV_CROSS_CONSTANT_ID_0=2"})[0]),
              ElementsAre(0, 1, 0, 0, 2));
}

TEST(MetalConstants, TheWorkgroupSizeMaySizeAnArray) {
  for (const char* environment : {"vulkan1.1", "vulkan1.3"}) {
    const Spirv module = CompileGlsl(R"(#version 450
layout(local_size_x = 4, local_size_x_id = 5) in;
layout(binding = 0) buffer Values { double values[]; };
shared double kept[gl_WorkGroupSize.x + 1];
void main() {
  uint i = gl_LocalInvocationIndex;
  kept[i] = values[i];
  barrier();
  values[i] = kept[kept.length() - 2 - i];
})",
                                     "comp", {"--target-env", environment});
    const std::string msl = Translate(module).msl;
    EXPECT_THAT(msl, ContainsRegex("constant 5 +macro SPIRV_CROSS_CONSTANT_ID_5"));
    EXPECT_THAT(Unpack<double>(RunOnStandIn(msl, {.buffers = {Pack<double>({1, 2, 3, 4})}})[0]),
                ElementsAre(4, 3, 2, 1));
  }
}

TEST(MetalConstants, ALengthFromAComputedVectorIsRefusedByName) {
  const Spirv module = CompileGlsl(R"(#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer Values { double value; };
const uvec3 kTwice = gl_WorkGroupSize + gl_WorkGroupSize;
shared double kept[kTwice.y];
void main() { value = kept[1]; })");
  EXPECT_THAT(Refusal(module), testing::HasSubstr("from a vector of specialization constants"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
