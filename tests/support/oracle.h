// The true values of the math functions, from MPFR, and inputs to try them on. Functions are named
// as in the catalogue: "Sin", "Atan2".
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "probe/true_value.h"

namespace spirv_fix_f64::test {

// Operands in the instruction's order. Functions of one operand ignore y.
struct Input {
  double x = 0;
  double y = 0;
};

// For lgamma of a negative number, a ULP is at least 2^-53.
class Truth : public probe::TrueValue {
 public:
  Truth(std::string_view function, Input input);
};

struct WorstCase {
  double ulp = 0;
  Input input;
  double result = 0;
  double expected = 0;

  void Add(Input at, double got, const Truth& truth);
  // With hex floats, for a failure message.
  std::string Describe() const;
};

WorstCase FindWorstCase(std::string_view function, std::span<const Input> inputs,
                        std::span<const double> results);

// Zeros, infinities, NaN, exact cases, and the neighbours of every limit at which a path changes.
std::vector<Input> SpecialInputs(std::string_view function);

// Over all bit patterns, over ordinary ranges, and where the function is hardest.
std::vector<Input> RandomInputs(std::string_view function, size_t count, uint64_t seed);

// The number of random inputs for each function: SPIRV_FIX_F64_SAMPLES, or 200,000.
size_t SampleCount();

// The rows of every `stem`.txt among the public vectors in ../shared/vectors. Without that folder
// there are none, except under CI=true, where this throws.
std::vector<std::vector<double>> PublicVectorRows(std::string_view stem);

// Those for a function, with both signs.
std::vector<Input> PublicVectors(std::string_view function);

// All three kinds.
std::vector<Input> AllInputs(std::string_view function, size_t random_count, uint64_t seed);

}  // namespace spirv_fix_f64::test
