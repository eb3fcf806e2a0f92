// Offers atomics on doubles to the program, and asks the driver for what they are built from.
#pragma once

#include <vector>

#include "tools/layer/chain.h"
#include "tools/layer/settings.h"

namespace spirv_fix_f64::layer {

// The driver's, and those for atomics on floats that it lacks.
std::vector<VkExtensionProperties> OfferedExtensions(VkPhysicalDevice gpu);

// Amends the driver's answer to vkGetPhysicalDeviceFeatures2.
void OfferAtomics(VkPhysicalDevice gpu, void* chain);

// Leaves out what only the layer offers. If the program enables any of that, this also enables
// 64-bit integer atomics where there are any, and says in `options` what the device then has.
VkDeviceCreateInfo WithDriversAtomics(VkPhysicalDevice gpu, VkDeviceCreateInfo info,
                                      Options& options, Copies& copies);

// Whether that has enabled any. They need shaderInt64 too.
bool UsesInt64Atomics(const Options& options);

}  // namespace spirv_fix_f64::layer
