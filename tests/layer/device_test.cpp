// What the layer makes of a device, and what it tells the program about it.

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <new>
#include <numeric>
#include <set>

#include "spirv-fix-f64/option_table.h"
#include "tests/layer/fake_driver.h"
#include "tests/layer/shaders.h"
#include "tests/layer/variable.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Gpu = VkPhysicalDeviceProperties;

// In read-only memory, so that a write to it ends the test.
constexpr VkPhysicalDeviceFeatures2 kFeatures = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .features = {.shaderFloat64 = VK_TRUE}};

constexpr bool kWithInt64 = true;
constexpr Gpu kNvidia = {.driverVersion = 580U << 22 | 178U << 14, .vendorID = 0x10DE};
constexpr Gpu kH100 = {
    .driverVersion = 580U << 22, .vendorID = 0x10DE, .deviceName = "NVIDIA H100"};
constexpr Gpu kNvk = {.driverVersion = VK_MAKE_API_VERSION(0, 25, 0, 7), .vendorID = 0x10DE};
constexpr Gpu kOldLavapipe = {.driverVersion = 1,
                              .vendorID = VK_VENDOR_ID_MESA,
                              .deviceName = "llvmpipe (LLVM 15.0.6, 256 bits)"};

Gpu LavapipeOf(uint32_t year, uint32_t release) {
  Gpu gpu = kOldLavapipe;
  gpu.driverVersion = VK_MAKE_API_VERSION(0, year, release, 0);
  return gpu;
}

std::string LogOf(const Gpu& gpu) {
  const ScopedVariable verbose("SPIRV_FIX_F64_VERBOSE");
  testing::internal::CaptureStderr();
  const FakeDriver driver(kNative, {}, gpu);
  return testing::internal::GetCapturedStderr();
}

FakeDriver::Code CodeFor(const Gpu& gpu, bool has_int64 = false) {
  static const Spirv kCode = ShaderOf("exp(x)");
  FakeDriver driver(kNative, {}, gpu, has_int64);
  const VkShaderModuleCreateInfo info = InfoOf(kCode);
  VkShaderModule module = {};
  ON_DEVICE(vkCreateShaderModule, &info, nullptr, &module);
  return driver.codes.at(0);
}

TEST(Device, IsNamedAfterItsDriver) {
  EXPECT_THAT(LogOf(kNvidia), HasSubstr("--device=nvidia "));
  EXPECT_THAT(LogOf(kH100), HasSubstr("--device=nvidia-datacenter"));
  EXPECT_THAT(LogOf(kNvk), HasSubstr("--device=generic"));
  EXPECT_THAT(LogOf(kOldLavapipe), HasSubstr("--device=lavapipe"));
  EXPECT_THAT(LogOf(LavapipeOf(26, 1)), HasSubstr("--device=lavapipe"));
  EXPECT_THAT(LogOf(LavapipeOf(26, 2)), HasSubstr("--device=generic"));
  EXPECT_THAT(LogOf({}), HasSubstr("--device=generic"));

  const ScopedVariable choice("SPIRV_FIX_F64_DEVICE", "generic");
  EXPECT_THAT(LogOf(kNvidia), HasSubstr("--device=generic"));
}

TEST(Device, TakesAutoForTheLayersOwnChoice) {
  const ScopedVariable choice("SPIRV_FIX_F64_DEVICE", "auto");
  EXPECT_THAT(LogOf(kH100), HasSubstr("--device=nvidia-datacenter"));
}

// Also expects the code to use Int64 only then.
bool EnablesInt64(bool has_float64, const Gpu& gpu, bool has_int64 = true) {
  static const Spirv kCode = ShaderOf("exp(x)");
  FakeDriver driver(has_float64, {}, gpu, has_int64);
  const VkShaderModuleCreateInfo info = InfoOf(kCode);
  VkShaderModule module = {};
  ON_DEVICE(vkCreateShaderModule, &info, nullptr, &module);
  if (!driver.enabled.shaderInt64) {
    EXPECT_THAT(Disassemble(driver.codes.at(0).words), Not(HasSubstr("Int64")));
  }
  return driver.enabled.shaderInt64;
}

TEST(Int64, IsEnabledWhereTheDeviceHasItAndGainsFromIt) {
  EXPECT_TRUE(EnablesInt64(kNative, kNvidia));
  EXPECT_TRUE(EnablesInt64(kEmulating, {}));
  EXPECT_FALSE(EnablesInt64(kNative, kH100));
  EXPECT_FALSE(EnablesInt64(kNative, {}));
  EXPECT_FALSE(EnablesInt64(kNative, kNvidia, !kWithInt64));
  EXPECT_FALSE(EnablesInt64(kEmulating, {}, !kWithInt64));

  const ScopedVariable choice("SPIRV_FIX_F64_DEVICE", "nvidia");
  EXPECT_TRUE(EnablesInt64(kNative, kH100));
}

