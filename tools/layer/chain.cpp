#include "tools/layer/chain.h"

#include <algorithm>

namespace spirv_fix_f64::layer {
namespace {

size_t SizeOf(VkStructureType type) {
  switch (type) {
#include "structure_sizes.inc"
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO:
      return sizeof(VkLayerDeviceCreateInfo);
    default:
      return 0;
  }
}

}  // namespace

bool Copies::Replace(const void*& chain, const void* link, const void* replacement) {
  if (chain == link) {
    chain = replacement;
    return true;
  }
  const auto* first = static_cast<const VkBaseInStructure*>(chain);
  const size_t size = SizeOf(first->sType);
  const void* rest = first->pNext;
  if (size == 0 || !Replace(rest, link, replacement)) return false;
  auto* copy = static_cast<VkBaseInStructure*>(CopyBytes(first, size));
  copy->pNext = static_cast<const VkBaseInStructure*>(rest);
  chain = copy;
  return true;
}

void* Copies::CopyBytes(const void* bytes, size_t size) {
  std::byte* copy = blocks_.emplace_back(std::make_unique<std::byte[]>(size)).get();
  std::copy_n(static_cast<const std::byte*>(bytes), size, copy);
  return copy;
}

}  // namespace spirv_fix_f64::layer
