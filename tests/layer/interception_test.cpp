// What reaches the driver, for each call that the layer intercepts.

#include <gmock/gmock.h>

#include <array>
#include <future>

#include "tests/layer/fake_driver.h"
#include "tests/layer/shaders.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using Stage = VkPipelineShaderStageCreateInfo;

const Spirv& Exp() {
  static const Spirv kCode = ShaderOf("exp(x * scale)");
  return kCode;
}

// The handles start as garbage, as a program's may.
template <class Handle, class Create>
bool Succeeds(const Create& create) {
  auto handle = reinterpret_cast<Handle>(const_cast<Create*>(&create));
  const bool succeeded = create(&handle) == VK_SUCCESS;
  EXPECT_EQ(handle != VK_NULL_HANDLE, succeeded);
  return succeeded;
}

bool CreateModule(FakeDriver& driver, const VkShaderModuleCreateInfo& info) {
  return Succeeds<VkShaderModule>(
      [&](auto* out) { return ON_DEVICE(vkCreateShaderModule, &info, nullptr, out); });
}

bool CreateCompute(FakeDriver& driver, const Stage& stage) {
  const VkComputePipelineCreateInfo info = {.stage = stage};
  return Succeeds<VkPipeline>(
      [&](auto* out) { return ON_DEVICE(vkCreateComputePipelines, {}, 1, &info, nullptr, out); });
}

bool CreateGraphics(FakeDriver& driver, const VkGraphicsPipelineCreateInfo& info) {
  return Succeeds<VkPipeline>(
      [&](auto* out) { return ON_DEVICE(vkCreateGraphicsPipelines, {}, 1, &info, nullptr, out); });
}

bool CreateShader(FakeDriver& driver, const VkShaderModuleCreateInfo& code,
                  VkShaderCodeTypeEXT type) {
  const VkShaderCreateInfoEXT info = {
      .codeType = type, .codeSize = code.codeSize, .pCode = code.pCode};
  return Succeeds<VkShaderEXT>(
      [&](auto* out) { return ON_DEVICE(vkCreateShadersEXT, 1, &info, nullptr, out); });
}

// Asks for the key of a pipeline, or for its binary from the driver's own cache.
bool LookUpPipeline(FakeDriver& driver, std::string_view route, const Stage& stage) {
  VkComputePipelineCreateInfo compute = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage};
  VkGraphicsPipelineCreateInfo graphics = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 1, .pStages = &stage};
  VkRayTracingPipelineCreateInfoKHR rays = {
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = 1,
      .pStages = &stage};
  VkPipelineCreateInfoKHR pipeline = {.pNext = &rays};
  if (route.starts_with("Compute")) pipeline.pNext = &compute;
  if (route.starts_with("Graphics")) pipeline.pNext = &graphics;
  if (route.ends_with("Key")) {
    VkPipelineBinaryKeyKHR key = {};
    return ON_DEVICE(vkGetPipelineKeyKHR, &pipeline, &key) == VK_SUCCESS;
  }
  const VkPipelineBinaryCreateInfoKHR info = {.pPipelineCreateInfo = &pipeline};
  return Succeeds<VkPipelineBinaryKHR>([&](auto* out) {
    VkPipelineBinaryHandlesInfoKHR handles = {.pipelineBinaryCount = 1, .pPipelineBinaries = out};
    return ON_DEVICE(vkCreatePipelineBinariesKHR, &info, nullptr, &handles);
  });
}

constexpr std::string_view kRoutes[] = {
    "Module",        "ShaderObject",   "Compute",         "Graphics",    "ShaderGroupNV",
    "RayTracingKHR", "RayTracingNV",   "ComputeKey",      "GraphicsKey", "RayTracingKey",
    "ComputeBinary", "GraphicsBinary", "RayTracingBinary"};

