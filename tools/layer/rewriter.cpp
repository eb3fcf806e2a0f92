#include "tools/layer/rewriter.h"

#include <algorithm>
#include <bit>
#include <span>
#include <stdexcept>

#include "tools/layer/fixer.h"
#include "tools/layer/vertex_input.h"

namespace spirv_fix_f64::layer {
namespace {

bool HasVertexStage(const VkGraphicsPipelineCreateInfo& info) {
  return std::ranges::count(std::span(info.pStages, info.stageCount), VK_SHADER_STAGE_VERTEX_BIT,
                            &VkPipelineShaderStageCreateInfo::stage) > 0;
}

bool HasDynamicVertexInput(const VkGraphicsPipelineCreateInfo& info) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  return dynamic &&
         std::ranges::count(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                            VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) > 0;
}

}  // namespace

template <typename Info>
bool Rewriter::ReplaceCode(Info& info) {
  auto fixed =
      FixIfNeeded({static_cast<const uint32_t*>(info.pCode), info.codeSize / sizeof(uint32_t)},
                  device_.settings);
  if (!fixed) return false;
  info.pCode = fixed->words.data();
  info.codeSize = fixed->words.size() * sizeof(uint32_t);
  used_.push_back(std::move(fixed));
  ++changes_;
  return true;
}

template <typename Structure>
bool Rewriter::RewriteInChain(const void*& chain, VkStructureType type) {
  const auto* original = FindInChain<Structure>(chain, type);
  const auto* rewritten = Rewritten(original);
  if (rewritten == original) return false;
  chain = copies_.WithReplaced(chain, original, rewritten);
  return true;
}

void Rewriter::Rewrite(VkShaderModuleCreateInfo& info) { ReplaceCode(info); }

void Rewriter::Rewrite(VkShaderCreateInfoEXT& info) {
  if (info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT && ReplaceCode(info)) {
    SplitConstants(*used_.back(), info.pSpecializationInfo);
  }
}

void Rewriter::Rewrite(VkPipelineShaderStageCreateInfo& stage) {
  if (stage.module != VK_NULL_HANDLE) {
    if (const auto fixed = device_.split_modules.Find(stage.module)) {
      SplitConstants(*fixed, stage.pSpecializationInfo);
    }
  } else if (RewriteInChain<VkShaderModuleCreateInfo>(
                 stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    SplitConstants(*used_.back(), stage.pSpecializationInfo);
  }
}

// Vulkan ignores the members for state that a pipeline does not have, so they may hold garbage.
void Rewriter::Rewrite(VkGraphicsPipelineCreateInfo& info) {
  const auto* library = FindInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  const auto has = [&](VkFlags part) { return !library || (library->flags & part) != 0; };
  const bool has_geometry = has(VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
  if (has_geometry || has(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)) {
    info.pStages = Rewritten(info.pStages, info.stageCount);
    RewriteInChain<VkGraphicsPipelineShaderGroupsCreateInfoNV>(
        info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
  }
  if (device_.settings.emulates() &&
      has(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) &&
      (!has_geometry || HasVertexStage(info)) && !HasDynamicVertexInput(info)) {
    info.pVertexInputState = Rewritten(info.pVertexInputState);
  }
}

void Rewriter::Rewrite(VkPipelineVertexInputStateCreateInfo& info) {
  const auto words = AttributesAsWords(
      std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount),
      device_.settings.options);
  if (words.empty()) return;
  info.vertexAttributeDescriptionCount = static_cast<uint32_t>(words.size());
  info.pVertexAttributeDescriptions = copies_.Of(words.data(), words.size());
  ++changes_;
}

void Rewriter::Rewrite(VkPipelineCreateInfoKHR& info) {
  const void* pipeline = info.pNext;
  RewriteInChain<VkComputePipelineCreateInfo>(pipeline,
                                              VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  RewriteInChain<VkGraphicsPipelineCreateInfo>(pipeline,
                                               VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
  RewriteInChain<VkRayTracingPipelineCreateInfoKHR>(
      pipeline, VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
  info.pNext = const_cast<void*>(pipeline);
}

// An emulated 64-bit number is two 32-bit constants. Their entries point into the program's own
// data.
void Rewriter::SplitConstants(const FixResult& fixed, const VkSpecializationInfo*& info) {
  const std::vector<SplitConstant>& splits = fixed.split_constants;
  if (!info || splits.empty()) return;
  constexpr uint32_t kWord = sizeof(uint32_t);
  constexpr uint32_t kLowOffset = std::endian::native == std::endian::little ? 0 : kWord;
  std::vector<VkSpecializationMapEntry> entries;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    // The original module has no constant of this id, so the entry is meant for another stage.
    if (std::ranges::count(splits, entry.constantID, &SplitConstant::high_id) > 0) continue;
    const auto split = std::ranges::find(splits, entry.constantID, &SplitConstant::id);
    if (split == splits.end()) {
      entries.push_back(entry);
    } else if (entry.size == sizeof(double)) {
      entries.push_back({split->id, entry.offset + kLowOffset, kWord});
      entries.push_back({split->high_id, entry.offset + kWord - kLowOffset, kWord});
    } else {
      throw std::runtime_error("specialization constant " + std::to_string(entry.constantID) +
                               " has 64 bits, but its map entry has " + std::to_string(entry.size) +
                               " bytes");
    }
  }
  VkSpecializationInfo* copy = copies_.Of(info);
  copy->mapEntryCount = static_cast<uint32_t>(entries.size());
  copy->pMapEntries = copies_.Of(entries.data(), entries.size());
  info = copy;
  ++changes_;
}

}  // namespace spirv_fix_f64::layer
