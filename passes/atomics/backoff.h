// Failed attempts on one address take as long as the one that succeeds. So n invocations that all
// try again at once need n^2/2 turns, and on a large GPU they outlast the driver's watchdog.
#pragma once

#include <tuple>

#include "ir/traced.h"

namespace spirv_fix_f64::atomics {

// A pause is some trips of the atomic's own loop. A loop of its own would count against the limit
// of an older lavapipe even where nobody pauses.
struct Backoff {
  TracedWord failures;
  TracedWord trips_to_wait;
  // Spreads the pauses. Stirring it is what takes the time.
  TracedWord noise;
  auto Fields() { return std::tie(failures, trips_to_wait, noise); }

  Backoff AfterFailure(TracedWord more_noise) const;
  Backoff AfterIdleTrip() const;
};

}  // namespace spirv_fix_f64::atomics
