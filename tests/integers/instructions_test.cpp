// Each instruction on 64-bit integers against the CPU, bit for bit.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <regex>

#include "tests/integers/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using U = uint64_t;
using S = int64_t;
__extension__ using U128 = unsigned __int128;
__extension__ using S128 = __int128;

// `code` makes $r from %a, %b and %c, or their signed twins %sa, %sb and %sc. %count is below 64.
// Each $ starts an id of this case alone. `expected` gives nothing where SPIR-V defines nothing.
struct Case {
  std::string code;
  std::optional<U> (*expected)(U a, U b, U c);
};

#define GIVES(expression)                                                \
  []([[maybe_unused]] U a, [[maybe_unused]] U b, [[maybe_unused]] U c) { \
    [[maybe_unused]] const S sa = S(a), sb = S(b), sc = S(c);            \
    return std::optional<U>(expression);                                 \
  }
#define WHERE(condition, expression) \
  GIVES((condition) ? std::optional<U>(expression) : std::nullopt)

std::string Unsigned(const std::string& code) { return "$r = " + code; }
std::string Signed(const std::string& code) {
  return "$s = " + code + "\n$r = OpBitcast %ulong $s";
}
std::string Holds(const std::string& code) {
  return "$t = " + code + "\n$r = OpSelect %ulong $t %one %zero";
}
std::string Member(const std::string& code, const std::string& index) {
  return "$p = " + code + "\n$r = OpCompositeExtract %ulong $p " + index;
}
std::string FloatBits(const std::string& code) {
  return "$f = " + code + "\n$w = OpBitcast %uint $f\n$r = OpUConvert %ulong $w";
}

bool Divides(S a, S b) { return b != 0 && (a != INT64_MIN || b != -1); }
S Modulus(S a, S b) { return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b; }
uint32_t BitsOf(float x) { return std::bit_cast<uint32_t>(x); }
float FloatOf(U x) { return std::bit_cast<float>(static_cast<uint32_t>(x)); }
double DoubleOf(U x) { return std::bit_cast<double>(x); }