TEST(Int64, FollowsTheSettingAsFarAsTheDeviceAllows) {
  {
    const ScopedVariable off(kInt64Variable, "0");
    EXPECT_FALSE(EnablesInt64(kNative, kNvidia));
    EXPECT_FALSE(EnablesInt64(kEmulating, {}));
    static constexpr VkPhysicalDeviceFeatures kOwn = {.shaderInt64 = VK_TRUE};
    EXPECT_TRUE(
        FakeDriver(kNative, {.pEnabledFeatures = &kOwn}, kNvidia, kWithInt64).enabled.shaderInt64);
  }
  const ScopedVariable on(kInt64Variable);
  EXPECT_TRUE(EnablesInt64(kNative, kH100));
  EXPECT_FALSE(EnablesInt64(kNative, kNvidia, !kWithInt64));
}

TEST(Int64, JoinsTheProgramsFeaturesWhereverTheyAre) {
  static const UnknownStructure kBefore = {.pNext = &kFeatures};
  for (const VkDeviceCreateInfo& request :
       {VkDeviceCreateInfo{.pEnabledFeatures = &kFeatures.features},
        VkDeviceCreateInfo{.pNext = &kFeatures}, VkDeviceCreateInfo{.pNext = &kBefore}}) {
    for (const bool has_float64 : {kNative, kEmulating}) {
      const FakeDriver driver(has_float64, request, kNvidia, kWithInt64);
      EXPECT_TRUE(driver.enabled.shaderInt64);
      EXPECT_EQ(driver.enabled.shaderFloat64 == VK_TRUE, has_float64);
      EXPECT_FALSE(driver.got_features_twice);
      EXPECT_EQ(driver.links, FakeDriver(kNative, request).links);
    }
  }
}

TEST(Int64, IsInTheCodeOnlyOfTheDevicesThatEnableIt) {
  EXPECT_THAT(Disassemble(CodeFor(kNvidia, kWithInt64).words), HasSubstr("OpCapability Int64"));
  EXPECT_THAT(Disassemble(CodeFor(kNvidia).words), Not(HasSubstr("Int64")));
}

TEST(Device, SharesFixedCodeOnlyWithItsLike) {
  EXPECT_EQ(CodeFor(kNvk).address, CodeFor({}).address);
  EXPECT_NE(CodeFor(kNvidia).address, CodeFor({}).address);
  EXPECT_NE(CodeFor(kOldLavapipe).address, CodeFor({}).address);
}

TEST(Device, EmulatesWhereTheDriversDoublesAreSoftware) {
  const auto emulates = [](uint32_t vendor, uint32_t device) {
    const Spirv code = CodeFor({.vendorID = vendor, .deviceID = device}).words;
    return Disassemble(code).find("Float64") == std::string::npos;
  };
  constexpr uint32_t kIntel = 0x8086, kAmd = 0x1002;
  constexpr uint32_t kSkylake = 0x1912, kTigerLake = 0x9A49, kArcA770 = 0x56A0,
                     kMeteorLake = 0x7D55;
  EXPECT_TRUE(emulates(kIntel, kTigerLake));
  EXPECT_TRUE(emulates(kIntel, kArcA770));
  EXPECT_FALSE(emulates(kIntel, kSkylake));
  EXPECT_FALSE(emulates(kIntel, kMeteorLake));
  EXPECT_FALSE(emulates(kAmd, kTigerLake));
}

// The two UUIDs and the global key of pipeline binaries, all of which the driver gives as zeros.
std::array<std::string, 3> MarksOf(bool has_float64, const Gpu& gpu = {}, bool has_int64 = false) {
  FakeDriver driver(has_float64, {}, gpu, has_int64);
  VkPhysicalDeviceShaderObjectPropertiesEXT objects = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};
  VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT identifiers = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT, &objects};
  VkPhysicalDeviceProperties2 properties = {.pNext = &identifiers};
  ON_GPU(vkGetPhysicalDeviceProperties2, &properties);
  VkPipelineBinaryKeyKHR key = {};
  EXPECT_EQ(ON_DEVICE(vkGetPipelineKeyKHR, nullptr, &key), VK_SUCCESS);
  const auto text = [](const uint8_t* bytes, size_t size) {
    return std::string(bytes, bytes + size);
  };
  return {text(objects.shaderBinaryUUID, VK_UUID_SIZE),
          text(identifiers.shaderModuleIdentifierAlgorithmUUID, VK_UUID_SIZE),
          text(key.key, key.keySize)};
}

TEST(Device, MarksWhatStandsInForCodeWithEverySettingThatChangesCode) {
  std::set<std::string> seen[3];
  const auto are_new = [&](const std::array<std::string, 3>& marks) {
    bool all = true;
    for (size_t i = 0; i < marks.size(); ++i) {
      all &=
          marks[i].find_first_not_of('\0') != std::string::npos && seen[i].insert(marks[i]).second;
    }
    return all;
  };
  EXPECT_TRUE(are_new(MarksOf(kNative)));
  EXPECT_TRUE(are_new(MarksOf(kEmulating)));
  EXPECT_TRUE(are_new(MarksOf(kNative, kNvidia)));
  EXPECT_TRUE(are_new(MarksOf(kNative, kNvidia, kWithInt64)));
  EXPECT_TRUE(are_new(MarksOf(kNative, kOldLavapipe)));
  for (const OptionRow& row : OptionTable()) {
    if (row.variable == nullptr) continue;
    const ScopedVariable variable(row.variable, row.value_name ? "nvidia" : "1");
    EXPECT_TRUE(are_new(MarksOf(kNative))) << row.variable;
  }
  const auto quiet = MarksOf(kNative);
  const ScopedVariable verbose("SPIRV_FIX_F64_VERBOSE");
  EXPECT_EQ(MarksOf(kNative), quiet);
}

