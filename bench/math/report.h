#pragma once

#include <ostream>

#include "bench/math/race.h"

namespace spirv_fix_f64::bench {

// The contestant that the others are measured against, if it takes part.
inline constexpr const char* kPeerName = "CUDA";

void PrintMarkdown(std::ostream& out, const std::vector<Contestant>& contestants,
                   const std::vector<Heat>& heats);

// One line for each score.
void PrintTsv(std::ostream& out, const std::vector<Contestant>& contestants,
              const std::vector<Heat>& heats);

// Names each result that is wrong, which makes its timing void. Returns whether there was any.
bool PrintFaults(std::ostream& out, const std::vector<Contestant>& contestants,
                 const std::vector<Heat>& heats);

}  // namespace spirv_fix_f64::bench
