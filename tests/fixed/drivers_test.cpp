// The forms in fixed point give the CPU's bits on every driver, emulated or beside native doubles.
#include <gmock/gmock.h>
#include <spirv-fix-f64/fix.h>

#include <cctype>
#include <cmath>
#include <stdexcept>

#include "tests/fixed/host_forms.h"
#include "tests/softfloat/cases.h"
#include "tests/support/glsl_functions.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Spirv Kernel(const std::string& expression, const std::string& declarations = "") {
  return CompileGlsl(R"(#version 450
      #extension GL_GOOGLE_include_directive : require
      #extension GL_ARB_gpu_shader_int64 : require
      #include "spirv-fix-f64/math.glsl"
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer In { dvec2 inputs[]; };
      layout(binding = 1) buffer Out { double results[]; };
      )" + declarations +
                     R"(
      void main() {
        const uint i = gl_GlobalInvocationID.x;
        if (i >= inputs.length()) return;
        const double x = inputs[i].x, y = inputs[i].y;
        results[i] = )" +
                     expression + "; }");
}

Options Emulated(bool allow_int64) {
  Options options;
  options.emulate_f64 = true;
  options.allow_int64 = allow_int64;
  return options;
}

Options For(const char* device, bool allow_int64) {
  Options options;
  options.device = device;
  options.allow_int64 = allow_int64;
  return options;
}

Spirv Fixed(const Spirv& kernel, const Options& options) {
  const FixResult fixed = fix(kernel, options);
  if (!fixed.ok()) throw std::runtime_error(fixed.error);
  return fixed.words;
}

void ExpectBitsEverywhere(const std::string& expression, const std::vector<Input>& inputs,
                          const std::function<double(Input)>& expected) {
  const std::vector<Driver> drivers = DriversWithDoubles();
  const std::pair<Driver, Options> runs[] = {{SwiftShader(), Emulated(false)},
                                             {drivers.front(), Emulated(true)},
                                             {drivers.front(), For("amd-rdna3", false)},
                                             {drivers.back(), For("nvidia", true)}};
  const Spirv kernel = Kernel(expression);
  for (const auto& [driver, options] : runs) {
    SCOPED_TRACE(expression + " for '" + options.device + "' on " + driver.name);
    const std::vector<double> results = RunCompute<double>(driver, Fixed(kernel, options), inputs,
                                                           inputs.size(), inputs.size() / 64 + 1);
    for (size_t i = 0; i < inputs.size() && !testing::Test::HasFailure(); ++i) {
      ExpectSame(results[i], expected(inputs[i]), {inputs[i].x, inputs[i].y});
    }
  }
}

class GlslFunction : public EachFunction {};

TEST_P(GlslFunction, GivesTheHostsBits) {
  std::string call(function().name == "Atan2" ? "Atan" : function().name);
  call[0] = static_cast<char>(std::tolower(call[0]));
  ExpectBitsEverywhere(call + (function().arity == 1 ? "(x)" : "(x, y)"),
                       FixedPointInputs(function(), 5'000),
                       [](Input input) { return WithInt64(function(), input); });
}

INSTANTIATE_TEST_SUITE_P(Drivers, GlslFunction, testing::Range<size_t>(0, kGlslFunctions.size()),
                         EachFunction::NameOf);

TEST(SlowDoubles, QuotientsAndRootsAreCorrectlyRounded) {
  ExpectBitsEverywhere("x / y", AllInputs("Atan2", 5'000, 3), [](Input in) { return in.x / in.y; });
  const std::vector<Input> inputs = AllInputs("Degrees", 5'000, 3);
  ExpectBitsEverywhere("x / 7.3lf", inputs, [](Input in) { return in.x / 7.3; });
  ExpectBitsEverywhere("sqrt(x)", inputs, [](Input in) { return std::sqrt(in.x); });
}

TEST(SlowDoubles, ARootAndAFunctionShareTheirOperandInEitherOrder) {
  const std::vector<Input> inputs = AllInputs("Log", 2'000, 3);
  ExpectBitsEverywhere("dvec3(sqrt(x), log(x), y / x)[min(i >> 30, 2)]", inputs,
                       [](Input input) { return std::sqrt(input.x); });
}

TEST(SlowDoubles, AConstantExponentGivesTheHostsBits) {
  const std::vector<Input> inputs = AllInputs("Degrees", 2'000, 3);
  for (const double y : {-3.0, 0.5}) {
    ExpectBitsEverywhere("pow(x, " + std::to_string(y) + "lf)", inputs,
                         [y](Input input) { return WithConstantExponent({input.x, y}); });
  }
}

TEST(SlowDoubles, NeighboursShareTheirWorkAndKeepTheirBits) {
  using enum MathFunction;
  for (const auto& [first, second, pair] : {std::tuple(kSin, kCos, "dvec2(sin(x), cos(x))"),
                                            std::tuple(kSinh, kCosh, "dvec2(sinh(x), cosh(x))")}) {
    std::vector<Input> inputs = FixedPointInputs(RowOf(first), 2'000);
    for (size_t i = 0; i < inputs.size(); ++i) inputs[i].y = i % 2 == 0 ? 1 : -1;
    ExpectBitsEverywhere(std::string(pair) + "[i & 1]", inputs,
                         [a = first, b = second](Input input) {
                           return WithInt64(RowOf(input.y > 0 ? a : b), input);
                         });
  }
}

TEST(SlowDoubles, MathTakesNoArithmeticOnDoubles) {
  const Spirv kernel = Kernel("pow(sin(x) / sqrt(y), inversesqrt(exp(mod(x, y))))");
  const std::string text = Disassemble(Fixed(kernel, For("nvidia", false)));
  for (const char* instruction : {"OpFAdd", "OpFSub", "OpFMul", "OpFDiv", " Fma ", "Sqrt "}) {
    EXPECT_THAT(text, Not(HasSubstr(instruction)));
  }
}

TEST(Int64, IsUsedOnlyWhereItIsDeclaredOrAllowed) {
  const auto text = [](const Spirv& kernel, const Options& options) {
    return Disassemble(Fixed(kernel, options));
  };
  const Spirv plain = Kernel("exp(x) / y");
  const Spirv declaring = Kernel("exp(x) / y", "layout(binding = 2) buffer Big { uint64_t big; };");
  for (const Options& options : {Emulated(false), For("nvidia", false), For("amd-rdna3", false)}) {
    EXPECT_THAT(text(plain, options), Not(HasSubstr("Int64")));
    EXPECT_THAT(text(declaring, options), HasSubstr("OpIMul %ulong"));
    Options allowing = options;
    allowing.allow_int64 = true;
    EXPECT_THAT(text(plain, allowing), HasSubstr("OpIMul %ulong"));
    EXPECT_THAT(text(Kernel("-x"), allowing), Not(HasSubstr("Int64")));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
