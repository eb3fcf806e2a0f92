// Drivers are told apart by Vulkan 1.0's properties, since only a program that has asked for more
// than that can get a driver's id.
#include "tools/layer/gpu.h"

#include <algorithm>
#include <string_view>

#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {
namespace {

constexpr uint32_t kIntel = 0x8086;
constexpr uint32_t kNvidia = 0x10DE;

// The top ten bits hold NVIDIA's release, such as 580. Mesa's drivers for its GPUs have a year
// there.
bool IsNvidiasOwnDriver(const VkPhysicalDeviceProperties& gpu) {
  return gpu.vendorID == kNvidia && gpu.driverVersion >> 22 >= 100;
}

bool ProcessorHasFma() {
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
  return __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

// Before Mesa 26.2 it always splits, and some releases give their version as 1. Later ones leave
// the choice to LLVM, which fuses where the processor can.
bool IsLavapipeThatSplitsFma(const VkPhysicalDeviceProperties& gpu) {
  return gpu.vendorID == VK_VENDOR_ID_MESA &&
         std::string_view(gpu.deviceName).starts_with("llvmpipe") &&
         (gpu.driverVersion < VK_MAKE_API_VERSION(0, 26, 2, 0) || !ProcessorHasFma());
}

std::string_view DeviceNameOf(const VkPhysicalDeviceProperties& gpu) {
  if (IsNvidiasOwnDriver(gpu)) return "nvidia";
  return IsLavapipeThatSplitsFma(gpu) ? "lavapipe" : "generic";
}

// ANV offers such doubles under fp64_workaround_enabled, and no feature or property shows that.
bool LacksHardwareDoubles(const VkPhysicalDeviceProperties& gpu) {
  // The high bytes of the PCI ids for which Mesa's has_64bit_float is false.
  constexpr uint32_t kFamilies[] = {
      0x8A,  // Ice Lake
      0x45,  // Elkhart Lake
      0x4E,  // Jasper Lake
      0x9A,  // Tiger Lake
      0x4C,  // Rocket Lake
      0x46,  // Alder Lake
      0xA7,  // Raptor Lake
      0x49,  // DG1
      0x56,  // Arc A-series and Flex
  };
  return gpu.vendorID == kIntel && std::ranges::count(kFamilies, gpu.deviceID >> 8) != 0;
}

}  // namespace

VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice gpu) {
  VkPhysicalDeviceProperties properties;
  Instances::Find(gpu).vkGetPhysicalDeviceProperties(gpu, &properties);
  return properties;
}

bool DriverHasFloat64(VkPhysicalDevice gpu) {
  VkPhysicalDeviceFeatures features;
  Instances::Find(gpu).vkGetPhysicalDeviceFeatures(gpu, &features);
  return features.shaderFloat64;
}

Settings SettingsFor(VkPhysicalDevice gpu) {
  const VkPhysicalDeviceProperties properties = PropertiesOf(gpu);
  Settings settings = Instances::Find(gpu).settings;
  settings.options.emulate_f64 |= !DriverHasFloat64(gpu) || LacksHardwareDoubles(properties);
  if (settings.options.device.empty()) settings.options.device = DeviceNameOf(properties);
  return settings;
}

}  // namespace spirv_fix_f64::layer
