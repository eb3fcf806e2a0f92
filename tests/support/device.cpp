#include "tests/support/device.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <stdexcept>

namespace spirv_fix_f64::test {
namespace {

// Every driver puts graphics and compute in its first family.
constexpr uint32_t kQueueFamily = 0;

// Has the layout of any extension's feature structure.
struct ExtensionFeatures {
  VkStructureType type;
  void* next;
  std::array<VkBool32, 16> flags = {};
};

// The first is given by number, since Debian 12's headers are older than it.
const Extensions kWantedExtensions = {
    {"VK_KHR_shader_float_controls2", static_cast<VkStructureType>(1000528000)},
    {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
    {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR},
    {VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR},
};

Cleanup SetEnvironmentForScope(const Environment& environment) {
  Cleanup restore;
  for (const auto& [key, value] : environment) {
    if (const char* old = std::getenv(key.c_str())) {
      restore.Add([name = key, old = std::string(old)] { setenv(name.c_str(), old.c_str(), 1); });
    } else {
      restore.Add([name = key] { unsetenv(name.c_str()); });
    }
    setenv(key.c_str(), value.c_str(), 1);
  }
  return restore;
}

bool IsGpu(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

}  // namespace

void CheckVulkan(VkResult result, const char* what) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(std::string(what) + " failed: VkResult " + std::to_string(result));
  }
}

Cleanup::~Cleanup() {
  for (; !actions_.empty(); actions_.pop_back()) actions_.back()();
}

Device::Device(const Driver& driver, const Extensions& wanted) {
  // A cache would hide the compiler from tests and from timings, and fill the user's home.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);
  PrepareToOpen(driver);
  const Cleanup restore = SetEnvironmentForScope(driver.environment);
  OpenInstance(driver);
  OpenDevice(wanted);
  vkGetDeviceQueue(device_, kQueueFamily, 0, &queue_);

  const VkCommandBufferAllocateInfo commands = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = Create(vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                             .queueFamilyIndex = kQueueFamily},
                            cleanup_),
      .commandBufferCount = 1};
  CheckVulkan(vkAllocateCommandBuffers(device_, &commands, &commands_), "allocating commands");
  timestamps_ = Create(vkCreateQueryPool, vkDestroyQueryPool,
                       {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                        .queryCount = 2},
                       cleanup_);
}

void Device::OpenInstance(const Driver& driver) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = {};
  CheckVulkan(vkCreateInstance(&info, nullptr, &instance), ("opening " + driver.name).c_str());
  cleanup_.Add([=] { vkDestroyInstance(instance, nullptr); });

  uint32_t count = 0;
  vkEnumeratePhysicalDevices(instance, &count, nullptr);
  if (count == 0) throw std::runtime_error(driver.name + " has no device");
  std::vector<VkPhysicalDevice> devices(count);
  vkEnumeratePhysicalDevices(instance, &count, devices.data());
  const auto gpu = std::ranges::find_if(devices, IsGpu);
  physical_ = gpu != devices.end() ? *gpu : devices.front();

  VkPhysicalDeviceDriverProperties version = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &version};
  vkGetPhysicalDeviceProperties2(physical_, &properties);
  properties_ = properties.properties;
  description_ = std::string(properties_.deviceName) + ", " + version.driverInfo;
}

void Device::OpenDevice(Extensions wanted) {
  wanted.insert(kWantedExtensions.begin(), kWantedExtensions.end());
  VkPhysicalDeviceVulkan13Features v13 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = properties_.apiVersion >= VK_API_VERSION_1_3 ? &v13 : nullptr};
  VkPhysicalDeviceVulkan11Features v11 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12};
  VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                   .pNext = &v11};

  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, offered.data());
  std::vector<const char*> extensions;
  std::deque<ExtensionFeatures> extension_features;
  for (const VkExtensionProperties& extension : offered) {
    const auto found = wanted.find(extension.extensionName);
    if (found == wanted.end()) continue;
    extensions.push_back(extension.extensionName);
    if (!found->second) continue;
    extension_features.push_back({*found->second, all.pNext});
    all.pNext = &extension_features.back();
  }

  vkGetPhysicalDeviceFeatures2(physical_, &all);
  // Bounds checks would be timed along with the kernels, and CUDA has none.
  all.features.robustBufferAccess = VK_FALSE;
  features_ = all.features;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = kQueueFamily,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &all,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  CheckVulkan(vkCreateDevice(physical_, &info, nullptr, &device_), "vkCreateDevice");
  cleanup_.Add([device = device_] { vkDestroyDevice(device, nullptr); });
}

