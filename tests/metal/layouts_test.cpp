// Structs and arrays are copied whole between buffers of any layout.
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <regex>
#include <sstream>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Every word is different, and is a normal float or half of a normal double.
Bytes DistinctWords(uint32_t first) {
  std::vector<uint32_t> words(65536 / sizeof(uint32_t));
  std::iota(words.begin(), words.end(), first);
  return Pack(words);
}

Job SourceAndTarget() {
  return {.buffers = {DistinctWords(0x3f000000), DistinctWords(0x41000000)}};
}

// Multiplies the values of these decorations, which GLSL cannot ask for.
Spirv Spread(const Spirv& module, const std::string& decorations, int factor) {
  const std::regex decoration("(.*Decorate .* (?:" + decorations + R"() )(\d+))");
  std::istringstream lines(Disassemble(module));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    if (std::regex_match(line, match, decoration)) {
      line = match.str(1) + std::to_string(std::stoi(match.str(2)) * factor);
    }
    text.append(line).append("\n");
  }
  return Assemble(text, "spv1." + std::to_string(module[1] >> 8 & 0xFF));
}

class RandomLayout {
 public:
  explicit RandomLayout(uint64_t seed) : random_(seed), spread_(1 << random_.Below(3)) {
    for (int i = 0; i < 3; ++i) AddStruct();
    AddBlock(Pick({"uniform", "readonly buffer"}), 0, "source");
    AddBlock("buffer", 1, "target");
    glsl_ << R"(
shared S1 staged;
S2 Same(S2 value) { return value; }
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i != 0) return;
  target.one = source.one;
  S2 local = source.many[i + 1];
  target.many[i] = Same(local);
  staged = source.pair[i];
  target.pair = source.pair;
  target.pair[i + 1] = staged;
  target.array = source.array;
  target.last = source.last;
})";
  }

  std::string glsl() const { return glsl_.str(); }

  Spirv Compile() {
    // The first copies structs member by member, and the second with OpCopyLogical.
    const Spirv module = CompileKernel(glsl(), {"--target-env", Pick({"vulkan1.0", "vulkan1.2"})});
    return Spread(module, "Offset|ArrayStride|MatrixStride", spread_);
  }

 private:
  struct Shape {
    std::string type;
    uint64_t scalars;
  };

  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  // The last two are matrices of floats, whose strides Metal cannot spread.
  Shape AnyShape() {
    static const Shape kShapes[] = {{"uint", 1},  {"float", 1},  {"uvec2", 2},   {"vec3", 3},
                                    {"vec4", 4},  {"double", 1}, {"dvec2", 2},   {"dvec3", 3},
                                    {"dvec4", 4}, {"dmat2", 4},  {"dmat2x3", 6}, {"dmat3x2", 6},
                                    {"mat2", 4},  {"mat3", 9}};
    const bool nests = !structs_.empty() && random_.Below(3) == 0;
    Shape shape = nests ? structs_[random_.Below(structs_.size())]
                        : kShapes[random_.Below(std::size(kShapes) - (spread_ > 1 ? 2 : 0))];
    // The size is bounded for the sake of lavapipe's compiler.
    while (shape.scalars <= 8 && std::ranges::count(shape.type, '[') < 2 && random_.Below(5) < 2) {
      const uint64_t length = 1 + random_.Below(3);
      shape.type += "[" + std::to_string(length) + "]";
      shape.scalars *= length;
    }
    return shape;
  }

  void AddStruct() {
    Shape whole = {"S" + std::to_string(structs_.size()), 0};
    glsl_ << "struct " << whole.type << " {";
    for (uint64_t left = 1 + random_.Below(4); left > 0 && whole.scalars < 24; --left) {
      const Shape member = AnyShape();
      glsl_ << " " << member.type << " m" << left << ";";
      whole.scalars += member.scalars;
    }
    glsl_ << " };\n";
    structs_.push_back(whole);
  }

  void AddBlock(const std::string& kind, int binding, const std::string& name) {
    if (array_.empty()) array_ = Pick({"double", "dvec3", "uint", "vec3"});
    glsl_ << "layout(binding = " << binding << ", " << Pick({"std140", "std430", "scalar"}) << ", "
          << Pick({"row_major", "column_major"}) << ") " << kind << " Block" << binding << " { "
          << Pick({"", "uint lead; "}) << "S0 one; S2 many[2]; float gap; S1 pair[2]; " << array_
          << " array[3]; uint last; } " << name << ";\n";
  }

  Random random_;
  int spread_;
  std::vector<Shape> structs_;
  std::string array_;
  std::ostringstream glsl_;
};

