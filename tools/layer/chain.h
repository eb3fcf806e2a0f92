// Reading pNext chains, and changing them without writing to the program's memory, which may be
// constant or in use by another thread.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

template <typename Structure>
const Structure* FindInChain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

// For a chain that the program gives to be filled in.
template <typename Structure>
Structure* FindInOutput(void* chain, VkStructureType type) {
  return const_cast<Structure*>(FindInChain<Structure>(chain, type));
}

// Takes this layer's link off the list that the loader made, and owns, for that purpose.
template <typename LoaderInfo>
auto TakeLink(const void* chain, VkStructureType type) {
  const auto* info = FindInChain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = FindInChain<LoaderInfo>(info->pNext, type);
  const auto link = *info->u.pLayerInfo;
  const_cast<LoaderInfo*>(info)->u.pLayerInfo = link.pNext;
  return link;
}

// Owns copies of a call's parameters until the call returns.
class Copies {
 public:
  template <typename T>
  T* Of(const T* items, size_t count = 1) {
    return static_cast<T*>(CopyBytes(static_cast<const void*>(items), count * sizeof(T)));
  }

  // `chain` with `replacement` in the place of `link`, and copies of the links before it. Throws if
  // one of those is newer than the headers and the system offers no safe way to read it.
  const void* WithReplaced(const void* chain, const void* link, const void* replacement);

  // Puts a copy of the link of this type in `chain`, and returns that. Null if there is none.
  template <typename Structure>
  Structure* ToEdit(const void*& chain, VkStructureType type) {
    const auto* link = FindInChain<Structure>(chain, type);
    if (link == nullptr) return nullptr;
    Structure* copy = Of(link);
    chain = WithReplaced(chain, link, copy);
    return copy;
  }

 private:
  VkBaseInStructure* CopyLink(const VkBaseInStructure& link);
  void* CopyBytes(const void* bytes, size_t size);

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

}  // namespace spirv_fix_f64::layer
