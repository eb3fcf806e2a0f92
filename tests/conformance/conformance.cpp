#include "tests/conformance/conformance.h"

#include <bit>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "tests/support/pipeline.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kGroupSize = 64;

std::vector<Driver> AllDrivers() {
  std::vector<Driver> drivers = DriversWithDoubles();
  drivers.push_back(SwiftShader());
  return drivers;
}

double Neighbour(Random& random, double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) + random.Below(3) - 1);
}

double Scaled(Random& random, int most) {
  const double fraction = random.Uniform(-2, 2);
  return std::ldexp(fraction, static_cast<int>(random.Below(2 * most + 1)) - most);
}

double Draw(Random& random, size_t kind) {
  switch (kind) {
    case 0:
      return std::bit_cast<double>(random.Bits());
    case 1:
      return Scaled(random, 4);
    case 2:
      return Scaled(random, 70);
    case 3:
      return Neighbour(random, std::round(Scaled(random, 55)) / 2 + 8);
    case 4:
      return std::round(Scaled(random, 7));
    default: {
      // Halfway between two floats, or between two halves.
      const int kept = random.Below(2) == 0 ? 24 : 11;
      const uint64_t half = uint64_t{1} << (52 - kept);
      const auto bits = std::bit_cast<uint64_t>(Scaled(random, kept == 24 ? 152 : 26));
      return Neighbour(random, std::bit_cast<double>((bits & ~(2 * half - 1)) | half));
    }
  }
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(AllDrivers()),
                         testing::PrintToStringParamName());

Spirv KernelOf(const std::string& statements, const std::string& declarations) {
  return CompileGlsl(R"(#version 460
    #extension GL_GOOGLE_include_directive : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #include "spirv-fix-f64/math.glsl"
    )" + declarations +
                     R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer In { double inputs[]; };
    layout(binding = 1) buffer Out { double outputs[]; };
    void main() {
      const uint index = gl_GlobalInvocationID.x;
      double x = inputs[3 * index], y = inputs[3 * index + 1], z = inputs[3 * index + 2], r;
    )" + statements + "\noutputs[index] = r; }");
}

Spirv Fixed(const Spirv& module, const Options& options) {
  const FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  const std::string errors = ValidationErrors(result.words);
  if (!errors.empty()) throw std::runtime_error(errors);
  if (fix(result.words, options).words != result.words) {
    throw std::runtime_error("a second run changes the module");
  }
  return result.words;
}

std::vector<double> Results(const Driver& driver, const Spirv& kernel, std::vector<Triple> inputs) {
  const size_t count = inputs.size();
  const size_t groups = (count + kGroupSize - 1) / kGroupSize;
  inputs.resize(groups * kGroupSize);
  std::vector<double> results = RunCompute<double>(driver, kernel, inputs, inputs.size(), groups);
  results.resize(count);
  return results;
}

const std::vector<Triple>& HardTriples() {
  static const std::vector<Triple> kTriples = [] {
    using Limits = std::numeric_limits<double>;
    std::vector<double> specials = {NAN};
    for (const double magnitude : {0.0,           Limits::denorm_min(),
                                   0x1.8p-1040,   Limits::min(),
                                   1e-300,        1e-40,
                                   1e-10,         0.1,
                                   0.5,           0.5 - 0x1p-54,
                                   1 - 0x1p-53,   1.0,
                                   1.5,           2.5,
                                   3.9,           49.0,
                                   20000000.75,   1700000000.75,
                                   0x1p31,        0x1p52 - 0.5,
                                   0x1p52 + 1,    0x1p53,
                                   0x1p63,        1e20,
                                   1e300,         0x1.8p1022,
                                   Limits::max(), Limits::infinity()}) {
      specials.insert(specials.end(), {magnitude, -magnitude});
    }
    Random random(10);
    std::vector<Triple> triples;
    for (const double x : specials) {
      for (const double y : specials)
        triples.push_back({x, y, specials[random.Below(specials.size())]});
    }
    for (size_t i = 0; i < 24'000; ++i) {
      triples.push_back({Draw(random, i % 6), Draw(random, i % 12 < 6 ? i % 6 : random.Below(6)),
                         Draw(random, i % 6)});
    }
    return triples;
  }();
  return kTriples;
}

bool IsSame(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

bool IsSubnormal(double x) { return std::fpclassify(x) == FP_SUBNORMAL; }

std::string Describe(const Triple& input) {
  std::ostringstream text;
  text << std::hexfloat << input.x << ", " << input.y << ", " << input.z;
  return text.str();
}

std::string Conformance::OwnDevice() {
  constexpr uint32_t kNvidia = 0x10DE;
  return Open(GetParam()).properties().vendorID == kNvidia ? "nvidia" : "lavapipe";
}

bool Conformance::FlushesSubnormals() {
  static const Spirv kProduct = KernelOf("r = x * y;");
  return Run(kProduct, {{0x1p-1000, 0x1p-50}})[0] == 0;
}

std::vector<double> Conformance::Run(const Spirv& module, const std::vector<Triple>& inputs,
                                     Options options) {
  options.emulate_f64 |= !HasDoubles();
  return Results(GetParam(), Fixed(module, options), inputs);
}

}  // namespace spirv_fix_f64::test
