#pragma once

#include <filesystem>

#include "tests/support/drivers.h"

namespace spirv_fix_f64::test {

// For this process, with the layer of the build that TOOL is in.
inline Driver UnderTheLayer(Driver driver) {
  const std::filesystem::path build = std::filesystem::path(TOOL).parent_path() / "..";
  driver.name += "UnderTheLayer";
  driver.environment.insert({{"VK_ADD_LAYER_PATH", build / "share/vulkan/explicit_layer.d"},
                             {"VK_INSTANCE_LAYERS", "VK_LAYER_spirv_fix_f64"}});
  return driver;
}

}  // namespace spirv_fix_f64::test
