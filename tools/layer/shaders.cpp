// Every way in which SPIR-V, and the description of its inputs, reaches a driver.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>

#include "tools/layer/hooks.h"
#include "tools/layer/rewriter.h"
#include "tools/layer/vertex_input.h"

namespace spirv_fix_f64::layer {
namespace {

// Runs `create`, which makes `objects`. If it throws, none is made and the result is `refusal`.
template <typename Handle, typename Create>
VkResult CreateOrRefuse(VkDevice handle, std::span<Handle> objects, VkResult refusal,
                        const Create& create) {
  try {
    Device& device = Devices::Find(handle);
    Rewriter rewriter(device);
    return create(device, rewriter);
  } catch (const std::bad_alloc&) {
    refusal = VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spirv-fix-f64: refusing a shader whose doubles cannot be fixed: %s\n",
                 error.what());
  }
  std::ranges::fill(objects, Handle{});
  return refusal;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateShaderModule(VkDevice handle,
                                                  const VkShaderModuleCreateInfo* info,
                                                  const VkAllocationCallbacks* allocator,
                                                  VkShaderModule* module) {
  const auto create = [&](Device& device, Rewriter& rewriter) {
    const auto* rewritten = rewriter.Rewritten(info);
    const VkResult result = device.vkCreateShaderModule(handle, rewritten, allocator, module);
    if (result != VK_SUCCESS || rewritten == info) return result;
    try {
      const auto& fixed = rewriter.used().back();
      if (!fixed->split_constants.empty()) device.split_modules.Add(*module, fixed);
    } catch (const std::bad_alloc&) {
      device.vkDestroyShaderModule(handle, *module, allocator);
      throw;
    }
    return result;
  };
  return CreateOrRefuse(handle, std::span(module, 1), VK_ERROR_INVALID_SHADER_NV, create);
}

VKAPI_ATTR void VKAPI_CALL DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                               const VkAllocationCallbacks* allocator) {
  Device& device = Devices::Find(handle);
  // First, since another thread may get the same handle as soon as it is destroyed.
  device.split_modules.Remove(module);
  device.vkDestroyShaderModule(handle, module, allocator);
}

// It must equal the identifier of the module made from `info`. After a refusal it is empty.
VKAPI_ATTR void VKAPI_CALL GetIdentifier(VkDevice handle, const VkShaderModuleCreateInfo* info,
                                         VkShaderModuleIdentifierEXT* identifier) {
  const auto get = [&](Device& device, Rewriter& rewriter) {
    device.vkGetShaderModuleCreateInfoIdentifierEXT(handle, rewriter.Rewritten(info), identifier);
    return VK_SUCCESS;
  };
  CreateOrRefuse(handle, std::span(&identifier->identifierSize, 1), VK_ERROR_UNKNOWN, get);
}

template <auto kNext, typename Info>
VKAPI_ATTR VkResult VKAPI_CALL CreatePipelines(VkDevice handle, VkPipelineCache cache,
                                               uint32_t count, const Info* infos,
                                               const VkAllocationCallbacks* allocator,
                                               VkPipeline* pipelines) {
  const auto create = [&](Device& device, Rewriter& rewriter) {
    return (device.*kNext)(handle, cache, count, rewriter.Rewritten(infos, count), allocator,
                           pipelines);
  };
  return CreateOrRefuse(handle, std::span(pipelines, count), VK_ERROR_INVALID_SHADER_NV, create);
}

VKAPI_ATTR VkResult VKAPI_CALL
CreateRayTracingPipelines(VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                          uint32_t count, const VkRayTracingPipelineCreateInfoKHR* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  const auto create = [&](Device& device, Rewriter& rewriter) {
    const auto* rewritten = rewriter.Rewritten(infos, count);
    // A deferred operation would outlive our copies. Vulkan lets it finish at once instead.
    const bool finish_now = operation != VK_NULL_HANDLE && rewritten != infos;
    const VkResult result =
        device.vkCreateRayTracingPipelinesKHR(handle, finish_now ? VK_NULL_HANDLE : operation,
                                              cache, count, rewritten, allocator, pipelines);
    return finish_now && result == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : result;
  };
  return CreateOrRefuse(handle, std::span(pipelines, count), VK_ERROR_UNKNOWN, create);
}

VKAPI_ATTR VkResult VKAPI_CALL CreateShaders(VkDevice handle, uint32_t count,
                                             const VkShaderCreateInfoEXT* infos,
                                             const VkAllocationCallbacks* allocator,
                                             VkShaderEXT* shaders) {
  const auto create = [&](Device& device, Rewriter& rewriter) {
    return device.vkCreateShadersEXT(handle, count, rewriter.Rewritten(infos, count), allocator,
                                     shaders);
  };
  return CreateOrRefuse(handle, std::span(shaders, count), VK_ERROR_INITIALIZATION_FAILED, create);
}

// A program finds its saved binaries by these keys. Without `info` it asks for the global key, and
// must drop them all when that changes.
VKAPI_ATTR VkResult VKAPI_CALL GetPipelineKey(VkDevice handle, const VkPipelineCreateInfoKHR* info,
                                              VkPipelineBinaryKeyKHR* key) {
  const auto get = [&](Device& device, Rewriter& rewriter) {
    const VkResult result = device.vkGetPipelineKeyKHR(handle, rewriter.Rewritten(info), key);
    if (result == VK_SUCCESS) device.settings.Mark({key->key, key->keySize});
    return result;
  };
  return CreateOrRefuse(handle, std::span(&key->keySize, 1), VK_ERROR_UNKNOWN, get);
}

// The driver may look a create info up in a cache of its own, which also holds unfixed code.
VKAPI_ATTR VkResult VKAPI_CALL CreatePipelineBinaries(VkDevice handle,
                                                      const VkPipelineBinaryCreateInfoKHR* info,
                                                      const VkAllocationCallbacks* allocator,
                                                      VkPipelineBinaryHandlesInfoKHR* out) {
  const auto create = [&](Device& device, Rewriter& rewriter) {
    return device.vkCreatePipelineBinariesKHR(handle, rewriter.Rewritten(info), allocator, out);
  };
  const std::span binaries(out->pPipelineBinaries,
                           out->pPipelineBinaries ? out->pipelineBinaryCount : 0);
  return CreateOrRefuse(handle, binaries, VK_ERROR_INITIALIZATION_FAILED, create);
}

VKAPI_ATTR void VKAPI_CALL SetVertexInput(VkCommandBuffer commands, uint32_t binding_count,
                                          const VkVertexInputBindingDescription2EXT* bindings,
                                          uint32_t count,
                                          const VkVertexInputAttributeDescription2EXT* first) {
  try {
    std::span attributes(first, count);
    const Device& device = Devices::Find(commands);
    const auto words = AttributesAsWords(attributes, device.settings.options);
    if (!words.empty()) attributes = words;
    device.vkCmdSetVertexInputEXT(commands, binding_count, bindings,
                                  static_cast<uint32_t>(attributes.size()), attributes.data());
  } catch (const std::bad_alloc&) {
    std::fputs("spirv-fix-f64: out of memory in vkCmdSetVertexInputEXT\n", stderr);
  }
}

}  // namespace

