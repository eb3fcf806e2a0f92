// Runs kernels of three doubles as the tool fixes them by default, on every driver.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/support/drivers.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

struct Triple {
  double x = 0;
  double y = 0;
  double z = 0;
};

// An expression of C over x, y and z, as a function.
#define C(expression)                                                                             \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { \
    return expression;                                                                            \
  }

// GLSL that has the doubles x, y and z, and sets the double r.
Spirv KernelOf(const std::string& statements, const std::string& declarations = "");

// Throws unless the result is valid and a second run leaves it alone.
Spirv Fixed(const Spirv& module, const Options& options = {});

std::vector<double> Results(const Driver& driver, const Spirv& kernel, std::vector<Triple> inputs);

// Special values in pairs, then bit patterns, ordinary numbers, and those near whole numbers, near
// halves and near the middle between two floats.
const std::vector<Triple>& HardTriples();

// Equal bits, or both NaN.
bool IsSame(double a, double b);
bool IsSubnormal(double x);
std::string Describe(const Triple& input);

// The drivers with doubles, and SwiftShader, where the tests emulate.
class Conformance : public testing::TestWithParam<Driver> {
 protected:
  static bool HasDoubles() { return GetParam().name != "SwiftShader"; }
  static bool FlushesSubnormals();
  // The name of --device for it.
  static std::string OwnDevice();
  static void ExpectEachInstruction(const Options& options);
  static std::vector<double> Run(const Spirv& module, const std::vector<Triple>& inputs,
                                 Options options = {});
};

}  // namespace spirv_fix_f64::test