const std::vector<Case> kOnIntegers = {
    {Unsigned("OpIAdd %ulong %a %sb"), GIVES(a + b)},
    {Signed("OpISub %long %sa %b"), GIVES(a - b)},
    {Unsigned("OpIMul %ulong %a %b"), GIVES(a* b)},
    {Signed("OpSNegate %long %sa"), GIVES(-a)},
    {Unsigned("OpUDiv %ulong %a %b"), WHERE(b != 0, a / b)},
    {Unsigned("OpUMod %ulong %a %b"), WHERE(b != 0, a % b)},
    {Signed("OpSDiv %long %sa %sb"), WHERE(Divides(sa, sb), sa / sb)},
    {Signed("OpSRem %long %sa %sb"), WHERE(Divides(sa, sb), sa % sb)},
    {Signed("OpSMod %long %sa %sb"), WHERE(Divides(sa, sb), Modulus(sa, sb))},
    {Unsigned("OpUDiv %ulong %a %power"), GIVES(a >> 40)},
    {Unsigned("OpUMod %ulong %a %power"), GIVES(a % (U{1} << 40))},
    {Signed("OpSDiv %long %sa %power"), GIVES(sa / (S{1} << 40))},
    {Unsigned("OpUDiv %ulong %a %mask"), GIVES(a / 63)},
    {Unsigned("OpUMod %ulong %power %mask"), GIVES((U{1} << 40) % 63)},
    {Member("OpIAddCarry %pair %a %b", "0"), GIVES(a + b)},
    {Member("OpIAddCarry %pair %a %b", "1"), GIVES((U128(a) + b) >> 64)},
    {Member("OpISubBorrow %pair %a %b", "0"), GIVES(a - b)},
    {Member("OpISubBorrow %pair %a %b", "1"), GIVES(a < b)},
    {Member("OpUMulExtended %pair %a %b", "0"), GIVES(a* b)},
    {Member("OpUMulExtended %pair %a %b", "1"), GIVES(U128(a) * b >> 64)},
    {Member("OpSMulExtended %pair %a %b", "0"), GIVES(a* b)},
    {Member("OpSMulExtended %pair %a %b", "1"), GIVES(S128(sa) * sb >> 64)},

    {Unsigned("OpNot %ulong %a"), GIVES(~a)},
    {Unsigned("OpBitwiseAnd %ulong %a %b"), GIVES(a& b)},
    {Unsigned("OpBitwiseOr %ulong %a %b"), GIVES(a | b)},
    {Unsigned("OpBitwiseXor %ulong %a %b"), GIVES(a ^ b)},
    {Unsigned("OpShiftLeftLogical %ulong %a %count"), GIVES(a << (c & 63))},
    {Signed("OpShiftRightLogical %long %sa %count"), GIVES(a >> (c & 63))},
    {Unsigned("OpShiftRightArithmetic %ulong %a %count"), GIVES(sa >> (c & 63))},
    {Signed("OpShiftRightArithmetic %long %sa %mask"), GIVES(sa >> 63)},
    {"$n = OpUConvert %uint %count\n$r = OpShiftLeftLogical %ulong %a $n", GIVES(a << (c & 63))},
    {FloatBits("OpShiftRightLogical %uint %word %count"),
     WHERE((c & 63) < 32, uint32_t(a) >> (c & 63))},
    {Unsigned("OpBitCount %ulong %a"), GIVES(std::popcount(a))},
    {Unsigned("OpBitCount %ulong %word"), GIVES(std::popcount(uint32_t(a)))},
    {Unsigned("OpExtInst %ulong %glsl FindUMsb %a"), GIVES(S{63} - std::countl_zero(a))},
    {Unsigned("OpBitFieldSExtract %ulong %a %scalar_one %scalar_mask"), GIVES(sa >> 1)},
    {FloatBits("OpBitFieldUExtract %uint %word %scalar_one %scalar_one"), GIVES(a >> 1 & 1)},

    {Holds("OpIEqual %bool %a %sb"), GIVES(a == b)},
    {Holds("OpINotEqual %bool %a %b"), GIVES(a != b)},
    {Holds("OpULessThan %bool %sa %sb"), GIVES(a < b)},
    {Holds("OpULessThanEqual %bool %a %b"), GIVES(a <= b)},
    {Holds("OpUGreaterThan %bool %a %b"), GIVES(a > b)},
    {Holds("OpUGreaterThanEqual %bool %a %b"), GIVES(a >= b)},
    {Holds("OpSLessThan %bool %a %b"), GIVES(sa < sb)},
    {Holds("OpSLessThanEqual %bool %sa %sb"), GIVES(sa <= sb)},
    {Holds("OpSGreaterThan %bool %sa %sb"), GIVES(sa > sb)},
    {Holds("OpSGreaterThanEqual %bool %sa %sb"), GIVES(sa >= sb)},

    {Signed("OpExtInst %long %glsl SAbs %sa"), GIVES(sa < 0 ? -a : a)},
    {Signed("OpExtInst %long %glsl SSign %sa"), GIVES(S(sa > 0) - S(sa < 0))},
    {Unsigned("OpExtInst %ulong %glsl UMin %a %b"), GIVES(std::min(a, b))},
    {Unsigned("OpExtInst %ulong %glsl UMax %a %b"), GIVES(std::max(a, b))},
    {Signed("OpExtInst %long %glsl SMin %sa %sb"), GIVES(std::min(sa, sb))},
    {Signed("OpExtInst %long %glsl SMax %sa %sb"), GIVES(std::max(sa, sb))},
    {Unsigned("OpExtInst %ulong %glsl UClamp %a %b %c"), WHERE(b <= c, std::clamp(a, b, c))},
    {Signed("OpExtInst %long %glsl SClamp %sa %sb %sc"), WHERE(sb <= sc, std::clamp(sa, sb, sc))},

    {Unsigned("OpUConvert %ulong %word"), GIVES(uint32_t(a))},
    {Signed("OpSConvert %long %word"), GIVES(S(int32_t(a)))},
    {"$i = OpSConvert %int %sa\n$r = OpUConvert %ulong $i", GIVES(uint32_t(a))},
    {FloatBits("OpConvertUToF %float %a"), GIVES(BitsOf(float(a)))},
    {FloatBits("OpConvertSToF %float %sa"), GIVES(BitsOf(float(sa)))},
    {Unsigned("OpConvertFToU %ulong %float_a"),
     WHERE(FloatOf(a) > -1 && FloatOf(a) < 0x1p64F, U(FloatOf(a)))},
    {Signed("OpConvertFToS %long %float_a"),
     WHERE(FloatOf(a) >= -0x1p63F && FloatOf(a) < 0x1p63F, S(FloatOf(a)))},
    {"$u = OpConvertUToF %float %mask\n" + FloatBits("OpExtInst %float %glsl Ldexp $u %count"),
     GIVES(BitsOf(std::ldexp(63.0F, c & 63)))},
};

