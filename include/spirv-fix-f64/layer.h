// How a program comes to run under the Vulkan layer. `run` and the packages' enable() share this.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace spirv_fix_f64::layer {

inline constexpr char kName[] = "VK_LAYER_spirv_fix_f64";
inline constexpr char kVerboseVariable[] = "SPIRV_FIX_F64_VERBOSE";
inline constexpr char kVerboseFlag[] = "--verbose";
inline constexpr char kNoInt64Flag[] = "--no-int64";

struct Variable {
  std::string name;
  std::string value;
};

// What to set in this process's environment, so that Vulkan loads the layer that the file
// `manifest` describes. `flags` are those of `run`, with values joined: "--device=nvidia". Throws
// std::runtime_error.
std::vector<Variable> Environment(const std::string& manifest, std::span<const std::string> flags);

}  // namespace spirv_fix_f64::layer
