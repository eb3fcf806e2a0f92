#include "passes/choose/target.h"

#include <stdexcept>
#include <string>
#include <utility>

namespace spirv_fix_f64 {
namespace {

constexpr std::pair<std::string_view, Target> kTargets[] = {
    {"generic", {}},
    {"nvidia",
     {.divides_exactly = true,
      .takes_numbers_apart = true,
      .keeps_subnormals = true,
      .fuses_fma = true,
      .keeps_functions = true,
      .finishes_loops = true,
      .has_slow_doubles = true}},
    {"nvidia-datacenter",
     {.divides_exactly = true,
      .takes_numbers_apart = true,
      .keeps_subnormals = true,
      .fuses_fma = true,
      .sinks_loads = true,
      .keeps_functions = true,
      .finishes_loops = true}},
    {"amd", {.fuses_fma = true, .finishes_loops = true}},
    {"amd-rdna3", {.fuses_fma = true, .finishes_loops = true, .has_slow_doubles = true}},
    {"lavapipe", {.splits_fma = true, .cuts_loops_short = true}},
    {"webgpu", {.has_doubles = false, .has_int64 = false, .is_webgpu = true}},
};

}  // namespace

Target TargetNamed(std::string_view name, bool has_doubles) {
  std::string choices;
  for (auto [known, target] : kTargets) {
    target.has_doubles &= has_doubles;
    if (name == known || name.empty()) return target;
    choices.append(" ").append(known);
  }
  throw std::runtime_error("unknown device '" + std::string(name) + "'; choose one of" + choices);
}

}  // namespace spirv_fix_f64
