// Without conda-forge's tools the other suites check less, and still pass. Each test here stands
// for what they do with one tool, and is a CTest entry of its own, so that CTest's summary lists it
// among those that did not run.
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/device.h"
#include "tests/support/drivers.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

class Conda : public testing::Test {
 protected:
  void SetUp() override {
    if (!CondaPrefix()) GTEST_SKIP() << kNeedsConda;
  }
};

TEST_F(Conda, ShadersAlsoRunOnASecondLavapipe) {
  if (std::getenv("SPIRV_FIX_F64_TEST_GPU") != nullptr) {
    GTEST_SKIP() << "SPIRV_FIX_F64_TEST_GPU puts the GPU in the place of both lavapipes";
  }
  const std::vector<Driver> drivers = DriversWithDoubles();
  ASSERT_EQ(drivers.size(), 2U);
  ASSERT_NO_THROW(Open(drivers.back())) << "is mesa-lavapipe in " << *CondaPrefix() << "?";
  EXPECT_NE(Open(drivers.back()).description(), Open(Lavapipe()).description());
}

TEST_F(Conda, ModulesAlsoPassASecondSpirvVal) {
  EXPECT_EQ(ValidationErrors(CompileGlsl("#version 450\nvoid main() {}")), "")
      << "is spirv-tools in " << *CondaPrefix() << "?";
}

TEST_F(Conda, ShaderObjectsRunUnderANewerValidationLayer) {
  EXPECT_TRUE(
      exists(*CondaPrefix() / "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"))
      << "is vulkan-validation-layers in " << *CondaPrefix() << "?";
}

}  // namespace
}  // namespace spirv_fix_f64::test
