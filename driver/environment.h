#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <string>

#include "ir/release.h"

namespace spirv_fix_f64 {

// These throw if there is none.
spv_target_env NamedEnvironment(const std::string& name);
spv_target_env UniversalEnvironment(uint32_t version_word);

}  // namespace spirv_fix_f64
