#include "tests/emulate/emulation.h"

#include <bit>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "tests/support/compile_once.h"

namespace spirv_fix_f64::test {

INSTANTIATE_TEST_SUITE_P(, Emulated, testing::ValuesIn(AllDrivers()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, EmulatedWithInt64, testing::ValuesIn(DriversWithDoubles()),
                         testing::PrintToStringParamName());

FixResult Emulate(const Spirv& module, Options options) {
  options.emulate_f64 = true;
  FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  const std::string errors = ValidationErrors(result.words, options.target_env);
  if (!errors.empty()) throw std::runtime_error(errors);
  const std::string before = Disassemble(module);
  std::istringstream after(Disassemble(result.words));
  for (std::string line; std::getline(after, line);) {
    const size_t start = line.find("OpCapability");
    if (start != std::string::npos &&
        (line.find("Float64") != std::string::npos ||
         before.find(line.substr(start) + "\n") == std::string::npos)) {
      throw std::runtime_error("the result has " + line);
    }
  }
  return result;
}

FixResult EmulateForMetal(const Spirv& module) {
  Options options;
  options.msl.emplace();
  return Emulate(module, options);
}

std::string RefusalOf(const Spirv& module) {
  Options options;
  options.emulate_f64 = true;
  return fix(module, options).error;
}

std::vector<Driver> AllDrivers() {
  std::vector<Driver> drivers = DriversWithDoubles();
  drivers.push_back(SwiftShader());
  return drivers;
}

Spirv Glsl(const std::string& source, const std::string& stage,
           const std::vector<std::string>& flags) {
  return CompileOnce(R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #extension GL_EXT_spirv_intrinsics : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
  )" + source,
                     stage, flags);
}

Spirv Kernel::Compile(const std::vector<std::string>& flags) const {
  return Glsl(declarations + "\nconst uint kInputs = " + std::to_string(inputs) +
                  ", kOutputs = " + std::to_string(outputs) +
                  ";\nlayout(local_size_x = " + std::to_string(kGroupSize) + R"() in;
    layout(binding = 0) readonly buffer In { double inputs[]; };
    layout(binding = 1) buffer Out { double outputs[]; };
    uint next;
    double arg(uint i) { return inputs[gl_GlobalInvocationID.x * kInputs + i]; }
    dvec4 arg4(uint i) { return dvec4(arg(i), arg(i + 1), arg(i + 2), arg(i + 3)); }
    void put(double x) { outputs[next++] = x; }
    void put(bool x) { put(x ? 1.0lf : 0.0lf); }
    void put(dvec2 x) { put(x.x); put(x.y); }
    void put(dvec3 x) { put(x.xy); put(x.z); }
    void put(dvec4 x) { put(x.xyz); put(x.w); }
    void put(dmat2 m) { put(m[0]); put(m[1]); }
    void put(dmat3 m) { put(m[0]); put(m[1]); put(m[2]); }
    void put(dmat4 m) { put(m[0]); put(m[1]); put(m[2]); put(m[3]); }
    void main() {
      next = gl_GlobalInvocationID.x * kOutputs;
  )" + body + "}",
              "comp", flags);
}

std::vector<double> Kernel::Run(const Driver& driver, const Shader& shader,
                                const std::vector<double>& values) const {
  const size_t count = values.size() / inputs;
  if (count % kGroupSize != 0) throw std::logic_error("the inputs must fill whole workgroups");
  const Device& device = Open(driver);
  const Buffer in(device, values);
  const Buffer out(device, count * outputs * sizeof(double));
  ComputePipeline(device, shader).Run({.buffers = Bind(in, out)}, count / kGroupSize);
  return out.Read<double>();
}

bool IsSame(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

std::string Hex(double x) {
  std::ostringstream text;
  text << std::hexfloat << x;
  return text.str();
}

testing::AssertionResult AreSame(const std::vector<double>& actual,
                                 const std::vector<double>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    if (IsSame(actual[i], expected[i])) continue;
    return testing::AssertionFailure()
           << "value " << i << " is " << Hex(actual[i]) << ", not " << Hex(expected[i]);
  }
  return testing::AssertionSuccess();
}

}  // namespace spirv_fix_f64::test
