// The types of coefficients.h.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace spirv_fix_f64::fixed {

// 2^exponent times a fraction in [1/2, 1), cut to 128 bits. The highest word comes first.
struct Constant {
  int exponent;
  std::array<uint32_t, 4> words;
};

// A step of Horner's rule, in units of 2^-64: sum = constant +- sum t. The range of each sum is
// known, so it is kept as a magnitude unless it can cross zero.
struct Step {
  static constexpr uint32_t kSigned = UINT32_MAX;

  uint64_t constant;
  bool subtracts;
  // The most that the top word of the new sum can be, or kSigned.
  uint32_t top;
};

// 2^exponent times the last sum, for a fraction t.
struct Series {
  int exponent;
  std::span<const Step> steps;
};

// even(u^2) + u odd(u^2), or minus that where it `falls`, for u = stretch (t - centre 2^-32). About
// its centre a long series has terms that stay small.
struct CentredSeries {
  uint32_t centre;
  uint32_t stretch;
  bool falls;
  Series even;
  Series odd;
};

}  // namespace spirv_fix_f64::fixed
