// Seeded random programs, with branches and loops, on the CPU, on native doubles and emulated.
#include "tests/support/random.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "tests/emulate/emulation.h"
#include "tests/softfloat/cases.h"

namespace spirv_fix_f64::test {
namespace {

constexpr int kVectors = 3;
constexpr int kRegisters = 4 * kVectors;
constexpr int kPrograms = 6;
constexpr int kRuns = 16 * kGroupSize;

struct Machine {
  // Vulkan lets a driver's own doubles flush subnormals, and go astray at infinities and NaN.
  double Note(double x) {
    is_portable &= x == 0 || std::isnormal(x);
    return x;
  }

  std::array<double, kRegisters> registers;
  bool is_portable = true;
};

// A piece of GLSL, and the same in C++.
template <class Result>
struct Code {
  std::string glsl;
  std::function<Result(Machine&)> run;
};

class Generator {
 public:
  // Without `exact_only` it also uses what drivers split, approximate or get wrong.
  Generator(uint64_t seed, bool exact_only) : random_(seed), exact_only_(exact_only) {}

  Code<void> Block(int statements, int depth) {
    Code<void> block = {"", [](Machine&) {}};
    for (int i = 0; i < statements; ++i) {
      const Code<void> next = Statement(depth);
      block = {block.glsl + next.glsl + "\n", [before = block.run, next](Machine& m) {
                 before(m);
                 next.run(m);
               }};
    }
    return block;
  }

 private:
  int Below(int limit) { return static_cast<int>(random_.Below(limit)); }
  static std::string Vector(int index) { return "r" + std::to_string(index); }
  static std::string Register(int index) { return Vector(index / 4) + "." + "xyzw"[index % 4]; }

  Code<double> Scalar(int depth) {
    if (depth == 0) {
      const int index = Below(kRegisters);
      return {Register(index), [=](Machine& m) { return m.registers[index]; }};
    }
    struct Operation {
      const char* glsl;
      double (*run)(double, double, double);
    };
    static constexpr int kExact = 10;
    static constexpr Operation kOperations[] = {
        {"(A + B)", [](double a, double b, double) { return a + b; }},
        {"(A - B)", [](double a, double b, double) { return a - b; }},
        {"(A * B)", [](double a, double b, double) { return a * b; }},
        {"(A * 0.7lf)", [](double a, double, double) { return a * 0.7; }},
        {"(1.1lf - A)", [](double a, double, double) { return 1.1 - a; }},
        {"(-abs(A))", [](double a, double, double) { return -std::fabs(a); }},
        {"(floor(A) + 0.3lf)", [](double a, double, double) { return std::floor(a) + 0.3; }},
        {"(min(A, B) + 0.1lf)",
         [](double a, double b, double) { return (std::isnan(a) ? b : std::min(a, b)) + 0.1; }},
        {"(A < B ? C : 2.5lf)", [](double a, double b, double c) { return a < b ? c : 2.5; }},
        {"sqrt(abs(A))", [](double a, double, double) { return std::sqrt(std::fabs(a)); }},
        {"(roundEven(A) + 0.3lf)",
         [](double a, double, double) { return std::nearbyint(a) + 0.3; }},
        {"(A / B)", [](double a, double b, double) { return a / b; }},
        {"fma(A, B, C)", [](double a, double b, double c) { return std::fma(a, b, c); }},
        {"double(float(A))",
         [](double a, double, double) -> double { return static_cast<float>(a); }},
    };
    const Operation operation = kOperations[Below(exact_only_ ? kExact : std::size(kOperations))];
    const std::array operands = {Scalar(depth - 1), Scalar(Below(depth)), Scalar(0)};
    std::string glsl;
    for (const char c : std::string(operation.glsl)) {
      glsl += c >= 'A' && c <= 'C' ? operands[c - 'A'].glsl : std::string(1, c);
    }
    return {
        glsl, [=](Machine& m) {
          return m.Note(operation.run(operands[0].run(m), operands[1].run(m), operands[2].run(m)));
        }};
  }

