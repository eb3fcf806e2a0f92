// Unusual values, layouts and pointers, and what is refused or left alone.
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/atomics/forms.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Not;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

const Form kLock = {};
const Form kNativeInt64 = {.driver = {}, .emulates = false, .locks = false};

TEST_P(Atomics, AnyDoubleCanBeStoredAndLoaded) {
  const Spirv module = Glsl(R"(
    layout(binding = 0) buffer Data { double cell, values[]; };
    void main() {
      for (int k = 0; k < values.length(); ++k) {
        atomicStore(cell, values[k], RELAXED);
        atomicExchange(cell, atomicLoad(cell, RELAXED));
        values[k] = atomicExchange(cell, 1.0lf);
      }
    })");
  constexpr uint64_t kLocked = 0x7FF5A70C00000005;
  const std::vector<uint64_t> bits = {~0ULL,
                                      0,
                                      1,
                                      1ULL << 63,
                                      0x7FF0000000000000,
                                      0x7FF0000000000001,
                                      0xFFF8000000000000,
                                      ~0ULL,
                                      0x3FF000007FF5A70C,
                                      kLocked};
  std::vector<double> values;
  values.reserve(bits.size());
  for (const uint64_t one : bits) values.push_back(std::bit_cast<double>(one));
  values = RunOn(GetParam().driver, GetParam().Of(module), values);
  for (size_t i = 1; i < bits.size(); ++i) {
    // The NaN that would look like a lock is made quiet.
    const uint64_t quiet = GetParam().locks && bits[i] == kLocked ? 1ULL << 51 : 0;
    EXPECT_EQ(std::bit_cast<uint64_t>(values[i]), bits[i] | quiet) << i;
  }
}

TEST_P(Atomics, InfinitiesAndNansBehaveAsInC) {
  const Spirv module = Glsl(R"(
    layout(binding = 0) buffer Data { double nan, infinity, tiny, x[]; };
    void main() {
      atomicAdd(x[0], 1.0lf); atomicAdd(x[1], nan); atomicAdd(x[2], infinity);
      atomicAdd(x[3], infinity); atomicMin(x[4], 2.0lf); atomicMin(x[5], nan);
      atomicMax(x[6], -infinity); atomicMax(x[7], tiny); atomicMin(x[8], -tiny);
    })");
  constexpr double kTiny = 0x1p-1074;
  EXPECT_THAT(RunOn(GetParam().driver, GetParam().Of(module),
                    {kNan, kInfinity, kTiny, kNan, 1, 1, -kInfinity, -kNan, 3, kNan, 0, 0}),
              ElementsAre(IsNan(), kInfinity, kTiny, IsNan(), IsNan(), kInfinity, IsNan(), 2, 3,
                          -kInfinity, kTiny, -kTiny));
}

TEST_P(Atomics, TheRestOfTheVariableKeepsItsLayout) {
  const std::string source = R"(
    struct Body { dvec3 force; uint id; double mass; };
    layout(std140, binding = 0) buffer Data {
      double index; Body bodies[2]; dmat2 stress; layout(row_major) dmat2 turn; double rest[];
    };
    shared Body kept[2];
    void main() {
      int k = int(index);
      kept[k] = bodies[0];
      atomicAdd(kept[k].force[k], 100.0lf);
      bodies[k] = kept[k];
      atomicAdd(bodies[k].force[2 * k], 200.0lf);
      atomicMax(stress[k][0], 300.0lf);
      rest[0] = stress[1].x + turn[0][1];
      turn = stress;
      atomicAdd(rest[k], rest.length());
    })";
  std::vector<double> before(32);
  std::iota(before.begin(), before.end(), 1);
  before[7] = 0;
  // The bodies start at 4 and 12, the matrices at 20 and 24, and the rest at 28.
  const std::vector<double> after = {1,   2,  3,   4,   5,  6,  7,   0,  9,  10, 11,
                                     12,  5,  106, 207, 0,  9,  18,  19, 20, 21, 22,
                                     300, 24, 21,  300, 22, 24, 327, 30, 33, 32};
  before[15] = 0;
  for (const std::vector<std::string>& flags :
       {std::vector<std::string>{"--target-env", "vulkan1.0"},
        {"--target-env", "vulkan1.2", "-g"}}) {
    EXPECT_EQ(RunOn(GetParam().driver, GetParam().Of(Glsl(source, "comp", flags)), before), after);
  }
}

