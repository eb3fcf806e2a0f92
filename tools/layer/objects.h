// What the layer knows of each instance and device, and the functions of the next layer down.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "spirv-fix-f64/fix.h"
#include "tools/layer/settings.h"
#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

// Declares the next layer's function `name`, and looks it up. Null where it has none.
#define NEXT_FUNCTION(name) \
  PFN_##name name = reinterpret_cast<PFN_##name>(get_proc_addr(handle, #name))

struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr get_proc_addr;
  Settings settings;
  // If not, the functions that came with that version have their extension's names.
  bool has_vulkan_1_1;

  NEXT_FUNCTION(vkDestroyInstance);
  NEXT_FUNCTION(vkEnumerateDeviceExtensionProperties);
  NEXT_FUNCTION(vkGetPhysicalDeviceFeatures);
  NEXT_FUNCTION(vkGetPhysicalDeviceFeatures2);
  NEXT_FUNCTION(vkGetPhysicalDeviceFeatures2KHR);
  NEXT_FUNCTION(vkGetPhysicalDeviceFormatProperties);
  NEXT_FUNCTION(vkGetPhysicalDeviceFormatProperties2);
  NEXT_FUNCTION(vkGetPhysicalDeviceFormatProperties2KHR);
  NEXT_FUNCTION(vkGetPhysicalDeviceProperties);
  NEXT_FUNCTION(vkGetPhysicalDeviceProperties2);
  NEXT_FUNCTION(vkGetPhysicalDeviceProperties2KHR);
};

// The live modules whose 64-bit specialization constants were split in two.
class SplitModules {
 public:
  void Add(VkShaderModule module, std::shared_ptr<const FixResult> fixed) {
    const std::lock_guard lock(mutex_);
    modules_.emplace(module, std::move(fixed));
  }

  void Remove(VkShaderModule module) {
    const std::lock_guard lock(mutex_);
    if (const auto found = modules_.find(module); found != modules_.end()) modules_.erase(found);
  }

  std::shared_ptr<const FixResult> Find(VkShaderModule module) {
    const std::lock_guard lock(mutex_);
    const auto found = modules_.find(module);
    return found == modules_.end() ? nullptr : found->second;
  }

 private:
  std::mutex mutex_;
  // A driver may give equal modules one handle.
  std::unordered_multimap<VkShaderModule, std::shared_ptr<const FixResult>> modules_;
};

struct Device {
  VkDevice handle;
  PFN_vkGetDeviceProcAddr get_proc_addr;
  Settings settings;

  SplitModules split_modules{};
  NEXT_FUNCTION(vkDestroyDevice);
  NEXT_FUNCTION(vkCreateShaderModule);
  NEXT_FUNCTION(vkDestroyShaderModule);
  NEXT_FUNCTION(vkGetShaderModuleCreateInfoIdentifierEXT);
  NEXT_FUNCTION(vkCreateComputePipelines);
  NEXT_FUNCTION(vkCreateGraphicsPipelines);
  NEXT_FUNCTION(vkCreateRayTracingPipelinesKHR);
  NEXT_FUNCTION(vkCreateRayTracingPipelinesNV);
  NEXT_FUNCTION(vkCreateShadersEXT);
  NEXT_FUNCTION(vkGetPipelineKeyKHR);
  NEXT_FUNCTION(vkCreatePipelineBinariesKHR);
  NEXT_FUNCTION(vkCmdSetVertexInputEXT);
};

#undef NEXT_FUNCTION

// Finds an Instance or a Device by the loader's dispatch table. A dispatchable handle starts with
// a pointer to it. A physical device shares its instance's, and a command buffer its device's.
template <typename Object>
class Registry {
 public:
  static void Add(std::unique_ptr<Object> object) {
    const void* key = KeyOf(object->handle);
    const std::lock_guard lock(Get().mutex_);
    Get().objects_[key] = std::move(object);
  }

  static Object& Find(const void* handle) {
    const std::lock_guard lock(Get().mutex_);
    return *Get().objects_.find(KeyOf(handle))->second;
  }

  static std::unique_ptr<Object> Remove(const void* handle) {
    const std::lock_guard lock(Get().mutex_);
    return std::move(Get().objects_.extract(KeyOf(handle)).mapped());
  }

 private:
  static const void* KeyOf(const void* handle) { return *static_cast<const void* const*>(handle); }

  // Never destroyed: programs destroy their devices from static destructors.
  static Registry& Get() {
    static Registry& registry = *new Registry;
    return registry;
  }

  std::mutex mutex_;
  std::unordered_map<const void*, std::unique_ptr<Object>> objects_;
};

using Instances = Registry<Instance>;
using Devices = Registry<Device>;

}  // namespace spirv_fix_f64::layer
