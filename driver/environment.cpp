#include "driver/environment.h"

#include <stdexcept>

#include "source/spirv_constant.h"
#include "source/spirv_target_env.h"

namespace spirv_fix_f64 {

spv_target_env NamedEnvironment(const std::string& name) {
  spv_target_env environment{};
  if (spvParseTargetEnv(name.c_str(), &environment)) return environment;
  constexpr int kNoWrapping = 1000;
  throw std::runtime_error("unknown target environment '" + name + "'; choose from " +
                           spvTargetEnvList(0, kNoWrapping));
}

spv_target_env UniversalEnvironment(uint32_t version_word) {
  const std::string version = std::to_string(SPV_SPIRV_VERSION_MAJOR_PART(version_word)) + "." +
                              std::to_string(SPV_SPIRV_VERSION_MINOR_PART(version_word));
  spv_target_env environment{};
  if (spvParseTargetEnv(("spv" + version).c_str(), &environment) &&
      spvVersionForTargetEnv(environment) == version_word) {
    return environment;
  }
  throw std::runtime_error("the header names an unknown SPIR-V version, " + version);
}

}  // namespace spirv_fix_f64
