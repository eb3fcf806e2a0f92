// Emulates modules, and runs them beside the CPU or a driver's own doubles.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/support/drivers.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// Throws unless the result is valid for Vulkan, has no doubles, and has no capability of its own.
FixResult Emulate(const Spirv& module, Options options = {});
// Also has SPIRV-Cross write Metal for it.
FixResult EmulateForMetal(const Spirv& module);
// Empty if the module is emulated.
std::string RefusalOf(const Spirv& module);

// SwiftShader and DriversWithDoubles().
std::vector<Driver> AllDrivers();
class Emulated : public testing::TestWithParam<Driver> {};
class EmulatedWithInt64 : public testing::TestWithParam<Driver> {};

// `source` follows #version and the extensions that need no capability unless they are used.
Spirv Glsl(const std::string& source, const std::string& stage = "comp",
           const std::vector<std::string>& flags = {});

// A kernel whose invocations each read `inputs` doubles with arg(i), and write `outputs` of them
// with put(), which takes scalars, vectors, square matrices and booleans.
struct Kernel {
  Spirv Compile(const std::vector<std::string>& flags = {}) const;
  std::vector<double> Run(const Driver& driver, const Shader& shader,
                          const std::vector<double>& values) const;

  size_t inputs = 1;
  size_t outputs = 1;
  std::string body;
  std::string declarations = {};
};
inline constexpr uint32_t kGroupSize = 32;

// Equal bits, or both NaN.
bool IsSame(double a, double b);
std::string Hex(double x);
testing::AssertionResult AreSame(const std::vector<double>& actual,
                                 const std::vector<double>& expected);

}  // namespace spirv_fix_f64::test