TEST(Emulation, AdvertisesFloat64AndInt64) {
  FakeDriver driver(kEmulating);
  std::array<VkPhysicalDeviceFeatures2, 3> answers = {};
  ON_GPU(vkGetPhysicalDeviceFeatures, &answers[0].features);
  ON_GPU(vkGetPhysicalDeviceFeatures2, &answers[1]);
  ON_GPU(vkGetPhysicalDeviceFeatures2KHR, &answers[2]);
  for (const auto& answer : answers) {
    EXPECT_TRUE(answer.features.shaderFloat64);
    EXPECT_TRUE(answer.features.shaderInt64);
  }
}

TEST(Emulation, AsksOnlyADriverThatHasInt64ForIt) {
  static constexpr VkPhysicalDeviceFeatures kWanted = {.shaderInt64 = VK_TRUE};
  EXPECT_FALSE(FakeDriver(kNative, {.pEnabledFeatures = &kWanted}).enabled.shaderInt64);
  EXPECT_THAT(LogOf({}), HasSubstr("--emulate-i64"));
}

template <class Controls>
void ExpectOwnFloatControls(VkStructureType type) {
  const auto answer = [&](bool has_float64) {
    FakeDriver driver(has_float64);
    Controls controls = {
        .sType = type,
        .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
        .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
        .shaderDenormFlushToZeroFloat64 = VK_TRUE,
        .shaderRoundingModeRTZFloat32 = VK_TRUE,
        .shaderRoundingModeRTZFloat64 = VK_TRUE};
    VkPhysicalDeviceProperties2 properties = {.pNext = &controls};
    ON_GPU(vkGetPhysicalDeviceProperties2, &properties);
    EXPECT_TRUE(controls.shaderRoundingModeRTZFloat32);
    EXPECT_EQ(controls.roundingModeIndependence, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE);
    EXPECT_EQ(controls.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
              !has_float64);
    return std::array{controls.shaderSignedZeroInfNanPreserveFloat64,
                      controls.shaderDenormPreserveFloat64, controls.shaderRoundingModeRTEFloat64,
                      controls.shaderDenormFlushToZeroFloat64,
                      controls.shaderRoundingModeRTZFloat64};
  };
  EXPECT_THAT(answer(kNative), ElementsAre(false, false, false, true, true));
  EXPECT_THAT(answer(kEmulating), ElementsAre(true, true, true, false, false));
}

TEST(Emulation, ReportsItsOwnFloatControls) {
  ExpectOwnFloatControls<VkPhysicalDeviceFloatControlsProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  ExpectOwnFloatControls<VkPhysicalDeviceVulkan12Properties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
}

TEST(Emulation, AsksOnlyADriverThatHasFloat64ForIt) {
  static const VkPhysicalDevice16BitStorageFeatures kKnown = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
      const_cast<VkPhysicalDeviceFeatures2*>(&kFeatures)};
  static const UnknownStructure kUnknown = {.pNext = &kKnown};
  for (const VkDeviceCreateInfo& request :
       {VkDeviceCreateInfo{.pEnabledFeatures = &kFeatures.features},
        VkDeviceCreateInfo{.pNext = &kFeatures}, VkDeviceCreateInfo{.pNext = &kKnown},
        VkDeviceCreateInfo{.pNext = &kUnknown}}) {
    const FakeDriver native(kNative, request);
    const FakeDriver emulating(kEmulating, request);
    EXPECT_TRUE(native.enabled.shaderFloat64);
    EXPECT_FALSE(emulating.enabled.shaderFloat64);
    EXPECT_EQ(emulating.links, native.links);
  }
}

TEST(Emulation, CopiesAnUnknownStructureAcrossPagesAndAtTheEndOfMemory) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  for (const size_t offset : {page - 24, 2 * page - sizeof(UnknownStructure)}) {
    auto* const pages = static_cast<std::byte*>(
        mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    auto* const unknown = new (pages + offset) UnknownStructure{.pNext = &kFeatures};
    std::iota(unknown->members.begin(), unknown->members.end(), 1);
    ASSERT_EQ(mprotect(pages, 2 * page, PROT_READ), 0);
    ASSERT_EQ(mprotect(pages + 2 * page, page, PROT_NONE), 0);
    const FakeDriver driver(kEmulating, {.pNext = unknown});
    EXPECT_FALSE(driver.enabled.shaderFloat64);
    EXPECT_EQ(driver.unknown_links.at(0).members, unknown->members);
    munmap(pages, 3 * page);
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
