// An emulated vertex shader reads its 64-bit numbers as 32-bit words, four to a location.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tools/layer/vulkan.h"

namespace spirv_fix_f64::layer {

// How many 64-bit numbers the format has, or 0 unless their type is emulated.
inline uint32_t EmulatedNumbersIn(VkFormat format, const Options& options) {
  // Each size has an unsigned, a signed and a float format, in this order.
  constexpr int kKinds = 3;
  static_assert(VK_FORMAT_R64G64B64A64_SFLOAT - VK_FORMAT_R64_UINT == 4 * kKinds - 1);
  if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT) return 0;
  const int index = format - VK_FORMAT_R64_UINT;
  const bool is_emulated = index % kKinds == kKinds - 1 ? options.emulate_f64 : options.emulate_i64;
  return is_emulated ? index / kKinds + 1 : 0;
}

// The attributes with those of emulated numbers described as words. Empty if there are none.
template <typename Attribute>
std::vector<Attribute> AttributesAsWords(std::span<const Attribute> attributes,
                                         const Options& options) {
  const auto count = [&](const Attribute& one) { return EmulatedNumbersIn(one.format, options); };
  if (std::ranges::none_of(attributes, count)) return {};
  std::vector<Attribute> words;
  for (Attribute attribute : attributes) {
    const uint32_t numbers = count(attribute);
    if (numbers > 0) {
      attribute.format = numbers == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
    }
    words.push_back(attribute);
    // The next location is another attribute's if the shader reads only two of these numbers.
    ++attribute.location;
    if (numbers > 2 &&
        std::ranges::count(attributes, attribute.location, &Attribute::location) == 0) {
      attribute.format = numbers == 3 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
      attribute.offset += 2 * sizeof(double);
      words.push_back(attribute);
    }
  }
  return words;
}

}  // namespace spirv_fix_f64::layer
