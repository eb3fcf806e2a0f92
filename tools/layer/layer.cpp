// The layer's side of the loader's interface.

#include <algorithm>

#include "tools/layer/hooks.h"
#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {
namespace {

// Our function of that name, if we have one, and otherwise `next`.
PFN_vkVoidFunction Intercept(std::string_view name, PFN_vkVoidFunction next,
                             std::span<const Hook> more_hooks = {});

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL GetInstanceProcAddr(VkInstance instance,
                                                             const char* name) {
  // The loader asks for vkCreateInstance with the handle that the instance is going to have.
  if (!instance || std::string_view(name) == "vkCreateInstance") return Intercept(name, nullptr);
  const PFN_vkVoidFunction next = Instances::Find(instance).get_proc_addr(instance, name);
  return next ? Intercept(name, next) : nullptr;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL GetDeviceProcAddr(VkDevice handle, const char* name) {
  const Device& device = Devices::Find(handle);
  const PFN_vkVoidFunction next = device.get_proc_addr(handle, name);
  if (!next) return nullptr;
  return device.settings.emulates() ? Intercept(name, next, EmulationHooks())
                                    : Intercept(name, next);
}

PFN_vkVoidFunction Intercept(std::string_view name, PFN_vkVoidFunction next,
                             std::span<const Hook> more_hooks) {
  const Hook lookups[] = {LAYER_HOOK(vkGetInstanceProcAddr, GetInstanceProcAddr),
                          LAYER_HOOK(vkGetDeviceProcAddr, GetDeviceProcAddr)};
  for (const auto hooks :
       {std::span<const Hook>(lookups), DeviceHooks(), QueryHooks(), ShaderHooks(), more_hooks}) {
    const auto hook = std::ranges::find(hooks, name, &Hook::name);
    if (hook != hooks.end()) return hook->function;
  }
  return next;
}

}  // namespace
}  // namespace spirv_fix_f64::layer

#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  constexpr uint32_t kInterfaceVersion = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < kInterfaceVersion) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  pVersionStruct->loaderLayerInterfaceVersion = kInterfaceVersion;
  pVersionStruct->pfnGetInstanceProcAddr = spirv_fix_f64::layer::GetInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = spirv_fix_f64::layer::GetDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
