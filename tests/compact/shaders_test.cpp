// What must keep its meaning within the loop: barriers, subgroups, derivatives, and values that fit
// no slot.
#include <array>
#include <cmath>
#include <regex>

#include "tests/compact/looped.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

std::vector<double> Inputs() {
  std::vector<double> values(2 * kGroupSize);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<double>(i) + 1);
  return values;
}

void ExpectNativeBits(const Driver& driver, const Kernel& kernel,
                      const std::vector<std::string>& flags = {}) {
  const Spirv module = kernel.Compile(flags);
  EXPECT_TRUE(AreSame(kernel.Run(driver, {EmulateAsLoop(module)}, Inputs()),
                      kernel.Run(NewestWithDoubles(), {module}, Inputs())));
}

// Subgroups take different numbers of steps between two barriers.
TEST_P(Looped, BarriersHoldTheWholeWorkgroup) {
  ExpectNativeBits(GetParam(), {1, 1, R"(
      double x = ballast(arg(0));
      for (uint round = 1; round < 4; ++round) {
        for (uint i = 0; i < (31 - gl_LocalInvocationIndex) / (3 * round); ++i) x = weigh(x, 0.9lf);
        x = weigh(exchange(x, 5 * round), 0.5lf) + x * 0.25lf;
      }
      put(x);)",
                                std::string(kBallast) + R"(
      shared double board[32];
      double exchange(double x, uint distance) {
        board[gl_LocalInvocationIndex] = x;
        barrier();
        x = board[(gl_LocalInvocationIndex + distance) % 32];
        barrier();
        return x;
      })"});
}

// Each ballot shows who executes it together. Doubles only delay some invocations.
TEST_P(Looped, InvocationsMeetWhereTheyWouldInline) {
  const std::string declarations = R"(
      uint company = 0;
      void meet() { company = company * 31 + subgroupBallot(true).x; }
      double wander(double x, uint id) {
        if (id % 4 == 1) return DELAY(DELAY(x));
        if (id % 4 == 2) { meet(); return x; }
        return DELAY(x);
      })";
  const std::string body = R"(
      uint id = gl_LocalInvocationIndex;
      double x = START(arg(0));
      for (uint i = 0; i < 2 + id % 3; ++i) {
        meet();
        if ((id + i) % 5 == 0) continue;
        if ((id + i) % 2 == 0) { x = DELAY(x); meet(); } else if (id % 3 == 0) { meet(); }
        x = wander(x, id + i);
        meet();
        if (id % 7 == i) { x = DELAY(x); break; }
      }
      meet();
      put(packDouble2x32(uvec2(company, 0x40000000))); put(x);)";
  const auto companies = [&](const std::string& macros, auto emulate) {
    const Kernel kernel = {1, 2, body,
                           "#extension GL_KHR_shader_subgroup_ballot : require\n" +
                               (kBallast + macros) + declarations};
    std::vector<double> results = kernel.Run(GetParam(), {emulate(kernel.Compile(), {})}, Inputs());
    for (size_t i = 1; i < results.size(); i += 2) results[i] = 0;
    return results;
  };
  EXPECT_TRUE(AreSame(companies("#define START ballast\n#define DELAY weigh16\n", EmulateAsLoop),
                      companies("#define START\n#define DELAY\n", EmulateInline)));
}

TEST_P(Looped, DerivativesAndDiscardKeepTheirMeaning) {
  const Spirv vertex = Glsl(
      "void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : "
      "-1, 0, 1); }",
      "vert");
  const Spirv fragment = Glsl(std::string(kBallast) + R"(
    layout(location = 0) out vec4 color;
    void main() {
      double x = ballast(double(gl_FragCoord.x + 2 * gl_FragCoord.y) * 0.0625lf);
      for (int i = 0; i < int(gl_FragCoord.x); ++i) x = weigh(x, 0.9lf);
      color = vec4(x, dFdxFine(float(x)), dFdyFine(float(weigh(x, 0.7lf))), 1);
      if (gl_FragCoord.x > 4) discard;
    })",
                              "frag");
  // An odd size makes helper invocations.
  const auto draw = [&](const Driver& driver, const Spirv& shader) {
    return Draw(Open(driver), {.vertex = {vertex}, .fragment = {shader}, .width = 5, .height = 3})
        .Read<float>();
  };
  const std::vector<float> pixels = draw(GetParam(), EmulateAsLoop(fragment));
  EXPECT_EQ(pixels, draw(NewestWithDoubles(), fragment));
  EXPECT_NE(pixels[1], 0);
  EXPECT_EQ(pixels.back(), 0);
}

