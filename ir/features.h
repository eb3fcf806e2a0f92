#pragma once

#include <set>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Also removes the extensions that then serve no capability, since the device may lack those too.
void RemoveCapabilities(Module& module, const std::set<spv::Capability>& obsolete);

}  // namespace spirv_fix_f64
