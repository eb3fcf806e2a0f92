// Seeded random programs over the operations on doubles, against the CPU, bit for bit.
#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/conformance/conformance.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

constexpr int kPrograms = 24;
constexpr size_t kSteps = 14;

struct Operation {
  // @, # and $ stand for the operands.
  std::string glsl;
  std::function<double(double, double, double)> compute;
  // The driver's own add or multiply, which may be fused, or flush a subnormal.
  enum { kOther, kSum, kProduct } kind = kOther;
};

double Bounded(double x, double limit) { return std::fabs(x) < limit ? x : 7; }

const Operation kOperations[] = {
    {"@ + #", C(x + y), Operation::kSum},
    {"@ - #", C(x - y), Operation::kSum},
    {"@ + 0.1lf", C(x + 0.1), Operation::kSum},
    {"(@ + #) - @", C((x + y) - x), Operation::kSum},
    {"@ * #", C(x* y), Operation::kProduct},
    {"@ * 1.7lf", C(x * 1.7), Operation::kProduct},
    {"@ / #", C(x / y)},
    {"@ / 49", C(x / 49)},
    {"sqrt(abs(@))", C(std::sqrt(std::fabs(x)))},
    {"mod(abs(@), abs(#))", C(std::fmod(std::fabs(x), std::fabs(y)))},
    {"trunc(@)", C(std::trunc(x))},
    {"floor(@)", C(std::floor(x))},
    {"ceil(@)", C(std::ceil(x))},
    {"round(@)", C(std::round(x))},
    {"roundEven(@)", C(std::nearbyint(x))},
    {"fract(@)", C(x - std::floor(x))},
    {"ldexp(@, -30)", C(std::ldexp(x, -30))},
    {"frexp(@, n)", C(std::isfinite(x) && x != 0 ? std::ldexp(x, -std::ilogb(x) - 1) : x)},
    {"min(@, #)", C(y < x || std::isnan(x) ? y : x)},
    {"max(@, #)", C(x < y || std::isnan(x) ? y : x)},
    {"@ < # ? $ : @", C(x < y ? z : x)},
    {"double(float(@))", C(static_cast<float>(x))},
    {"double(int(abs(@) < 1e9lf ? @ : 7))", C(static_cast<int>(Bounded(x, 1e9)))},
};

struct Step {
  const Operation* operation;
  size_t operands[3];
};

// Values 0 to 2 are the inputs. No sum takes a product, since the two may be fused.
std::vector<Step> DrawProgram(Random& random) {
  std::vector<Step> steps;
  while (steps.size() < kSteps) {
    Step step = {&kOperations[random.Below(std::size(kOperations))], {}};
    const size_t values = steps.size() + 3;
    for (size_t& operand : step.operands)
      operand = values - 1 - random.Below(std::min<size_t>(values, 6));
    const auto is_product = [&](size_t value) {
      return value >= 3 && steps[value - 3].operation->kind == Operation::kProduct;
    };
    if (step.operation->kind != Operation::kSum ||
        std::ranges::none_of(step.operands, is_product)) {
      steps.push_back(step);
    }
  }
  return steps;
}

// z says which value to give, so that every one is compared.
std::string GlslOf(const std::vector<Step>& steps) {
  std::string text = "int n; double v0 = x, v1 = y, v2 = inputs[3 * (index ^ 1)]; r = 0;\n";
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string name = "v" + std::to_string(i + 3);
    text += "double " + name + " = ";
    for (const char letter : steps[i].operation->glsl) {
      const size_t operand = std::string_view("@#$").find(letter);
      text +=
          operand > 2 ? std::string(1, letter) : "v" + std::to_string(steps[i].operands[operand]);
    }
    text += "; if (z == " + std::to_string(i + 1) + ") r = " + name + ";\n";
  }
  return text;
}

TEST_P(Conformance, RandomProgramsMatchTheCpu) {
  const bool flushes = FlushesSubnormals();
  std::vector<Triple> inputs(HardTriples().end() - 4096, HardTriples().end());
  inputs.insert(inputs.end(), HardTriples().begin(), HardTriples().begin() + 3200);
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i].z = static_cast<double>(i / 7 % kSteps + 1);
  Random random(20);
  for (int program = 0; program < kPrograms; ++program) {
    const std::vector<Step> steps = DrawProgram(random);
    const std::vector<double> results = Run(KernelOf(GlslOf(steps)), inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      std::vector<double> values = {inputs[i].x, inputs[i].y, inputs[i ^ 1].x};
      bool may_flush = false;
      for (const auto& [operation, at] : std::span(steps).first(static_cast<size_t>(inputs[i].z))) {
        const double a = values[at[0]];
        const double b = values[at[1]];
        values.push_back(operation->compute(a, b, values[at[2]]));
        may_flush |= operation->kind != Operation::kOther &&
                     std::ranges::any_of(std::array{a, b, a + b, values.back()}, IsSubnormal);
      }
      if (flushes && may_flush) continue;
      ASSERT_PRED2(IsSame, results[i], values.back())
          << Describe(inputs[i]) << ", " << std::hexfloat << values[2] << "\n"
          << GlslOf(steps);
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
