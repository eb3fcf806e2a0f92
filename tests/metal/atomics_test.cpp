// Atomics on doubles need nothing of Metal but relaxed atomics on words.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"

namespace spirv_fix_f64::test {
namespace {

TEST(MetalAtomics, OnDoublesLoseNoUpdateEvenIfTheSpirvUsesInt64) {
  const Spirv module = CompileKernel(R"(
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(binding = 0) buffer Tallies { dvec2 sums; double most, total; };
shared double partial;
void main() {
  uint i = gl_LocalInvocationID.x;
  if (i == 0) partial = 0;
  barrier();
  for (int k = 0; k < 100; ++k) {
    atomicAdd(sums[i % 2], 1.0lf + 1.0lf / 4294967296.0lf);
    atomicMax(most, atomicAdd(partial, 0.5lf));
  }
  barrier();
  if (i == 0) atomicAdd(total, partial);
})");
  Options options;
  options.msl.emplace();
  options.allow_int64_atomics = true;
  const auto buffers =
      RunOnStandIn(Fix(module, options).msl, {.buffers = {Bytes(32)}, .groups = 3});
  constexpr double kSum = 9600 * (1 + 0x1p-32);
  EXPECT_THAT(Unpack<double>(buffers[0]), testing::ElementsAre(kSum, kSum, 3199.5, 9600));
}

}  // namespace
}  // namespace spirv_fix_f64::test