TEST(MetalCopies, RandomLayoutsMatchVulkan) {
  const char* count = std::getenv("SPIRV_FIX_F64_METAL_LAYOUTS");
  std::vector<uint64_t> seeds(count == nullptr ? 12 : std::stoul(count));
  std::iota(seeds.begin(), seeds.end(), 0);
  // Rare shapes: structs that Metal would align otherwise, members within an array's last stride,
  // and arrays of matrices in workgroup memory.
  seeds.insert(seeds.end(), {26, 102, 105, 110, 123, 134, 223});
  for (const uint64_t seed : seeds) {
    RandomLayout layout(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + layout.glsl());
    EXPECT_NO_THROW(ExpectSameAsNative(layout.Compile(), SourceAndTarget()));
  }
}

TEST(MetalCopies, AStructMayHoldAVectorOfDoublesAndAnArray) {
  const Spirv module = CompileKernel(R"(
struct Body { dvec3 position; double history[3]; };
layout(binding = 0, std430) readonly buffer Bodies { Body bodies[]; };
layout(binding = 1) buffer Sums { double sums[]; };
void main() {
  Body body = bodies[gl_GlobalInvocationID.x];
  sums[gl_GlobalInvocationID.x] = body.position.x + body.history[1];
})");
  ExpectSameAsNative(module, SourceAndTarget());
}

TEST(MetalCopies, AnArrayMayHaveAnyStride) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0, std140) uniform Source { double terms[4]; };
layout(binding = 1, std430) buffer Target { double sums[]; };
void main() { sums[gl_GlobalInvocationID.x] = terms[gl_GlobalInvocationID.x & 3] + sums.length(); })");
  for (const int factor : {2, 3, 64}) {
    ExpectSameAsNative(Spread(module, "ArrayStride", factor), SourceAndTarget());
  }
}

// As in an HLSL constant buffer.
TEST(MetalCopies, AMemberMayStartWithinTheLastStrideOfAnArray) {
  const Spirv module = CompileKernel(R"(
struct Tail { double pair[2]; };
layout(binding = 0, std140) buffer Source { double one[1]; double a; Tail tail; double b; };
layout(binding = 1, std430) buffer Target { Tail copy; double sum; };
void main() { copy = tail; sum = one[0] + a + b; })");
  std::string text = Disassemble(module);
  text = std::regex_replace(text, std::regex("Source 1 Offset 16"), "Source 1 Offset 8");
  text = std::regex_replace(text, std::regex("Source 3 Offset 64"), "Source 3 Offset 56");
  const std::string msl = Translate(Assemble(text)).msl;
  const Job job = {.buffers = {Pack<double>({1, 2, 4, 8, 16, 32, 64, 128, 256}), Bytes(24)}};
  EXPECT_THAT(Unpack<double>(RunOnStandIn(msl, job, kStrict)[1]), ElementsAre(16, 64, 131));
}

