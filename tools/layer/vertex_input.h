// An emulated vertex shader reads its doubles as 32-bit words, four to a location.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

constexpr uint32_t DoublesIn(VkFormat format) {
  switch (format) {
    case VK_FORMAT_R64_SFLOAT:
      return 1;
    case VK_FORMAT_R64G64_SFLOAT:
      return 2;
    case VK_FORMAT_R64G64B64_SFLOAT:
      return 3;
    case VK_FORMAT_R64G64B64A64_SFLOAT:
      return 4;
    default:
      return 0;
  }
}

// The attributes with those of doubles described as words. Empty if there are none of doubles.
template <typename Attribute>
std::vector<Attribute> AttributesAsWords(std::span<const Attribute> attributes) {
  if (std::ranges::none_of(attributes, DoublesIn, &Attribute::format)) return {};
  std::vector<Attribute> words;
  for (Attribute attribute : attributes) {
    const uint32_t doubles = DoublesIn(attribute.format);
    if (doubles > 0) {
      attribute.format = doubles == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
    }
    words.push_back(attribute);
    // The next location is another attribute's if the shader reads only two of these doubles.
    ++attribute.location;
    if (doubles > 2 &&
        std::ranges::count(attributes, attribute.location, &Attribute::location) == 0) {
      attribute.format = doubles == 3 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
      attribute.offset += 2 * sizeof(double);
      words.push_back(attribute);
    }
  }
  return words;
}

}  // namespace spirv_fix_f64::layer
