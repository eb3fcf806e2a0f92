// Runs kernels that are too large to inline.
#pragma once

#include <cstdint>
#include <string>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {

// SwiftShader, and the newest driver with doubles.
class Looped : public testing::TestWithParam<Driver> {};
Driver NewestWithDoubles();

uint64_t SizeOf(const Spirv& module);
// With no loop, however large it is.
Spirv EmulateInline(const Spirv& module, Options options = {});
// Throws unless the result is valid, and less than half of that.
Spirv EmulateAsLoop(const Spirv& module, const Options& options = {});

// Defines `double ballast(double)`, whose one call makes any shader too large. It takes a number
// within 1 of zero to another, by sums and products that every driver rounds alike.
inline constexpr char kBallast[] = R"(
  double weigh(double x, double c) { precise double y = (x * x - c) * c + 0.01lf; return y; }
  #define WEIGH4(x, c) weigh(weigh(weigh(weigh(x, c), c + 0.01lf), c + 0.02lf), c + 0.03lf)
  double weigh16(double x) { return WEIGH4(WEIGH4(WEIGH4(WEIGH4(x, 0.9lf), 0.8lf), 0.7lf), 0.6lf); }
  double ballast(double x) { return weigh16(weigh16(weigh16(x) + x * 0.25lf) + x * 0.25lf); }
)";

}  // namespace spirv_fix_f64::test
