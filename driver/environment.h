#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <string>

namespace spirv_fix_f64 {

// Parses every version.
inline constexpr spv_target_env kNewestEnvironment = SPV_ENV_UNIVERSAL_1_6;

// These throw if there is none.
spv_target_env NamedEnvironment(const std::string& name);
spv_target_env UniversalEnvironment(uint32_t version_word);

}  // namespace spirv_fix_f64
