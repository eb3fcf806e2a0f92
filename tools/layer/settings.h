// The layer's settings, which reach it through the environment. `run` has a flag for each.
#pragma once

#include <string>

#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64::layer {

inline constexpr char kVerboseVariable[] = "SPIRV_FIX_F64_VERBOSE";

struct Settings {
  Options options;
  bool verbose = false;
  // The variables that set `options`, with their values.
  std::string source;

  // Equal where the two would fix a module in the same way.
  std::string Key() const { return source + (options.emulate_f64 ? "e" : "n"); }
};

Settings ReadSettings();

}  // namespace spirv_fix_f64::layer
