// Seeded operands with the structure that breaks software floating point: long runs of equal
// bits, neighbouring exponents, and both ends of the range.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>

#include "numerics/softfloat/soft_double.h"
#include "numerics/value/host.h"
#include "tests/support/random.h"

namespace spirv_fix_f64 {

#ifdef ON_WORDS_ALONE
inline constexpr Arithmetic kArithmetic = {.has_int64 = false};
#else
inline constexpr Arithmetic kArithmetic = {};
#endif
using Cpu = Host<kArithmetic>;
using Soft = SoftDouble<Cpu>;

inline double Native(Soft x) {
  return std::bit_cast<double>(uint64_t{x.high.storage()} << 32 | x.low.storage());
}
inline double Native(Bool<Soft> x) { return x.storage() ? 1 : 0; }
inline double Native(Int<Soft> x) { return x.storage(); }
inline double Native(double x) { return x; }

// Bit for bit, but for the payload of a NaN.
void ExpectSame(auto actual, double expected, std::initializer_list<double> operands) {
  const double value = Native(actual);
  if (std::bit_cast<uint64_t>(value) == std::bit_cast<uint64_t>(expected)) return;
  if (std::isnan(value) && std::isnan(expected)) return;
  std::ostringstream text;
  text << std::hexfloat << "got " << value << ", not " << expected << ", for";
  for (const double operand : operands) text << ' ' << operand;
  ADD_FAILURE() << text.str();
}

class Cases {
 public:
  int Between(int least, int most) {
    return least + static_cast<int>(random_.Below(most - least + 1));
  }

  uint64_t Pattern() {
    switch (Between(0, 5)) {
      case 0:
        return Runs(2);
      case 1:
        return Runs(5);
      case 2: {
        const uint64_t bits = random_.Bits();
        return bits & ~Runs(1);
      }
      case 3: {
        const uint64_t bits = random_.Bits();
        return bits | Runs(1);
      }
      case 4:
        return static_cast<uint64_t>(Between(-2, 2));
      default:
        return random_.Bits();
    }
  }

  // With about this unbiased exponent, kept within the format.
  double Around(int exponent, int spread) {
    const uint64_t field = std::clamp(exponent + 1023 + Between(-spread, spread), 0, 2047);
    const uint64_t sign = SignBit();
    return std::bit_cast<double>(sign | field << 52 | Pattern() << 12 >> 12);
  }

  double Any() {
    constexpr std::array kEdges = {-1023, -959, -511, -149, -126, -24, -14, 0,
                                   15,    31,   52,   63,   127,  511, 1024};
    if (Between(0, 1) == 0) return Around(0, Between(0, 1) == 0 ? 60 : 1100);
    return Around(kEdges[Between(0, kEdges.size() - 1)], 2);
  }

  // A second operand whose sum, product or quotient with x is delicate.
  double PartnerOf(double x) {
    const auto bits = std::bit_cast<uint64_t>(x);
    const int exponent = static_cast<int>(bits >> 52 & 2047) - 1023;
    const int edge = Between(0, 1) == 0 ? 1023 : Between(-1076, -1022);
    switch (Between(0, 5)) {
      case 0: {
        const uint64_t pattern = Pattern();
        const uint64_t neighbour = bits + (pattern >> Between(10, 63));
        return std::bit_cast<double>(neighbour ^ SignBit());
      }
      case 1:
        return Around(exponent, Between(0, 1) == 0 ? 2 : 130);
      case 2:
        return Around(edge - exponent, 1);
      case 3:
        return Around(exponent - edge, 1);
      default:
        return Any();
    }
  }

  // The bits of a product that is NaN depend on the compiler and the CPU, so they are not used.
  double PartnerOfProduct(double a, double b) {
    return PartnerOf(std::isnan(a * b) ? std::numeric_limits<double>::quiet_NaN() : a * b);
  }

 private:
  uint64_t SignBit() { return random_.Bits() << 63; }

  // The exclusive or of this many runs of ones, each of which starts at bit 0.
  uint64_t Runs(int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count; ++i) bits ^= ~uint64_t{0} >> Between(0, 63);
    return bits;
  }

  test::Random random_{1};
};

}  // namespace spirv_fix_f64
