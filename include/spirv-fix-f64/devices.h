// The names that Options::device takes, and which of them suits the GPUs of this machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spirv_fix_f64 {

// The first is the default.
inline constexpr std::string_view kDeviceNames[] = {"generic", "nvidia",    "nvidia-datacenter",
                                                    "amd",     "amd-rdna3", "lavapipe"};

// Not a driver: the output is for naga, which turns it into WGSL, MSL or HLSL. It implies both
// emulations.
inline constexpr std::string_view kWebGpuDevice = "webgpu";

// fix() and check() take this for the `device` of the first of FindLocalGpus(). The passes do not.
inline constexpr std::string_view kAutoDevice = "auto";

struct Gpu {
  // As its driver gives it.
  std::string name;
  // One of kDeviceNames.
  std::string device;
  // If not, a module with doubles must be emulated.
  bool has_doubles = false;
  // Whether a program can enable shaderInt64.
  bool has_int64 = false;
};

// Asks Vulkan, whose loader it opens at run time. Discrete GPUs come first, then integrated ones,
// and software last. Throws std::runtime_error if there is none.
std::vector<Gpu> FindLocalGpus();

// Whether math is computed with integers, and is therefore faster with Options::allow_int64. False
// for a device that is not in kDeviceNames.
bool GainsFromInt64(std::string_view device, bool emulate_f64);

}  // namespace spirv_fix_f64
