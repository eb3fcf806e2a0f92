// Workgroup variables as threadgroup variables.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::Each;
using testing::HasSubstr;

TEST(MetalWorkgroup, BlocksThatOverlapAreRefused) {
  const auto with_second_at = [](const std::string& offset) {
    return CompileKernel(R"(
#extension GL_EXT_shared_memory_block : require
shared First { double first[2]; };
shared Second { layout(offset = )" +
                             offset + R"() double second; };
void main() { second = first[1]; })",
                         {"--target-env", "vulkan1.2"});
  };
  EXPECT_EQ(Refusal(with_second_at("16")), "");
  EXPECT_THAT(Refusal(with_second_at("8")), HasSubstr("workgroup blocks overlap"));
}

// The stand-in's threadgroups share their memory, so each finds what the one before it left.
TEST(MetalWorkgroup, InitializersZeroEveryKindOfVariable) {
  const std::string source = R"(
#extension GL_EXT_null_initializer : require
struct Tally { uint count; dvec3 sums[3]; bool seen; };
shared double few[5] = {};
shared double many[100][2] = {};
shared dmat2 matrix = {};
shared Tally tally = {};
shared uint arrivals = {};
layout(binding = 0) buffer Sums { double sums[]; };
void main() {
  uint i = gl_LocalInvocationID.x, threads = gl_WorkGroupSize.x;
  double sum = few[i % 5] + matrix[1][i & 1] + tally.count + tally.sums[i % 3].z + uint(tally.seen);
  for (uint j = i; j < 100; j += threads) sum += many[j][0] + many[j][1];
  atomicAdd(arrivals, 1);
  barrier();
  sums[gl_GlobalInvocationID.x] = sum + double(arrivals) / threads;
  if (i != 0) return;
  for (uint j = 0; j < 100; ++j) few[j % 5] = many[j][0] = many[j][1] = 1;
  matrix = dmat2(1, 2, 3, 4);
  tally = Tally(1, dvec3[](dvec3(1), dvec3(2), dvec3(3)), true);
})";
  for (const char* environment : {"vulkan1.0", "vulkan1.3"}) {
    for (const char* size : {"local_size_x = 8", "local_size_x = 8, local_size_x_id = 0"}) {
      const Spirv module =
          CompileGlsl(std::string("#version 450\nlayout(") + size + ") in;" + source, "comp",
                      {"--target-env", environment});
      const Job job = {.buffers = {Bytes(3 * 8 * sizeof(double))}, .groups = 3};
      EXPECT_THAT(Unpack<double>(RunOnStandIn(Translate(module).msl, job, kStrict)[0]), Each(1))
          << environment << ", " << size;
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
