#include "driver/device_choice.h"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "gpu/identify.h"
#include "gpu/instance.h"
#include "passes/choose/target.h"
#include "spirv-fix-f64/devices.h"

namespace spirv_fix_f64 {
namespace {

bool IsKnown(std::string_view name) {
  return name.empty() || name == kWebGpuDevice || std::ranges::count(kDeviceNames, name) != 0;
}

std::string Choices() {
  std::string choices = "choose one of";
  for (const std::string_view name : kDeviceNames) choices.append(" ").append(name);
  return choices.append(" ").append(kWebGpuDevice);
}

DeviceChoice AskVulkan() {
  std::vector<Gpu> gpus;
  try {
    gpus = FindLocalGpus();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("--device auto: ") + error.what() + "; or " + Choices());
  }
  const Gpu& gpu = gpus.front();
  DeviceChoice choice = {gpu.device, "--device auto chose " + gpu.device + " for " + gpu.name};
  for (const Gpu& other : std::span(gpus).subspan(1)) {
    choice.note += "; it passed over " + other.name + ", which takes " + other.device;
  }
  if (!gpu.has_doubles) {
    choice.lack_of_doubles =
        "--device auto found " + gpu.name + ", which has no doubles; add --emulate-f64";
  }
  if (!gpu.has_int64) {
    choice.lack_of_int64 =
        "--device auto found " + gpu.name + ", which has no 64-bit integers; add --emulate-i64";
  }
  return choice;
}

}  // namespace

std::vector<Gpu> FindLocalGpus() {
  std::vector<Gpu> gpus;
  for (const gpu::PhysicalDevice& device : gpu::FindPhysicalDevices()) {
    gpus.push_back(gpu::Identify(device.properties, device.features));
  }
  return gpus;
}

bool GainsFromInt64(std::string_view device, bool emulate_f64) {
  return IsKnown(device) && (emulate_f64 || TargetNamed(device, true).has_slow_doubles);
}

DeviceChoice ChooseDevice(const std::string& name) {
  if (IsKnown(name)) return {name};
  if (name != kAutoDevice) {
    throw std::runtime_error("unknown device '" + name + "'; " + Choices() + " " +
                             std::string(kAutoDevice));
  }
  // Starting a driver takes far longer than fixing a module. Never destroyed, since other threads
  // may still be at work while the program exits.
  static const DeviceChoice& local = *new DeviceChoice(AskVulkan());
  return local;
}

}  // namespace spirv_fix_f64
