// Decides whether a module needs a fix, and makes it once for the whole process.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "spirv-fix-f64/fix.h"
#include "tools/layer/settings.h"

namespace spirv_fix_f64::layer {

// Null if the module goes to the driver as it is. Throws if it is illegal or needs emulation, and
// cannot be fixed.
std::shared_ptr<const FixResult> FixIfNeeded(std::span<const uint32_t> module,
                                             const Settings& settings);

}  // namespace spirv_fix_f64::layer
