// Builds and runs one pipeline. Each needs a process of its own, for its peak memory and because
// the driver may crash or never finish.
#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <string>

namespace spirv_fix_f64::bench {

struct Measurement {
  double build_seconds = 0;
  double run_seconds = 0;
  double megabytes = 0;
  // Of the results.
  size_t hash = 0;
};

std::ostream& operator<<(std::ostream& stream, const Measurement& measurement);
std::istream& operator>>(std::istream& stream, Measurement& measurement);

// `driver` is "gpu", "swiftshader", or "lavapipe" for the newest there is.
Measurement Measure(const std::string& driver, const std::filesystem::path& module, size_t groups);

}  // namespace spirv_fix_f64::bench
