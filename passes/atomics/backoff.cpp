#include "passes/atomics/backoff.h"

#include <cstdint>

namespace spirv_fix_f64::atomics {
namespace {

// A subgroup alone, all of it on one double, may fail as often.
constexpr uint32_t kFreeFailures = 32;
// Pauses grow as the square of their number, up to this one. That spreads out the 270,000
// invocations of an H100.
constexpr uint32_t kMostPauses = 256;
// So that a pause takes few trips on a driver that limits them.
constexpr int kStepsInATrip = 16;

}  // namespace

Backoff Backoff::AfterFailure(TracedWord more_noise) const {
  const TracedWord pauses = Min(Max(failures, kFreeFailures) - kFreeFailures, kMostPauses);
  // Fibonacci hashing, whose top bits are the share of the longest pause.
  const TracedWord hash = (noise + more_noise + failures) * 0x9E3779B1;
  return {failures + 1, pauses * pauses * (hash >> 24) >> 8, hash};
}

Backoff Backoff::AfterIdleTrip() const {
  TracedWord stirred = noise;
  for (int step = 0; step < kStepsInATrip; ++step) stirred = stirred * stirred + trips_to_wait;
  return {failures, trips_to_wait - 1, stirred};
}

}  // namespace spirv_fix_f64::atomics
