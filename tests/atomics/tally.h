// Runs test_shaders/kernels/tally.slang, and checks its tallies.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

inline Spirv TallyKernel() { return LoadShader(SourcePath("test_shaders/kernels/tally.spv")); }

inline void ExpectRightTallies(const Device& device, const Spirv& code, uint32_t particles) {
  struct Account {
    double collisions, track_length, uncollided, longest_flight;
  };
  constexpr int kCells = 16;
  const Buffer tallies(device, (kCells + 3) * sizeof(double));
  const Buffer accounts(device, particles * sizeof(Account));
  ComputePipeline(device, {code}).Run({.buffers = Bind(tallies, accounts)}, particles / 256);

  Account all = {};
  for (const Account& one : accounts.Read<Account>()) {
    all = {all.collisions + one.collisions, all.track_length + one.track_length,
           all.uncollided + one.uncollided, std::max(all.longest_flight, one.longest_flight)};
  }
  const std::vector<double> found = tallies.Read<double>();
  EXPECT_EQ(std::accumulate(found.begin(), found.begin() + kCells, 0.0), all.collisions);
  EXPECT_THAT(std::vector(found.begin() + kCells, found.end()),
              testing::ElementsAre(all.track_length, all.uncollided, all.longest_flight));
  // The slab is four mean free paths thick. The bound is four standard deviations.
  const double uncollided = particles * std::exp(-4.0);
  EXPECT_NEAR(all.uncollided, uncollided, 4 * std::sqrt(uncollided));
}

}  // namespace spirv_fix_f64::test
