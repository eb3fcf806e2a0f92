// A Vulkan layer that turns the driver under it into a faulty one. Its variables are:
//   FAULT_OPCODE="129 131"  Every instruction with the first opcode gets the second.
//   FAULT_GLSL="32 31"      The same for the instructions of GLSL.std.450.
//   FAULT_NVIDIA=1          The device passes for a GeForce with NVIDIA's driver.
//   FAULT_VERSION=1         The device has only this minor version of Vulkan.
#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <spirv/unified1/spirv.hpp11>
#include <sstream>
#include <string_view>
#include <vector>

#include "tools/layer/chain.h"

namespace spirv_fix_f64::test {
namespace {

using Allocator = const VkAllocationCallbacks*;

// The probe has one instance and one device.
VkInstance the_instance;
PFN_vkGetInstanceProcAddr next_of_instance;
PFN_vkGetDeviceProcAddr next_of_device;
PFN_vkGetPhysicalDeviceProperties next_get_properties;

#define NEXT(next, handle, name) reinterpret_cast<PFN_##name>(next(handle, #name))

VkResult CreateInstance(const VkInstanceCreateInfo* info, Allocator allocator, VkInstance* out) {
  next_of_instance = layer::TakeLink<VkLayerInstanceCreateInfo>(
                         info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                         .pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT(next_of_instance, nullptr, vkCreateInstance)(info, allocator, out);
  the_instance = *out;
  next_get_properties = NEXT(next_of_instance, the_instance, vkGetPhysicalDeviceProperties);
  return result;
}

VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info, Allocator allocator,
                      VkDevice* out) {
  next_of_device = layer::TakeLink<VkLayerDeviceCreateInfo>(
                       info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                       .pfnNextGetDeviceProcAddr;
  return NEXT(next_of_instance, the_instance, vkCreateDevice)(gpu, info, allocator, out);
}

void GetProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
  next_get_properties(gpu, properties);
  if (std::getenv("FAULT_NVIDIA") != nullptr) {
    properties->vendorID = 0x10DE;
    properties->driverVersion = 580U << 22;
  }
  if (const char* minor = std::getenv("FAULT_VERSION")) {
    properties->apiVersion = VK_MAKE_API_VERSION(0, 1, std::strtoul(minor, nullptr, 10), 0);
  }
}

uint32_t Swapped(uint32_t number, const char* variable) {
  const char* pair = std::getenv(variable);
  uint32_t from = 0;
  uint32_t to = 0;
  return pair != nullptr && std::istringstream(pair) >> from >> to && number == from ? to : number;
}

VkResult CreateModule(VkDevice device, const VkShaderModuleCreateInfo* info, Allocator allocator,
                      VkShaderModule* out) {
  std::vector<uint32_t> words(info->pCode, info->pCode + info->codeSize / sizeof(uint32_t));
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
    const uint32_t opcode = words[at] & 0xFFFF;
    words[at] += Swapped(opcode, "FAULT_OPCODE") - opcode;
    if (spv::Op(opcode) == spv::Op::OpExtInst) words[at + 4] = Swapped(words[at + 4], "FAULT_GLSL");
  }
  VkShaderModuleCreateInfo faulty = *info;
  faulty.pCode = words.data();
  return NEXT(next_of_device, device, vkCreateShaderModule)(device, &faulty, allocator, out);
}

#define HOOK(hooked, function) \
  if (std::string_view(name) == #hooked) return reinterpret_cast<PFN_vkVoidFunction>(function)

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char* name) {
  HOOK(vkGetDeviceProcAddr, GetDeviceProcAddr);
  HOOK(vkCreateShaderModule, CreateModule);
  return next_of_device(device, name);
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char* name) {
  HOOK(vkGetInstanceProcAddr, GetInstanceProcAddr);
  HOOK(vkCreateInstance, CreateInstance);
  HOOK(vkCreateDevice, CreateDevice);
  HOOK(vkGetPhysicalDeviceProperties, GetProperties);
  return next_of_instance != nullptr ? next_of_instance(instance, name) : nullptr;
}

}  // namespace
}  // namespace spirv_fix_f64::test

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = spirv_fix_f64::test::GetInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = spirv_fix_f64::test::GetDeviceProcAddr;
  return VK_SUCCESS;
}