  Code<void> Statement(int depth) {
    const int kind = Below(depth == 0 ? 4 : 6);
    const int index = Below(kRegisters);
    const Code<double> value = Scalar(1 + Below(2));
    if (kind < 2) {
      return {Register(index) + " = " + value.glsl + ";",
              [=](Machine& m) { m.registers[index] = value.run(m); }};
    }
    const int to = index / 4;
    const int from = Below(kVectors);
    if (kind == 2) {
      return {Vector(to) + ".zx = " + Vector(from) + ".yw * " + value.glsl + ";", [=](Machine& m) {
                const double scale = value.run(m);
                m.registers[4 * to + 2] = m.Note(m.registers[4 * from + 1] * scale);
                m.registers[4 * to] = m.Note(m.registers[4 * from + 3] * scale);
              }};
    }
    if (kind == 3) {
      return {Vector(to) + "[" + Register(index) + " < 0 ? 1 : 3] = " + value.glsl + ";",
              [=](Machine& m) {
                m.registers[4 * to + (m.registers[index] < 0 ? 1 : 3)] = value.run(m);
              }};
    }
    const Code<void> body = Block(2, depth - 1);
    const std::string condition = value.glsl + " >= " + Register(index);
    const auto holds = [=](Machine& m) { return value.run(m) >= m.registers[index]; };
    if (kind == 4) {
      const Code<void> other = Block(1, depth - 1);
      return {"if (" + condition + ") {\n" + body.glsl + "} else {\n" + other.glsl + "}",
              [=](Machine& m) { (holds(m) ? body : other).run(m); }};
    }
    return {"for (int i = 0; i < 5; ++i) {\n" + body.glsl + "if (" + condition + ") break; }",
            [=](Machine& m) {
              for (int i = 0; i < 5; ++i) {
                body.run(m);
                if (holds(m)) break;
              }
            }};
  }

  Random random_;
  bool exact_only_;
};

Kernel KernelOf(const Code<void>& program) {
  return {kRegisters, kRegisters,
          "precise dvec4 r0 = arg4(0), r1 = arg4(4), r2 = arg4(8);\n" + program.glsl +
              "put(r0); put(r1); put(r2);"};
}

TEST_P(Emulated, RandomProgramsAreAsOnTheCpuAndOnNativeDoubles) {
  Cases cases;
  int native_runs = 0;
  for (int seed = 0; seed < kPrograms; ++seed) {
    const bool exact_only = seed % 2 == 0;
    const Code<void> program = Generator(seed, exact_only).Block(6, 1);
    SCOPED_TRACE(program.glsl);
    const Kernel kernel = KernelOf(program);
    std::vector<double> inputs;
    std::vector<double> expected;
    std::vector<bool> is_portable;
    for (int run = 0; run < kRuns; ++run) {
      Machine machine = {};
      for (double& x : machine.registers)
        x = machine.Note(run % 2 == 0 ? cases.Around(0, 5) : cases.Any());
      inputs.insert(inputs.end(), machine.registers.begin(), machine.registers.end());
      program.run(machine);
      expected.insert(expected.end(), machine.registers.begin(), machine.registers.end());
      is_portable.push_back(machine.is_portable);
    }

    // The optimizer turns variables into phis and composite insertions.
    const Spirv module = kernel.Compile();
    Options options;
    if (seed % 3 != 0) options.optimizer_flags = {"-O"};
    const auto emulated = kernel.Run(GetParam(), {Emulate(module, options).words}, inputs);
    ASSERT_TRUE(AreSame(emulated, expected));

    if (!exact_only || !Open(GetParam()).features().shaderFloat64) continue;
    const std::vector<double> native = kernel.Run(GetParam(), {module}, inputs);
    for (size_t i = 0; i < native.size(); ++i) {
      if (!is_portable[i / kRegisters]) continue;
      ASSERT_PRED2(IsSame, emulated[i], native[i]) << "value " << i;
      ++native_runs;
    }
  }
  if (Open(GetParam()).features().shaderFloat64) {
    EXPECT_GT(native_runs, kRuns * kRegisters);
  }
}

TEST(RandomPrograms, WithMathAreValidInEveryModeAndAlikeInlineAndOutlined) {
  Cases cases;
  std::vector<double> inputs(kRuns * kRegisters);
  for (double& x : inputs) x = cases.Around(0, 5);
  for (int seed = 100; seed < 100 + kPrograms; ++seed) {
    Kernel kernel = KernelOf(Generator(seed, /*exact_only=*/true).Block(5, 2));
    kernel.declarations = R"(
      #include "spirv-fix-f64/math.glsl"
      #define floor sin
      #define min atan
      #define sqrt log)";
    SCOPED_TRACE(kernel.body);
    const Spirv module = kernel.Compile();
    Emulate(module);

    Options outlined;
    outlined.outline = true;
    std::vector<std::vector<double>> results;
    for (const Options& options : {Options(), outlined}) {
      const FixResult fixed = fix(module, options);
      ASSERT_TRUE(fixed.changed) << fixed.error;
      EXPECT_EQ(ValidationErrors(fixed.words), "");
      EXPECT_FALSE(fix(fixed.words).changed);
      if (seed % 3 == 0) results.push_back(kernel.Run(Lavapipe(), {fixed.words}, inputs));
    }
    if (!results.empty()) {
      EXPECT_TRUE(AreSame(results[0], results[1]));
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
