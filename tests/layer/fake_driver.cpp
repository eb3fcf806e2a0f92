#include "tests/layer/fake_driver.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string_view>

#include "tests/support/device.h"
#include "tools/layer/chain.h"

namespace spirv_fix_f64::test {
namespace {

using layer::FindInChain;
using layer::FindInOutput;
using Allocator = const VkAllocationCallbacks*;

FakeDriver& DriverOf(void* handle) { return *static_cast<FakeDriver::Handle*>(handle)->driver; }

template <class Info>
void RecordCode(FakeDriver& driver, const Info& info) {
  const auto* words = static_cast<const uint32_t*>(info.pCode);
  driver.codes.push_back({words, {words, words + info.codeSize / sizeof(uint32_t)}});
}

void RecordLinks(FakeDriver& driver, const void* chain) {
  for (auto* link = static_cast<const VkBaseInStructure*>(chain); link; link = link->pNext) {
    driver.links.push_back(link->sType);
    if (link->sType == kUnknownStructure) {
      driver.unknown_links.push_back(*reinterpret_cast<const UnknownStructure*>(link));
    }
  }
}

void Record(FakeDriver& driver, const VkPipelineShaderStageCreateInfo& stage) {
  RecordLinks(driver, stage.pNext);
  if (const auto* code = FindInChain<VkShaderModuleCreateInfo>(
          stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    RecordCode(driver, *code);
  }
  if (const VkSpecializationInfo* info = stage.pSpecializationInfo) {
    driver.map_entries.assign(info->pMapEntries, info->pMapEntries + info->mapEntryCount);
  }
}

template <class Info>
void Record(FakeDriver& driver, const Info& info) {
  if constexpr (requires { info.pCode; }) {
    RecordCode(driver, info);
  } else if constexpr (requires { info.stage; }) {
    Record(driver, info.stage);
  } else if (!FindInChain<void>(info.pNext,
                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)) {
    for (uint32_t i = 0; i < info.stageCount; ++i) Record(driver, info.pStages[i]);
    if (const auto* groups = FindInChain<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
            info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV)) {
      for (uint32_t i = 0; i < groups->groupCount; ++i) Record(driver, groups->pGroups[i]);
    }
  }
}

// Every object gets the same handle, which Vulkan allows.
template <class Info, class Object>
VkResult CreateMany(VkDevice device, uint32_t count, const Info* infos, Allocator, Object* out) {
  DriverOf(device).infos = infos;
  for (uint32_t i = 0; i < count; ++i) {
    Record(DriverOf(device), infos[i]);
    out[i] = reinterpret_cast<Object>(device);
  }
  return VK_SUCCESS;
}

template <class Info>
VkResult CreatePipelines(VkDevice device, VkPipelineCache, uint32_t count, const Info* infos,
                         Allocator, VkPipeline* out) {
  return CreateMany(device, count, infos, nullptr, out);
}

VkResult CreateRayTracingPipelines(VkDevice device, VkDeferredOperationKHR operation,
                                   VkPipelineCache, uint32_t count,
                                   const VkRayTracingPipelineCreateInfoKHR* infos, Allocator,
                                   VkPipeline* out) {
  CreateMany(device, count, infos, nullptr, out);
  DriverOf(device).was_deferred = operation != VK_NULL_HANDLE;
  return operation ? VK_OPERATION_DEFERRED_KHR : VK_SUCCESS;
}

VkResult CreateModule(VkDevice device, const VkShaderModuleCreateInfo* info, Allocator,
                      VkShaderModule* out) {
  return CreateMany(device, 1, info, nullptr, out);
}

void DestroyModule(VkDevice, VkShaderModule, Allocator) {}

void GetIdentifier(VkDevice device, const VkShaderModuleCreateInfo* info,
                   VkShaderModuleIdentifierEXT*) {
  RecordCode(DriverOf(device), *info);
}

void RecordPipeline(FakeDriver& driver, const VkPipelineCreateInfoKHR* wrapper) {
  if (!wrapper) return;
  const void* info = driver.infos = wrapper->pNext;
  const VkStructureType type = static_cast<const VkBaseInStructure*>(info)->sType;
  if (type == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO) {
    Record(driver, *static_cast<const VkComputePipelineCreateInfo*>(info));
  } else if (type == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO) {
    Record(driver, *static_cast<const VkGraphicsPipelineCreateInfo*>(info));
  } else {
    Record(driver, *static_cast<const VkRayTracingPipelineCreateInfoKHR*>(info));
  }
}

// The key is all zeros.
VkResult GetPipelineKey(VkDevice device, const VkPipelineCreateInfoKHR* info,
                        VkPipelineBinaryKeyKHR* key) {
  RecordPipeline(DriverOf(device), info);
  *key = {.keySize = 8};
  return VK_SUCCESS;
}

VkResult CreateBinaries(VkDevice device, const VkPipelineBinaryCreateInfoKHR* info, Allocator,
                        VkPipelineBinaryHandlesInfoKHR* out) {
  RecordPipeline(DriverOf(device), info->pPipelineCreateInfo);
  out->pipelineBinaryCount = 1;
  if (out->pPipelineBinaries) {
    *out->pPipelineBinaries = reinterpret_cast<VkPipelineBinaryKHR>(device);
  }
  return VK_SUCCESS;
}

// Calls `visit` with each flag of the chain that stands for one of `atomics`, and with that one.
template <class Visit>
void ForEachAtomic(const void* chain, DeviceAtomics& atomics, const Visit& visit) {
  auto& [buffers, workgroup] = atomics;
  const auto integers = [&](auto* link) {
    if (!link) return;
    visit(link->shaderBufferInt64Atomics, atomics.buffers.integers);
    visit(link->shaderSharedInt64Atomics, atomics.workgroup.integers);
  };
  void* const links = const_cast<void*>(chain);
  integers(FindInOutput<VkPhysicalDeviceVulkan12Features>(
      links, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES));
  integers(FindInOutput<VkPhysicalDeviceShaderAtomicInt64Features>(
      links, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES));
  if (auto* link = FindInOutput<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
          links, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)) {
    visit(link->shaderBufferFloat64Atomics, buffers.exchange);
    visit(link->shaderBufferFloat64AtomicAdd, buffers.add);
    visit(link->shaderSharedFloat64Atomics, workgroup.exchange);
    visit(link->shaderSharedFloat64AtomicAdd, workgroup.add);
  }
  if (auto* link = FindInOutput<VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT>(
          links, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)) {
    visit(link->shaderBufferFloat64AtomicMinMax, buffers.min_max);
    visit(link->shaderSharedFloat64AtomicMinMax, workgroup.min_max);
  }
}

VkResult GetExtensions(VkPhysicalDevice gpu, const char*, uint32_t* count,
                       VkExtensionProperties* out) {
  const MemoryAtomics& has = DriverOf(gpu).atomics.buffers;
  std::vector<VkExtensionProperties> all;
  if (has.integers) all.push_back({VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME});
  if (has.exchange) all.push_back({VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME});
  if (has.min_max) all.push_back({VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME});
  *count = static_cast<uint32_t>(all.size());
  if (out) std::ranges::copy(all, out);
  return VK_SUCCESS;
}

// As with the loader, the handles are set before the call.
VkResult CreateInstance(const VkInstanceCreateInfo*, Allocator, VkInstance*) { return VK_SUCCESS; }

VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info, Allocator, VkDevice*) {
  const auto* chained = FindInChain<VkPhysicalDeviceFeatures2>(
      info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures* features = chained ? &chained->features : info->pEnabledFeatures;
  if (features) DriverOf(gpu).enabled = *features;
  DriverOf(gpu).got_features_twice = chained && info->pEnabledFeatures;
  RecordLinks(DriverOf(gpu), info->pNext);
  DriverOf(gpu).enabled_atomics = AtomicsIn(info->pNext);
  DriverOf(gpu).enabled_extensions.assign(
      info->ppEnabledExtensionNames, info->ppEnabledExtensionNames + info->enabledExtensionCount);
  return VK_SUCCESS;
}

template <class Handle>
void Destroy(Handle, Allocator) {}

void GetFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures* features) {
  *features = {.shaderFloat64 = DriverOf(gpu).has_float64, .shaderInt64 = DriverOf(gpu).has_int64};
}

void GetFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  GetFeatures(gpu, &features->features);
  DeviceAtomics atomics = DriverOf(gpu).atomics;
  ForEachAtomic(features->pNext, atomics, [](VkBool32& flag, bool has) { flag = has; });
}

void GetProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
  *properties = DriverOf(gpu).properties;
}

// What the caller has put in the structures stands for the driver's answer.
void GetProperties2(VkPhysicalDevice, VkPhysicalDeviceProperties2*) {}

void GetFormat(VkPhysicalDevice, VkFormat, VkFormatProperties*) {}

void GetFormat2(VkPhysicalDevice, VkFormat, VkFormatProperties2*) {}

void SetVertexInput(VkCommandBuffer commands, uint32_t, const VkVertexInputBindingDescription2EXT*,
                    uint32_t count, const VkVertexInputAttributeDescription2EXT* attributes) {
  for (const auto& one : std::span(attributes, count)) {
    DriverOf(commands).attributes.push_back({one.location, one.binding, one.format, one.offset});
  }
}

template <class Handle>
PFN_vkVoidFunction GetProcAddr(Handle, const char* name) {
#define ENTRY(name, ...) {#name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{__VA_ARGS__})}
  static const std::map<std::string_view, PFN_vkVoidFunction> kFunctions = {
      ENTRY(vkCreateInstance, CreateInstance),
      ENTRY(vkDestroyInstance, Destroy),
      ENTRY(vkEnumerateDeviceExtensionProperties, GetExtensions),
      ENTRY(vkGetPhysicalDeviceFeatures, GetFeatures),
      ENTRY(vkGetPhysicalDeviceFeatures2, GetFeatures2),
      ENTRY(vkGetPhysicalDeviceFeatures2KHR, GetFeatures2),
      ENTRY(vkGetPhysicalDeviceProperties, GetProperties),
      ENTRY(vkGetPhysicalDeviceProperties2, GetProperties2),
      ENTRY(vkGetPhysicalDeviceFormatProperties, GetFormat),
      ENTRY(vkGetPhysicalDeviceFormatProperties2, GetFormat2),
      ENTRY(vkCmdSetVertexInputEXT, SetVertexInput),
      ENTRY(vkCreateDevice, CreateDevice),
      ENTRY(vkDestroyDevice, Destroy),
      ENTRY(vkCreateShaderModule, CreateModule),
      ENTRY(vkDestroyShaderModule, DestroyModule),
      ENTRY(vkGetShaderModuleCreateInfoIdentifierEXT, GetIdentifier),
      ENTRY(vkCreateComputePipelines, CreatePipelines),
      ENTRY(vkCreateGraphicsPipelines, CreatePipelines),
      ENTRY(vkCreateRayTracingPipelinesNV, CreatePipelines),
      ENTRY(vkCreateRayTracingPipelinesKHR, CreateRayTracingPipelines),
      ENTRY(vkGetPipelineKeyKHR, GetPipelineKey),
      ENTRY(vkCreatePipelineBinariesKHR, CreateBinaries),
      ENTRY(vkCreateShadersEXT, CreateMany)};
#undef ENTRY
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

const VkNegotiateLayerInterface& Layer() {
  static const VkNegotiateLayerInterface kInterface = [] {
    void* library = dlopen(LAYER, RTLD_NOW);
    if (!library) throw std::runtime_error(dlerror());
    VkNegotiateLayerInterface interface = {.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT,
                                           .loaderLayerInterfaceVersion = 2};
    CheckVulkan(reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
                    dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion"))(&interface),
                "negotiating");
    return interface;
  }();
  return kInterface;
}

}  // namespace

