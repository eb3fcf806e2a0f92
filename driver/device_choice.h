// What the name that the user gave to --device stands for.
#pragma once

#include <string>

namespace spirv_fix_f64 {

struct DeviceChoice {
  // One of kDeviceNames, kWebGpuDevice, or empty.
  std::string device;
  // For `auto`: which GPU was chosen, and what to do if that has no doubles, or no Int64.
  std::string note = {};
  std::string lack_of_doubles = {};
  std::string lack_of_int64 = {};
};

// Throws if the name is unknown, or is `auto` on a machine without Vulkan.
DeviceChoice ChooseDevice(const std::string& name);

}  // namespace spirv_fix_f64
