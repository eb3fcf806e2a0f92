// Every function that GLSL, HLSL, Slang and WGSL have for doubles, as their compilers emit it.
#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <spirv-tools/optimizer.hpp>

#include "ir/words.h"
#include "tests/conformance/conformance.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

using Reference = double (*)(double, double, double);

// Of the shaders' vectors u = (x, y, z) and v = (z, x, y).
double Dot(double x, double y, double z) { return x * z + y * x + z * y; }

double Refracted(double x, double y, double z) {
  const double length = std::hypot(x, y, z);
  const double cosine = Dot(x, y, z) / (length * length);
  return (x * x - (x * cosine + std::sqrt(1 - x * x * (1 - cosine * cosine))) * z) / length;
}

double Log10(double x) { return Truth("Log10", {x}).rounded(); }

double SmoothStep(double t) { return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t); }

const std::map<std::string, Reference> kExact = {
    {"abs", C(std::fabs(z))},
    {"ceil", C(std::ceil(z))},
    {"clamp", C(std::clamp(z, x, y))},
    {"copysign", C(std::copysign(y, z))},
    {"faceforward", C(Dot(x, y, z) < 0 ? x : -x)},
    {"fdim", C(std::fdim(y, z))},
    {"floor", C(std::floor(z))},
    {"fmod", C(std::fmod(z, x))},
    {"fract", C(z - std::floor(z))},
    {"frexp", C(std::ldexp(z, -1 - std::ilogb(z)))},
    {"isfinite", C(1)},
    {"isinf", C(0)},
    {"isnan", C(0)},
    {"ldexp", C(std::ldexp(x, static_cast<int>(z)))},
    {"matrixCompMult", C(y* y)},
    {"max", C(std::max(y, z))},
    {"max3", C(std::max(y, z))},
    {"median3", C(std::clamp(z, x, y))},
    {"min", C(std::min(y, z))},
    {"min3", C(std::min(x, z))},
    {"mod", C(std::fmod(z, x) + (z < 0 ? x : 0))},
    {"modf", C(z - std::trunc(z))},
    {"nextafter", C(std::nextafter(x, y))},
    {"outerProduct", C(x* z)},
    {"rcp", C(1 / y)},
    {"round", C(std::round(z))},
    {"roundEven", C(std::nearbyint(z))},
    {"saturate", C(std::clamp(z, 0.0, 1.0))},
    {"sign", C(std::copysign(1, z))},
    {"sqrt", C(std::sqrt(x))},
    {"step", C(z < y ? 0 : 1)},
    {"transpose", C(z)},
    {"trunc", C(std::trunc(z))},
};

// These take several roundings, in an order that the languages leave open.
const std::map<std::string, Reference> kFormulas = {
    {"cross", C(y* y - z * x)},
    {"determinant", C(20 * y - x * z)},
    {"distance", C(std::hypot(x - z, y - x, z - y))},
    {"dot", C(Dot(x, y, z))},
    {"exp10OfLog10", C(std::sqrt(y))},
    {"fma", C(std::fma(x, y, z))},
    {"inverse", C(20 / (20 * y - x * z))},
    {"length", C(std::hypot(x, y, z))},
    {"log10Product", C(Log10(x) * Log10(y))},
    {"log10Times", C(z* Log10(y) * 3)},
    {"mad", C(std::fma(x, y, z))},
    {"mix", C(y + (z - y) * x)},
    {"normalize", C(y / std::hypot(x, y, z))},
    {"overLog10", C(6 / Log10(y))},
    {"product", C(x* y + y * z)},
    {"reflect", C(x - 2 * Dot(x, y, z) * z)},
    {"refract", C(Refracted(x, y, z))},
    {"sincos", C(Truth("Sin", {x}).rounded() + Truth("Cos", {x}).rounded())},
    {"sinpiOfLog10", C(Truth("Sinpi", {Log10(y)}).rounded())},
    {"smoothstep", C(SmoothStep((z - x) / (y - x)))},
};

Truth TruthOf(std::string name, const Triple& in) {
  if (name == "inversesqrt") return {"Pow", {in.x, -0.5}};
  if (name == "pow" || name == "powr") return {"Pow", {in.y, in.z}};
  if (name == "atan2") return {"Atan2", {in.y, in.z}};
  if (name == "acosh") return {"Acosh", {in.y}};
  name[0] = static_cast<char>(std::toupper(name[0]));
  return {name, {in.x}};
}

