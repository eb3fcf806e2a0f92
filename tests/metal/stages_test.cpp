// Stages other than compute get source that compiles, or a refusal that names the cause.
#include <gmock/gmock.h>

#include <numeric>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(MetalStages, DoublesPassFromVertexToFragment) {
  const std::pair<const char*, const char*> stages[] = {{"vert", R"(
layout(location = 0) in dvec3 position;
layout(location = 0) flat out dvec4 exact;
void main() { exact = dvec4(position, 1); gl_Position = vec4(position.x); })"},
                                                        {"frag", R"(
layout(location = 0) flat in dvec4 exact;
layout(location = 0) out vec4 color;
void main() { color = vec4(exact.w); })"}};
  for (const auto& [stage, source] : stages) {
    EXPECT_EQ(
        StandInErrors(Translate(CompileGlsl(std::string("#version 450") + source, stage)).msl), "");
  }
}

Spirv Evaluation(const std::string& source) {
  return CompileGlsl("#version 450\nlayout(triangles) in;\n" + source, "tese");
}

TEST(MetalStages, ControlPointsMayNestAndTakeAnyIndex) {
  const std::string msl = Translate(Evaluation(R"(
struct Knot { dvec4 place; dmat2 turns[2]; };
layout(location = 3) in Knot knots[];
layout(location = 9) in dmat2x4 frames[];
layout(binding = 0) buffer Results { int one; double results[]; };
void main() {
  Knot whole = knots[2];
  results[0] = knots[one].place.z;
  results[1] = knots[0].turns[one][one].x;
  results[2] = whole.turns[1][0].y;
  results[3] = frames[one][one][one + 2];
  gl_Position = vec4(0);
})"))
                              .msl;
  EXPECT_THAT(
      msl, AllOf(HasSubstr("knots_0_0 [[attribute(3)]]"), HasSubstr("knots_1_1_1 [[attribute(8)]]"),
                 HasSubstr("frames_1_1 [[attribute(12)]]")));
  // A control point has 20 doubles.
  std::vector<double> points(3 * 20);
  std::iota(points.begin(), points.end(), 0);
  const Job job = {.buffers = {Pack<uint32_t>({1, 0, 0, 0, 0, 0, 0, 0, 0, 0})}};
  EXPECT_THAT(Unpack<double>(EvaluatePatchOnStandIn(msl, job, Pack(points))[0]),
              ElementsAre(testing::_, 22, 10, 49, 39));
}

struct Passage {
  const char* stage;
  const char* source;
};

// Each passes on a value of type T.
constexpr Passage kPassages[] = {
    {"vert",
     R"(layout(location = 0) flat out T next; layout(binding = 0) readonly buffer B { T value; };
void main() { next = value; gl_Position = vec4(0); })"},
    {"frag", R"(layout(location = 0) flat in T last; layout(binding = 0) buffer B { T value; };
void main() { value = last; })"},
    {"tesc", R"(layout(vertices = 3) out;
layout(location = 0) in T last[]; layout(location = 0) out T next[];
layout(location = 16) patch out T all;
void main() { next[gl_InvocationID] = last[gl_InvocationID]; barrier(); all = next[0]; })"},
    {"tesc", R"(layout(vertices = 3) out;
layout(location = 0) in Last { float size; T value; } last[];
layout(location = 0) out Next { float size; T value; } next[];
void main() { next[gl_InvocationID].value = last[gl_InvocationID].value; })"},
    {"tese", R"(layout(triangles) in;
layout(location = 0) in T last[]; layout(location = 16) patch in T all;
layout(location = 0) flat out T next;
void main() { next = last[1]; if (gl_PrimitiveID == 0) next = all; gl_Position = vec4(0); })"}};

TEST(MetalStages, EveryShapeCompilesOrIsRefusedByName) {
  const std::pair<const char*, bool> types[] = {{"dvec3", false},       {"dmat3", false},
                                                {"dvec4[2]", false},    {"Outer", false},
                                                {"double[2][2]", true}, {"dmat2[2]", true}};
  for (const auto& [type, is_array_of_arrays] : types) {
    for (const auto& [stage, source] : kPassages) {
      const Spirv module = CompileGlsl(std::string(R"(#version 450
struct Inner { double number; dvec3 triples[2]; };
struct Outer { uint word; Inner inners[2]; };
#define T )") + type + "\n" + source,
                                       stage);
      SCOPED_TRACE(std::string(type) + " in\n" + source);
      if (is_array_of_arrays && std::string_view(stage) != "tesc") {
        EXPECT_THAT(Refusal(module), HasSubstr(") holds an array of arrays or of matrices"));
      } else {
        EXPECT_EQ(StandInErrors(Translate(module).msl), "");
      }
    }
  }
}

TEST(MetalStages, PatchBlocksCompileOrAreRefusedByName) {
  EXPECT_EQ(StandInErrors(Translate(Evaluation(R"(
layout(location = 0) patch in Shape { double size; mat2 turn; } shape;
layout(binding = 0) buffer Results { mat2 turn; };
void main() { turn = shape.turn; gl_Position = vec4(0); })"))
                              .msl),
            "");

  const auto control = [](const std::string& functions) {
    return CompileGlsl(R"(#version 450
layout(vertices = 3) out;
layout(location = 0) patch out Side { double ends[2]; } sides[2];
)" + functions,
                       "tesc");
  };
  EXPECT_EQ(
      StandInErrors(Translate(control("void main() { sides[1].ends = double[](1, 2); }")).msl), "");
  EXPECT_THAT(Refusal(control("void Set() { sides[1].ends[0] = 1; } void main() { Set(); }")),
              HasSubstr("(sides) is an array of patch blocks"));
}

TEST(MetalStages, SlangsMatrixForEachControlPointIsRefusedByName) {
  EXPECT_THAT(Refusal(LoadShader(SourcePath("test_shaders/metal/hull-matrix.spv"))),
              AllOf(HasSubstr("(points.k)"), HasSubstr("an element for each control point")));
}

TEST(MetalStages, AnInstructionThatDerailsSpirvCrossIsNamed) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability ArithmeticFenceEXT
    OpExtension "SPV_EXT_arithmetic_fence"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %color
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %color Location 0
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Output %float
    %color = OpVariable %pointer Output
    %one = OpConstant %float 1
    %main = OpFunction %void None %type
    %1 = OpLabel
    %2 = OpArithmeticFenceEXT %float %one
    OpStore %color %2
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(Refusal(module), HasSubstr("OpArithmeticFenceEXT"));
}

Spirv Vertex(const std::string& source) {
  return CompileGlsl("#version 450\nlayout(location = 0) in dvec3 place;\n" + source, "vert");
}

TEST(MetalStages, ALocalMayHaveTheNameOfAnInput) {
  EXPECT_EQ(StandInErrors(Translate(Vertex(R"(
void main() { double z = place.z; float place = float(z); gl_Position = vec4(place); })"))
                              .msl),
            "");
}

TEST(MetalStages, ArraysOfBuiltInsMayBeCopiedWhole) {
  EXPECT_EQ(StandInErrors(Translate(Vertex(R"(
out float gl_ClipDistance[2];
void main() { gl_ClipDistance = float[](float(place.x), 1); gl_Position = vec4(0); })"))
                              .msl),
            "");
}

TEST(MetalStages, TheSampleMaskMayHaveAnInitializer) {
  const std::string msl = Translate(Assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %mask
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %mask BuiltIn SampleMask
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %one = OpConstant %int 1
    %five = OpConstant %int 5
    %Mask = OpTypeArray %int %one
    %first = OpConstantComposite %Mask %five
    %Output = OpTypePointer Output %Mask
    %mask = OpVariable %Output Output %first
    %main = OpFunction %void None %Main
    %1 = OpLabel
    OpReturn
    OpFunctionEnd)"))
                              .msl;
  EXPECT_EQ(Unpack<uint32_t>(RunOnStandIn(msl, {.buffers = {}, .side = 1})[0])[0], 5);
}

TEST(MetalStages, ACopyOfAnArrayOfTexturesIsRefusedByName) {
  const Spirv module = CompileGlsl(R"(
Texture2D given[2];
float4 main() : SV_Target { Texture2D copy[2] = given; return copy[1].Load(0); })",
                                   "frag", {"-D", "-Od", "-e", "main"});
  EXPECT_THAT(Refusal(module), HasSubstr("copy an array of images"));
}

TEST(MetalStages, WhatWouldBeLostIsRefusedByName) {
  EXPECT_THAT(Refusal(Vertex("void main() { gl_CullDistance[0] = float(place.x); }")),
              HasSubstr("cull distances"));
  EXPECT_THAT(Refusal(Vertex(R"(
layout(location = 0) flat out dvec3 one[1];
void main() { one[0] = place; gl_Position = vec4(0); })")),
              HasSubstr("(one) is an array of one"));
  EXPECT_THAT(Refusal(Evaluation("void main() { gl_Position = vec4(gl_PatchVerticesIn); }")),
              HasSubstr("PatchVertices"));

  const Spirv writer = Vertex(R"(
layout(binding = 0) buffer Seen { double seen; };
void main() { seen = place.x; gl_Position = vec4(0); })");
  EXPECT_THAT(Refusal(writer, {.version = "2.0", .entry = ""}), HasSubstr("also writes memory"));
  EXPECT_THAT(Translate(writer, {.version = "2.1", .entry = ""}).msl, HasSubstr("return out;"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
