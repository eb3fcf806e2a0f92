// What the layer says about a module that it leaves as it is, in whole or in part.

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/layer/fake_driver.h"
#include "tests/layer/shaders.h"
#include "tests/layer/variable.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Outcome {
  // Empty if the module was refused.
  Spirv received;
  std::string log;
};

Outcome Submit(const Spirv& code, bool has_float64 = kNative, bool has_int64 = true) {
  FakeDriver driver(has_float64, {}, {}, has_int64);
  const VkShaderModuleCreateInfo info = InfoOf(code);
  VkShaderModule module = {};
  testing::internal::CaptureStderr();
  const bool succeeded = ON_DEVICE(vkCreateShaderModule, &info, nullptr, &module) == VK_SUCCESS;
  return {succeeded ? driver.codes.at(0).words : Spirv(), testing::internal::GetCapturedStderr()};
}

Spirv MadeInvalid(Spirv code) {
  code[1] = 0x10400;  // Too old a version for a buffer reference.
  return code;
}

TEST(Messages, AModuleThatCannotBeImprovedIsPassedOnUnlessItIsIllegalOrNeedsEmulation) {
  const Spirv legal = MadeInvalid(ShaderOf("trunc(x)"));
  const Outcome first = Submit(legal);
  EXPECT_EQ(first.received, legal);
  EXPECT_THAT(first.log, AllOf(HasSubstr("passing on"), HasSubstr("invalid SPIR-V")));
  EXPECT_EQ(Submit(legal).log, "");

  EXPECT_THAT(Submit(legal, kEmulating).log, HasSubstr("refusing"));
  EXPECT_THAT(Submit(MadeInvalid(ShaderOf("cos(x)"))).log, HasSubstr("refusing"));
}

TEST(Messages, AnInvalidModuleWithNothingToFixOrEmulateIsPassedOnInSilence) {
  const Spirv code = MadeInvalid(CompileGlsl(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(buffer_reference) buffer Data { int64_t wide; int narrow; };
    layout(push_constant) uniform Push { Data data; };
    void main() { data.narrow = findMSB(data.narrow); })",
                                             "comp", {"--target-env", "vulkan1.2"}));
  for (const bool native : {kNative, kEmulating}) {
    EXPECT_THAT(Submit(code, native), testing::FieldsAre(code, ""));
  }
  EXPECT_THAT(Submit(code, kNative, /*has_int64=*/false).log, HasSubstr("refusing"));
}

TEST(Messages, NarrowedCallsThatAreLeftGetOneLineForTheModule) {
  const std::string narrowed = "double(sin(float(x))) * double(tan(float(x)))";
  for (const Spirv& code : {ShaderOf(narrowed), ShaderOf(narrowed + " * exp(x)")}) {
    const std::string log = Submit(code).log;
    EXPECT_THAT(log, ContainsRegex("note: Sin .*--widen.*1 more"));
    EXPECT_EQ(std::ranges::count(log, '\n'), 1);
    EXPECT_EQ(Submit(code).log, "");
    const ScopedVariable widen("SPIRV_FIX_F64_WIDEN");
    EXPECT_EQ(Submit(code).log, "");
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
