#include "tools/layer/chain.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>

#ifdef __linux__
#include <sys/uio.h>
#include <unistd.h>
#endif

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

// No page is smaller, and no structure of Vulkan comes near it.
constexpr size_t kMaxStructureBytes = 4096;
using StructureBytes = std::array<std::byte, kMaxStructureBytes>;

// Reads a structure of unknown size, and what follows it as far as there is memory. The kernel
// does the reading, since it stops at a missing page where we would crash.
bool ReadWithSurplus([[maybe_unused]] const void* structure,
                     [[maybe_unused]] StructureBytes& bytes) {
#ifdef __linux__
  auto* const start = static_cast<std::byte*>(const_cast<void*>(structure));
  const size_t in_second_page = reinterpret_cast<uintptr_t>(start) % bytes.size();
  const size_t in_first_page = bytes.size() - in_second_page;
  const iovec pages[] = {{start, in_first_page}, {start + in_first_page, in_second_page}};
  const iovec into = {bytes.data(), bytes.size()};
  return process_vm_readv(getpid(), &into, 1, pages, 2, 0) > 0;
#else
  return false;
#endif
}

}  // namespace

const void* Copies::WithReplaced(const void* chain, const void* link, const void* replacement) {
  if (chain == link) return replacement;
  auto* copy = CopyLink(*static_cast<const VkBaseInStructure*>(chain));
  copy->pNext = static_cast<const VkBaseInStructure*>(WithReplaced(copy->pNext, link, replacement));
  return copy;
}

VkBaseInStructure* Copies::CopyLink(const VkBaseInStructure& link) {
  if (const size_t size = SizeOf(link.sType)) {
    return static_cast<VkBaseInStructure*>(CopyBytes(&link, size));
  }
  StructureBytes bytes = {};
  if (!ReadWithSurplus(&link, bytes)) {
    throw std::runtime_error("a pNext chain holds a structure of type " +
                             std::to_string(link.sType) +
                             ", which the layer cannot copy; build it with newer Vulkan headers");
  }
  return static_cast<VkBaseInStructure*>(CopyBytes(bytes.data(), bytes.size()));
}

void* Copies::CopyBytes(const void* bytes, size_t size) {
  std::byte* copy = blocks_.emplace_back(std::make_unique<std::byte[]>(size)).get();
  std::copy_n(static_cast<const std::byte*>(bytes), size, copy);
  return copy;
}

}  // namespace spirv_fix_f64::layer
