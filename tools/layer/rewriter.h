// Rewrites the create infos of one Vulkan call, so that they hold fixed code.
#pragma once

#include <memory>
#include <vector>

#include "tools/layer/chain.h"
#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {

class Rewriter {
 public:
  explicit Rewriter(Device& device) : device_(device) {}

  // `infos` itself if nothing needs a change, and otherwise a copy that lives as long as this
  // object. Throws if some code needs a fix and cannot get it.
  template <typename Info>
  const Info* Rewritten(const Info* infos, uint32_t count = 1) {
    if (!infos) return nullptr;
    const size_t changes_before = changes_;
    Info* copy = copies_.Of(infos, count);
    for (uint32_t i = 0; i < count; ++i) Rewrite(copy[i]);
    return changes_ == changes_before ? infos : copy;
  }

  // The fixed modules whose code the copies point to.
  const std::vector<std::shared_ptr<const FixResult>>& used() const { return used_; }

 private:
  void Rewrite(VkShaderModuleCreateInfo& info);
  void Rewrite(VkShaderCreateInfoEXT& info);
  void Rewrite(VkPipelineShaderStageCreateInfo& stage);
  void Rewrite(VkComputePipelineCreateInfo& info) { Rewrite(info.stage); }
  void Rewrite(VkGraphicsPipelineCreateInfo& info);
  void Rewrite(VkPipelineVertexInputStateCreateInfo& info);
  void Rewrite(VkGraphicsPipelineShaderGroupsCreateInfoNV& info) {
    info.pGroups = Rewritten(info.pGroups, info.groupCount);
  }
  void Rewrite(VkPipelineCreateInfoKHR& info);
  void Rewrite(VkPipelineBinaryCreateInfoKHR& info) {
    info.pPipelineCreateInfo = Rewritten(info.pPipelineCreateInfo);
  }
  // Ray tracing pipelines and shader groups.
  template <typename Info>
  void Rewrite(Info& info) {
    info.pStages = Rewritten(info.pStages, info.stageCount);
  }

  // Whether the code was replaced, by that of used_.back().
  template <typename Info>
  bool ReplaceCode(Info& info);
  // Whether the chain has a `Structure` that was replaced.
  template <typename Structure>
  bool RewriteInChain(const void*& chain, VkStructureType type);
  void SplitConstants(const FixResult& fixed, const VkSpecializationInfo*& info);

  Device& device_;
  Copies copies_;
  size_t changes_ = 0;
  std::vector<std::shared_ptr<const FixResult>> used_;
};

}  // namespace spirv_fix_f64::layer
