// The Metal source computes what the emulated module computes on Vulkan, bit for bit.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct MathCall {
  const char* name;
  const char* glsl;
};

constexpr MathCall kCalls[] = {
    {"Radians", "radians(x)"}, {"Degrees", "degrees(x)"}, {"Sin", "sin(x)"},
    {"Cos", "cos(x)"},         {"Tan", "tan(x)"},         {"Asin", "asin(x)"},
    {"Acos", "acos(x)"},       {"Atan", "atan(x)"},       {"Sinh", "sinh(x)"},
    {"Cosh", "cosh(x)"},       {"Tanh", "tanh(x)"},       {"Asinh", "asinh(x)"},
    {"Acosh", "acosh(x)"},     {"Atanh", "atanh(x)"},     {"Atan2", "atan(x, y)"},
    {"Pow", "pow(x, y)"},      {"Exp", "exp(x)"},         {"Log", "log(x)"},
    {"Exp2", "exp2(x)"},       {"Log2", "log2(x)"}};

// Thread i runs `statements` on the pair x, y at index i.
Spirv PairKernel(const std::string& statements) {
  return CompileKernel(R"(
layout(binding = 0) readonly buffer Pairs { dvec2 pairs[]; };
layout(binding = 1) writeonly buffer Results { double results[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  double x = pairs[i].x, y = pairs[i].y;
)" + statements + "}");
}

TEST(MetalMath, AllFunctionsMatchVulkanAndAreWithinTheirBound) {
  constexpr size_t kEach = 2048;
  std::string statements = "switch (i / " + std::to_string(kEach) + ") {\n";
  std::vector<Input> inputs;
  for (const auto& [name, glsl] : kCalls) {
    statements +=
        "case " + std::to_string(inputs.size() / kEach) + ": results[i] = " + glsl + "; break;\n";
    std::vector<Input> own = SpecialInputs(name);
    own.resize(std::min(own.size(), kEach / 2));
    for (const Input& input : RandomInputs(name, kEach, 1)) own.push_back(input);
    inputs.insert(inputs.end(), own.begin(), own.begin() + kEach);
  }
  const Spirv kernel = PairKernel(statements + "}");
  const FixResult metal = Translate(kernel);
  const Job job = {.buffers = {Pack(inputs), Bytes(inputs.size() * 8)},
                   .groups = static_cast<uint32_t>(inputs.size() / 64)};

  const std::vector<Bytes> buffers = RunOnStandIn(metal.msl, job);
  EXPECT_EQ(FirstDifference(buffers, RunOnVulkan(Lavapipe(), metal.words, job)), "");
  EXPECT_EQ(FirstDifference(buffers, RunOnStandIn(metal.msl, job, kStrict)), "");
  Options with_int64;
  with_int64.msl.emplace();
  with_int64.allow_int64 = true;
  EXPECT_EQ(FirstDifference(buffers, RunOnStandIn(Fix(kernel, with_int64).msl, job)), "");
  const auto results = Unpack<double>(buffers[1]);
  for (size_t i = 0; i < std::size(kCalls); ++i) {
    const WorstCase worst =
        FindWorstCase(kCalls[i].name, std::span(inputs).subspan(i * kEach, kEach),
                      std::span(results).subspan(i * kEach, kEach));
    EXPECT_LT(worst.ulp, 0.6) << kCalls[i].name << ": " << worst.Describe();
  }
}

TEST(MetalMath, OldVersionsGetNoInt64ThatTheShaderDidNotUse) {
  const Spirv kernel =
      Assemble("OpCapability Int64\n" + Disassemble(PairKernel("results[i] = exp(x) * y;")));
  Options options;
  options.emulate_f64 = true;
  options.msl.emplace().version = "2.1";
  for (const bool allow_int64 : {false, true}) {
    options.allow_int64 = allow_int64;
    EXPECT_THAT(Fix(kernel, options).msl, Not(HasSubstr("ulong")));
  }
}

// With no floating-point type in the source, fast math has nothing to change.
TEST(MetalMath, OneCallIsShortAndUsesIntegersOnly) {
  for (const auto& [name, glsl] : kCalls) {
    const std::string msl = Translate(PairKernel(std::string("results[i] = ") + glsl + ";")).msl;
    const auto lines = std::ranges::count(msl, '\n');
    RecordProperty(name, static_cast<int>(lines));
    EXPECT_LT(lines, 3000) << name;
    for (const char* word : {"double", "float", "half", "optnone", "mulhi"}) {
      EXPECT_EQ(msl.find(word), std::string::npos) << word << " in " << name;
    }
    EXPECT_THAT(LocalTables(msl), IsEmpty()) << name;
  }
}

std::vector<Input> ArithmeticInputs(size_t count) {
  std::vector<Input> inputs;
  constexpr double kEdges[] = {0,        0x1p-1074, 0x1p-1022, 0.5, 1, 2.5, 0x1.fffffffffffffp1023,
                               HUGE_VAL, NAN};
  for (const double x : kEdges) {
    for (const double y : kEdges) inputs.insert(inputs.end(), {{x, y}, {-x, y}, {x, -y}});
  }
  Random random(5);
  while (inputs.size() < count) {
    // Any two doubles, and two of a size, which cancel.
    const auto any = [&] { return std::bit_cast<double>(random.Bits()); };
    const auto modest = [&] { return random.Uniform(-100, 100); };
    inputs.push_back(inputs.size() % 2 == 0 ? Input{any(), any()} : Input{modest(), modest()});
  }
  return inputs;
}

struct Operation {
  const char* glsl;
  // Null where only the comparison with Vulkan applies.
  double (*host)(double x, double y) = nullptr;
};

const Operation kOperations[] = {
    {"x + y", [](double x, double y) { return x + y; }},
    {"x - y", [](double x, double y) { return x - y; }},
    {"x * y", [](double x, double y) { return x * y; }},
    {"x / y", [](double x, double y) { return x / y; }},
    {"sqrt(x)", [](double x, double) { return std::sqrt(x); }},
    {"fma(x, y, -x)", [](double x, double y) { return std::fma(x, y, -x); }},
    {"floor(x)", [](double x, double) { return std::floor(x); }},
    {"roundEven(x)", [](double x, double) { return std::nearbyint(x); }},
    {"double(float(x))", [](double x, double) -> double { return static_cast<float>(x); }},
    {"double(x < y)", [](double x, double y) -> double { return x < y; }},
    {"double(x != y)", [](double x, double y) -> double { return x != y; }},
    {"ldexp(x, -1030)", [](double x, double) { return std::ldexp(x, -1030); }},
    {"inversesqrt(x)"},
    {"mod(x, y)"},
    {"clamp(fract(x), 0.25, abs(y))"},
    {"frexp(x, exponent)"},
    {"double(exponent)"},
    {"double(int(clamp(x, -1e9, 1e9)))"},
    {"double(unpackDouble2x32(x).x)"},
    {"dot(mix(dvec2(x, y), dvec2(y, 1), lessThan(dvec2(x, 0), dvec2(y))), dvec2(3, x))"},
    {"determinant(dmat2(x, y, 1, 2))"}};

TEST(MetalArithmetic, MatchesVulkanAndTheCpuWithAndWithoutFastMath) {
  constexpr size_t kCount = std::size(kOperations);
  std::string statements =
      "int exponent; precise double result; i *= " + std::to_string(kCount) + ";\n";
  for (const Operation& operation : kOperations) {
    statements += std::string("result = ") + operation.glsl + "; results[i++] = result;\n";
  }
  const Spirv module = PairKernel(statements);
  const std::vector<Input> inputs = ArithmeticInputs(4096);
  const Job job = {.buffers = {Pack(inputs), Bytes(inputs.size() * kCount * 8)}, .groups = 64};

  const FixResult metal = Translate(module);
  EXPECT_THAT(metal.msl, Not(HasSubstr("optnone")));
  const std::vector<Bytes> buffers = RunOnStandIn(metal.msl, job);
  EXPECT_EQ(FirstDifference(buffers, RunOnVulkan(SwiftShader(), metal.words, job)), "");

  // Before version 2.2 there is no ulong to multiply in.
  const std::string old = Translate(module, {.version = "2.1", .ios = true, .entry = ""}).msl;
  EXPECT_THAT(old, Not(HasSubstr("ulong")));
  EXPECT_EQ(FirstDifference(buffers, RunOnStandIn(old, job, kStrict)), "");

  const auto results = Unpack<double>(buffers[1]);
  for (size_t i = 0; i < results.size(); ++i) {
    const auto [glsl, host] = kOperations[i % kCount];
    const auto [x, y] = inputs[i / kCount];
    if (host == nullptr || (std::isnan(host(x, y)) && std::isnan(results[i]))) continue;
    ASSERT_EQ(std::bit_cast<uint64_t>(results[i]), std::bit_cast<uint64_t>(host(x, y)))
        << glsl << " at " << std::hexfloat << x << ", " << y;
  }
}

// Every double is different, and so is each of its halves.
Bytes Ramp(size_t count) {
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = std::sqrt(static_cast<double>(i) + 1.1);
  return Pack(values);
}

class MetalLayout : public testing::TestWithParam<const char*> {};

TEST_P(MetalLayout, HasTheOffsetsAndStridesOfVulkan) {
  const Spirv module = CompileKernel(std::string("#define LAYOUT ") + GetParam() + R"(
struct Inner { uint word; dvec3 triple; dmat2 matrix; };
#define MEMBERS                                                                      \
  uint word; double scalar; dvec3 triple; double after_triple; dvec4 quad; dvec2 pair; \
  double scalars[3]; dvec2 pairs[2]; dvec3 triples[3]; dvec4 quads[2]; double grid[2][3]; \
  dmat3 square; dmat4x2 wide; dmat2x3 stack[2]; Inner inner; Inner inners[2]; uint last;
layout(LAYOUT, binding = 0) uniform Constants { MEMBERS } constants;
layout(LAYOUT, binding = 1) buffer Copies { MEMBERS dvec3 rest[]; } copies;
layout(std430, binding = 2) buffer Values { double values[]; };
layout(push_constant) uniform Push { uint word; dvec3 triple; double scalars[2]; dmat2 matrix; } push;

uint next = 0;
void Put(double x) { values[next++] = x; }
void Put(dvec3 v) { Put(v.x); Put(v.y); Put(v.z); }

void main() {
  if (gl_GlobalInvocationID.x != 0) return;
  // Whole members, which are stored with one instruction each.
  #define COPY(member) copies.member = constants.member;
  COPY(word) COPY(scalar) COPY(triple) COPY(after_triple) COPY(quad) COPY(pair) COPY(scalars)
  COPY(pairs) COPY(triples) COPY(quads) COPY(grid) COPY(square) COPY(wide) COPY(stack)
  COPY(inner) COPY(inners) COPY(last)
  // Parts, with indices that are not constant.
  for (int i = 0; i < 3; ++i) {
    Put(constants.scalars[i]); Put(constants.triples[i]); Put(constants.quad[i + 1]);
    Put(constants.square[i]); Put(constants.wide[i + 1][i & 1]); Put(constants.grid[i & 1][i]);
    Put(constants.stack[i & 1][1][i]); Put(constants.inners[i & 1].matrix[1][i >> 1]);
    Put(push.triple[i]); Put(push.scalars[i & 1]); Put(push.matrix[i & 1][i >> 1]);
    copies.rest[i] = constants.inners[i >> 1].triple.zxy;
    copies.stack[1][i & 1][i] = constants.scalar;
    copies.square[i].y = constants.pairs[i & 1].y;
  }
  double local[3] = constants.scalars;
  dmat3 square = copies.square;
  Put(local[next % 3]); Put(square[next % 3]); Put(double(copies.rest.length()));
})");
  ExpectSameAsNative(
      module, {.buffers = {Ramp(256), Bytes(2048), Bytes(1024)}, .push_constants = Ramp(16)});
}

INSTANTIATE_TEST_SUITE_P(All, MetalLayout,
                         testing::Values("std140", "std140, row_major", "std430",
                                         "std430, row_major", "scalar", "scalar, row_major"));

TEST(MetalTables, ReachProgramScopeInEveryForm) {
  const std::string source = R"(
layout(binding = 0) buffer Values { double values[]; };
struct Curve { double scale; double terms[3]; };
const double kShared[3] = double[](0.1LF, 0.2LF, 0.3LF);
double global[3] = double[](1.1LF, 1.2LF, 1.3LF);
Curve global_curve = Curve(6, double[](6.1LF, 6.2LF, 6.3LF));

double ByValue(const double table[3], uint i) { return table[i]; }
double ByPointer(double table[3], uint i) { return table[i]; }
double Twice(double a[3], uint i, double b[3]) { return ByPointer(a, i) - ByValue(b, 2 - i); }
double FromGlobal(uint i) { return global[i] + global_curve.terms[i] - global_curve.scale; }

void main() {
  uint at = gl_GlobalInvocationID.x * 16;
  for (uint i = gl_GlobalInvocationID.x % 3; i < 3; ++i) {
    values[at] += kShared[i] + kShared[2 - i];
    if (i == 1) {
      double in_branch[3] = double[](2.1LF, 2.2LF, 2.3LF);
      for (uint j = i; j < 3; ++j) values[at + 1] += in_branch[j];
    }
    double by_element[3];
    by_element[0] = 3.1LF; by_element[1] = 3.2LF; by_element[2] = 3.3LF;
    double copy[3] = by_element;
    double in_both[3];
    if (i == 0) in_both = kShared; else in_both = kShared;
    const dvec3 vectors[3] = dvec3[](dvec3(1, 2, 3), dvec3(4, 5, 6), dvec3(7, 8, 9));
    const double grid[2][3] = double[][](kShared, double[](4.1LF, 4.2LF, 4.3LF));
    Curve curve = Curve(5, double[](5.1LF, 5.2LF, 5.3LF));
    values[at + 2] = copy[i];
    values[at + 3] = in_both[i];
    values[at + 4] = vectors[i][2 - i];
    values[at + 5] = grid[i & 1][i];
    values[at + 6] = curve.terms[i] - curve.scale;
    values[at + 7] = FromGlobal(i);
    values[at + 8] = Twice(kShared, i, copy);
    values[at + 9] = Twice(global, i, kShared);
    at += 16 * 64;
  }
})";
  const Job job = {.buffers = {Bytes(3 * 16 * 64 * 8)}};
  for (const char* environment : {"vulkan1.0", "vulkan1.2"}) {
    const Spirv module = CompileKernel(source, {"--target-env", environment});
    EXPECT_THAT(LocalTables(Translate(module).msl), IsEmpty()) << environment;
    ExpectSameAsNative(module, job);
  }
}

