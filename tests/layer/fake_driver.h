// The layer's library on top of a driver that only records what reaches it. This shows what no real
// driver tells, and covers extensions that none of those at hand has.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "spirv-fix-f64/device_atomics.h"
#include "tests/support/files.h"
#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::test {

#define ON_DEVICE(name, ...) \
  reinterpret_cast<PFN_##name>(driver.DeviceFunction(#name))(driver.device(), __VA_ARGS__)
#define ON_GPU(name, ...) \
  reinterpret_cast<PFN_##name>(driver.InstanceFunction(#name))(driver.gpu(), __VA_ARGS__)

inline constexpr bool kNative = true;
inline constexpr bool kEmulating = false;
inline constexpr auto kUnknownStructure = static_cast<VkStructureType>(1999999000);

// A structure that is newer than any headers.
struct UnknownStructure {
  VkStructureType sType = kUnknownStructure;
  const void* pNext = nullptr;
  std::array<uint32_t, 100> members = {};
};

inline VkShaderModuleCreateInfo InfoOf(const Spirv& code) {
  return {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
          .codeSize = code.size() * sizeof(uint32_t),
          .pCode = code.data()};
}

// The atomics that a chain of feature structures has.
DeviceAtomics AtomicsIn(const void* chain);

class FakeDriver {
 public:
  struct Code {
    const void* address;
    Spirv words;
  };

  // Creates an instance, and a device that is asked for `request`.
  explicit FakeDriver(bool has_float64, VkDeviceCreateInfo request = {},
                      const VkPhysicalDeviceProperties& gpu_properties = {}, bool int64 = false,
                      const DeviceAtomics& own_atomics = {});
  FakeDriver(const FakeDriver&) = delete;
  ~FakeDriver();

  VkPhysicalDevice gpu() { return reinterpret_cast<VkPhysicalDevice>(&instance_); }
  VkDevice device() { return reinterpret_cast<VkDevice>(&device_); }
  // The layer's functions.
  PFN_vkVoidFunction InstanceFunction(const char* name);
  PFN_vkVoidFunction DeviceFunction(const char* name);

  const bool has_float64;
  const bool has_int64;
  const VkPhysicalDeviceProperties properties;
  // It has the extensions for those of these that are set.
  const DeviceAtomics atomics;
  DeviceAtomics enabled_atomics;
  std::vector<std::string> enabled_extensions;
  // Whether the features came in both places, which Vulkan forbids.
  bool got_features_twice = false;
  VkPhysicalDeviceFeatures enabled = {};
  bool was_deferred = false;
  // The create infos of the last call.
  const void* infos = nullptr;
  std::vector<Code> codes;
  std::vector<VkSpecializationMapEntry> map_entries;
  std::vector<VkVertexInputAttributeDescription> attributes;
  // The links of the device's and the stages' chains.
  std::vector<VkStructureType> links;
  std::vector<UnknownStructure> unknown_links;

  // What a dispatchable handle points to.
  struct Handle {
    const void* dispatch_key;
    FakeDriver* driver;
  };

 private:
  Handle instance_ = {&instance_, this};
  Handle device_ = {&device_, this};
};

}  // namespace spirv_fix_f64::test