class EveryRoute : public testing::TestWithParam<std::string_view> {
 protected:
  bool Create(FakeDriver& driver, const Spirv& words) {
    const std::string_view route = GetParam();
    const VkShaderModuleCreateInfo code = InfoOf(words);
    const Stage stages[] = {{}, {.pNext = &code}};
    if (route == "Module") return CreateModule(driver, code);
    if (route == "ShaderObject") return CreateShader(driver, code, VK_SHADER_CODE_TYPE_SPIRV_EXT);
    if (route == "Compute") return CreateCompute(driver, stages[1]);
    if (route == "Graphics") return CreateGraphics(driver, {.stageCount = 2, .pStages = stages});
    if (route.ends_with("Key") || route.ends_with("Binary")) {
      return LookUpPipeline(driver, route, stages[1]);
    }
    if (route == "ShaderGroupNV") {
      const VkGraphicsShaderGroupCreateInfoNV group = {.stageCount = 2, .pStages = stages};
      const VkGraphicsPipelineShaderGroupsCreateInfoNV groups = {
          .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV,
          .groupCount = 1,
          .pGroups = &group};
      return CreateGraphics(driver, {.pNext = &groups});
    }
    const VkRayTracingPipelineCreateInfoKHR khr = {.stageCount = 2, .pStages = stages};
    const VkRayTracingPipelineCreateInfoNV nv = {.stageCount = 2, .pStages = stages};
    return Succeeds<VkPipeline>([&](auto* out) {
      return route == "RayTracingKHR"
                 ? ON_DEVICE(vkCreateRayTracingPipelinesKHR, {}, {}, 1, &khr, nullptr, out)
                 : ON_DEVICE(vkCreateRayTracingPipelinesNV, {}, 1, &nv, nullptr, out);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(, EveryRoute, testing::ValuesIn(kRoutes),
                         [](const auto& route) { return std::string(route.param); });

TEST_P(EveryRoute, GivesTheDriverValidCode) {
  for (const bool native : {kNative, kEmulating}) {
    FakeDriver driver(native);
    ASSERT_TRUE(Create(driver, Exp()));
    ASSERT_EQ(driver.codes.size(), 1u);
    EXPECT_EQ(ValidationErrors(driver.codes[0].words), "");
    EXPECT_EQ(Disassemble(driver.codes[0].words).find("Float64") != std::string::npos, native);
  }
}

TEST_P(EveryRoute, LeavesAloneWhatNeedsNoFixEvenIfItIsInvalid) {
  static const Spirv kOnlyMovesDoubles = ShaderOf("scale");
  Spirv unknown_instruction = kOnlyMovesDoubles;
  unknown_instruction.push_back(0x1FFF0);
  const Spirv invalid_doubles = Assemble(R"(OpCapability Float64
                                            OpMemoryModel Logical GLSL450
                                            %double = OpTypeFloat 64)");
  // Only its capabilities may be looked at.
  Spirv no_doubles = Assemble("OpCapability Shader");
  no_doubles.resize(100, 0xFFFFFFFF);
  for (const Spirv& code :
       {kOnlyMovesDoubles, unknown_instruction, invalid_doubles, no_doubles, Spirv{1, 2}}) {
    FakeDriver driver(kNative);
    EXPECT_TRUE(Create(driver, code));
    EXPECT_THAT(driver.codes, ElementsAre(FieldsAre(code.data(), code)));
  }
}

TEST(Interception, FixesAModuleThatIsNewerThanItsValidatorAndSaysSo) {
  Spirv code = Exp();
  const Spirv capability = {0x00020011, 60000};
  code.insert(code.begin() + 5, capability.begin(), capability.end());
  for (const bool native : {kNative, kEmulating}) {
    FakeDriver driver(native);
    testing::internal::CaptureStderr();
    ASSERT_TRUE(CreateModule(driver, InfoOf(code)));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("could not be validated"));
    Spirv& fixed = driver.codes.at(0).words;
    EXPECT_EQ(Spirv(fixed.begin() + 5, fixed.begin() + 7), capability);
    fixed.erase(fixed.begin() + 5, fixed.begin() + 7);
    EXPECT_EQ(ValidationErrors(fixed), "");
  }
}

TEST(Interception, FixesBitInstructionsInAModuleWithoutDoubles) {
  const Spirv code = CompileGlsl(R"(#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    #extension GL_EXT_spirv_intrinsics : require
    spirv_instruction(set = "GLSL.std.450", id = 75) uint64_t top(uint64_t x);
    layout(binding = 0) buffer Data { uint64_t x; };
    void main() { x = top(x); })");
  EXPECT_THAT(ValidationErrors(code), HasSubstr("FindUMsb"));
  FakeDriver driver(kNative);
  ASSERT_TRUE(CreateModule(driver, InfoOf(code)));
  EXPECT_EQ(ValidationErrors(driver.codes.at(0).words), "");
}

TEST_P(EveryRoute, KeepsFromTheDriverWhatCannotBeFixed) {
  const Spirv truncated(Exp().begin(), Exp().end() - 3);
  for (const Spirv& code : {UnfixableShader(), truncated}) {
    FakeDriver driver(kNative);
    testing::internal::CaptureStderr();
    EXPECT_FALSE(Create(driver, code));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("spirv-fix-f64: refusing"));
    EXPECT_EQ(driver.infos, nullptr);
  }
}

TEST(Interception, PassesOnTheProgramsOwnStructuresWhereNothingChanges) {
  FakeDriver driver(kNative);
  // pStages is not to be read in a library without shaders.
  const VkGraphicsPipelineLibraryCreateInfoEXT library = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
      .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
  const Stage stage = {};
  const VkGraphicsPipelineCreateInfo info = {
      .pNext = &library, .stageCount = 1 << 24, .pStages = &stage};
  EXPECT_TRUE(CreateGraphics(driver, info));
  EXPECT_EQ(driver.infos, &info);

  EXPECT_TRUE(CreateShader(driver, InfoOf(Exp()), VK_SHADER_CODE_TYPE_BINARY_EXT));
  EXPECT_EQ(driver.codes.at(0).address, Exp().data());
}

TEST(Interception, OffersNoFunctionThatTheDriverLacks) {
  FakeDriver driver(kNative);
  EXPECT_EQ(driver.InstanceFunction("vkGetPhysicalDeviceProperties2KHR"), nullptr);
  EXPECT_EQ(driver.DeviceFunction("vkCmdDraw"), nullptr);
}

TEST(Interception, KeepsTheOtherLinksOfAStagesChain) {
  const UnknownStructure after;
  VkShaderModuleCreateInfo code = InfoOf(Exp());
  code.pNext = &after;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo before = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, &code};
  FakeDriver driver(kNative);
  driver.links.clear();
  EXPECT_TRUE(CreateCompute(driver, {.pNext = &before}));
  EXPECT_THAT(driver.links, ElementsAre(before.sType, code.sType, after.sType));
  EXPECT_EQ(ValidationErrors(driver.codes.at(0).words), "");
  EXPECT_EQ(before.pNext, &code);
  EXPECT_EQ(code.pCode, Exp().data());

  const UnknownStructure newer = {.pNext = &code, .members = {1, 2, 3}};
  driver.unknown_links.clear();
  EXPECT_TRUE(CreateCompute(driver, {.pNext = &newer}));
  EXPECT_EQ(driver.unknown_links.at(0).members, newer.members);
  EXPECT_EQ(ValidationErrors(driver.codes.at(1).words), "");
}

TEST(Interception, DefersRayTracingPipelinesOnlyIfTheyAreUnchanged) {
  FakeDriver driver(kNative);
  const VkShaderModuleCreateInfo code = InfoOf(Exp());
  Stage stage = {};
  const VkRayTracingPipelineCreateInfoKHR info = {.stageCount = 1, .pStages = &stage};
  const auto create = [&] {
    VkPipeline pipeline = {};
    return ON_DEVICE(vkCreateRayTracingPipelinesKHR,
                     reinterpret_cast<VkDeferredOperationKHR>(&driver), {}, 1, &info, nullptr,
                     &pipeline);
  };
  EXPECT_EQ(create(), VK_OPERATION_DEFERRED_KHR);
  stage.pNext = &code;
  EXPECT_EQ(create(), VK_OPERATION_NOT_DEFERRED_KHR);
  EXPECT_FALSE(driver.was_deferred);
}

TEST(Interception, IdentifiesTheFixedCode) {
  FakeDriver driver(kNative);
  const VkShaderModuleCreateInfo code = InfoOf(Exp());
  VkShaderModuleIdentifierEXT identifier = {};
  CreateModule(driver, code);
  ON_DEVICE(vkGetShaderModuleCreateInfoIdentifierEXT, &code, &identifier);
  EXPECT_EQ(driver.codes.at(0).words, driver.codes.at(1).words);
}

TEST(Emulation, SplitsTheMapEntriesOfDoublesWhileTheirModuleLives) {
  FakeDriver driver(kEmulating);
  const VkShaderModuleCreateInfo code = InfoOf(Exp());
  VkShaderModule module = {};
  ASSERT_EQ(ON_DEVICE(vkCreateShaderModule, &code, nullptr, &module), VK_SUCCESS);
  std::vector<VkSpecializationMapEntry> entries = {{3, 16, 8}, {77, 0, 8}};
  const auto create = [&] {
    const VkSpecializationInfo info = {static_cast<uint32_t>(entries.size()), entries.data()};
    return CreateCompute(driver, {.module = module, .pSpecializationInfo = &info});
  };
  ASSERT_TRUE(create());
  const uint32_t high_id = driver.map_entries.at(1).constantID;
  const auto split =
      ElementsAre(FieldsAre(3, 16, 4), FieldsAre(high_id, 20, 4), FieldsAre(77, 0, 8));
  EXPECT_THAT(driver.map_entries, split);

  // One that is meant for another stage must not land in the high word.
  entries.push_back({high_id, 8, 4});
  ASSERT_TRUE(create());
  EXPECT_THAT(driver.map_entries, split);

  entries = {{3, 16, 4}};
  EXPECT_FALSE(create());
  ON_DEVICE(vkDestroyShaderModule, module, nullptr);
  EXPECT_TRUE(create());
}

TEST(Emulation, AdvertisesVertexFormatsOfDoubles) {
  for (const bool native : {kNative, kEmulating}) {
    FakeDriver driver(native);
    VkFormatProperties first = {};
    VkFormatProperties3 third = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 second = {.pNext = &third};
    ON_GPU(vkGetPhysicalDeviceFormatProperties, VK_FORMAT_R64_SFLOAT, &first);
    ON_GPU(vkGetPhysicalDeviceFormatProperties2, VK_FORMAT_R64G64B64_SFLOAT, &second);
    const VkFlags expected = native ? 0 : VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    EXPECT_EQ(first.bufferFeatures, expected);
    EXPECT_EQ(second.formatProperties.bufferFeatures, expected);
    EXPECT_EQ(third.bufferFeatures, expected);
  }
}

TEST(Emulation, DescribesDynamicVertexInputsAsWords) {
  const VkVertexInputAttributeDescription2EXT attributes[] = {
      {.location = 0, .binding = 5, .format = VK_FORMAT_R64G64B64_SFLOAT, .offset = 8},
      {.location = 2, .format = VK_FORMAT_R64G64B64A64_SFLOAT},
      {.location = 3, .format = VK_FORMAT_R32_SFLOAT}};
  const auto received = [&](bool native) {
    FakeDriver driver(native);
    reinterpret_cast<PFN_vkCmdSetVertexInputEXT>(driver.DeviceFunction("vkCmdSetVertexInputEXT"))(
        reinterpret_cast<VkCommandBuffer>(driver.device()), 0, nullptr, 3, attributes);
    return driver.attributes;
  };
  EXPECT_EQ(received(kNative).at(0).format, VK_FORMAT_R64G64B64_SFLOAT);
  EXPECT_THAT(received(kEmulating), ElementsAre(FieldsAre(0, 5, VK_FORMAT_R32G32B32A32_UINT, 8),
                                                FieldsAre(1, 5, VK_FORMAT_R32G32_UINT, 24),
                                                FieldsAre(2, 0, VK_FORMAT_R32G32B32A32_UINT, 0),
                                                FieldsAre(3, 0, VK_FORMAT_R32_SFLOAT, 0)));
}

TEST(Emulation, DoesNotReadVertexInputStateThatVulkanIgnores) {
  FakeDriver driver(kEmulating);
  const VkPipelineVertexInputStateCreateInfo garbage = {.vertexAttributeDescriptionCount = 1};
  const Stage mesh = {.stage = VK_SHADER_STAGE_MESH_BIT_EXT};
  const Stage vertex = {.stage = VK_SHADER_STAGE_VERTEX_BIT};
  const VkDynamicState state = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  const VkPipelineDynamicStateCreateInfo dynamic = {.dynamicStateCount = 1,
                                                    .pDynamicStates = &state};
  EXPECT_TRUE(
      CreateGraphics(driver, {.stageCount = 1, .pStages = &mesh, .pVertexInputState = &garbage}));
  EXPECT_TRUE(CreateGraphics(driver, {.stageCount = 1,
                                      .pStages = &vertex,
                                      .pVertexInputState = &garbage,
                                      .pDynamicState = &dynamic}));
}

TEST(Threads, MakeInstancesDevicesAndModulesAtOnceAndShareEachFix) {
  const Spirv code = ShaderOf("log(x * scale)");
  const auto work = [&] {
    std::array<const void*, 2> fixed = {};
    for (int i = 0; i < 200; ++i) {
      FakeDriver driver(i % 2 == 0);
      EXPECT_TRUE(CreateModule(driver, InfoOf(code)));
      fixed[i % 2] = driver.codes.at(0).address;
    }
    return fixed;
  };
  std::array<std::future<std::array<const void*, 2>>, 8> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  const auto fixed = work();
  EXPECT_NE(fixed[0], fixed[1]);
  for (auto& thread : threads) EXPECT_EQ(thread.get(), fixed);
}

}  // namespace
}  // namespace spirv_fix_f64::test
