#include <gmock/gmock.h>

#include <set>

#include "tests/support/pipeline.h"
#include "tests/support/process.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Driver> RunningDrivers() {
  std::vector<Driver> drivers = DriversWithDoubles();
  drivers.push_back(SwiftShader());
  return drivers;
}

class Runner : public testing::TestWithParam<Driver> {};
INSTANTIATE_TEST_SUITE_P(, Runner, testing::ValuesIn(RunningDrivers()),
                         testing::PrintToStringParamName());

TEST_P(Runner, PassesEveryKindOfArgument) {
  const Spirv code = CompileGlsl(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Pointer { uint value; };
    layout(set = 2, binding = 5) uniform Uniform { uint from_uniform; };
    layout(binding = 1) buffer Sums { uint sums[]; };
    layout(push_constant) uniform Push { Pointer pointer; };
    layout(constant_id = 7) const uint specialized = 0;
    void main() { sums[gl_WorkGroupID.x] += from_uniform + pointer.value + specialized; })",
                                 "comp", {"-e", "kernel", "--source-entrypoint", "main"});
  const Device& device = Open(GetParam());
  const Buffer uniform(device, std::vector{10u}), pointee(device, std::vector{200u});
  const Buffer sums(device, std::vector{1u, 2u}, Memory::kDevice);
  const ComputePipeline pipeline(device, {.code = code, .specialization = {{7, BytesOf(3000u)}}});
  const Arguments arguments = {{{2, 5, &uniform}, {0, 1, &sums}}, BytesOf(pointee.address())};
  EXPECT_GT(pipeline.Run(arguments, 2), 0);
  pipeline.Run(arguments, 1);
  EXPECT_THAT(sums.Read<uint32_t>(), ElementsAre(6421, 3212));
}

TEST_P(Runner, Draws) {
  const Spirv vertex = CompileGlsl(R"(#version 450
    layout(location = 0) in vec2 corner;
    void main() { gl_Position = vec4(corner, 0, 1); })",
                                   "vert");
  const Spirv fragment = CompileGlsl(R"(#version 450
    layout(location = 0) out uvec4 color;
    void main() { color = uvec4(gl_FragCoord.xy, 7, -1); })",
                                     "frag");
  const Device& device = Open(GetParam());
  const Buffer corners(device, std::vector<float>{-1, -1, 3, -1, -1, 3});
  const Buffer pixels =
      Draw(device, {.vertex = {vertex},
                    .fragment = {fragment},
                    .width = 2,
                    .vertex_inputs = {{0, VK_FORMAT_R32G32_SFLOAT, 8, &corners}}});
  EXPECT_THAT(pixels.Read<int32_t>(), ElementsAre(0, 0, 7, -1, 1, 0, 7, -1));
}

TEST(Drivers, AreDistinctInOneProcess) {
  EXPECT_FALSE(Open(SwiftShader()).features().shaderFloat64);
  std::set<std::string> descriptions;
  for (const Driver& driver : DriversWithDoubles()) {
    EXPECT_TRUE(Open(driver).features().shaderFloat64);
    descriptions.insert(Open(driver).description());
  }
  EXPECT_EQ(descriptions.size(), DriversWithDoubles().size());
}

TEST(Drivers, RadvCompilesWithoutACard) {
  const Spirv code = CompileGlsl(R"(#version 450
    layout(binding = 0) buffer Data { double x; };
    void main() { x *= x; })");
  EXPECT_GT(ComputePipeline(Open(Radv()), {code}).Statistics().at("Instructions"), 2);
}

TEST(GlslHeader, EmitsEachInstructionOnDoublesAndLeavesFloatsAlone) {
  for (const std::string name :
       {"Radians", "Degrees", "Sin",   "Cos",   "Tan",   "Asin", "Acos", "Atan", "Sinh", "Cosh",
        "Tanh",    "Asinh",   "Acosh", "Atanh", "Atan2", "Pow",  "Exp",  "Log",  "Exp2", "Log2"}) {
    std::string function = name == "Atan2" ? "atan" : name;
    function[0] = static_cast<char>(std::tolower(function[0]));
    const std::string call = function + (name == "Atan2" || name == "Pow" ? "(x, x)" : "(x)");
    const std::string text = Disassemble(CompileGlsl(R"(#version 450
      #extension GL_GOOGLE_include_directive : require
      #include "spirv-fix-f64/math.glsl"
      layout(binding = 0) buffer Data { dvec4 d4; dvec3 d3; dvec2 d2; double d; float f; };
      #define CALL(x) x = )" + call + R"(
      void main() { CALL(d); CALL(d2); CALL(d3); CALL(d4); CALL(f); })"));
    for (const std::string type : {"float", "double", "v2double", "v3double", "v4double"}) {
      EXPECT_THAT(text, testing::ContainsRegex(
                            ("OpExtInst %" + type).append(" %[0-9]+ ").append(name).append(" ")));
    }
  }
}

TEST(GlslHeader, KeepsFloatCallsWithIntegersAndConstantsOnFloats) {
  EXPECT_THAT(Disassemble(CompileGlsl(R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(binding = 0) buffer Data { vec2 v; float f; int i; };
    const float kFolded = sin(1.0) + pow(2.0, 3);
    void main() { f = pow(f, 2) + exp(i) + atan(1.0, f) + kFolded; v = pow(v, ivec2(i)); })")),
              testing::Not(HasSubstr("Float64")));
}

TEST(Validation, NamesTheFault) {
  EXPECT_EQ(ValidationErrors(CompileGlsl("#version 450\nvoid main() {}")), "");
  EXPECT_THAT(ValidationErrors(Assemble("OpCapability Shader")), HasSubstr("OpMemoryModel"));
}

TEST(Process, CapturesStreamsAndStatus) {
  const ProcessResult result =
      RunProcess({"sh", "-c", "cat; echo $WORD $PWD >&2; exit 3"}, {"in", {{"WORD", "word"}}, "/"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(result.out, "in");
  EXPECT_EQ(result.err, "word /\n");
}

}  // namespace
}  // namespace spirv_fix_f64::test
