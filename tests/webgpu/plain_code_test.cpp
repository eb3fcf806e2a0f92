// The code around the doubles keeps its meaning too, where naga alone would change or refuse it.
#include "tests/support/random.h"
#include "tests/webgpu/routes.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kOutputs = 48;

// Each invocation has the words `a` and `b`, and writes words with put().
Spirv WordKernel(const std::string& body, const std::string& declarations = "") {
  return CompileKernel("#extension GL_EXT_spirv_intrinsics : require\n" + declarations + R"(
    layout(binding = 0) readonly buffer In { uvec2 inputs[]; };
    layout(binding = 1) buffer Out { uint outputs[]; };
    uint next;
    void put(uint x) { outputs[next++] = x; }
    void put(int x) { put(uint(x)); }
    void put(bool x) { put(uint(x)); }
    void put(float x) { put(floatBitsToUint(x)); }
    void main() {
      uint a = inputs[gl_GlobalInvocationID.x].x, b = inputs[gl_GlobalInvocationID.x].y;
      next = gl_GlobalInvocationID.x * )" +
                       std::to_string(kOutputs) + ";" + body + "}");
}

Job WordJob() {
  std::vector<uint32_t> words;
  constexpr uint32_t kEdges[] = {1,          2,          0xFFFF,     0x7F800000,
                                 0x7FC00000, 0x7FFFFFFF, 0xFF800000, 0xFFFFFFFE};
  for (const uint32_t a : kEdges) {
    for (const uint32_t b : kEdges) words.insert(words.end(), {a, b});
  }
  Random random(2);
  while (words.size() < 512) words.push_back(static_cast<uint32_t>(random.Bits()));
  return {.buffers = {Pack(words), Bytes(256 * kOutputs * 4)}, .groups = 4};
}

void ExpectUnchanged(const Spirv& module, const Options& options = {}) {
  const Job job = WordJob();
  const std::vector<Bytes> expected = RunOnVulkan(SwiftShader(), module, job);
  EXPECT_TRUE(expected != job.buffers);
  EXPECT_EQ(FirstDifference(Route::Run(module, job, options), expected), "");
}

TEST_P(Route, WideArithmeticIsExact) {
  ExpectUnchanged(WordKernel(R"(
    uvec2 high, low; umulExtended(uvec2(a, b), uvec2(b, b), high, low);
    put(high.x); put(high.y); put(low.x); put(low.y);
    int top, bottom; imulExtended(int(a), int(b), top, bottom); put(top); put(bottom);
    uint carry; put(uaddCarry(a, b, carry)); put(carry); put(usubBorrow(a, b, carry)); put(carry);)"));
}

TEST_P(Route, TheOpcodeGivesTheSignAndNotTheType) {
  ExpectUnchanged(WordKernel(R"(
    put(arithmetic(a, b & 31)); put(logical(int(a), int(b & 31))); put(quotient(a, b | 2));
    put(negated(a)); put(field(a, 4, 9)); put(findMSB(a)); put(findLSB(b)); put(bitCount(a));
    put(magnitude(a)); put(highest(a)); put(int(a >> 1) % int(b >> 9 | 1));)",
                             R"(
    spirv_instruction(id = 195) uint arithmetic(uint x, uint count);
    spirv_instruction(id = 194) int logical(int x, int count);
    spirv_instruction(id = 135) uint quotient(uint x, uint y);
    spirv_instruction(id = 126) uint negated(uint x);
    spirv_instruction(id = 202) uint field(uint x, int offset, int count);
    spirv_instruction(set = "GLSL.std.450", id = 5) uint magnitude(uint x);
    spirv_instruction(set = "GLSL.std.450", id = 74) uint highest(uint x);)"));
}

TEST_P(Route, AModulusHasTheSignOfItsDivisor) {
  const Job job = WordJob();
  const auto inputs = Unpack<int32_t>(job.buffers[0]);
  const auto outputs = Unpack<int32_t>(Run(WordKernel("put(int(a) % (int(b) >> 7 | 2));"), job)[1]);
  for (size_t i = 0; i < inputs.size() / 2; ++i) {
    const int64_t divisor = inputs[2 * i + 1] >> 7 | 2;
    ASSERT_EQ(outputs[i * kOutputs], (inputs[2 * i] % divisor + divisor) % divisor) << i;
  }
}

TEST_P(Route, FloatsAreClassifiedAndTakenApart) {
  ExpectUnchanged(WordKernel(R"(
    float x = uintBitsToFloat(a), y = float(int(b) >> 8) / 64;
    put(isnan(x)); put(any(isinf(vec2(x, 1)))); put(below(x, y));
    int exponent; put(frexp(y, exponent)); put(exponent);
    vec2 whole; put(modf(vec2(y, 2.5), whole).x + 1); put(whole.y);
    put(outerProduct(vec2(y, 2), vec3(1, 4, y))[1][0]);
    put(reflect(y, 2.0)); put(faceforward(y, y, 1.0)); put(max(y, 3.4028234e38));
    put(min(y, 1.0 / 0.0)); put(all(both(bvec2(a > b, true), bvec2(true, y > 0))));)",
                             R"(
    spirv_instruction(id = 185) bool below(float x, float y);
    spirv_instruction(id = 167) bvec2 both(bvec2 x, bvec2 y);)"));
}

TEST_P(Route, CasesMayShareAndFallIntoTheDefault) {
  const Spirv module = WordKernel(R"(
    for (uint i = 0; i < 3; ++i) {
      uint r = 0;
      switch ((a + i) % 7) {
        case 5: r += 1;
        default: r += 2; if (b % 2 == 0) break;
        case 2: case 3: r += 4; if (b % 3 == 0) continue; break;
        case 4: break;
        case 0: for (uint j = 0; j < b % 4; ++j) r += 8;
      }
      switch (b % 4) { case 1: default: r += 16; break; case 2: if (a > b) return; else break; }
      switch (int(b % 3) - 1) { case -1: r += 32; }
      put(r);
    })");
  ExpectUnchanged(module);
  Options optimized;
  optimized.optimizer_flags = {"--emulate-f64", "-O"};
  ExpectUnchanged(module, optimized);
}

TEST_P(Route, ALongFormulaAndConstantsThatOverflowCompile) {
  constexpr size_t kSteps = 150;
  std::string formula = std::string(kSteps, '(') + "a";
  for (size_t i = 0; i < kSteps; ++i) formula += " * 3u + b)";
  ExpectUnchanged(WordKernel("put(" + formula + R"();
    put(shifted(0xFFFFFFFFu, 4)); put(a > 0 ? a : shifted(a, 40)); put(a > 0 ? b : a / 0u);
    put(isinf(as_float(0x7F800000u)));)",
                             R"(
    spirv_instruction(id = 196) uint shifted(uint x, uint count);
    spirv_instruction(id = 124) float as_float(uint x);)"));
}

TEST_P(Route, DebugInformationGoes) {
  for (const char* flag : {"-g", "-gVS"}) {
    const Spirv module = CompileKernel(R"(
      layout(binding = 0) buffer Values { double x; };
      double halve(double y) { return y / 2; }
      void main() { if (gl_LocalInvocationIndex == 0) x = halve(x); })",
                                       {flag});
    EXPECT_EQ(Unpack<double>(Run(module, {.buffers = {BytesOf(3.0)}})[0])[0], 1.5) << flag;
  }
}

