// What a program learns of a physical device. Each seems to have shaderFloat64, shaderInt64 and
// atomics on doubles.

#include <algorithm>
#include <cstdio>
#include <new>

#include "tools/layer/atomics.h"
#include "tools/layer/chain.h"
#include "tools/layer/gpu.h"
#include "tools/layer/hooks.h"
#include "tools/layer/objects.h"
#include "tools/layer/vertex_input.h"

namespace spirv_fix_f64::layer {
namespace {

VKAPI_ATTR void VKAPI_CALL GetFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures* features) {
  Instances::Find(gpu).vkGetPhysicalDeviceFeatures(gpu, features);
  features->shaderFloat64 = features->shaderInt64 = VK_TRUE;
}

template <auto kNext>
VKAPI_ATTR void VKAPI_CALL GetFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  (Instances::Find(gpu).*kNext)(gpu, features);
  features->features.shaderFloat64 = features->features.shaderInt64 = VK_TRUE;
  try {
    OfferAtomics(gpu, features->pNext);
  } catch (const std::bad_alloc&) {
    std::fputs("spirv-fix-f64: out of memory in vkGetPhysicalDeviceFeatures2\n", stderr);
  }
}

VKAPI_ATTR VkResult VKAPI_CALL GetExtensions(VkPhysicalDevice gpu, const char* layer,
                                             uint32_t* count, VkExtensionProperties* out) {
  if (layer != nullptr && *layer != '\0') {
    return Instances::Find(gpu).vkEnumerateDeviceExtensionProperties(gpu, layer, count, out);
  }
  try {
    const std::vector<VkExtensionProperties> extensions = OfferedExtensions(gpu);
    const auto size = static_cast<uint32_t>(extensions.size());
    *count = out == nullptr ? size : std::min(*count, size);
    if (out != nullptr) std::copy_n(extensions.begin(), *count, out);
    return *count < size ? VK_INCOMPLETE : VK_SUCCESS;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

VkFormatFeatureFlags AddedBufferFeatures(VkPhysicalDevice gpu, VkFormat format) {
  const bool is_added = EmulatedNumbersIn(format, SettingsFor(gpu).options) > 0;
  return is_added ? VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT : 0;
}

VKAPI_ATTR void VKAPI_CALL GetFormat(VkPhysicalDevice gpu, VkFormat format,
                                     VkFormatProperties* properties) {
  Instances::Find(gpu).vkGetPhysicalDeviceFormatProperties(gpu, format, properties);
  properties->bufferFeatures |= AddedBufferFeatures(gpu, format);
}

template <auto kNext>
VKAPI_ATTR void VKAPI_CALL GetFormat2(VkPhysicalDevice gpu, VkFormat format,
                                      VkFormatProperties2* properties) {
  (Instances::Find(gpu).*kNext)(gpu, format, properties);
  const VkFormatFeatureFlags added = AddedBufferFeatures(gpu, format);
  properties->formatProperties.bufferFeatures |= added;
  if (auto* wide = FindInOutput<VkFormatProperties3>(properties->pNext,
                                                     VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->bufferFeatures |= added;
  }
}

// Module identifiers and shader binaries stand in for SPIR-V that the layer never sees. A program
// keeps them only while these UUIDs stay the same, so it drops those it saved without the layer.
void MarkUuids(void* chain, const Settings& settings) {
  using Identifiers = VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT;
  using ShaderObjects = VkPhysicalDeviceShaderObjectPropertiesEXT;
  if (auto* identifiers = FindInOutput<Identifiers>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT)) {
    settings.Mark(identifiers->shaderModuleIdentifierAlgorithmUUID);
  }
  if (auto* objects = FindInOutput<ShaderObjects>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT)) {
    settings.Mark(objects->shaderBinaryUUID);
  }
}

template <typename Controls>
void ReportEmulatedControls(Controls* controls) {
  if (!controls) return;
  controls->shaderSignedZeroInfNanPreserveFloat64 = VK_TRUE;
  controls->shaderDenormPreserveFloat64 = VK_TRUE;
  controls->shaderDenormFlushToZeroFloat64 = VK_FALSE;
  controls->shaderRoundingModeRTEFloat64 = VK_TRUE;
  controls->shaderRoundingModeRTZFloat64 = VK_FALSE;
  // A driver that ties 64 bits to 16 never sees our modes for 64.
  for (auto* widths :
       {&controls->denormBehaviorIndependence, &controls->roundingModeIndependence}) {
    if (*widths == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY) {
      *widths = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    }
  }
}

template <auto kNext>
VKAPI_ATTR void VKAPI_CALL GetProperties2(VkPhysicalDevice gpu,
                                          VkPhysicalDeviceProperties2* properties) {
  (Instances::Find(gpu).*kNext)(gpu, properties);
  const Settings settings = SettingsFor(gpu);
  MarkUuids(properties->pNext, settings);
  if (!settings.options.emulate_f64) return;
  ReportEmulatedControls(FindInOutput<VkPhysicalDeviceFloatControlsProperties>(
      properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES));
  ReportEmulatedControls(FindInOutput<VkPhysicalDeviceVulkan12Properties>(
      properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES));
}

}  // namespace

std::span<const Hook> QueryHooks() {
  static const Hook kHooks[] = {
      LAYER_HOOK(vkEnumerateDeviceExtensionProperties, GetExtensions),
      LAYER_HOOK(vkGetPhysicalDeviceFeatures, GetFeatures),
      LAYER_HOOK(vkGetPhysicalDeviceFeatures2,
                 GetFeatures2<&Instance::vkGetPhysicalDeviceFeatures2>),
      LAYER_HOOK(vkGetPhysicalDeviceFeatures2KHR,
                 GetFeatures2<&Instance::vkGetPhysicalDeviceFeatures2KHR>),
      LAYER_HOOK(vkGetPhysicalDeviceProperties2,
                 GetProperties2<&Instance::vkGetPhysicalDeviceProperties2>),
      LAYER_HOOK(vkGetPhysicalDeviceProperties2KHR,
                 GetProperties2<&Instance::vkGetPhysicalDeviceProperties2KHR>),
      LAYER_HOOK(vkGetPhysicalDeviceFormatProperties, GetFormat),
      LAYER_HOOK(vkGetPhysicalDeviceFormatProperties2,
                 GetFormat2<&Instance::vkGetPhysicalDeviceFormatProperties2>),
      LAYER_HOOK(vkGetPhysicalDeviceFormatProperties2KHR,
                 GetFormat2<&Instance::vkGetPhysicalDeviceFormatProperties2KHR>),
  };
  return kHooks;
}

}  // namespace spirv_fix_f64::layer
