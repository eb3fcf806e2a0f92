// What the layer offers and enables for atomics on doubles, on drivers that have various ones.

#include <gmock/gmock.h>

#include "spirv-fix-f64/option_table.h"
#include "tests/layer/fake_driver.h"
#include "tests/layer/shaders.h"
#include "tests/layer/variable.h"

namespace spirv_fix_f64::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr MemoryAtomics kDoubles = {.exchange = true, .add = true, .min_max = true};
constexpr MemoryAtomics kIntegers = {.integers = true};
constexpr MemoryAtomics kAllButMinMax = {.integers = true, .exchange = true, .add = true};
constexpr MemoryAtomics kAll = {true, true, true, true};

// In read-only memory, so that a write to them ends the test.
constexpr VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT kMinMax = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
    .shaderBufferFloat64AtomicMinMax = VK_TRUE,
    .shaderSharedFloat64AtomicMinMax = VK_TRUE};
constexpr VkPhysicalDeviceShaderAtomicFloatFeaturesEXT kWanted = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
    .pNext = const_cast<VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT*>(&kMinMax),
    .shaderBufferFloat64Atomics = VK_TRUE,
    .shaderBufferFloat64AtomicAdd = VK_TRUE,
    .shaderSharedFloat64Atomics = VK_TRUE,
    .shaderSharedFloat64AtomicAdd = VK_TRUE};
constexpr const char* kNames[] = {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
                                  VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME};

// A program enables all atomics on doubles, on a driver with doubles and these atomics.
FakeDriver DriverWith(const DeviceAtomics& own, const void* chain = &kWanted) {
  return FakeDriver(kNative,
                    {.pNext = chain, .enabledExtensionCount = 2, .ppEnabledExtensionNames = kNames},
                    {}, /*int64=*/true, own);
}

std::string CodeOn(FakeDriver& driver, const std::string& atomic) {
  const Spirv code = ShaderOf(atomic + "(data.x, x)");
  const VkShaderModuleCreateInfo info = InfoOf(code);
  VkShaderModule module = {};
  EXPECT_EQ(ON_DEVICE(vkCreateShaderModule, &info, nullptr, &module), VK_SUCCESS);
  return Disassemble(driver.codes.back().words);
}

DeviceAtomics OfferedOn(FakeDriver& driver) {
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT second = {kMinMax.sType};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT first = {kWanted.sType, &second};
  VkPhysicalDeviceFeatures2 features = {.pNext = &first};
  ON_GPU(vkGetPhysicalDeviceFeatures2, &features);
  return AtomicsIn(&first);
}

TEST(Atomics, AreOfferedOnADriverThatHasNoneAndHiddenFromIt) {
  FakeDriver driver = DriverWith({});
  EXPECT_EQ(OfferedOn(driver), DeviceAtomics(kDoubles, kDoubles));
  EXPECT_THAT(driver.enabled_extensions, IsEmpty());
  EXPECT_THAT(driver.links, ElementsAre(VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO));
  EXPECT_THAT(CodeOn(driver, "atomicAdd"), HasSubstr("OpAtomicXor"));

  // The driver leaves such a structure as it is.
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT stale = {.sType = kWanted.sType,
                                                        .shaderBufferFloat32AtomicAdd = VK_TRUE};
  VkPhysicalDeviceFeatures2 features = {.pNext = &stale};
  ON_GPU(vkGetPhysicalDeviceFeatures2, &features);
  EXPECT_FALSE(stale.shaderBufferFloat32AtomicAdd);
}

