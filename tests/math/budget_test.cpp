// Holds the error budgets in the algorithms' comments to account: at each input, the error without
// roundings plus the most that every rounding could add stays under 1 ULP.
#include <gtest/gtest.h>

#include <iostream>

#include "numerics/algorithms.h"
#include "tests/math/host_math.h"
#include "tests/math/tracked.h"
#include "tests/support/oracle.h"

namespace spirv_fix_f64::test {
namespace {

template <int seed_error, class Evaluate>
double Budget(const Truth& truth, Input input, Evaluate evaluate) {
  using F = Tracked<Arithmetic{.splits_fma = true, .seed_error = seed_error}>;
  F::Restart();
  const F result = evaluate(F(input.x), F(input.y));
  const double ulp = truth.ulp();
  return std::fabs(truth.SignedErrorOf(result.value()) - result.Drift() / ulp) +
         result.Spread() / ulp;
}

template <class Evaluate>
void ExpectBudgetUnderOneUlp(std::string_view function, std::string_view label, Evaluate evaluate) {
  WorstCase worst;
  for (const Input input : RandomInputs(function, SampleCount() / 20, 15)) {
    const Truth truth(function, input);
    // Further out the tracking itself would overflow or underflow.
    if (!(std::fabs(std::log2(std::fabs(truth.rounded()))) < 900)) continue;
    const double budget =
        std::max(Budget<3>(truth, input, evaluate), Budget<-3>(truth, input, evaluate));
    if (!(budget <= worst.ulp)) worst = {budget, input, truth.rounded(), truth.rounded()};
  }
  EXPECT_LT(worst.ulp, 1) << label;
  EXPECT_GT(worst.ulp, 0.5) << label;
  std::cout << label << " budget: " << worst.Describe() << '\n';
}

TEST(ErrorBudget, IsUnderOneUlpForEveryFunction) {
  for (size_t row = 0; row < kCatalogue.size(); ++row) {
    const std::string_view name = HostArithmetics().front().forms[row].function;
    ExpectBudgetUnderOneUlp(
        name, name, [&]<class F>(const F& x, const F& y) { return kAlgorithms<F>[row](x, y); });
  }
  ExpectBudgetUnderOneUlp("Exp", "ExpBesideHyperbolic",
                          [](const auto& x, const auto&) { return ExpBesideHyperbolic(x); });
}

}  // namespace
}  // namespace spirv_fix_f64::test