std::span<const Hook> EmulationHooks() {
  static const Hook kHooks[] = {LAYER_HOOK(vkCmdSetVertexInputEXT, SetVertexInput)};
  return kHooks;
}

std::span<const Hook> ShaderHooks() {
  static const Hook kHooks[] = {
      LAYER_HOOK(vkCreateShaderModule, CreateShaderModule),
      LAYER_HOOK(vkDestroyShaderModule, DestroyShaderModule),
      LAYER_HOOK(vkGetShaderModuleCreateInfoIdentifierEXT, GetIdentifier),
      LAYER_HOOK(vkCreateComputePipelines, CreatePipelines<&Device::vkCreateComputePipelines>),
      LAYER_HOOK(vkCreateGraphicsPipelines, CreatePipelines<&Device::vkCreateGraphicsPipelines>),
      LAYER_HOOK(vkCreateRayTracingPipelinesNV,
                 CreatePipelines<&Device::vkCreateRayTracingPipelinesNV>),
      LAYER_HOOK(vkCreateRayTracingPipelinesKHR, CreateRayTracingPipelines),
      LAYER_HOOK(vkCreateShadersEXT, CreateShaders),
      LAYER_HOOK(vkGetPipelineKeyKHR, GetPipelineKey),
      LAYER_HOOK(vkCreatePipelineBinariesKHR, CreatePipelineBinaries),
  };
  return kHooks;
}

}  // namespace spirv_fix_f64::layer