// Each of 64 invocations adds 1.5 through a function's parameter, and the sum goes to the buffer.
Spirv WithParameter(const std::string& more = "") {
  return Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability AtomicFloat64AddEXT
    OpExtension "SPV_EXT_shader_atomic_float_add"
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 64 1 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %double = OpTypeFloat 64
    %block = OpTypeStruct %double
    %block_pointer = OpTypePointer StorageBuffer %block
    %buffer_pointer = OpTypePointer StorageBuffer %double
    %shared_pointer = OpTypePointer Workgroup %double
    %main_type = OpTypeFunction %void
    %add_type = OpTypeFunction %void %shared_pointer
    %zero = OpConstant %uint 0
    %group = OpConstant %uint 2
    %order = OpConstant %uint 264
    %nothing = OpConstant %double 0
    %step = OpConstant %double 1.5
    %data = OpVariable %block_pointer StorageBuffer
    %first = OpVariable %shared_pointer Workgroup
    %second = OpVariable %shared_pointer Workgroup
    %add = OpFunction %void None %add_type
    %target = OpFunctionParameter %shared_pointer
    %body = OpLabel
    %old = OpAtomicFAddEXT %double %target %group %zero %step
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %main_type
    %entry = OpLabel
    OpStore %first %nothing
    OpStore %second %nothing
    OpControlBarrier %group %group %order
    %call = OpFunctionCall %void %add %first
    %other_call = OpFunctionCall %void %add %second
    OpControlBarrier %group %group %order
    %result = OpAccessChain %buffer_pointer %data %zero
    OpCopyMemory %result %second
  )" + more + "\nOpReturn\nOpFunctionEnd");
}

TEST_P(Atomics, APointerMayBeAFunctionsParameter) {
  EXPECT_THAT(RunOn(GetParam().driver, GetParam().Of(WithParameter()), {0}), ElementsAre(96));
}

Spirv SumAndMaximum() {
  return Glsl(R"(
    layout(binding = 0) buffer Data { double most; };
    shared double sum;
    void main() { atomicMax(most, atomicAdd(sum, 1.0lf)); })");
}

TEST(Choice, ADriversOwnAtomicsStayUnlessIntegersAreAllowed) {
  const Spirv module = SumAndMaximum();
  EXPECT_EQ(fix(module).words, module);
  EXPECT_FALSE(MayNeedFix(module));
  EXPECT_TRUE(MayNeedFix(module, kNativeInt64.options()));
  const FixResult once = fix(module, kNativeInt64.options());
  EXPECT_THAT(once.notes, ElementsAre(HasSubstr("shaderBufferInt64Atomics")));
  EXPECT_EQ(fix(once.words, kNativeInt64.options()).words, once.words);
}

TEST(Choice, EachKindOfMemoryGetsTheBestThatTheDeviceHas) {
  const auto text_for = [](const DeviceAtomics& device) {
    Options options;
    options.atomics = device;
    return Disassemble(fix(SumAndMaximum(), options).words);
  };
  constexpr MemoryAtomics kOnlyAdds = {.integers = true, .exchange = true, .add = true};
  EXPECT_THAT(text_for({kOnlyAdds, kOnlyAdds}),
              AllOf(HasSubstr("OpAtomicFAddEXT"), HasSubstr("OpAtomicCompareExchange"),
                    Not(HasSubstr("MinMax")), Not(HasSubstr("min_max"))));
  EXPECT_THAT(text_for({{.integers = true}, {}}),
              AllOf(HasSubstr("OpAtomicCompareExchange"), HasSubstr("OpAtomicXor"),
                    Not(HasSubstr("SPV_EXT_shader_atomic"))));
}

TEST(Choice, EmulationUsesTheIntegerAtomicsThatAModuleDeclares) {
  const Spirv module = Glsl(R"(
    #extension GL_EXT_shader_atomic_int64 : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(binding = 0) buffer Data { double sum; uint64_t count; };
    void main() { atomicAdd(sum, 1.0lf); atomicAdd(count, 1ul); })");
  EXPECT_THAT(Disassemble(kLock.Of(module)),
              AllOf(HasSubstr("OpAtomicCompareExchange"), Not(HasSubstr("OpAtomicXor"))));
}