const std::vector<Case> kWithDoubles = {
    {"$d = OpConvertUToF %double %a\n$r = OpBitcast %ulong $d", GIVES(std::bit_cast<U>(double(a)))},
    {"$d = OpConvertSToF %double %sa\n$r = OpBitcast %ulong $d",
     GIVES(std::bit_cast<U>(double(sa)))},
    {"$d = OpBitcast %double %a\n$r = OpConvertFToU %ulong $d",
     WHERE(DoubleOf(a) > -1 && DoubleOf(a) < 0x1p64, U(DoubleOf(a)))},
    {"$d = OpConvertSToF %double %sa\n" + Signed("OpConvertFToS %long $d"),
     WHERE(double(sa) < 0x1p63, S(double(sa)))},
    {"$d = OpConvertUToF %double %mask\n$e = OpExtInst %double %glsl Ldexp $d %count\n"
     "$r = OpBitcast %ulong $e",
     GIVES(std::bit_cast<U>(std::ldexp(63.0, c & 63)))},
};

constexpr uint32_t kGroupSize = 32;

// Binding 0 has a, b and c for each invocation, and binding 1 gets each case's result. All have
// `width` components.
Spirv KernelOf(const std::vector<Case>& cases, uint32_t width) {
  std::string types;
  const auto declare = [&](const std::string& name, const std::string& scalar,
                           const std::string& vector) {
    types += "%scalar_" + name + " = " + scalar + "\n";
    if (width > 1) types += "%" + name + " = " + vector + "\n";
  };
  std::string names = "zero";
  const bool has_doubles = &cases == &kWithDoubles;
  for (const auto& [name, type] : {std::pair<std::string, std::string>("bool", "OpTypeBool"),
                                   {"uint", "OpTypeInt 32 0"},
                                   {"int", "OpTypeInt 32 1"},
                                   {"ulong", "OpTypeInt 64 0"},
                                   {"long", "OpTypeInt 64 1"},
                                   {"float", "OpTypeFloat 32"},
                                   {"double", "OpTypeFloat 64"}}) {
    if (name == "double" && !has_doubles) continue;
    declare(name, type, "OpTypeVector %scalar_" + name + " 2");
    names += "|" + name;
  }
  for (const auto& [name, value] : {std::pair<std::string, std::string>("zero", "0"),
                                    {"one", "1"},
                                    {"mask", "63"},
                                    {"power", "0x10000000000"}}) {
    const std::string parts = std::string(" %scalar_" + name).append(" %scalar_" + name);
    declare(name, "OpConstant %scalar_ulong " + value, "OpConstantComposite %ulong" + parts);
    names += "|" + name;
  }

  std::string body;
  for (size_t i = 0; i < cases.size(); ++i) {
    body += std::regex_replace(cases[i].code + R"(
      $next = OpLoad %scalar_ulong %next
      $out = OpAccessChain %pointer %outputs %first $next
      OpStore $out $r
      $after = OpIAdd %scalar_ulong $next %scalar_one
      OpStore %next $after
    )",
                               std::regex("\\$"), "%case" + std::to_string(i) + "_");
  }
  const std::string text = std::string(has_doubles ? "OpCapability Float64" : "") + R"(
    OpCapability Shader
    OpCapability Int64
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %id
    OpExecutionMode %main LocalSize )" +
                           std::to_string(kGroupSize) + R"( 1 1
    OpDecorate %id BuiltIn GlobalInvocationId
    OpDecorate %Array ArrayStride )" +
                           std::to_string(8 * width) + R"(
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %inputs DescriptorSet 0
    OpDecorate %inputs Binding 0
    OpDecorate %outputs DescriptorSet 0
    OpDecorate %outputs Binding 1
  )" + types + R"(
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %pair = OpTypeStruct %ulong %ulong
    %uvec3 = OpTypeVector %scalar_uint 3
    %Array = OpTypeRuntimeArray %ulong
    %Block = OpTypeStruct %Array
    %block_pointer = OpTypePointer StorageBuffer %Block
    %pointer = OpTypePointer StorageBuffer %ulong
    %id_pointer = OpTypePointer Input %uvec3
    %local_pointer = OpTypePointer Function %scalar_ulong
    %first = OpConstant %scalar_uint 0
    %three = OpConstant %scalar_long 3
    %cases = OpConstant %scalar_long )" +
                           std::to_string(cases.size()) + R"(
    %id = OpVariable %id_pointer Input
    %inputs = OpVariable %block_pointer StorageBuffer
    %outputs = OpVariable %block_pointer StorageBuffer
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %next = OpVariable %local_pointer Function
    %ids = OpLoad %uvec3 %id
    %x = OpCompositeExtract %scalar_uint %ids 0
    %index = OpUConvert %scalar_ulong %x
    %start = OpIMul %scalar_ulong %index %cases
    OpStore %next %start
    %index_a = OpIMul %scalar_long %index %three
    %index_b = OpIAdd %scalar_long %index_a %scalar_one
    %index_c = OpIAdd %scalar_long %index_b %scalar_one
    %at_a = OpAccessChain %pointer %inputs %first %index_a
    %at_b = OpAccessChain %pointer %inputs %first %index_b
    %at_c = OpAccessChain %pointer %inputs %first %index_c
    %a = OpLoad %ulong %at_a
    %b = OpLoad %ulong %at_b
    %c = OpLoad %ulong %at_c
    %sa = OpBitcast %long %a
    %sb = OpBitcast %long %b
    %sc = OpBitcast %long %c
    %count = OpBitwiseAnd %ulong %c %mask
    %word = OpUConvert %uint %a
    %float_a = OpBitcast %float %word
  )" + body + "OpReturn\nOpFunctionEnd";
  if (width > 1) return Assemble(text);
  return Assemble(std::regex_replace(text, std::regex("%(" + names + ")\\b"), "%scalar_$1"));
}

