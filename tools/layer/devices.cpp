// Instances and devices. Every device seems to have shaderFloat64; one that lacks it emulates.

#include <cstdlib>
#include <new>
#include <utility>

#include "tools/layer/chain.h"
#include "tools/layer/hooks.h"
#include "tools/layer/objects.h"
#include "tools/layer/vertex_input.h"

namespace spirv_fix_f64::layer {
namespace {

// Takes this layer's link off the list that the loader made, and owns, for that purpose.
template <typename LoaderInfo>
auto TakeLink(const void* chain, VkStructureType type) {
  const auto* info = FindInChain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = FindInChain<LoaderInfo>(info->pNext, type);
  const auto link = *info->u.pLayerInfo;
  const_cast<LoaderInfo*>(info)->u.pLayerInfo = link.pNext;
  return link;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateInstance(const VkInstanceCreateInfo* info,
                                              const VkAllocationCallbacks* allocator,
                                              VkInstance* instance) {
  const auto next = TakeLink<VkLayerInstanceCreateInfo>(
                        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                        .pfnNextGetInstanceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(next(nullptr, "vkCreateInstance"));
  if (const VkResult result = create(info, allocator, instance); result != VK_SUCCESS)
    return result;
  try {
    Instances::Add(std::make_unique<Instance>(*instance, next, ReadSettings()));
    return VK_SUCCESS;
  } catch (const std::bad_alloc&) {
    reinterpret_cast<PFN_vkDestroyInstance>(next(*instance, "vkDestroyInstance"))(*instance,
                                                                                  allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

VKAPI_ATTR void VKAPI_CALL DestroyInstance(VkInstance instance,
                                           const VkAllocationCallbacks* allocator) {
  if (instance) Instances::Remove(instance)->vkDestroyInstance(instance, allocator);
}

VKAPI_ATTR void VKAPI_CALL GetFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures* features) {
  Instances::Find(gpu).vkGetPhysicalDeviceFeatures(gpu, features);
  features->shaderFloat64 = VK_TRUE;
}

template <auto kNext>
VKAPI_ATTR void VKAPI_CALL GetFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  (Instances::Find(gpu).*kNext)(gpu, features);
  features->features.shaderFloat64 = VK_TRUE;
}

bool HasFloat64(VkPhysicalDevice gpu) {
  VkPhysicalDeviceFeatures native;
  Instances::Find(gpu).vkGetPhysicalDeviceFeatures(gpu, &native);
  return native.shaderFloat64;
}

bool Emulates(VkPhysicalDevice gpu) {
  return Instances::Find(gpu).settings.options.emulate_f64 || !HasFloat64(gpu);
}

VkFormatFeatureFlags AddedBufferFeatures(VkPhysicalDevice gpu, VkFormat format) {
  return DoublesIn(format) > 0 && Emulates(gpu) ? VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT : 0;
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

void MarkAsOurs(std::span<uint8_t, VK_UUID_SIZE> uuid, const Settings& settings) {
  constexpr std::string_view kMark = "fix-f64 " LAYER_VERSION;
  for (size_t i = 0; i < kMark.size(); ++i) uuid[i % uuid.size()] ^= kMark[i];
  uuid.back() ^= (settings.options.emulate_f64 ? 1 : 0) | (settings.options.widen ? 2 : 0);
}

// Module identifiers and shader binaries stand in for SPIR-V that the layer never sees. A program
// keeps them only while these UUIDs stay the same, so it drops those it saved without the layer.
template <auto kNext>
VKAPI_ATTR void VKAPI_CALL GetProperties2(VkPhysicalDevice gpu,
                                          VkPhysicalDeviceProperties2* properties) {
  using Identifiers = VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT;
  using ShaderObjects = VkPhysicalDeviceShaderObjectPropertiesEXT;
  const Instance& instance = Instances::Find(gpu);
  (instance.*kNext)(gpu, properties);
  if (auto* identifiers = FindInOutput<Identifiers>(
          properties->pNext,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT)) {
    MarkAsOurs(identifiers->shaderModuleIdentifierAlgorithmUUID, instance.settings);
  }
  if (auto* objects = FindInOutput<ShaderObjects>(
          properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT)) {
    MarkAsOurs(objects->shaderBinaryUUID, instance.settings);
  }
}

// Calls `create` with `info`, less its request for shaderFloat64.
template <typename Create>
VkResult CreateWithoutFloat64(VkDeviceCreateInfo info, const Create& create) {
  Copies copies;
  if (info.pEnabledFeatures) {
    VkPhysicalDeviceFeatures* features = copies.Of(info.pEnabledFeatures);
    features->shaderFloat64 = VK_FALSE;
    info.pEnabledFeatures = features;
  }
  const auto* chained = FindInChain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (!chained) return create(info);

  static std::mutex in_place_mutex;
  std::unique_lock lock(in_place_mutex);
  VkPhysicalDeviceFeatures2* copy = copies.Of(chained);
  const bool requested = std::exchange(copy->features.shaderFloat64, VK_FALSE);
  if (!requested || copies.Replace(info.pNext, chained, copy)) {
    lock.unlock();
    return create(info);
  }
  // It stands behind a structure that cannot be copied. Only the program's own one is left.
  VkBool32& request = const_cast<VkPhysicalDeviceFeatures2*>(chained)->features.shaderFloat64;
  request = VK_FALSE;
  const VkResult result = create(info);
  request = VK_TRUE;
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator,
                                            VkDevice* device) {
  const Instance& instance = Instances::Find(gpu);
  const VkLayerDeviceLink link =
      TakeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const auto next = link.pfnNextGetDeviceProcAddr;
  const auto create = [&](const VkDeviceCreateInfo& request) {
    return reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(
        instance.handle, "vkCreateDevice"))(gpu, &request, allocator, device);
  };
  Settings settings = instance.settings;
  settings.options.emulate_f64 = Emulates(gpu);

  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
  try {
    result = HasFloat64(gpu) ? create(*info) : CreateWithoutFloat64(*info, create);
    if (result == VK_SUCCESS) {
      Devices::Add(std::make_unique<Device>(*device, next, settings));
    }
    return result;
  } catch (const std::bad_alloc&) {
    if (result == VK_SUCCESS) {
      reinterpret_cast<PFN_vkDestroyDevice>(next(*device, "vkDestroyDevice"))(*device, allocator);
    }
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

VKAPI_ATTR void VKAPI_CALL DestroyDevice(VkDevice device, const VkAllocationCallbacks* allocator) {
  if (device) Devices::Remove(device)->vkDestroyDevice(device, allocator);
}

}  // namespace

std::span<const Hook> DeviceHooks() {
  static const Hook kHooks[] = {
      LAYER_HOOK(vkCreateInstance, CreateInstance),
      LAYER_HOOK(vkDestroyInstance, DestroyInstance),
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
      LAYER_HOOK(vkCreateDevice, CreateDevice),
      LAYER_HOOK(vkDestroyDevice, DestroyDevice),
  };
  return kHooks;
}

}  // namespace spirv_fix_f64::layer
