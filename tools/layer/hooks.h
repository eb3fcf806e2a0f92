// The Vulkan functions that the layer stands in for.
#pragma once

#include <span>
#include <string_view>

#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};

// Does not compile unless `function` has the signature of `name`.
#define LAYER_HOOK(name, function) \
  Hook { #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{function}) }

// The making and destroying of instances and devices.
std::span<const Hook> DeviceHooks();
// The features and properties of physical devices.
std::span<const Hook> QueryHooks();
// Everything that takes SPIR-V.
std::span<const Hook> ShaderHooks();
// Commands, which cost nothing on a device that does not emulate, since it does not get these.
std::span<const Hook> EmulationHooks();

}  // namespace spirv_fix_f64::layer
