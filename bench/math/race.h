// Runs every side on the same inputs, and measures speed and error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/math/side.h"
#include "bench/math/workloads.h"

namespace spirv_fix_f64::bench {

struct Contestant {
  std::string name;
  std::unique_ptr<Side> side;
};

struct Score {
  double calls_per_second = 0;
  Timing timing = {};
  std::vector<double> results = {};
  // For one call of a function, against MPFR.
  std::optional<double> worst_ulp = {};
  // From the first contestant's results, as a fraction of the largest of those.
  double difference = 0;
};

// One kernel on one range.
struct Heat {
  const Workload* workload;
  size_t range;
  bool is_loop;
  std::vector<std::optional<Score>> scores;  // By contestant.
};

// Each score keeps its first `samples` results, from which its errors are computed.
std::vector<Heat> Race(const std::vector<Workload>& workloads,
                       const std::vector<Contestant>& contestants, const Size& size,
                       size_t samples);

}  // namespace spirv_fix_f64::bench