TEST(Pointers, OfEveryKindGiveValidModules) {
  const std::pair<std::string, std::vector<std::string>> shaders[] = {
      {R"(#extension GL_EXT_nonuniform_qualifier : require
          layout(binding = 0) buffer Data { double x[]; } all[];
          void main() { atomicAdd(all[nonuniformEXT(gl_LocalInvocationIndex)].x[1], 1.0lf); })",
       {"--target-env", "vulkan1.2"}},
      {R"(layout(buffer_reference) buffer Data { dvec3 v; };
          layout(push_constant) uniform Push { Data data; };
          void main() { atomicMax(data.v[gl_LocalInvocationIndex], 2.0lf); })",
       {"--target-env", "vulkan1.0"}},
      {R"(#extension GL_EXT_null_initializer : require
          shared dmat3 m = {};
          void main() { atomicAdd(m[1][2], 1.0lf); })",
       {"--target-env", "vulkan1.3"}},
      {R"(#extension GL_EXT_shared_memory_block : require
          shared Block { dvec2 a[4]; };
          void main() { atomicAdd(a[1].y, 1.0lf); })",
       {"--target-env", "vulkan1.3"}}};
  for (const auto& [source, flags] : shaders) {
    for (const Form& form : {kLock, kNativeInt64}) {
      const std::string text = Disassemble(form.Of(Glsl(source, "comp", flags)));
      EXPECT_EQ(text.find(" NonUniform") != text.npos, source.find("nonuniform") != source.npos);
    }
  }
}

// AMD's subgroups run in lockstep, so a branch within the lock could park its holder.
TEST(Lock, HasNoBranchInRadvsMachineCode) {
  const Spirv module = Glsl(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { double x[]; };
    void main() { atomicAdd(x[gl_LocalInvocationIndex / 8], 1.5lf); })");
  const std::string code =
      ComputePipeline(Open(Radv("navi21")), {.code = kLock.Of(module), .keep_assembly = true})
          .Assembly();
  ASSERT_NE(code.find("atomic_xor"), code.npos) << code;
  // RADV may copy the loop's first trip. Each lock has two of these.
  for (size_t write = code.find("atomic_xor"); write != code.npos;) {
    const size_t lock = code.rfind("atomic_swap", write);
    const size_t release = code.find("atomic_xor", write + 1);
    ASSERT_NE(release, code.npos) << code;
    EXPECT_THAT(
        code.substr(lock, release - lock),
        AllOf(HasSubstr("atomic_or"), Not(HasSubstr("branch")), Not(HasSubstr("saveexec"))));
    write = code.find("atomic_xor", release + 1);
  }
}

TEST(Choice, OtherModulesAreLeftAlone) {
  const Spirv module = Glsl(R"(
    layout(binding = 0) buffer Data { double x; float sum; };
    void main() { atomicExchange(sum, atomicAdd(sum, float(x))); })");
  EXPECT_EQ(fix(module, kNativeInt64.options()).words, fix(module).words);
}

TEST(Refusals, NameTheInstructionAndTheWayOut) {
  const auto error = [](const std::string& members, const std::string& body) {
    const std::string source = members + ";\nvoid main() {" + body + "; }";
    return fix(Glsl(source), kLock.options()).error;
  };
  EXPECT_THAT(
      error("layout(binding = 0, row_major) buffer Data { dmat2 m; }", "atomicAdd(m[0][1], 1.0lf)"),
      AllOf(HasSubstr("OpAtomicFAddEXT"), HasSubstr("row-major")));
  EXPECT_THAT(error("layout(binding = 0) readonly buffer Data { double x; }; shared double y",
                    "y = atomicLoad(x, RELAXED)"),
              AllOf(HasSubstr("OpAtomicLoad"), HasSubstr("NonWritable")));
  EXPECT_THAT(error("shared double x[20000], y[20000]", "atomicAdd(x[0], 1.0lf); y = x"),
              AllOf(HasSubstr("OpLoad"), HasSubstr("in a loop")));
  EXPECT_THAT(
      fix(WithParameter("%part = OpExtInst %double %glsl Modf %step %first"), kLock.options())
          .error,
      AllOf(HasSubstr("Modf"), HasSubstr("a variable of their own")));
}

TEST(Refusals, TheTargetForOldLavapipesTakesNoLockInABuffer) {
  Options options = kLock.options();
  options.device = "lavapipe";
  EXPECT_THAT(fix(SumAndMaximum(), options).error, HasSubstr("--allow-int64-atomics"));
  EXPECT_EQ(fix(WithParameter(), options).error, "");
  options.allow_int64_atomics = true;
  EXPECT_EQ(fix(SumAndMaximum(), options).error, "");
}

TEST(Refusals, WebGpuCannotLockInAFragmentShader) {
  Options options;
  options.device = "webgpu";
  const Spirv module = Glsl(R"(
    layout(binding = 0) buffer Data { double sum; };
    void main() { atomicAdd(sum, 1.0lf); })",
                            "frag");
  EXPECT_THAT(fix(module, options).error, HasSubstr("helper invocation"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
