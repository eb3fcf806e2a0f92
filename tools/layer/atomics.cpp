#include "tools/layer/atomics.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "tools/layer/gpu.h"
#include "tools/layer/objects.h"

namespace spirv_fix_f64::layer {
namespace {

using Extensions = std::vector<VkExtensionProperties>;

template <typename Structure>
struct Feature {
  VkBool32 Structure::* member;
  MemoryAtomics DeviceAtomics::* memory;
  bool MemoryAtomics::* operation;

  bool IsIn(const DeviceAtomics& atomics) const { return atomics.*memory.*operation; }
};

template <typename Structure, size_t kCount>
struct Extension {
  VkExtensionProperties properties;
  VkStructureType type;
  Feature<Structure> features[kCount];
};

constexpr auto kBuffers = &DeviceAtomics::buffers;
constexpr auto kWorkgroup = &DeviceAtomics::workgroup;

using Float = VkPhysicalDeviceShaderAtomicFloatFeaturesEXT;
constexpr Extension<Float, 4> kFloat = {
    {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, VK_EXT_SHADER_ATOMIC_FLOAT_SPEC_VERSION},
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
    {{&Float::shaderBufferFloat64Atomics, kBuffers, &MemoryAtomics::exchange},
     {&Float::shaderBufferFloat64AtomicAdd, kBuffers, &MemoryAtomics::add},
     {&Float::shaderSharedFloat64Atomics, kWorkgroup, &MemoryAtomics::exchange},
     {&Float::shaderSharedFloat64AtomicAdd, kWorkgroup, &MemoryAtomics::add}}};

using Float2 = VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT;
constexpr Extension<Float2, 2> kFloat2 = {
    {VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME, VK_EXT_SHADER_ATOMIC_FLOAT_2_SPEC_VERSION},
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
    {{&Float2::shaderBufferFloat64AtomicMinMax, kBuffers, &MemoryAtomics::min_max},
     {&Float2::shaderSharedFloat64AtomicMinMax, kWorkgroup, &MemoryAtomics::min_max}}};

using Integers = VkPhysicalDeviceShaderAtomicInt64Features;
constexpr Extension<Integers, 2> kIntegers = {
    {VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, VK_KHR_SHADER_ATOMIC_INT64_SPEC_VERSION},
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
    {{&Integers::shaderBufferInt64Atomics, kBuffers, &MemoryAtomics::integers},
     {&Integers::shaderSharedInt64Atomics, kWorkgroup, &MemoryAtomics::integers}}};

template <typename Visit>
void ForEachOffered(const Visit& visit) {
  visit(kFloat);
  visit(kFloat2);
}

bool HasOfferedFeatures(const void* chain) {
  return FindInChain<void>(chain, kFloat.type) || FindInChain<void>(chain, kFloat2.type);
}

bool Has(const Extensions& extensions, const VkExtensionProperties& wanted) {
  return std::ranges::any_of(extensions, [&](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == wanted.extensionName;
  });
}

struct Plan {
  Extensions extensions;
  // What the driver says it has, what fixed code may use, and what the program is told.
  DeviceAtomics own = {};
  DeviceAtomics usable = {};
  DeviceAtomics offered = {};
};

Plan PlanFor(VkPhysicalDevice gpu) {
  Plan plan = {ExtensionsOf(gpu)};
  const auto ask = [&]<typename Structure, size_t kCount>(const Extension<Structure, kCount>& one) {
    if (!Has(plan.extensions, one.properties)) return;
    Structure answer = {};
    answer.sType = one.type;
    AskForFeatures(gpu, &answer);
    for (const auto& feature : one.features) {
      plan.own.*feature.memory.*feature.operation = answer.*feature.member;
    }
  };
  ForEachOffered(ask);
  ask(kIntegers);

  const Settings settings = SettingsFor(gpu);
  for (const auto memory : {kBuffers, kWorkgroup}) {
    MemoryAtomics& usable = plan.usable.*memory;
    if (!settings.options.emulate_f64) usable = plan.own.*memory;
    usable.integers =
        (plan.own.*memory).integers && !settings.options.emulate_i64 && !settings.forbids_int64;
    plan.offered.*memory = {.exchange = true, .add = true, .min_max = true};
  }
  // Pipelines share buffers, and a driver's own atomic does not heed our lock. So either all of
  // them lock or none does.
  if (MemoryAtomics& buffers = plan.usable.buffers; !buffers.integers) {
    if (buffers.add || buffers.min_max) {
      plan.offered.buffers = buffers;
    } else {
      buffers.exchange = false;
    }
  }
  return plan;
}

template <typename Structure>
void EnableIntegers(Structure& features, const DeviceAtomics& usable) {
  if (usable.buffers.integers) features.shaderBufferInt64Atomics = VK_TRUE;
  if (usable.workgroup.integers) features.shaderSharedInt64Atomics = VK_TRUE;
}

// Vulkan forbids the extension's structure beside that of version 1.2.
void EnableIntegers(const void*& chain, const DeviceAtomics& usable, Copies& copies) {
  if (auto* core = copies.ToEdit<VkPhysicalDeviceVulkan12Features>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) {
    return EnableIntegers(*core, usable);
  }
  auto* features = copies.ToEdit<Integers>(chain, kIntegers.type);
  if (features == nullptr) {
    const Integers added = {kIntegers.type, const_cast<void*>(chain), VK_FALSE, VK_FALSE};
    chain = features = copies.Of(&added);
  }
  EnableIntegers(*features, usable);
}

}  // namespace

Extensions OfferedExtensions(VkPhysicalDevice gpu) {
  Extensions extensions = ExtensionsOf(gpu);
  ForEachOffered([&](const auto& one) {
    if (!Has(extensions, one.properties)) extensions.push_back(one.properties);
  });
  return extensions;
}

void OfferAtomics(VkPhysicalDevice gpu, void* chain) {
  if (!HasOfferedFeatures(chain)) return;
  const Plan plan = PlanFor(gpu);
  ForEachOffered([&]<typename Structure, size_t kCount>(const Extension<Structure, kCount>& one) {
    auto* answer = FindInOutput<Structure>(chain, one.type);
    if (answer == nullptr) return;
    // Such a driver has left the structure as it was.
    if (!Has(plan.extensions, one.properties)) {
      Structure nothing = {};
      nothing.sType = one.type;
      nothing.pNext = answer->pNext;
      *answer = nothing;
    }
    for (const auto& feature : one.features) answer->*feature.member = feature.IsIn(plan.offered);
  });
}

VkDeviceCreateInfo WithDriversAtomics(VkPhysicalDevice gpu, VkDeviceCreateInfo info,
                                      Options& options, Copies& copies) {
  std::vector<const char*> names(info.ppEnabledExtensionNames,
                                 info.ppEnabledExtensionNames + info.enabledExtensionCount);
  const auto is = [](const auto& one) {
    return [&](std::string_view name) { return name == one.properties.extensionName; };
  };
  // Only then may the features be asked for: a program on Vulkan 1.0 has no way to.
  if (std::ranges::none_of(names, is(kFloat)) && !HasOfferedFeatures(info.pNext)) return info;

  const Plan plan = PlanFor(gpu);
  bool needs_layer = false;
  ForEachOffered([&]<typename Structure, size_t kCount>(const Extension<Structure, kCount>& one) {
    const bool is_drivers = Has(plan.extensions, one.properties);
    if (!is_drivers) std::erase_if(names, is(one));
    const auto* wanted = FindInChain<Structure>(info.pNext, one.type);
    if (wanted == nullptr) return;
    for (const auto& feature : one.features) {
      if (!(wanted->*feature.member) || !feature.IsIn(plan.offered)) continue;
      needs_layer |= !feature.IsIn(plan.usable);
      if (is_drivers && !feature.IsIn(plan.own)) {
        copies.ToEdit<Structure>(info.pNext, one.type)->*feature.member = VK_FALSE;
      }
    }
    if (!is_drivers) info.pNext = copies.WithReplaced(info.pNext, wanted, wanted->pNext);
  });
  if (needs_layer) options.atomics = plan.usable;
  if (UsesInt64Atomics(options)) {
    EnableIntegers(info.pNext, plan.usable, copies);
    if (std::ranges::none_of(names, is(kIntegers)))
      names.push_back(kIntegers.properties.extensionName);
  }
  info.enabledExtensionCount = static_cast<uint32_t>(names.size());
  info.ppEnabledExtensionNames = copies.Of(names.data(), names.size());
  return info;
}

bool UsesInt64Atomics(const Options& options) {
  return options.atomics &&
         (options.atomics->buffers.integers || options.atomics->workgroup.integers);
}

}  // namespace spirv_fix_f64::layer
