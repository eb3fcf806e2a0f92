// The layer's settings, which reach it through the environment. `run` has a flag for each.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "spirv-fix-f64/fix.h"
#include "spirv-fix-f64/layer.h"

namespace spirv_fix_f64::layer {

struct Settings {
  Options options;
  bool verbose = false;
  bool forbids_int64 = false;
  // The variables that set `options`, with their values.
  std::string source;

  // Equal where the two would fix a module in the same way.
  std::string Key() const;

  bool emulates() const { return options.emulate_f64 || options.emulate_i64; }

  // Changes a driver's UUID or key in a way that depends on Key() and on the layer's version.
  void Mark(std::span<uint8_t> identity) const;
};

Settings ReadSettings();

}  // namespace spirv_fix_f64::layer
