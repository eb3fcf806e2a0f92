// Each instruction on doubles, against the CPU, MPFR or a driver's own doubles.
#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>
#include <limits>
#include <sstream>

#include "tests/emulate/emulation.h"
#include "tests/softfloat/cases.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A GLSL expression in the doubles a, b and c, and its value.
struct Expression {
  std::string glsl;
  double (*expected)(double a, double b, double c);
};
#define CASE(glsl, ...)                                                                         \
  Expression {                                                                                  \
    glsl, []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) { \
      return static_cast<double>(__VA_ARGS__);                                                  \
    }                                                                                           \
  }

std::vector<double> Triples() {
  const std::vector<double> special = {0,    -0.0,      1,          -1,       0.5,       -2.5,
                                       3.5,  0x1p-1074, -0x1p-1022, 0x1p1023, kInfinity, -kInfinity,
                                       kNan, 0x1.8p-24, 65519.999,  -0x1.8p31};
  Cases cases;
  std::vector<double> triples;
  for (const double a : special) {
    for (const double b : special)
      triples.insert(triples.end(), {a, b, special[cases.Between(0, 15)]});
  }
  for (int i = 0; i < 8192; ++i) {
    const double a = cases.Any();
    const double b = cases.PartnerOf(a);
    triples.insert(triples.end(), {a, b, cases.PartnerOfProduct(a, b)});
  }
  return triples;
}

void ExpectAsOnCpu(const Driver& driver, const std::vector<Expression>& expressions,
                   const std::string& declarations = "") {
  Kernel kernel = {3, expressions.size(), "double a = arg(0), b = arg(1), c = arg(2), d; int e;",
                   declarations};
  for (const Expression& expression : expressions) kernel.body += "put(" + expression.glsl + ");\n";
  const std::vector<double> x = Triples();
  const std::vector<double> results =
      kernel.Run(driver, {EmulateForMetal(kernel.Compile()).words}, x);
  for (size_t column = 0; column < expressions.size(); ++column) {
    for (size_t row = 0; row < x.size() / 3; ++row) {
      const double* at = &x[3 * row];
      const double expected = expressions[column].expected(at[0], at[1], at[2]);
      const double result = results[row * expressions.size() + column];
      if (IsSame(result, expected)) continue;
      ADD_FAILURE() << expressions[column].glsl << " is " << Hex(result) << ", not "
                    << Hex(expected) << ", for " << Hex(at[0]) << ", " << Hex(at[1]) << ", "
                    << Hex(at[2]);
      break;
    }
  }
}

double Modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest == 0 ? std::copysign(0, b) : (rest < 0) == (b < 0) ? rest : rest + b;
}

// C's fmin and fmax, but of two zeros they take the first.
double Min(double a, double b) { return std::isnan(a) ? b : std::min(a, b); }
double Max(double a, double b) { return std::isnan(a) ? b : std::max(a, b); }
double Clamp(double x, double low, double high) { return Min(Max(x, low), high); }

TEST_P(Emulated, ArithmeticIsAsOnTheCpu) {
  ExpectAsOnCpu(
      GetParam(),
      {CASE("-a", -a), CASE("a + b", a + b), CASE("a - b", a - b), CASE("a * b", a * b),
       CASE("a / b", a / b), CASE("sqrt(a)", std::sqrt(a)), CASE("fma(a, b, c)", std::fma(a, b, c)),
       CASE("rem(a, b)", std::fmod(a, b)), CASE("mod(a, b)", Modulo(a, b)),
       CASE("mix(a, b, c)", a * (1 - c) + b * c), CASE("(dvec3(a, b, c) * c).y", b * c)},
      "spirv_instruction(id = 140) double rem(double a, double b);");
}