TEST(MetalCopies, ALongArrayIsCopiedInALoop) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Source { double source[2000]; };
layout(binding = 1) buffer Target { double target[2000]; };
void main() { target = source; })",
                                     {"--target-env", "vulkan1.2"});
  const std::string msl = Translate(module).msl;
  EXPECT_LT(msl.size(), 5000);
  const std::vector<Bytes> buffers = RunOnStandIn(msl, SourceAndTarget());
  EXPECT_EQ(std::ranges::mismatch(buffers[0], buffers[1]).in1 - buffers[0].begin(), 2000 * 8 + 3);
}

TEST(MetalCopies, StructsAreCopiedThroughBufferAddresses) {
  const Spirv module = CompileKernel(R"(
#extension GL_EXT_buffer_reference : require
struct Body { dvec2 position; double history[2]; };
layout(buffer_reference, std140) buffer Bodies { Body at[]; };
layout(push_constant) uniform Push { Bodies bodies; };
void main() { Body body = bodies.at[0]; bodies.at[1] = body; })",
                                     {"--target-env", "vulkan1.2"});
  std::vector<double> memory = {1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0};
  RunOnStandIn(
      Translate(module).msl,
      {.buffers = {}, .push_constants = BytesOf(reinterpret_cast<uintptr_t>(memory.data()))});
  EXPECT_THAT(memory, ElementsAre(1, 2, 3, 4, 5, 6, 1, 2, 3, 0, 5, 0));
}

TEST(MetalCopies, ABufferAddressMayPointToAnArray) {
  const Spirv module = Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %push
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Pair ArrayStride 24
    OpDecorate %Address ArrayStride 64
    OpDecorate %Push Block
    OpMemberDecorate %Push 0 Offset 0
    OpMemberDecorate %Push 1 Offset 8
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %double = OpTypeFloat 64
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %Pair = OpTypeArray %double %two
    %Address = OpTypePointer PhysicalStorageBuffer %Pair
    %Push = OpTypeStruct %Address %Address
    %PushPointer = OpTypePointer PushConstant %Push
    %MemberPointer = OpTypePointer PushConstant %Address
    %push = OpVariable %PushPointer PushConstant
    %main = OpFunction %void None %Main
    %1 = OpLabel
    %first = OpAccessChain %MemberPointer %push %zero
    %second = OpAccessChain %MemberPointer %push %one
    %source = OpLoad %Address %first
    %target = OpLoad %Address %second
    %next = OpPtrAccessChain %Address %target %one
    OpCopyMemory %next %source Aligned 8
    OpReturn
    OpFunctionEnd)",
                                "spv1.5");
  std::vector<double> source = {1, 2, 3, 4};
  std::vector<double> target(12);
  RunOnStandIn(Translate(module).msl,
               {.buffers = {}, .push_constants = Pack<double*>({source.data(), target.data()})});
  EXPECT_THAT(target, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 4));
}

TEST(MetalCopies, SlangsPointersToVectorsMayBeKeptAndPassed) {
  std::vector<double> vectors = {1, 2, 3, 0, 0, 0, 0, 0, 0};
  std::vector<double> bodies = {4, 5, 6, 7, 8, 0, 0, 0, 0, 0};
  double* kept = nullptr;
  RunOnStandIn(
      Translate(LoadShader(SourcePath("test_shaders/metal/pointers.spv"))).msl,
      {.buffers = {},
       .push_constants = Pack<void*>({vectors.data(), bodies.data(), static_cast<void*>(&kept)})});
  EXPECT_THAT(vectors, ElementsAre(1, 2, 3, 0, -1, 0, 4, 5, 6));
  EXPECT_THAT(bodies, ElementsAre(4, 5, 6, 7, -1, 4, 5, 6, 7, 8));
  EXPECT_EQ(kept, &bodies[5]);
}

TEST(MetalCopies, AMatrixOfFloatsWithAWideStrideIsRefusedByName) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Frame { mat4 frame; };
void main() { frame[1].x = 1; })");
  EXPECT_THAT(Refusal(Spread(module, "MatrixStride", 2)), HasSubstr("(Frame) has a wider stride"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
