#include "bench/builds/measure.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "tests/support/large_kernels.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::bench {

using test::Buffer, test::ComputePipeline, test::Device, test::Memory;

std::ostream& operator<<(std::ostream& stream, const Measurement& measurement) {
  return stream << measurement.build_seconds << ' ' << measurement.run_seconds << ' '
                << measurement.megabytes << ' ' << measurement.hash;
}

std::istream& operator>>(std::istream& stream, Measurement& measurement) {
  return stream >> measurement.build_seconds >> measurement.run_seconds >> measurement.megabytes >>
         measurement.hash;
}

Measurement Measure(const std::string& driver, const std::filesystem::path& module, size_t groups) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);
  const Device& device = test::Open(driver == "gpu"           ? test::DefaultGpu()
                                    : driver == "swiftshader" ? test::SwiftShader()
                                                              : test::DriversWithDoubles().back());
  const Buffer in(device, test::LargeKernelInputs(groups), Memory::kDevice);
  const Buffer out(device, groups * test::kLargeKernelGroup * sizeof(double), Memory::kDevice);
  const ComputePipeline pipeline(device, {test::ReadSpirv(module)});
  const auto run = [&] { return pipeline.Run({.buffers = test::Bind(in, out)}, groups); };
  const double first = run();
  // Lavapipe generates its machine code at the first dispatch.
  const bool builds_late = device.description().starts_with("llvmpipe");
  double best = builds_late ? run() : first;
  for (int i = 0; i < 4 && best < 0.1; ++i) best = std::min(best, run());

  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  const std::vector<char> results = out.Read<char>();
  return {.build_seconds = pipeline.compile_seconds() + (builds_late ? first - best : 0),
          .run_seconds = best,
          .megabytes = static_cast<double>(usage.ru_maxrss) * 1024e-6,
          .hash = std::hash<std::string_view>()({results.data(), results.size()})};
}

}  // namespace spirv_fix_f64::bench
