#include "tools/layer/gpu.h"

#include <new>

#include "gpu/identify.h"
#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {

VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice gpu) {
  VkPhysicalDeviceProperties properties;
  Instances::Find(gpu).vkGetPhysicalDeviceProperties(gpu, &properties);
  return properties;
}

VkPhysicalDeviceFeatures FeaturesOf(VkPhysicalDevice gpu) {
  VkPhysicalDeviceFeatures features;
  Instances::Find(gpu).vkGetPhysicalDeviceFeatures(gpu, &features);
  return features;
}

std::vector<VkExtensionProperties> ExtensionsOf(VkPhysicalDevice gpu) {
  const auto enumerate = Instances::Find(gpu).vkEnumerateDeviceExtensionProperties;
  // Without a layer's name, it can fail only for want of memory.
  uint32_t count = 0;
  if (enumerate(gpu, nullptr, &count, nullptr) < VK_SUCCESS) throw std::bad_alloc();
  std::vector<VkExtensionProperties> extensions(count);
  if (enumerate(gpu, nullptr, &count, extensions.data()) < VK_SUCCESS) throw std::bad_alloc();
  extensions.resize(count);
  return extensions;
}

void AskForFeatures(VkPhysicalDevice gpu, void* chain) {
  const Instance& instance = Instances::Find(gpu);
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chain, {}};
  (instance.has_vulkan_1_1 ? instance.vkGetPhysicalDeviceFeatures2
                           : instance.vkGetPhysicalDeviceFeatures2KHR)(gpu, &features);
}

Settings SettingsFor(VkPhysicalDevice gpu) {
  const Gpu known = gpu::Identify(PropertiesOf(gpu), FeaturesOf(gpu));
  Settings settings = Instances::Find(gpu).settings;
  Options& options = settings.options;
  options.emulate_f64 |= !known.has_doubles || options.device == kWebGpuDevice;
  options.emulate_i64 |= !known.has_int64 || options.device == kWebGpuDevice;
  if (options.device.empty() || options.device == kAutoDevice) options.device = known.device;
  options.allow_int64 =
      !options.emulate_i64 && !settings.forbids_int64 &&
      (options.allow_int64 || GainsFromInt64(options.device, options.emulate_f64));
  return settings;
}

}  // namespace spirv_fix_f64::layer