const Spirv& MarchingShader() {
  static const Spirv module = Glsl(R"(
    layout(location = 0) out uvec4 steps;
    uint step_unless_far(uint t) { if (t > 5) discard; return t + 1; }
    void main() {
      uint t = uint(gl_FragCoord.x);
      while (t != 4) t = step_unless_far(t);
      steps = uvec4(t);
    })",
                                   "frag");
  return module;
}

TEST_P(Route, ADiscardMayEndALoopOfItsCaller) {
  const Job job = {.buffers = {}, .side = 8};
  EXPECT_EQ(FirstDifference(Run(MarchingShader(), job),
                            RunOnVulkan(SwiftShader(), MarchingShader(), job)),
            "");
}

// naga itself ends the invocation there, and only browsers go on.
TEST_F(Naga, ReturnsFromEachCallerAfterADiscard) {
  EXPECT_THAT(
      Through(ForWebGpu(MarchingShader())).wgsl,
      testing::ContainsRegex("= step_unless_far[^;]*;[^;]*;[ \n]*if _e[0-9]+ \\{[ \n]*return;"));
}

Spirv WithBlocks(const std::string& blocks) {
  return Assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Words ArrayStride 4
    OpDecorate %Out Block
    OpMemberDecorate %Out 0 Offset 0
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 0
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %Words = OpTypeRuntimeArray %uint
    %Out = OpTypeStruct %Words
    %OutPointer = OpTypePointer StorageBuffer %Out
    %Pointer = OpTypePointer StorageBuffer %uint
    %out = OpVariable %OutPointer StorageBuffer
    %main = OpFunction %void None %Main
    %entry = OpLabel)" +
                  blocks + "\nOpReturn\nOpFunctionEnd");
}

TEST_P(Route, ABlockThatNothingReachesDoesNotRunAndAPointerMayLeaveItsLoop) {
  const Spirv module = WithBlocks(R"(
    OpBranch %header
    %dead = OpLabel
    %first = OpAccessChain %Pointer %out %zero %zero
    OpStore %first %two
    OpReturn
    %header = OpLabel
    %i = OpPhi %uint %zero %entry %next %latch
    %last = OpAccessChain %Pointer %out %zero %i
    %next = OpIAdd %uint %i %one
    OpLoopMerge %merge %latch None
    OpBranch %latch
    %latch = OpLabel
    %goes_on = OpULessThan %bool %i %two
    OpBranchConditional %goes_on %header %merge
    %merge = OpLabel
    %old = OpAtomicIAdd %uint %last %one %zero %next)");
  EXPECT_THAT(Unpack<uint32_t>(Run(module, {.buffers = {Bytes(12)}})[0]),
              testing::ElementsAre(0, 0, 3));
}

TEST_P(Route, ABranchMayLeaveTwoSwitchesAndTheirLoopAtOnce) {
  const Spirv module = WithBlocks(R"(
    OpBranch %header
    %header = OpLabel
    %i = OpPhi %uint %zero %entry %next %latch
    OpLoopMerge %merge %latch None
    OpBranch %body
    %body = OpLabel
    OpSelectionMerge %after None
    OpSwitch %i %outer 0 %after
    %outer = OpLabel
    OpSelectionMerge %between None
    OpSwitch %zero %inner
    %inner = OpLabel
    %found = OpIAdd %uint %i %two
    %is_early = OpULessThan %bool %i %two
    OpBranchConditional %is_early %between %merge
    %between = OpLabel
    OpBranch %after
    %after = OpLabel
    %next = OpIAdd %uint %i %one
    %mark = OpAccessChain %Pointer %out %zero %next
    OpStore %mark %next
    OpBranch %latch
    %latch = OpLabel
    OpBranch %header
    %merge = OpLabel
    %first = OpAccessChain %Pointer %out %zero %zero
    OpStore %first %found)");
  EXPECT_THAT(Unpack<uint32_t>(Run(module, {.buffers = {Bytes(16)}})[0]),
              testing::ElementsAre(4, 1, 2, 0));
}

}  // namespace
}  // namespace spirv_fix_f64::test
