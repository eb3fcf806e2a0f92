#include "tests/integers/emulation.h"

#include <stdexcept>

namespace spirv_fix_f64::test {
namespace {

std::vector<Driver> WithAndWithoutInt64() {
  std::vector<Driver> drivers = DriversWithDoubles();
  drivers.push_back(SwiftShader());
  return drivers;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, Integers, testing::ValuesIn(WithAndWithoutInt64()),
                         testing::PrintToStringParamName());

FixResult WithoutInt64(const Spirv& module, Options options) {
  options.emulate_i64 = true;
  FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  const std::string errors = ValidationErrors(result.words);
  if (!errors.empty()) throw std::runtime_error(errors);
  if (Disassemble(result.words).find("OpCapability Int64") != std::string::npos) {
    throw std::runtime_error("the result has Int64");
  }
  return result;
}

std::string IntegerRefusalOf(const Spirv& module) {
  Options options;
  options.emulate_i64 = true;
  return fix(module, options).error;
}

Spirv GlslWithInt64(const std::string& source, const std::string& stage,
                    const std::string& environment) {
  return CompileGlsl(R"(#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_scalar_block_layout : require
  )" + source,
                     stage, {"--target-env", environment});
}

Longs EdgeValues() {
  Longs values;
  for (const uint64_t x :
       Longs{0, 3, 1U << 31, 1UL << 32, 1UL << 48, 1UL << 63, 0xffffffffUL << 32, 0x1000001UL << 30,
             0x1000003UL << 38, 0x1000001UL << 39, 0x20000000000001UL << 9}) {
    values.insert(values.end(), {x - 1, x, x + 1, -x});
  }
  return values;
}

uint64_t RandomValue(Random& random) {
  uint64_t x = random.Bits();
  if (random.Below(2) == 0) {
    x = 0;
    for (int run = 0; run < 3; ++run) x ^= UINT64_MAX >> random.Below(64);
  }
  x >>= random.Below(2) == 0 ? 0 : random.Below(64);
  return random.Below(4) == 0 ? -x : x;
}

}  // namespace spirv_fix_f64::test
