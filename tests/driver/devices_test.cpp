#include "spirv-fix-f64/devices.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "gpu/identify.h"
#include "passes/choose/target.h"
#include "spirv-fix-f64/c_api.h"
#include "spirv-fix-f64/fix.h"
#include "spirv-fix-f64/optimizer.h"
#include "tests/driver/samples.h"

namespace spirv_fix_f64::test {
namespace {

constexpr uint32_t kNvidia = 0x10DE;
constexpr uint32_t kAmd = 0x1002;
constexpr uint32_t kNvidia580 = 580U << 22;
constexpr uint32_t kMesa25 = VK_MAKE_API_VERSION(0, 25, 0, 7);

std::string DeviceOf(uint32_t vendor, uint32_t version, std::string_view name) {
  VkPhysicalDeviceProperties properties = {};
  properties.vendorID = vendor;
  properties.driverVersion = version;
  name.copy(properties.deviceName, name.size());
  return gpu::Identify(properties, {}).device;
}

TEST(Devices, AreExactlyThoseThatThePassesKnow) {
  std::string names = "choose one of";
  for (const std::string_view name : kDeviceNames) names.append(" ").append(name);
  names.append(" ").append(kWebGpuDevice);
  EXPECT_THAT([] { TargetNamed("absent", true); },
              testing::ThrowsMessage<std::runtime_error>(testing::EndsWith(names)));
}

TEST(Devices, EachFixesEveryCompilersModulesValidlyAndOnce) {
  int count = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(SourcePath("test_shaders"))) {
    if (file.path().extension() != ".spv") continue;
    for (const std::string_view name : kDeviceNames) {
      SCOPED_TRACE(file.path().string() + " for " + std::string(name));
      Options options;
      options.device = name;
      options.allow_int64 = ++count % 4 == 0;
      const FixResult fixed = fix(LoadShader(file.path()), options);
      ASSERT_TRUE(fixed.ok()) << fixed.error;
      EXPECT_FALSE(fix(fixed.words, options).changed);
    }
  }
  EXPECT_GT(count, 50);
}

TEST(Devices, TellNvidiasFastDoublesFromItsSlowOnes) {
  for (const char* name :
       {"NVIDIA H100 80GB HBM3", "NVIDIA H200", "NVIDIA GH200 480GB", "NVIDIA A100-SXM4-40GB",
        "GRID A100D-4C", "NVIDIA A30", "Tesla V100S-PCIE-32GB", "Tesla P100-PCIE-16GB",
        "Quadro GV100", "NVIDIA TITAN V", "NVIDIA B200"}) {
    EXPECT_EQ(DeviceOf(kNvidia, kNvidia580, name), "nvidia-datacenter") << name;
  }
  for (const char* name : {"NVIDIA GeForce RTX 4090", "NVIDIA RTX A1000", "Quadro P1000",
                           "NVIDIA RTX A3000 Laptop GPU", "NVIDIA A10", "NVIDIA L40S", "Tesla T4",
                           "NVIDIA TITAN RTX", "NVIDIA H20", "NVIDIA B300", "NVIDIA GB10"}) {
    EXPECT_EQ(DeviceOf(kNvidia, kNvidia580, name), "nvidia") << name;
  }
}

TEST(Devices, AssumeNothingOfAnotherDriverForNvidiasChips) {
  EXPECT_EQ(DeviceOf(kNvidia, kMesa25, "NVIDIA GeForce RTX 4090 (NVK AD102)"), "generic");
  EXPECT_EQ(DeviceOf(kNvidia, kMesa25, "NVIDIA A100 (NVK GA100)"), "generic");
  EXPECT_EQ(DeviceOf(0x1234, kNvidia580, "NVIDIA H100"), "generic");
}

TEST(Devices, TellRadvsChipsApartAndAssumeNothingOfAmdsOwnDriver) {
  EXPECT_EQ(DeviceOf(kAmd, kMesa25, "AMD Radeon RX 6800 (RADV NAVI21)"), "amd");
  EXPECT_EQ(DeviceOf(kAmd, kMesa25, "AMD Radeon Graphics (RADV GFX1151)"), "amd-rdna3");
  EXPECT_EQ(DeviceOf(kAmd, kMesa25, "AMD Radeon RX 7900 XTX (RADV NAVI31)"), "amd-rdna3");
  EXPECT_EQ(DeviceOf(kAmd, kMesa25, "AMD Radeon VII (RADV VEGA20)"), "amd");
  EXPECT_EQ(DeviceOf(kAmd, kMesa25, "AMD Unknown (RADV GFX940)"), "amd");
  EXPECT_EQ(DeviceOf(kAmd, VK_MAKE_API_VERSION(0, 2, 0, 302), "AMD Radeon RX 6800"), "generic");
}

TEST(Int64, PaysOnlyWhereMathIsDoneWithIntegers) {
  EXPECT_TRUE(GainsFromInt64("nvidia", false));
  EXPECT_TRUE(GainsFromInt64("generic", true));
  EXPECT_FALSE(GainsFromInt64("generic", false));
  EXPECT_FALSE(GainsFromInt64("nvidia-datacenter", false));
  EXPECT_FALSE(GainsFromInt64("absent", true));
}

bool HasInt64(const Spirv& module) {
  EXPECT_EQ(ValidationErrors(module), "");
  return Disassemble(module).find("OpCapability Int64") != std::string::npos;
}

TEST(Int64, IsUsedByTheCApiOnlyIfAllowed) {
  const Spirv module = kNeedsFixing.Words();
  for (const bool allow : {false, true}) {
    spirv_fix_f64_options options = {};
    options.flags = SPIRV_FIX_F64_EMULATE | (allow ? SPIRV_FIX_F64_ALLOW_INT64 : 0);
    const spirv_fix_f64_result* result = spirv_fix_f64_fix(module.data(), module.size(), &options);
    EXPECT_EQ(HasInt64({result->words, result->words + result->word_count}), allow);
    spirv_fix_f64_free(result);
  }
}

TEST(Int64, IsUsedByEachRegisteredPassOnlyIfAllowed) {
  for (const bool allow : {false, true}) {
    const LowerOptions options = {.device = "nvidia", .allow_int64 = allow};
    spvtools::Optimizer lowering(SPV_ENV_VULKAN_1_1);
    spvtools::Optimizer emulation(SPV_ENV_VULKAN_1_1);
    spvtools::Optimizer from_flags(SPV_ENV_VULKAN_1_1);
    lowering.RegisterPass(CreateLowerF64MathPass(options));
    emulation.RegisterPass(CreateEmulateF64Pass(nullptr, options));
    ASSERT_TRUE(
        RegisterPassesFromFlags(from_flags, std::vector<std::string>{kEmulateFlag}, options));
    for (const spvtools::Optimizer* optimizer : {&lowering, &emulation, &from_flags}) {
      Spirv output;
      ASSERT_TRUE(RunOptimizer(*optimizer, kNeedsFixing.Words(), output));
      EXPECT_EQ(HasInt64(output), allow);
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
