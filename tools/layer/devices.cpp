// The making and destroying of instances and devices.

#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>

#include "tools/layer/atomics.h"
#include "tools/layer/chain.h"
#include "tools/layer/gpu.h"
#include "tools/layer/hooks.h"
#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {
namespace {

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
    const VkApplicationInfo* program = info->pApplicationInfo;
    const bool has_vulkan_1_1 = program != nullptr && program->apiVersion >= VK_API_VERSION_1_1;
    Instances::Add(std::make_unique<Instance>(*instance, next, settings, has_vulkan_1_1));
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

// A program gives its features in the chain, in pEnabledFeatures, or not at all.
VkDeviceCreateInfo WithFeature(VkDeviceCreateInfo info,
                               VkBool32 VkPhysicalDeviceFeatures::* feature, VkBool32 value,
                               Copies& copies) {
  if (const auto* chained = FindInChain<VkPhysicalDeviceFeatures2>(
          info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)) {
    if (chained->features.*feature != value) {
      copies.ToEdit<VkPhysicalDeviceFeatures2>(info.pNext, chained->sType)->features.*feature =
          value;
    }
    if (!info.pEnabledFeatures) return info;
  }
  VkPhysicalDeviceFeatures features = {};
  if (info.pEnabledFeatures) features = *info.pEnabledFeatures;
  features.*feature = value;
  info.pEnabledFeatures = copies.Of(&features);
  return info;
}

// What the driver is asked for. Int64 only adds speed, so `options` lose it if it cannot be had.
VkDeviceCreateInfo RequestFor(VkPhysicalDevice gpu, VkDeviceCreateInfo info, Options& options,
                              Copies& copies) {
  using Features = VkPhysicalDeviceFeatures;
  for (const auto feature : {&Features::shaderFloat64, &Features::shaderInt64}) {
    if (!(FeaturesOf(gpu).*feature)) info = WithFeature(info, feature, VK_FALSE, copies);
  }
  info = WithDriversAtomics(gpu, info, options, copies);
  if (UsesInt64Atomics(options)) return WithFeature(info, &Features::shaderInt64, VK_TRUE, copies);
  if (!options.allow_int64) return info;
  try {
    return WithFeature(info, &Features::shaderInt64, VK_TRUE, copies);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "spirv-fix-f64: going on without shaderInt64: %s\n", error.what());
    options.allow_int64 = false;
    return info;
  }
}

void Announce(VkPhysicalDevice gpu, const Options& options) {
  std::fprintf(stderr, "spirv-fix-f64: fixing for %s with --device=%s%s%s%s%s\n",
               PropertiesOf(gpu).deviceName, options.device.c_str(),
               options.emulate_f64 ? " --emulate-f64" : "",
               options.emulate_i64 ? " --emulate-i64" : "",
               options.allow_int64 ? " --allow-int64" : "",
               UsesInt64Atomics(options) ? " --allow-int64-atomics" : "");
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
    Settings settings = SettingsFor(gpu);
    Copies copies;
    const VkDeviceCreateInfo request = RequestFor(gpu, *info, settings.options, copies);
    if (settings.verbose) Announce(gpu, settings.options);
    result = create(gpu, &request, allocator, device);
    if (result == VK_SUCCESS) Devices::Add(std::make_unique<Device>(*device, next, settings));
    return result;
  } catch (const std::bad_alloc&) {
    if (result == VK_SUCCESS) {
      reinterpret_cast<PFN_vkDestroyDevice>(next(*device, "vkDestroyDevice"))(*device, allocator);
    }
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spirv-fix-f64: cannot create the device: %s\n", error.what());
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
