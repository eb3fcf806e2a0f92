// Mesh shaders, from compilers that declare their outputs in different ways.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const MslOptions kWithMeshes = {.version = "3.0", .entry = ""};

Spirv Mesh(const std::string& body, const char* environment = "vulkan1.3") {
  return CompileGlsl(R"(#version 450
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 2) in;
layout(triangles, max_vertices = 4, max_primitives = 1) out;
layout(binding = 0) readonly buffer Values { double values[]; };
void main() { SetMeshOutputsEXT(4, 1); uint i = gl_LocalInvocationIndex; )" +
                         body + "}",
                     "mesh", {"--target-env", environment});
}

TEST(MetalMesh, GivesItsVerticesAndPrimitives) {
  const std::string body = R"(
for (uint at = i; at < 4; at += 2)
  gl_MeshVerticesEXT[at].gl_Position = vec4(values[at] - values[4], 0, 0, 1);
if (i != 0) return;
gl_PrimitiveTriangleIndicesEXT[0] = uvec3(3, 1, 2);
gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 7;
gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = values[0] > values[4];)";
  // Floats could not tell these apart.
  const Job job = {.buffers = {Pack<double>({1e15 + 1, 1e15 + 2, 1e15 + 3, 1e15 + 4, 1e15})}};
  for (const Spirv& module : {Mesh(body), Mesh(body, "spirv1.4"),
                              LoadShader(SourcePath("test_shaders/metal/triangle.spv"))}) {
    const auto mesh = MakeMeshOnStandIn(Translate(module, kWithMeshes).msl, job, 64);
    EXPECT_THAT(Unpack<float>(mesh[0]),
                ElementsAre(1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 1, 4, 0, 0, 1));
    EXPECT_EQ(Unpack<uint32_t>(mesh[1])[0], 7);
    EXPECT_EQ(Unpack<uint8_t>(mesh[1])[4], 1);
    EXPECT_THAT(std::span<const uint32_t>(Unpack<uint32_t>(mesh[2])).first(4),
                ElementsAre(1, 3, 1, 2));
  }
}

TEST(MetalMesh, OneWithoutPositionsIsRefusedByName) {
  EXPECT_THAT(Refusal(Mesh("gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0);"), kWithMeshes),
              HasSubstr("gives no position"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