bool IsRight(const std::string& name, const Triple& in, double result) {
  if (kExact.contains(name)) return result == kExact.at(name)(in.x, in.y, in.z);
  if (!kFormulas.contains(name)) return TruthOf(name, in).ErrorOf(result) < 1;
  // No term passes 2^11, so this allows for four roundings, and for no step in float.
  return std::fabs(result - kFormulas.at(name)(in.x, in.y, in.z)) <= 0x1p-41;
}

// Within the domain of every function. The instructions' own tests have the hard operands.
const std::vector<Triple>& Inputs() {
  static const std::vector<Triple> kInputs = [] {
    Random random(11);
    std::vector<Triple> inputs(256);
    for (Triple& in : inputs)
      in = {random.Uniform(0.05, 0.95), random.Uniform(1.1, 8), random.Uniform(-8, 8)};
    return inputs;
  }();
  return kInputs;
}

void ExpectRight(const std::string& name, const std::vector<double>& results) {
  for (size_t i = 0; i < results.size(); ++i) {
    ASSERT_TRUE(IsRight(name, Inputs()[i], results[i]))
        << name << " at " << Describe(Inputs()[i]) << " is " << testing::PrintToString(results[i]);
  }
}

std::string Source(const std::string& language) {
  return ReadFile(SourcePath("test_shaders/intrinsics/intrinsics." + language));
}

std::vector<std::string> NamesIn(const std::string& source) {
  const std::regex pattern(R"(\bof_(\w+))");
  std::vector<std::string> names(
      std::sregex_token_iterator(source.begin(), source.end(), pattern, 1),
      std::sregex_token_iterator());
  EXPECT_GE(names.size(), 50U);
  return names;
}

// A driver would compile the code of all the others too.
Spirv OnlyEntryPoint(const Spirv& module, const std::string& name) {
  Spirv kept(module.begin(), module.begin() + kHeaderWords);
  uint32_t function = 0;
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    if (opcode == spv::Op::OpEntryPoint) {
      if (LiteralString(words.subspan(3)) != name) return;
      function = words[2];
    }
    if (opcode == spv::Op::OpExecutionMode && words[1] != function) return;
    kept.insert(kept.end(), words.begin(), words.end());
  });
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass());
  optimizer.RegisterPass(spvtools::CreateTrimCapabilitiesPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv alone;
  EXPECT_TRUE(optimizer.Run(kept.data(), kept.size(), &alone, options));
  return alone;
}

TEST_P(Conformance, EveryIntrinsicOfGlsl) {
  const std::string source = Source("glsl");
  for (const std::string& name : NamesIn(source)) {
    ExpectRight(name, Run(CompileGlsl(source, "comp", {"-DSELECTED=of_" + name}), Inputs()));
  }
}

TEST_P(Conformance, EveryIntrinsicOfHlsl) {
  const std::string source = Source("hlsl");
  for (const std::string& name : NamesIn(source.substr(0, source.rfind("#ifdef __SLANG__")))) {
    ExpectRight(name,
                Run(CompileGlsl(source, "comp", {"-D", "-e", "of_" + name, "-Od"}), Inputs()));
  }
}

TEST_P(Conformance, EveryIntrinsicOfSlang) {
  const Spirv module = LoadShader(SourcePath("test_shaders/intrinsics/slang.spv"));
  for (const std::string& name : NamesIn(Source("hlsl"))) {
    // Slang computes these with 64-bit integers, which SwiftShader lacks.
    if ((name == "copysign" || name == "nextafter") && !HasDoubles()) continue;
    ExpectRight(name, Run(OnlyEntryPoint(module, "of_" + name), Inputs()));
  }
}

TEST_P(Conformance, EveryIntrinsicOfWgsl) {
  const Spirv module = LoadShader(SourcePath("test_shaders/intrinsics/naga.spv"));
  for (const std::string& name : NamesIn(Source("wgsl"))) {
    ExpectRight(name, Run(OnlyEntryPoint(module, "of_" + name), Inputs()));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
