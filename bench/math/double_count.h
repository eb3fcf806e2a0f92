// Counts a module's 64-bit floating-point instructions: arithmetic, comparisons and conversions.
// Negation and absolute value are free operand modifiers, and selects and bitcasts are integer
// work.
#pragma once

#include <vector>

#include "tests/support/drivers.h"
#include "tests/support/files.h"

namespace spirv_fix_f64::bench {

struct DoubleCount {
  // All of the code, with each call inlined.
  int whole;
  // What one group of threads runs through, if all pay for each branch that any of them takes.
  int executed;
};

// Runs a one-call kernel of kernel.comp, with a counter at each of them, on one group's inputs.
DoubleCount CountDoubles(const test::Driver& driver, const test::Spirv& kernel,
                         const std::vector<double>& x, const std::vector<double>& y);

}  // namespace spirv_fix_f64::bench
