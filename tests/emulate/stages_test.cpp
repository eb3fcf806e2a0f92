// Doubles as inputs and outputs of the graphics stages.

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

// Each variable starts where the one before ends, so any that grew would overlap the next.
constexpr char kVaryings[] = R"(
  layout(location = 0) flat DIRECTION dvec3 v3;
  layout(BESIDE) flat DIRECTION double beside;
  layout(location = 2) flat DIRECTION dvec2 v2[2];
  layout(location = 4) flat DIRECTION dmat2x4 m;
  layout(location = 8) DIRECTION Block { flat dvec3 v; flat double x; } block;
  layout(location = 11) flat DIRECTION int one;
)";

void ExpectDoublesToPass(const Driver& driver, const std::string& beside,
                         FixResult (*emulate)(const Spirv&)) {
  const std::string defines = "#define BESIDE " + beside + "\n#define DIRECTION ";
  const FixResult vertex = emulate(Glsl(defines + "out" + kVaryings + R"(
    layout(location = 0) in dvec3 a;
    layout(location = 2) in double b;
    layout(location = 3) in dvec2 c;
    layout(location = 4) in dmat2x3 d;
    void main() {
      int first = gl_InstanceIndex + 1;
      one = first; v3 = a; v3[first] = a[2 * first] + b; beside = b; v2[0] = c; v2[first] = c.yx;
      m = dmat2x4(dvec4(a, b), dvec4(c, -c)); block.v = d[0] - d[first]; block.x = c[first];
      gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    })",
                                        "vert"));
  const FixResult fragment = emulate(Glsl(defines + "in" + kVaryings + R"(
    layout(location = 0) out uvec4 color;
    void main() {
      dvec2 pixels[] = {v3.xy, dvec2(v3[2 * one], beside), v2[one], m[one].zw, m[0].zw,
                        dvec2(block.v.z, block.x)};
      dvec2 pixel = pixels[int(gl_FragCoord.x)];
      color = uvec4(unpackDouble2x32(pixel.x), unpackDouble2x32(pixel.y));
    })",
                                          "frag"));
  EXPECT_THAT(vertex.notes, testing::Contains(testing::AllOf(HasSubstr("(a) at location 0"),
                                                             HasSubstr("R32G32B32A32_UINT"))));

  const Device& device = Open(driver);
  const Buffer xy(device, std::vector{0.1, 0.2});
  const Buffer z(device, std::vector{0.3});
  const Buffer b(device, std::vector{0.4});
  const Buffer c(device, std::vector{0.6, 0.7});
  const Buffer pixels = Draw(device, {.vertex = {vertex.words},
                                      .fragment = {fragment.words},
                                      .width = 6,
                                      .vertex_inputs = {{0, VK_FORMAT_R32G32B32A32_UINT, 0, &xy},
                                                        {1, VK_FORMAT_R32G32_UINT, 0, &z},
                                                        {2, VK_FORMAT_R32G32_UINT, 0, &b},
                                                        {3, VK_FORMAT_R32G32B32A32_UINT, 0, &c},
                                                        {4, VK_FORMAT_R32G32B32A32_UINT, 0, &c},
                                                        {5, VK_FORMAT_R32G32_UINT, 0, &z},
                                                        {6, VK_FORMAT_R32G32B32A32_UINT, 0, &xy},
                                                        {7, VK_FORMAT_R32G32_UINT, 0, &b}}});
  EXPECT_TRUE(AreSame(pixels.Read<double>(),
                      {0.1, 0.3 + 0.4, 0.3, 0.4, 0.7, 0.6, -0.6, -0.7, 0.3, 0.4, 0.3 - 0.4, 0.7}));
}

TEST_P(Emulated, DoublesPassFromVertexBuffersToFragments) {
  ExpectDoublesToPass(GetParam(), "location = 12, component = 2", EmulateForMetal);
}

// Under Vulkan's rules spirv-val takes a struct to fill its locations, so it is not asked.
TEST_P(Emulated, AVariableCanShareTheSecondLocationOfADvec3) {
  ExpectDoublesToPass(GetParam(), "location = 1, component = 2", [](const Spirv& module) {
    Options options;
    options.emulate_f64 = true;
    return fix(module, options);
  });
}

TEST(Stages, ArraysOfVerticesAndTransformFeedbackStayValid) {
  Emulate(Glsl(R"(
    layout(vertices = 3) out;
    layout(location = 0) in dvec4 from[];
    layout(location = 0) out dvec3 to[];
    layout(location = 2) patch out dmat2 common_matrix;
    void main() { to[gl_InvocationID] = from[gl_InvocationID].wzy; common_matrix[1].x = from[0].x; })",
               "tesc"));
  const FixResult geometry = Emulate(Glsl(R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    layout(location = 0) in Vertex { dvec3 v; } from[];
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out dvec3 to;
    layout(location = 2, xfb_buffer = 0, xfb_offset = 24) out double next;
    void main() { to = from[0].v; next = from[0].v.y; EmitVertex(); })",
                                          "geom"));
  // Six words, so that `next` is not overwritten.
  EXPECT_THAT(Disassemble(geometry.words), HasSubstr("OpTypeStruct %v4uint %v2uint\n"));
}

TEST(Stages, AComputedComponentOfASharedOutputIsRefused) {
  EXPECT_THAT(RefusalOf(Glsl(R"(
    layout(vertices = 3) out;
    layout(location = 0) patch out dvec3 v;
    void main() { v[gl_InvocationID] = 1; })",
                             "tesc")),
              HasSubstr("cannot emulate OpStore"));
}

TEST(Stages, InterpolatedDoublesAreRefused) {
  std::string text = Disassemble(Glsl(R"(
    layout(location = 0) flat in double x;
    layout(location = 0) out float color;
    void main() { color = float(x); })",
                                      "frag"));
  text.replace(text.find("Flat"), 4, "Centroid");
  EXPECT_THAT(RefusalOf(Assemble(text)), HasSubstr("(x): doubles cannot be interpolated"));
}

TEST(Stages, DoublesThatDoNotFitTheirLocationAreRefused) {
  std::string text = Disassemble(Glsl(R"(
    layout(location = 0, component = 2) in double x;
    void main() { gl_Position = vec4(x); })",
                                      "vert"));
  text.replace(text.find("Component 2"), 11, "Component 3");
  EXPECT_THAT(RefusalOf(Assemble(text)), HasSubstr("cannot emulate Component 3"));
}

TEST(Stages, BuiltInsOfDoublesAreRefused) {
  std::string text =
      Disassemble(Glsl("layout(location = 0) out double x; void main() { x = 1; }", "vert"));
  text.replace(text.find("Location 0"), 10, "BuiltIn PointSize");
  EXPECT_THAT(RefusalOf(Assemble(text)), HasSubstr("cannot emulate built-in variable"));
}

TEST(Stages, OutputsKeepTheirInitializers) {
  const std::string text = Disassemble(Emulate(Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %zero %set
    OpDecorate %zero Location 0
    OpDecorate %set Location 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %double = OpTypeFloat 64
    %dvec2 = OpTypeVector %double 2
    %pointer = OpTypePointer Output %dvec2
    %null = OpConstantNull %dvec2
    %one = OpConstant %double 1
    %ones = OpConstantComposite %dvec2 %one %one
    %zero = OpVariable %pointer Output %null
    %set = OpVariable %pointer Output %ones
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)"))
                                           .words);
  EXPECT_THAT(text, HasSubstr("OpConstantNull %v4uint"));
  EXPECT_THAT(text, HasSubstr("OpStore"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
