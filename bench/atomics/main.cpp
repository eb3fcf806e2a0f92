// Times atomic sums of doubles in each form, beside the driver's own on 64-bit integers, on the GPU
// that the loader finds. It fails if a sum is wrong.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <numeric>
#include <stdexcept>

#include "spirv-fix-f64/fix.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

constexpr int kRuns = 3;

Spirv Kernel(const std::string& type) {
  return CompileGlsl(R"(#version 450
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_int64 : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #define T )" + type +
                     R"(
    layout(local_size_x = 256) in;
    layout(binding = 0) buffer Tallies { T bins[]; };
    void main() {
      uint hash = gl_GlobalInvocationID.x * 2654435761u;
      atomicAdd(bins[(hash >> 12) % bins.length()], T(1));
    })");
}

template <class T>
void PrintRow(const Device& device, const char* name, const Spirv& code) {
  const ComputePipeline pipeline(device, {code});
  std::printf("| %s |", name);
  for (const size_t count : {1, 16, 4096}) {
    // The first fills an H100.
    const uint32_t groups = count == 1 ? 1024 : 4096;
    const uint32_t sums = groups * 256;
    const Buffer bins(device, count * sizeof(T), Memory::kDevice);
    double best = pipeline.Run({.buffers = Bind(bins)}, groups);
    for (int run = 1; run < kRuns; ++run) {
      best = std::min(best, pipeline.Run({.buffers = Bind(bins)}, groups));
    }
    const std::vector<T> totals = bins.Read<T>();
    const T total = std::accumulate(totals.begin(), totals.end(), T{});
    if (total != T{1} * sums * kRuns)
      throw std::runtime_error("the total is " + std::to_string(total));
    std::printf(" %.3g |", sums / best / 1e6);
  }
  std::puts("");
}

void Main() {
  const Device& device = Open(DefaultGpu());
  const bool has_int64 = device.features().shaderInt64;
  std::printf("%s\nMillions of sums a second, into 1 bin, 16 and 4,096:\n",
              device.description().c_str());
  if (has_int64) PrintRow<uint64_t>(device, "The driver's sum of integers", Kernel("uint64_t"));
  const Spirv doubles = Kernel("double");
  const auto print = [&](const char* name, bool emulates, bool uses_int64) {
    if ((!emulates && !device.features().shaderFloat64) || (uses_int64 && !has_int64)) return;
    Options options;
    options.emulate_f64 = emulates;
    options.atomics = {{.integers = uses_int64}, {}};
    const FixResult result = fix(doubles, options);
    if (!result.ok()) throw std::runtime_error(result.error);
    PrintRow<double>(device, name, result.words);
  };
  print("Native doubles, 64-bit atomics", false, true);
  print("Native doubles, the lock", false, false);
  print("Emulated doubles, 64-bit atomics", true, true);
  print("Emulated doubles, the lock", true, false);
}

}  // namespace
}  // namespace spirv_fix_f64::test

int main() {
  try {
    spirv_fix_f64::test::Main();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-atomics: %s\n", error.what());
    return 1;
  }
}
