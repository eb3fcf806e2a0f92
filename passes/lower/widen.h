#pragma once

#include <span>

#include "passes/definitions.h"
#include "passes/sites.h"

namespace spirv_fix_f64 {

// Repeats on doubles what led to each of the Site::Kind::kNarrowed `sites`, which then copies that
// result. The new math calls are still to be lowered. False if ids ran out.
bool WidenSites(spvtools::opt::IRContext& context, std::span<const Site> sites,
                const Definitions& definitions);

}  // namespace spirv_fix_f64