TEST(Atomics, TheirExtensionsAreListedOnce) {
  FakeDriver driver = DriverWith({kAllButMinMax, {}});
  std::array<VkExtensionProperties, 4> listed = {};
  uint32_t count = 0;
  EXPECT_EQ(ON_GPU(vkEnumerateDeviceExtensionProperties, nullptr, &count, nullptr), VK_SUCCESS);
  EXPECT_EQ(count, 3);
  count = 2;
  EXPECT_EQ(ON_GPU(vkEnumerateDeviceExtensionProperties, nullptr, &count, listed.data()),
            VK_INCOMPLETE);
  EXPECT_STREQ(listed[2].extensionName, "");
  count = 4;
  EXPECT_EQ(ON_GPU(vkEnumerateDeviceExtensionProperties, nullptr, &count, listed.data()),
            VK_SUCCESS);
  EXPECT_EQ(count, 3);
  EXPECT_STREQ(listed[2].extensionName, kNames[1]);
}

TEST(Atomics, AreBuiltFromTheIntegersThatTheLayerEnables) {
  static constexpr VkPhysicalDeviceVulkan12Features kCore = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      const_cast<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT*>(&kWanted)};
  for (const void* chain : std::array<const void*, 2>{&kWanted, &kCore}) {
    FakeDriver driver = DriverWith({kIntegers, {}}, chain);
    EXPECT_TRUE(driver.enabled.shaderInt64);
    EXPECT_EQ(driver.enabled_atomics, DeviceAtomics(kIntegers, {}));
    EXPECT_THAT(driver.enabled_extensions, ElementsAre(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME));
    // Vulkan forbids having the features in two structures.
    EXPECT_THAT(driver.links, testing::SizeIs(2));
    EXPECT_THAT(CodeOn(driver, "atomicAdd"), HasSubstr("OpAtomicCompareExchange"));
  }
}

TEST(Atomics, OfTheDriverServeWhereTheyAreEnough) {
  FakeDriver driver = DriverWith({kAllButMinMax, kAllButMinMax});
  EXPECT_EQ(driver.enabled_atomics, DeviceAtomics(kAllButMinMax, kAllButMinMax));
  EXPECT_THAT(driver.enabled_extensions, Not(Contains(kNames[1])));
  EXPECT_THAT(CodeOn(driver, "atomicAdd"), HasSubstr("OpAtomicFAddEXT"));
  EXPECT_THAT(CodeOn(driver, "atomicMin"), HasSubstr("OpAtomicCompareExchange"));

  const ScopedVariable emulate("SPIRV_FIX_F64_EMULATE");
  FakeDriver emulating = DriverWith({kAll, kAll});
  EXPECT_THAT(CodeOn(emulating, "atomicAdd"), HasSubstr("OpAtomicCompareExchange"));
}

TEST(Atomics, OfIntegersAreEnabledOnlyIfTheProgramNeedsThem) {
  EXPECT_EQ(DriverWith({kAll, kAll}).enabled_atomics, DeviceAtomics(kDoubles, kDoubles));
  const FakeDriver unasked(kNative, {}, {}, /*int64=*/true, {kIntegers, kIntegers});
  EXPECT_EQ(unasked.enabled_atomics, DeviceAtomics());
  EXPECT_FALSE(unasked.enabled.shaderInt64);
}

TEST(Atomics, OfTheDriverNeverShareABufferWithALock) {
  const ScopedVariable off(kInt64Variable, "0");
  FakeDriver driver = DriverWith({kAllButMinMax, kAllButMinMax});
  EXPECT_EQ(OfferedOn(driver), DeviceAtomics({.exchange = true, .add = true}, kDoubles));

  FakeDriver only_exchanges = DriverWith({{.exchange = true}, {}});
  EXPECT_THAT(CodeOn(only_exchanges, "atomicExchange"), HasSubstr("OpAtomicXor"));
}

TEST(Atomics, ThatCannotBeReplacedNeverReachTheDriver) {
  Spirv code = ShaderOf("atomicAdd(data.x, x)");
  code[1] = 0x10400;  // Too old a version for its buffer reference.
  FakeDriver driver = DriverWith({});
  const VkShaderModuleCreateInfo info = InfoOf(code);
  VkShaderModule module = {};
  EXPECT_EQ(ON_DEVICE(vkCreateShaderModule, &info, nullptr, &module), VK_ERROR_INVALID_SHADER_NV);
}

}  // namespace
}  // namespace spirv_fix_f64::test
