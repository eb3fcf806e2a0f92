// What the layer knows of a physical device's own doubles, and what it therefore does about them.
#pragma once

#include <vector>

#include "tools/layer/settings.h"
#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice gpu);

// These give the driver's own, without what the layer adds.
VkPhysicalDeviceFeatures FeaturesOf(VkPhysicalDevice gpu);
std::vector<VkExtensionProperties> ExtensionsOf(VkPhysicalDevice gpu);
// Fills in a chain of feature structures. The program must have shown that it may ask for such.
void AskForFeatures(VkPhysicalDevice gpu, void* chain);

// The user's settings, with the device named, emulation where it is needed and Int64 where it pays.
Settings SettingsFor(VkPhysicalDevice gpu);

}  // namespace spirv_fix_f64::layer