TEST_P(Emulated, ComparisonsAreAsOnTheCpu) {
  std::string declarations;
  for (int opcode = 180; opcode <= 191; ++opcode) {
    const std::string number = std::to_string(opcode);
    declarations += "spirv_instruction(id = " + number + ") bool op";
    declarations += number + "(double, double);";
  }
  ExpectAsOnCpu(GetParam(),
                {CASE("op180(a, b)", a == b), CASE("op181(a, b)", a == b || std::isunordered(a, b)),
                 CASE("op182(a, b)", std::islessgreater(a, b)), CASE("op183(a, b)", a != b),
                 CASE("op184(a, b)", a < b), CASE("op185(a, b)", a < b || std::isunordered(a, b)),
                 CASE("op186(a, b)", a > b), CASE("op187(a, b)", a > b || std::isunordered(a, b)),
                 CASE("op188(a, b)", a <= b), CASE("op189(a, b)", a <= b || std::isunordered(a, b)),
                 CASE("op190(a, b)", a >= b), CASE("op191(a, b)", a >= b || std::isunordered(a, b)),
                 CASE("isnan(a)", std::isnan(a)), CASE("isinf(a)", std::isinf(a)),
                 CASE("lessThan(dvec2(a, b), dvec2(c)).y", b < c),
                 CASE("mix(dvec2(a, b), dvec2(c), bvec2(false, a < b)).y", a < b ? c : b)},
                declarations);
}

TEST_P(Emulated, RoundingAndLimitsAreAsOnTheCpu) {
  // Adding zero hides which zero NMin and NMax pick, which is free.
  ExpectAsOnCpu(
      GetParam(),
      {CASE("floor(a)", std::floor(a)), CASE("ceil(a)", std::ceil(a)),
       CASE("trunc(a)", std::trunc(a)), CASE("round(a)", std::round(a)),
       CASE("roundEven(a)", std::nearbyint(a)), CASE("fract(a)", a - std::floor(a)),
       CASE("abs(a)", std::fabs(a)),
       CASE("sign(a)", a > 0   ? 1
                       : a < 0 ? -1
                               : a),
       CASE("min(a, b)", Min(a, b)), CASE("max(a, b)", Max(a, b)),
       CASE("clamp(a, b, c)", Clamp(a, b, c)), CASE("step(a, b)", b < a ? 0 : 1),
       CASE("nmin(a, b) + 0.0lf", Min(a, b) + 0.0), CASE("nmax(a, b) + 0.0lf", Max(a, b) + 0.0),
       CASE("nclamp(a, -1.0lf, 2.0lf)", Clamp(a, -1, 2))},
      R"(spirv_instruction(set = "GLSL.std.450", id = 79) double nmin(double, double);
         spirv_instruction(set = "GLSL.std.450", id = 80) double nmax(double, double);
         spirv_instruction(set = "GLSL.std.450", id = 81) double nclamp(double, double, double);)");
}

