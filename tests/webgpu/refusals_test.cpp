// What WebGPU cannot express is refused by name.
#include <stdexcept>

#include "tests/webgpu/routes.h"

namespace spirv_fix_f64::test {
namespace {

void ExpectRefusal(const Spirv& module, const std::string& cause) {
  EXPECT_THAT([&] { ForWebGpu(module); },
              testing::ThrowsMessage<std::runtime_error>(testing::AllOf(
                  testing::StartsWith("WebGPU cannot express "), testing::HasSubstr(cause))));
}

TEST(Refusals, NameWhatAKernelMayNotHave) {
  const std::pair<const char*, const char*> kernels[] = {
      {"layout(constant_id = 0) const int n = 2; shared float a[n]; void main() { a[1] = x; }",
       "whose length is a specialization constant"},
      {"layout(local_size_x_id = 0) in; void main() { x = 1; }", "a workgroup size"},
      {"layout(binding = 1, std140) buffer L { float a[2000], b[2000]; }; void main() { a = b; }",
       "a copy of over 16 kB"},
      {"void main() { x = inverse(mat2(x, 1, 2, 3))[0][0]; }", "MatrixInverse"},
      {"layout(binding = 1, r32f) uniform imageBuffer t; void main() { x = imageLoad(t, 0).x; }",
       "an image of Buffer"},
      {"layout(binding = 1) writeonly uniform image2D t;"
       "void main() { imageStore(t, ivec2(0), vec4(x)); }",
       "has no format"},
      {"layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform sampler s;"
       "void main() { x = textureGatherOffset(sampler2D(t, s), vec2(0), ivec2(u)).x; }",
       "the image operand Offset"},
      {"void main() { x = 1; memoryBarrier(); x = 2; }", "OpMemoryBarrier"},
      {"void main() { subgroupBarrier(); }", "for a subgroup"},
      {"void main() { x = subgroupQuadSwapVertical(x); }", "OpGroupNonUniformQuadSwap"},
      {"void main() { x = subgroupInclusiveMin(x); }", "InclusiveScan"},
      {"void main() { u = gl_SubgroupEqMask.x; }", "the built-in SubgroupEqMask"},
      {"void main() { atomicAdd(x, 1); }", "OpAtomicFAddEXT"},
      {"void main() { atomicAdd(u, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, "
       "gl_SemanticsAcquire); }",
       "orders memory"},
      {"void main() { u = uint(uint8_t(u) * uint8_t(u)); }", "8-bit integers"},
      {"void main() { precise float y = x * x - 1; x = y; }", "precise"},
      {"layout(binding = 1) uniform sampler2D t; void main() { x = textureLod(t, vec2(0), 0).x; }",
       "(t); bind them apart"},
      {"layout(binding = 1) buffer M { float y; } many[2]; void main() { x = many[1].y; }",
       "the array of descriptors"},
      {"layout(buffer_reference) buffer P { float y; }; layout(push_constant) uniform C { P p; };"
       "void main() { x = p.y; }",
       "PhysicalStorageBuffer"},
      {"layout(binding = 1, std140) buffer H { float16_t h[2]; }; void main() { x = h[1]; }",
       "16-bit floats"},
  };
  for (const auto& [code, cause] : kernels) {
    SCOPED_TRACE(code);
    ExpectRefusal(Glsl(std::string(R"(
      #extension GL_KHR_shader_subgroup_quad : require
      #extension GL_KHR_shader_subgroup_arithmetic : require
      #extension GL_KHR_shader_subgroup_ballot : require
      #extension GL_KHR_memory_scope_semantics : require
      #extension GL_EXT_shader_atomic_float : require
      #extension GL_EXT_buffer_reference : require
      layout(binding = 0) buffer B { float x; uint u; };
    )") + code),
                  cause);
  }
}

TEST(Refusals, NameAStageOrItsVariable) {
  ExpectRefusal(Glsl("void main() { gl_SampleMask[0] = 1; }", "frag"), "the built-in SampleMask");
  ExpectRefusal(
      Glsl("layout(points) in; layout(points, max_vertices = 1) out; void main() {}", "geom"),
      "the stage Geometry");
  ExpectRefusal(
      Glsl("layout(location = 0) in dvec4 far; void main() { gl_Position = vec4(far); }", "vert"),
      "(far)");
  ExpectRefusal(Glsl(R"(
    #extension GL_EXT_mesh_shader : require
    layout(location = 0) perprimitiveEXT in vec4 shade;
    layout(location = 0) out vec4 color;
    void main() { color = shade; })",
                     "frag", {"--target-env", "spirv1.4"}),
                "the decoration PerPrimitive");
}

// `declarations` may use %uint, and `code` stands in the entry point.
Spirv KernelOf(const std::string& head, const std::string& declarations, const std::string& code,
               const std::string& environment = "spv1.3") {
  return Assemble("OpCapability Shader\n" + head + R"(
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    )" + declarations +
                      R"(
    %main = OpFunction %void None %Main
    %entry = OpLabel
    )" + code + R"(
    OpReturn
    OpFunctionEnd)",
                  environment);
}

