// Seeded numbers that are the same under every compiler and standard library.
//
// The standard fixes what std::mt19937_64 returns, but not what a distribution makes of it. Nor
// does it fix the order of a call's arguments or of most operands, and GCC and Clang differ. So
// give each draw a statement of its own, or a place in a braced list, which is evaluated from left
// to right.
#pragma once

#include <cstdint>
#include <random>

namespace spirv_fix_f64::test {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }
  uint64_t Below(uint64_t limit) { return Bits() % limit; }
  // A multiple of 2^-53 in [0, 1).
  double Fraction() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }
  double Uniform(double low, double high) { return low + (high - low) * Fraction(); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace spirv_fix_f64::test
