// The making and destroying of instances and devices.

#include <cstdio>
#include <exception>
#include <new>

#include "tools/layer/chain.h"
#include "tools/layer/gpu.h"
#include "tools/layer/hooks.h"
#include "tools/layer/objects.h"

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
    const Settings settings = ReadSettings();
    Instances::Add(std::make_unique<Instance>(*instance, next, settings));
    if (settings.verbose) std::fputs("spirv-fix-f64: found a Vulkan instance\n", stderr);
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

VkDeviceCreateInfo WithoutFloat64(VkDeviceCreateInfo info, Copies& copies) {
  if (info.pEnabledFeatures) {
    VkPhysicalDeviceFeatures* features = copies.Of(info.pEnabledFeatures);
    features->shaderFloat64 = VK_FALSE;
    info.pEnabledFeatures = features;
  }
  const auto* chained = FindInChain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (chained && chained->features.shaderFloat64) {
    VkPhysicalDeviceFeatures2* copy = copies.Of(chained);
    copy->features.shaderFloat64 = VK_FALSE;
    info.pNext = copies.WithReplaced(info.pNext, chained, copy);
  }
  return info;
}

void Announce(VkPhysicalDevice gpu, const Options& options) {
  std::fprintf(stderr, "spirv-fix-f64: fixing for %s with --device=%s%s\n",
               PropertiesOf(gpu).deviceName, options.device.c_str(),
               options.emulate_f64 ? " --emulate-f64" : "");
}

VKAPI_ATTR VkResult VKAPI_CALL CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator,
                                            VkDevice* device) {
  const Instance& instance = Instances::Find(gpu);
  const VkLayerDeviceLink link =
      TakeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const auto next = link.pfnNextGetDeviceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));

  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
  try {
    const Settings settings = SettingsFor(gpu);
    if (settings.verbose) Announce(gpu, settings.options);
    Copies copies;
    const VkDeviceCreateInfo request =
        DriverHasFloat64(gpu) ? *info : WithoutFloat64(*info, copies);
    result = create(gpu, &request, allocator, device);
    if (result == VK_SUCCESS) Devices::Add(std::make_unique<Device>(*device, next, settings));
    return result;
  } catch (const std::bad_alloc&) {
    if (result == VK_SUCCESS) {
      reinterpret_cast<PFN_vkDestroyDevice>(next(*device, "vkDestroyDevice"))(*device, allocator);
    }
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spirv-fix-f64: cannot emulate shaderFloat64: %s\n", error.what());
    return VK_ERROR_FEATURE_NOT_PRESENT;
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
      LAYER_HOOK(vkCreateDevice, CreateDevice),
      LAYER_HOOK(vkDestroyDevice, DestroyDevice),
  };
  return kHooks;
}

}  // namespace spirv_fix_f64::layer