void ExpectAsOnCpu(const Driver& driver, const std::vector<Case>& cases, uint32_t width,
                   const Spirv& module) {
  constexpr size_t kSamples = 8192;
  const Longs edges = EdgeValues();
  Random random(width);
  Longs inputs(3 * kSamples);
  const auto at = [&](size_t sample, size_t count, size_t i) {
    return (sample / width * count + i) * width + sample % width;
  };
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const bool is_edge = sample < edges.size() * edges.size();
    inputs[at(sample, 3, 0)] = is_edge ? edges[sample / edges.size()] : RandomValue(random);
    inputs[at(sample, 3, 1)] = is_edge ? edges[sample % edges.size()] : RandomValue(random);
    inputs[at(sample, 3, 2)] = RandomValue(random) ^ sample % 64;
  }
  const Longs outputs =
      RunCompute<U>(driver, module, inputs, kSamples * cases.size(), kSamples / width / kGroupSize);
  for (size_t i = 0; i < cases.size(); ++i) {
    size_t checked = 0;
    for (size_t sample = 0; sample < kSamples; ++sample) {
      const U a = inputs[at(sample, 3, 0)];
      const U b = inputs[at(sample, 3, 1)];
      const U c = inputs[at(sample, 3, 2)];
      const U actual = outputs[at(sample, cases.size(), i)];
      const std::optional<U> expected = cases[i].expected(a, b, c);
      checked += expected ? 1 : 0;
      if (actual == expected.value_or(actual)) continue;
      ADD_FAILURE() << cases[i].code << std::hex << "\nof " << a << ", " << b << " and " << c
                    << " is " << actual << ", not " << expected.value_or(0);
      checked = kSamples;
      break;
    }
    EXPECT_GT(checked, kSamples / 8) << cases[i].code;
  }
}

TEST_P(Integers, InstructionsOnScalarsMatchTheCpu) {
  ExpectAsOnCpu(GetParam(), kOnIntegers, 1, WithoutInt64(KernelOf(kOnIntegers, 1)).words);
}

TEST_P(Integers, InstructionsOnVectorsMatchTheCpu) {
  ExpectAsOnCpu(GetParam(), kOnIntegers, 2, WithoutInt64(KernelOf(kOnIntegers, 2)).words);
}

TEST(Integer, InstructionsSurviveTheOptimizer) {
  Options options;
  options.optimizer_flags = {"--lower-f64-math", "-O"};
  ExpectAsOnCpu(SwiftShader(), kOnIntegers, 1,
                WithoutInt64(KernelOf(kOnIntegers, 1), options).words);
}

TEST_P(Integers, ConvertToAndFromEmulatedDoubles) {
  Options options;
  options.emulate_f64 = true;
  ExpectAsOnCpu(GetParam(), kWithDoubles, 2,
                WithoutInt64(KernelOf(kWithDoubles, 2), options).words);
}

TEST(Integer, ConvertsToAndFromNativeDoubles) {
  const Spirv module = WithoutInt64(KernelOf(kWithDoubles, 2)).words;
  EXPECT_THAT(Disassemble(module), testing::HasSubstr("OpCapability Float64"));
  for (const Driver& driver : DriversWithDoubles()) ExpectAsOnCpu(driver, kWithDoubles, 2, module);
}

// As the layer does to a module that was fixed when it was built.
TEST(Integer, TheTwoEmulationsCanComeInEitherOrder) {
  const Spirv module = KernelOf(kWithDoubles, 1);
  Options doubles;
  doubles.emulate_f64 = true;
  const FixResult doubles_last = fix(WithoutInt64(module).words, doubles);
  ASSERT_EQ(doubles_last.error, "");
  ExpectAsOnCpu(SwiftShader(), kWithDoubles, 1, doubles_last.words);
  ExpectAsOnCpu(SwiftShader(), kWithDoubles, 1, WithoutInt64(fix(module, doubles).words).words);
}

}  // namespace
}  // namespace spirv_fix_f64::test