DeviceAtomics AtomicsIn(const void* chain) {
  DeviceAtomics atomics;
  ForEachAtomic(chain, atomics, [](VkBool32 flag, bool& has) { has = flag; });
  return atomics;
}

FakeDriver::FakeDriver(bool float64, VkDeviceCreateInfo request,
                       const VkPhysicalDeviceProperties& gpu_properties, bool int64,
                       const DeviceAtomics& own_atomics)
    : has_float64(float64), has_int64(int64), properties(gpu_properties), atomics(own_atomics) {
  VkLayerInstanceLink instance_link = {.pfnNextGetInstanceProcAddr = GetProcAddr};
  VkLayerInstanceCreateInfo instance_links = {
      VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&instance_link}};
  const VkInstanceCreateInfo info = {.pNext = &instance_links};
  auto* instance = reinterpret_cast<VkInstance>(&instance_);
  CheckVulkan(reinterpret_cast<PFN_vkCreateInstance>(InstanceFunction("vkCreateInstance"))(
                  &info, nullptr, &instance),
              "vkCreateInstance");

  VkLayerDeviceLink device_link = {nullptr, GetProcAddr, GetProcAddr};
  VkLayerDeviceCreateInfo device_links = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                          request.pNext,
                                          VK_LAYER_LINK_INFO,
                                          {&device_link}};
  request.pNext = &device_links;
  VkDevice handle = device();
  CheckVulkan(reinterpret_cast<PFN_vkCreateDevice>(InstanceFunction("vkCreateDevice"))(
                  gpu(), &request, nullptr, &handle),
              "vkCreateDevice");
}

// The constructor has loaded the layer. NOLINTNEXTLINE(bugprone-exception-escape)
FakeDriver::~FakeDriver() {
  reinterpret_cast<PFN_vkDestroyDevice>(DeviceFunction("vkDestroyDevice"))(device(), nullptr);
  reinterpret_cast<PFN_vkDestroyInstance>(InstanceFunction("vkDestroyInstance"))(
      reinterpret_cast<VkInstance>(&instance_), nullptr);
}

PFN_vkVoidFunction FakeDriver::InstanceFunction(const char* name) {
  return Layer().pfnGetInstanceProcAddr(reinterpret_cast<VkInstance>(&instance_), name);
}

PFN_vkVoidFunction FakeDriver::DeviceFunction(const char* name) {
  return Layer().pfnGetDeviceProcAddr(device(), name);
}

}  // namespace spirv_fix_f64::test
