// A Vulkan device with every shader feature that it offers enabled, and buffers on it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tests/support/drivers.h"

namespace spirv_fix_f64::test {

// Throws unless the result is VK_SUCCESS.
void CheckVulkan(VkResult result, const char* what);

// Runs the actions given to it when it is destroyed, last first.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(Cleanup&&) = default;
  ~Cleanup();
  void Add(std::function<void()> action) { actions_.push_back(std::move(action)); }

 private:
  std::vector<std::function<void()>> actions_;
};

// Device extensions by name, with the type of the feature structure of those that have one.
using Extensions = std::map<std::string, std::optional<VkStructureType>>;

// Not thread-safe: opening one changes the environment for a moment, and it has one queue.
class Device {
 public:
  // Also enables those of `wanted` that the device offers.
  explicit Device(const Driver& driver, const Extensions& wanted = {});

  VkDevice handle() const { return device_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  const VkPhysicalDeviceFeatures& features() const { return features_; }
  // Such as "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6".
  const std::string& description() const { return description_; }

  // Makes an object with a vkCreate function, and leaves its destruction to `cleanup`.
  template <class Info, class Handle, class Destroy>
  Handle Create(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy destroy, const Info& info, Cleanup& cleanup) const {
    Handle object{};
    CheckVulkan(create(device_, &info, nullptr, &object), "creating an object");
    cleanup.Add([=, device = device_] { destroy(device, object, nullptr); });
    return object;
  }
  VkDeviceMemory Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                          Cleanup& cleanup) const;

  // Submits the commands and waits. Returns the seconds that they took by the device's clock.
  double Submit(const std::function<void(VkCommandBuffer)>& record) const;

 private:
  void OpenInstance(const Driver& driver);
  void OpenDevice(Extensions wanted);

  Cleanup cleanup_;
  VkPhysicalDevice physical_ = {};
  VkPhysicalDeviceProperties properties_ = {};
  VkPhysicalDeviceFeatures features_ = {};
  std::string description_;
  VkDevice device_ = {};
  VkQueue queue_ = {};
  VkCommandBuffer commands_ = {};
  VkQueryPool timestamps_ = {};
};

// The driver's device, opened on first use and kept until the process ends.
const Device& Open(const Driver& driver);

enum class Memory { kHost, kDevice };

// Serves as a storage, uniform or vertex buffer, and has a device address.
class Buffer {
 public:
  // Starts as zeros.
  Buffer(const Device& device, size_t bytes, Memory memory = Memory::kHost);
  template <class T>
  Buffer(const Device& device, const std::vector<T>& values, Memory memory = Memory::kHost)
      : Buffer(device, values.size() * sizeof(T), memory) {
    Write(values);
  }

  VkBuffer handle() const { return buffer_; }
  uint64_t address() const;

  template <class T>
  void Write(const std::vector<T>& values) {
    WriteBytes(std::as_bytes(std::span(values)));
  }
  template <class T>
  std::vector<T> Read() const {
    return Read<T>(size_ / sizeof(T));
  }
  template <class T>
  std::vector<T> Read(size_t count) const {
    std::vector<T> values(count);
    ReadBytes(std::as_writable_bytes(std::span(values)));
    return values;
  }

 private:
  void WriteBytes(std::span<const std::byte> bytes);
  void ReadBytes(std::span<std::byte> bytes) const;
  void CopyFrom(const Buffer& source, size_t bytes);

  const Device& device_;
  size_t size_;
  Cleanup cleanup_;
  VkBuffer buffer_ = {};
  void* mapped_ = nullptr;  // Null in device memory.
};

}  // namespace spirv_fix_f64::test