TEST_P(Looped, LargeArraysAndConstantsOfEveryKindPassBetweenStates) {
  ExpectNativeBits(GetParam(), {1, 3, R"(
      Table table;
      for (int i = 0; i < 300; ++i) table.words[i] = i * kStep;
      table.x = arg(0);
      table = changed(table, ballast(table.x));
      ivec3 v = kSteps;
      if (table.x > 0) v.yz = v.zx;
      put(table.x); put(double(table.words[gl_LocalInvocationIndex * 9] + v.y));
      put(weigh(kWeights[gl_LocalInvocationIndex % 3], table.x));)",
                                std::string(kBallast) + R"(
      layout(constant_id = 0) const int kStep = 3;
      const ivec3 kSteps = ivec3(kStep, 1, 2) + ivec3(kStep);
      const double kWeights[] = {0.1lf, 0.2lf, 0.3lf};
      struct Table { int words[300]; double x; };
      Table changed(const Table table, double x) {
        if (x > 0.1lf) return table;
        return Table(table.words, weigh(x, table.x));
      })"});
}

// The newer validator rejects the lines that the older glslang gives.
TEST_P(Looped, DebugInformationDoesNotStandInTheWay) {
  const Kernel kernel = {1, 1, "put(ballast(arg(0)));", kBallast};
  ExpectNativeBits(GetParam(), kernel, {"-g"});
  Options options;
  options.emulate_f64 = true;
  const FixResult result = fix(kernel.Compile({"-gVS"}), options);
  ASSERT_TRUE(result.ok()) << result.error;
  EXPECT_LT(SizeOf(result.words), 5'000);
  EXPECT_TRUE(AreSame(kernel.Run(GetParam(), {result.words}, Inputs()),
                      kernel.Run(NewestWithDoubles(), {kernel.Compile()}, Inputs())));
}

TEST_P(Looped, AddressesOutliveTheirStates) {
  const Spirv module =
      Glsl("#extension GL_EXT_buffer_reference : require\n" + std::string(kBallast) + R"(
    layout(buffer_reference) buffer Row { double at[]; };
    layout(push_constant) uniform Constants { Row first, second; };
    layout(local_size_x = 32) in;
    void main() {
      uint i = gl_GlobalInvocationID.x;
      Row from = first, to = second;
      for (uint round = 0; round < 1 + i % 3; ++round) {
        to.at[i] = ballast(from.at[i]);
        Row written = to;
        to = from;
        from = written;
      }
    })",
           "comp", {"--target-env", "vulkan1.2"});
  const auto results = [](const Driver& driver, const Spirv& code) {
    const Device& device = Open(driver);
    const Buffer first(device, Inputs());
    const Buffer second(device, Inputs());
    const std::array addresses = {first.address(), second.address()};
    ComputePipeline(device, {code}).Run({.push_constants = BytesOf(addresses)});
    return second.Read<double>();
  };
  const std::vector<double> native = results(NewestWithDoubles(), module);
  EXPECT_NE(native, Inputs());
  Options optimized;
  optimized.optimizer_flags = {"-O"};
  for (const Options& options : {Options(), optimized}) {
    EXPECT_TRUE(AreSame(results(GetParam(), EmulateAsLoop(module, options)), native));
  }
}

TEST(Handles, AreMadeAgainWhereTheyAreUsed) {
  const std::string text = Disassemble(EmulateAsLoop(Glsl(R"(
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_nonuniform_qualifier : require
    )" + std::string(kBallast) + R"(
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { double x; Node next; };
    layout(push_constant) uniform Constants { Node first; int index; };
    layout(binding = 0) uniform sampler2D pictures[];
    layout(location = 0) out vec4 color;
    vec4 look(sampler2D picture, double x) { return texture(picture, vec2(ballast(x))); }
    Node follow(const Node node, double x) {
      if (x > 0) return node;
      return node.next;
    }
    void main() {
      follow(first, weigh(first.x, 0.5lf)).x = weigh(first.next.x, 0.2lf);
      color = look(pictures[1], first.x) +
              texture(pictures[nonuniformEXT(index)], vec2(weigh(first.x, 0.3lf)));
    })",
                                                          "frag", {"--target-env", "vulkan1.2"})));
  EXPECT_THAT(text, HasSubstr(" NonUniform\n"));
}