VkDeviceMemory Device::Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                                Cleanup& cleanup) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  const VkMemoryAllocateFlagsInfo addressable = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    if ((needs.memoryTypeBits >> i & 1) && (memory.memoryTypes[i].propertyFlags & flags) == flags) {
      return Create(vkAllocateMemory, vkFreeMemory,
                    {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                     .pNext = &addressable,
                     .allocationSize = needs.size,
                     .memoryTypeIndex = i},
                    cleanup);
    }
  }
  throw std::runtime_error(description_ + " has no suitable memory");
}

double Device::Submit(const std::function<void(VkCommandBuffer)>& record) const {
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CheckVulkan(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
  vkCmdResetQueryPool(commands_, timestamps_, 0, 2);
  vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 0);
  record(commands_);
  vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 1);
  const VkMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
  CheckVulkan(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");

  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands_};
  CheckVulkan(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  CheckVulkan(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
  std::array<uint64_t, 2> ticks = {};
  CheckVulkan(
      vkGetQueryPoolResults(device_, timestamps_, 0, 2, sizeof(ticks), ticks.data(),
                            sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
      "reading timestamps");
  return static_cast<double>(ticks[1] - ticks[0]) * properties_.limits.timestampPeriod * 1e-9;
}

const Device& Open(const Driver& driver) {
  // Never destroyed: at exit, a driver's own static objects may be gone first.
  static auto& devices = *new std::map<std::string, Device>;
  return devices.try_emplace(driver.name, driver).first->second;
}

Buffer::Buffer(const Device& device, size_t bytes, Memory memory) : device_(device), size_(bytes) {
  buffer_ = device.Create(
      vkCreateBuffer, vkDestroyBuffer,
      {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
       .size = bytes,
       .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT},
      cleanup_);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), buffer_, &needs);
  // Reading uncached memory is a hundred times slower.
  constexpr VkMemoryPropertyFlags kHostFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                               VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                               VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  constexpr VkMemoryPropertyFlags kDeviceFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkDeviceMemory allocation =
      device.Allocate(needs, memory == Memory::kHost ? kHostFlags : kDeviceFlags, cleanup_);
  CheckVulkan(vkBindBufferMemory(device.handle(), buffer_, allocation, 0), "vkBindBufferMemory");
  if (memory == Memory::kHost) {
    CheckVulkan(vkMapMemory(device.handle(), allocation, 0, VK_WHOLE_SIZE, 0, &mapped_), "mapping");
    std::memset(mapped_, 0, bytes);
  } else {
    device.Submit(
        [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, buffer_, 0, VK_WHOLE_SIZE, 0); });
  }
}

uint64_t Buffer::address() const {
  const VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer_};
  return vkGetBufferDeviceAddress(device_.handle(), &info);
}

void Buffer::WriteBytes(std::span<const std::byte> bytes) {
  if (bytes.size() > size_) throw std::runtime_error("writing past the end of a buffer");
  if (mapped_ != nullptr) {
    std::memcpy(mapped_, bytes.data(), bytes.size());
    return;
  }
  const Buffer staging(device_, bytes.size());
  std::memcpy(staging.mapped_, bytes.data(), bytes.size());
  CopyFrom(staging, bytes.size());
}

void Buffer::ReadBytes(std::span<std::byte> bytes) const {
  if (bytes.size() > size_) throw std::runtime_error("reading past the end of a buffer");
  if (mapped_ != nullptr) {
    std::memcpy(bytes.data(), mapped_, bytes.size());
    return;
  }
  Buffer staging(device_, bytes.size());
  staging.CopyFrom(*this, bytes.size());
  std::memcpy(bytes.data(), staging.mapped_, bytes.size());
}

void Buffer::CopyFrom(const Buffer& source, size_t bytes) {
  const VkBufferCopy region = {.size = bytes};
  device_.Submit([&](VkCommandBuffer commands) {
    vkCmdCopyBuffer(commands, source.buffer_, buffer_, 1, &region);
  });
}

}  // namespace spirv_fix_f64::test