TEST(Refusals, NameAPointerInAVariable) {
  ExpectRefusal(KernelOf(R"(
    OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1)",
                         R"(
    %Shared = OpTypePointer Workgroup %uint
    %Holder = OpTypePointer Function %Shared
    %shared = OpVariable %Shared Workgroup)",
                         R"(
    %holder = OpVariable %Holder Function
    OpStore %holder %shared)"),
                "a pointer that is held in a variable");
}

TEST(Refusals, NameTheOldSubgroupSizeOnlyWhereTheNewOneIsMissing) {
  const auto kernel = [](const std::string& environment) {
    return KernelOf(R"(
      OpCapability SubgroupBallotKHR
      OpExtension "SPV_KHR_shader_ballot"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %size
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %size BuiltIn SubgroupSize)",
                    R"(
      %Input = OpTypePointer Input %uint
      %size = OpVariable %Input Input)",
                    "%loaded = OpLoad %uint %size", environment);
  };
  ExpectRefusal(kernel("spv1.0"), "SubgroupSize before SPIR-V 1.3");
  EXPECT_THAT(Disassemble(ForWebGpu(kernel("spv1.3"))), testing::HasSubstr("GroupNonUniform"));
}

TEST(Refusals, DoNotIncludeADecorationThatTwoGroupsGive) {
  const Spirv module = KernelOf(R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %block Binding 0
    OpDecorate %set DescriptorSet 0
    %set = OpDecorationGroup
    OpGroupDecorate %set %block
    OpGroupDecorate %set %block)",
                                R"(
    %Block = OpTypeStruct %uint
    %Pointer = OpTypePointer StorageBuffer %Block
    %block = OpVariable %Pointer StorageBuffer)",
                                "%loaded = OpLoad %Block %block");
  EXPECT_THAT(Disassemble(ForWebGpu(module)), testing::HasSubstr("DescriptorSet 0"));
}

TEST(Refusals, IncludeAnInvalidModuleEvenWithoutValidation) {
  Options options;
  options.device = "webgpu";
  options.skip_validation = true;
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %main = OpFunction %void None %Main
    %entry = OpLabel
    OpBranch %void
    OpFunctionEnd)");
  EXPECT_THAT(fix(module, options).error, testing::HasSubstr("need valid SPIR-V"));
}

TEST(Refusals, GiveAdviceThatWorks) {
  Options options;
  options.optimizer_flags = {"--set-spec-const-default-value=0:8", "--freeze-spec-const",
                             "--fold-spec-const-op-composite"};
  const Spirv module = Glsl(R"(
    layout(local_size_x_id = 0) in;
    shared double doubled[2 * gl_WorkGroupSize.x];
    layout(binding = 0) buffer B { double x; };
    void main() { doubled[gl_LocalInvocationIndex] = x; barrier(); x = doubled[0]; })");
  EXPECT_THAT(Disassemble(ForWebGpu(module, options)), testing::HasSubstr("LocalSize 8 1 1"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
