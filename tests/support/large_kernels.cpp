#include "tests/support/large_kernels.h"

#include <functional>
#include <iterator>
#include <sstream>
#include <string>

#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kVariables = 24;

// `step` writes a new value for `own`, from that and from two other variables.
using Step = std::function<void(std::ostream&, size_t index, const std::string& own,
                                const std::string& a, const std::string& b)>;

Spirv KernelOf(size_t steps, const Step& step) {
  Random random(1);
  const auto name = [](size_t index) { return "r" + std::to_string(index % kVariables); };
  std::ostringstream text;
  text << R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(local_size_x = 256) in;
    layout(binding = 0) readonly buffer In { dvec2 inputs[]; };
    layout(binding = 1) buffer Out { double outputs[]; };
    void main() {
      uint index = gl_GlobalInvocationID.x;
  )";
  for (size_t i = 0; i < kVariables; ++i) {
    text << "precise double " << name(i) << " = inputs[index ^ " << i / 2 << "][" << i % 2
         << "];\n";
  }
  for (size_t i = 0; i < steps; ++i) {
    const std::string a = name(random.Below(kVariables));
    text << name(i) << " = ";
    step(text, i, name(i), a, name(i + kVariables - 1));
    text << ";\n";
  }
  // Each step feeds the next, so none is dead.
  text << "outputs[index] = " << name(steps - 1) << "; }";
  return CompileGlsl(text.str());
}

}  // namespace

std::vector<double> LargeKernelInputs(size_t groups) {
  Random random(2);
  std::vector<double> inputs(2 * kLargeKernelGroup * groups);
  for (double& input : inputs) input = random.Fraction();
  return inputs;
}

Spirv KernelOfOperations(size_t operations) {
  Random random(3);
  return KernelOf(operations / 4,
                  [&](std::ostream& text, size_t, const auto& own, const auto& a, const auto& b) {
                    text << "1 - (" << own << " + " << a << " * " << b << ") * "
                         << random.Uniform(0.2, 0.5) << "lf";
                  });
}

Spirv KernelOfMathSites(size_t sites) {
  return KernelOf(
      sites, [](std::ostream& text, size_t index, const auto& own, const auto& a, const auto& b) {
        constexpr const char* kFunctions[] = {"pow",  "sin", "exp",  "atan", "cos",
                                              "tanh", "tan", "exp2", "asin", "sinh"};
        const size_t function = index % std::size(kFunctions);
        text << "(" << own << " + " << kFunctions[function] << "(" << b
             << (function == 0 ? ", " + a : "") << ")) * 0.25lf";
      });
}

}  // namespace spirv_fix_f64::test