TEST(MetalTables, ReachProgramScopeInAModuleWithOneFunction) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { dvec3 values[]; };
void main() {
  const dvec3 table[2] = dvec3[](dvec3(1, 2, 3), dvec3(4, 5, 6));
  values[gl_GlobalInvocationID.x] = table[gl_GlobalInvocationID.x & 1];
})");
  EXPECT_THAT(LocalTables(Translate(module).msl), IsEmpty());
  ExpectSameAsNative(module, {.buffers = {Bytes(64 * 32)}});
}

TEST(MetalTables, ArraysThatChangeStayVariables) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { double values[]; };
const double kFirst[2] = double[](1, 2), kSecond[2] = double[](3, 4);
double global[2] = kFirst;

void Overwrite(inout double table[2], uint i) { table[i] = 7; }
double Scribble(double table[2], uint i) { table[0] = 8; return table[i]; }
double Read(double table[2], uint i) { return table[i]; }
void ChangeGlobal() { global = kSecond; }

void main() {
  uint i = gl_GlobalInvocationID.x & 1, at = gl_GlobalInvocationID.x * 8;
  double either[2] = kFirst, patched[2] = kFirst, passed[2] = kFirst, twice[2];
  if (at % 3 == 0) either = kSecond;
  patched[1] = 9;
  Overwrite(passed, i);
  twice[0] = 1; twice[1] = 2;
  values[at] = twice[i];
  twice[1] = 5;
  if (at % 5 == 0) ChangeGlobal();
  values[at + 1] = twice[i];
  values[at + 2] = Read(either, i);
  values[at + 3] = Read(kFirst, i);
  values[at + 4] = patched[i];
  values[at + 5] = passed[0];
  values[at + 6] = Scribble(kFirst, i);
  values[at + 7] = global[i];
})");
  EXPECT_THAT(LocalTables(Translate(module).msl), Not(IsEmpty()));
  ExpectSameAsNative(module, {.buffers = {Bytes(64 * 8 * 8)}});
}

TEST(MetalCalls, ReadTheirArgumentsBeforeALaterStore) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Values { double values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  bool was_small = values[i] < 0.5;
  float narrow = float(values[i]);
  values[i] = 7;
  values[i + 64] = was_small ? narrow : 9;
})",
                                     {"-Os"});
  ExpectSameAsNative(module, {.buffers = {Pack(std::vector(128, 0.25))}});
}

}  // namespace
}  // namespace spirv_fix_f64::test