// Before 3.2, Metal has no memory barrier that stands alone and orders atomics.
TEST(Metal, TakesAMemoryBarrierThatLeadsToAControlBarrier) {
  const Kernel kernel = {1, 1, R"(
      double x = ballast(arg(0));
      if (x > 0) count = 0;
      memoryBarrierShared();
      barrier();
      put(weigh(x, atomicAdd(count, 1)));)",
                         std::string(kBallast) + "shared uint count;"};
  EXPECT_LT(SizeOf(EmulateForMetal(kernel.Compile()).words), 5'000);
}

// Slang ends a scope after a block's last instruction.
TEST(DebugInformation, MayFollowATerminator) {
  const Kernel kernel = {1, 1, "put(ballast(arg(0)));", kBallast};
  const std::string text = Disassemble(kernel.Compile({"-g0"}));
  const Spirv trailing =
      Assemble(std::regex_replace(text, std::regex("OpFunctionEnd"), "OpNoLine\n$&"));
  EXPECT_EQ(SizeOf(EmulateAsLoop(trailing)) / 100, SizeOf(EmulateAsLoop(Assemble(text))) / 100);
}

// To load a pointer again where it is used would find the variable changed.
TEST(Handles, OneThatIsLoadedFromAVariableKeepsItsValue) {
  std::string text = R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset 8
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %double = OpTypeFloat 64
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %step = OpConstant %double 1
    %block = OpTypeStruct %double %double
    %block_pointer = OpTypePointer StorageBuffer %block
    %pointer = OpTypePointer StorageBuffer %double
    %holder = OpTypePointer Private %pointer
    %out = OpVariable %block_pointer StorageBuffer
    %held = OpVariable %holder Private
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %first = OpAccessChain %pointer %out %zero
    %second = OpAccessChain %pointer %out %one
    OpStore %held %first
    %loaded = OpLoad %pointer %held
    OpStore %held %second
    %x0 = OpLoad %double %first
  )";
  for (int i = 0; i < 120; ++i) {
    const std::string x = "%x" + std::to_string(i);
    text += "%x" + std::to_string(i + 1) + " = OpFAdd %double " + x + " %step\n";
  }
  text += "OpStore %loaded %x120\nOpReturn\nOpFunctionEnd";
  EXPECT_THAT(
      RunCompute<double>(NewestWithDoubles(), Emulate(Assemble(text)).words, std::vector{0.0}, 2),
      testing::ElementsAre(120, 0));
}

// Without that, NVIDIA's compiler got 9 of 400 random programs wrong.
TEST(Variables, ThatMayLiveInRegistersAreSetBeforeTheLoop) {
  const Kernel kernel = {1, 1, R"(
      double pair[2] = {arg(0), ballast(arg(0))};
      global = pair[0];
      put(weigh(pair[gl_LocalInvocationIndex % 2], global));)",
                         std::string(kBallast) + "double global;"};
  const std::string text = Disassemble(EmulateAsLoop(kernel.Compile()));
  const std::string start = text.substr(0, text.find("OpLoopMerge"));
  EXPECT_THAT(start, HasSubstr(" %pair %uint_1\n"));
  EXPECT_THAT(start, HasSubstr("OpStore %global "));
}

TEST(Nesting, TooDeepForLavapipeIsLeftAsItIs) {
  std::string body = "double x = ballast(arg(0));";
  for (int i = 0; i < 80; ++i) body += "if (x < " + std::to_string(i) + ") put(x); else ";
  const Spirv module = Kernel{1, 1, body + "put(1.0lf);", kBallast}.Compile();
  EXPECT_THAT(Disassemble(Emulate(module).words), testing::Not(HasSubstr("OpLoopMerge")));
}

TEST(Stages, OneThatCannotLoopStaysValidAndKeepsOurFunctions) {
  const FixResult result = Emulate(Glsl(std::string(kBallast) + R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    void main() { gl_Position = vec4(ballast(gl_in[0].gl_Position.x)); EmitVertex(); })",
                                        "geom"));
  EXPECT_THAT(Disassemble(result.words), HasSubstr("DontInline"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
