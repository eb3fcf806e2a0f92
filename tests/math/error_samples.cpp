// Prints "function, x, error in ULP" for scripts/plot-errors.py, in the arithmetic of a driver that
// splits Fma, which is the least accurate.
#include <cmath>
#include <iostream>

#include "numerics/catalogue.h"
#include "tests/math/host_math.h"
#include "tests/support/oracle.h"

int main() {
  using namespace spirv_fix_f64::test;  // NOLINT(google-build-using-namespace)
  for (size_t row = 0; row < spirv_fix_f64::kCatalogue.size(); ++row) {
    const HostForm& form = HostArithmetics()[kSplit].forms[row];
    for (const Input input : RandomInputs(form.function, SampleCount(), 16)) {
      if (!std::isfinite(input.x)) continue;
      std::cout << form.function << '\t' << input.x << '\t'
                << Truth(form.function, input).ErrorOf(form.evaluate(input.x, input.y)) << '\n';
    }
  }
}
