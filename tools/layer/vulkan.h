// Vulkan's headers, with VK_EXT_shader_object and VK_KHR_pipeline_binary even where they predate
// them: a driver can be newer, and a shader that passed the layer by would compute garbage.
#pragma once

#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT =
    static_cast<VkStructureType>(1000482001);

enum VkShaderCodeTypeEXT : int32_t {
  VK_SHADER_CODE_TYPE_BINARY_EXT,
  VK_SHADER_CODE_TYPE_SPIRV_EXT
};

struct VkPhysicalDeviceShaderObjectPropertiesEXT {
  VkStructureType sType;
  void* pNext;
  uint8_t shaderBinaryUUID[VK_UUID_SIZE];
  uint32_t shaderBinaryVersion;
};

struct VkShaderCreateInfoEXT {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  VkShaderCodeTypeEXT codeType;
  size_t codeSize;
  const void* pCode;
  const char* pName;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout* pSetLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange* pPushConstantRanges;
  const VkSpecializationInfo* pSpecializationInfo;
};

using PFN_vkCreateShadersEXT = VkResult(VKAPI_PTR*)(VkDevice, uint32_t,
                                                    const VkShaderCreateInfoEXT*,
                                                    const VkAllocationCallbacks*, VkShaderEXT*);
#endif

#ifndef VK_KHR_pipeline_binary
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipelineBinaryKHR)

struct VkPipelineBinaryKeysAndDataKHR;

struct VkPipelineBinaryKeyKHR {
  VkStructureType sType;
  void* pNext;
  uint32_t keySize;
  uint8_t key[32];
};

struct VkPipelineCreateInfoKHR {
  VkStructureType sType;
  void* pNext;
};

struct VkPipelineBinaryCreateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  const VkPipelineBinaryKeysAndDataKHR* pKeysAndDataInfo;
  VkPipeline pipeline;
  const VkPipelineCreateInfoKHR* pPipelineCreateInfo;
};

struct VkPipelineBinaryHandlesInfoKHR {
  VkStructureType sType;
  const void* pNext;
  uint32_t pipelineBinaryCount;
  VkPipelineBinaryKHR* pPipelineBinaries;
};

using PFN_vkGetPipelineKeyKHR = VkResult(VKAPI_PTR*)(VkDevice, const VkPipelineCreateInfoKHR*,
                                                     VkPipelineBinaryKeyKHR*);
using PFN_vkCreatePipelineBinariesKHR = VkResult(VKAPI_PTR*)(VkDevice,
                                                             const VkPipelineBinaryCreateInfoKHR*,
                                                             const VkAllocationCallbacks*,
                                                             VkPipelineBinaryHandlesInfoKHR*);
#endif