uint32_t Low(double x) { return static_cast<uint32_t>(std::bit_cast<uint64_t>(x)); }
uint32_t High(double x) { return static_cast<uint32_t>(std::bit_cast<uint64_t>(x) >> 32); }
double Fraction(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

TEST_P(Emulated, PartsAndConversionsAreAsOnTheCpu) {
  ExpectAsOnCpu(
      GetParam(),
      {CASE("frexp(a, e)", Fraction(a)),
       CASE("double(e)", std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0),
       CASE("ldexp(a, int(low(b)) >> 20)", std::ldexp(a, static_cast<int32_t>(Low(b)) >> 20)),
       CASE("modf(a, d)", std::modf(a, &b)), CASE("d", std::trunc(a)),
       CASE("double(low(a))", Low(a)), CASE("double(int(high(a)))", static_cast<int32_t>(High(a))),
       CASE("packDouble2x32(uvec2(low(a), high(b)))",
            std::bit_cast<double>(uint64_t{High(b)} << 32 | Low(a))),
       CASE("double(abs(a) < 2e9lf ? int(a) : 0)",
            std::fabs(a) < 2e9 ? static_cast<int32_t>(a) : 0),
       CASE("double(abs(a) < 4e9lf ? uint(abs(a)) : 0)",
            std::fabs(a) < 4e9 ? static_cast<uint32_t>(std::fabs(a)) : 0),
       CASE("dvec2(vec2(dvec2(b, a))).y", static_cast<float>(a)),
       CASE("double(uintBitsToFloat(low(a)))", std::bit_cast<float>(Low(a))),
       CASE("fromWords(toWords(dvec2(a, b)).zwxy).x", b)},
      R"(uint low(double x) { return unpackDouble2x32(x).x; }
         uint high(double x) { return unpackDouble2x32(x).y; }
         spirv_instruction(id = 124) ivec4 toWords(dvec2);
         spirv_instruction(id = 124) dvec2 fromWords(ivec4);)");
}

// Rounded to nearest even, by letting an addition drop the bits that a half lacks.
double AsHalf(double x) {
  if (!(std::fabs(x) < 65520)) return x * kInfinity;
  const double shifter = std::ldexp(1.5, std::max(std::ilogb(x), -14) + 42);
  return std::copysign(x + shifter - shifter, x);
}

TEST_P(EmulatedWithInt64, ConvertsOtherWidths) {
  ExpectAsOnCpu(
      GetParam(),
      {CASE("double(doubleBitsToInt64(a))", std::bit_cast<int64_t>(a)),
       CASE("dvec2(doubleBitsToUint64(dvec2(b, a))).y", std::bit_cast<uint64_t>(a)),
       CASE("uint64BitsToDouble(abs(a) < 9e18lf ? uint64_t(int64_t(a)) : 0ul)",
            std::bit_cast<double>(std::fabs(a) < 9e18 ? static_cast<int64_t>(a) : 0)),
       CASE("double(abs(a) < 1.8e19lf ? uint64_t(abs(a)) : 0ul)",
            std::fabs(a) < 1.8e19 ? std::trunc(std::fabs(a)) : 0),
       CASE("double(abs(a) < 3e4lf ? int16_t(a) : int16_t(0))",
            std::fabs(a) < 3e4 ? static_cast<int16_t>(a) : 0),
       CASE("double(uint16_t(doubleBitsToUint64(a)))", static_cast<uint16_t>(Low(a))),
       CASE("double(int8_t(doubleBitsToUint64(a)))", static_cast<int8_t>(Low(a))),
       CASE("dvec2(f16vec2(dvec2(b, a))).y", AsHalf(a)),
       CASE("scale(a, doubleBitsToInt64(b) >> 20)",
            std::ldexp(a, static_cast<int>(
                              std::clamp<int64_t>(std::bit_cast<int64_t>(b) >> 20, -9999, 9999))))},
      R"(spirv_instruction(set = "GLSL.std.450", id = 53) double scale(double, int64_t);)");
}

TEST_P(Emulated, ComputedComponentsAreAsOnTheCpu) {
  ExpectAsOnCpu(GetParam(),
                {CASE("get(dvec3(a, b, c), index(a))", std::array{a, b, c}[Low(a) % 3]),
                 CASE("set(dvec3(a), c, index(a)).y", Low(a) % 3 == 1 ? c : a),
                 CASE("dvec4(dvec2(a, b).yx, dvec2(c)).wxyz.z", a)},
                R"(spirv_instruction(id = 77) double get(dvec3, uint);
                   spirv_instruction(id = 78) dvec3 set(dvec3, double, uint);
                   uint index(double x) { return unpackDouble2x32(x).x % 3; })");
}

// The specification leaves the order of these sums open, so drivers differ in the last bits.
void ExpectNear(const std::vector<double>& emulated, const std::vector<double>& native) {
  ASSERT_NE(native.back(), 0) << "the last output is not written";
  for (size_t i = 0; i < native.size(); ++i) {
    ASSERT_NEAR(emulated[i], native[i], 1e-14 * std::max(1.0, std::fabs(native[i]))) << i;
  }
}

std::vector<double> UnitValues(uint64_t seed) {
  Random random(seed);
  std::vector<double> values(16 * kGroupSize);
  for (double& x : values) x = random.Uniform(-1, 1);
  return values;
}

TEST_P(Emulated, VectorsAndMatricesAgreeWithNativeDoubles) {
  const Kernel kernel = {16, 4, R"(
      put(dmat2(arg4(0)) * arg4(4).xy); put(length(arg4(8).xy)); put(determinant(dmat2(arg4(12))));)"};
  const std::vector<double> inputs = UnitValues(1);
  ExpectNear(kernel.Run(GetParam(), {EmulateForMetal(kernel.Compile()).words}, inputs),
             kernel.Run(DriversWithDoubles()[0], {kernel.Compile()}, inputs));
}

// Drivers take a minute to compile all this. With constant operands the pass does the same
// operations itself, and only their results reach the driver.
TEST(Geometry, EveryFunctionAgreesWithNativeDoubles) {
  const std::string body = R"(
      put(length(a.x)); put(length(a)); put(distance(a.xyz, b.xyz)); put(dot(a, b));
      put(normalize(a)); put(cross(a.xyz, b.xyz)); put(faceforward(a, b, c));
      put(faceforward(a, b, -c)); put(reflect(a, b)); put(refract(a, b, 0.5lf));
      put(refract(a.xy, b.xy, 9.0lf)); put(smoothstep(-0.5lf, b.x + 2, a));
      put(inversesqrt(b.x + 2));
      dmat4 m = dmat4(a, b, c, d);
      dmat3x2 wide = dmat3x2(m);
      put(wide * a.xyz); put(a.xy * wide); put(wide * dmat2x3(b, c.xy)); put(m * m);
      put(outerProduct(a.xyz, b.xy)[1]); put(transpose(wide)[1]); put(dmat2(m) * c.x);
      m += dmat4(8);
      put(inverse(dmat2(m))); put(inverse(dmat3(m))); put(inverse(m)); put(determinant(dmat3(m)));
      put(determinant(m));)";
  constexpr size_t kOutputs = 100;
  const std::vector<double> values = UnitValues(2);
  std::ostringstream constants;
  constants << std::scientific << std::setprecision(17);
  for (size_t i = 0; i < 16; i += 4) {
    constants << "dvec4 " << "abcd"[i / 4] << " = dvec4(" << values[i] << "lf, " << values[i + 1]
              << "lf, " << values[i + 2] << "lf, " << values[i + 3] << "lf);";
  }
  const Kernel kernel = {16, kOutputs, constants.str() + body};
  Options options;
  options.optimizer_flags = {"-O"};
  const Spirv emulated = Emulate(kernel.Compile(), options).words;
  ASSERT_EQ(Disassemble(emulated).find("OpFunctionCall"), std::string::npos);
  ExpectNear(kernel.Run(SwiftShader(), {emulated}, values),
             kernel.Run(DriversWithDoubles()[0], {kernel.Compile()}, values));
}

TEST_P(Emulated, MathIsUnderOneUlp) {
  const std::vector<std::pair<std::string, std::string>> calls = {{"Exp", "exp(v).y"},
                                                                  {"Log", "log(x)"},
                                                                  {"Sin", "sin(x)"},
                                                                  {"Pow", "pow(x, y)"},
                                                                  {"Atan2", "atan(x, y)"}};
  for (const auto& [function, call] : calls) {
    const Kernel kernel = {
        2, 1, "double x = arg(0), y = arg(1); dvec2 v = dvec2(1, x); put(" + call + ");",
        "#include \"spirv-fix-f64/math.glsl\""};
    std::vector<Input> inputs = AllInputs(function, 500, 1);
    inputs.resize(inputs.size() + kGroupSize - inputs.size() % kGroupSize);
    std::vector<double> values;
    for (const Input& input : inputs) values.insert(values.end(), {input.x, input.y});
    const WorstCase worst =
        FindWorstCase(function, inputs,
                      kernel.Run(GetParam(), {EmulateForMetal(kernel.Compile()).words}, values));
    EXPECT_LT(worst.ulp, 1) << function << ": " << worst.Describe();
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
