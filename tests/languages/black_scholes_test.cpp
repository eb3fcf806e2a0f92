// A job from Slang, which the layer alone makes runnable: test_shaders/kernels/black_scholes.slang.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

#include "tests/languages/precise.h"
#include "tests/layer/under_the_layer.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

enum Member { kSpot, kStrike, kRate, kVolatility, kYears, kMembers };
using Contract = std::array<double, kMembers>;
using PreciseContract = std::array<Precise, kMembers>;

struct Quote {
  double price;
  std::array<double, kMembers> slopes;
  double gamma;
  double simulated;
  double standard_error;
};

constexpr size_t kContracts = 64;
constexpr int kPaths = 4096;

// All are near the money, so that many paths pay.
std::vector<Contract> Contracts() {
  Random random(1973);
  std::vector<Contract> contracts(kContracts);
  for (Contract& contract : contracts) {
    contract = {100, random.Uniform(80, 120), random.Uniform(0.01, 0.08), random.Uniform(0.15, 0.6),
                random.Uniform(0.5, 3)};
  }
  return contracts;
}

Precise Discount(const PreciseContract& c) { return (0 - c[kRate] * c[kYears]).Then(mpfr_exp); }
Precise Width(const PreciseContract& c) { return c[kVolatility] * c[kYears].Then(mpfr_sqrt); }

Precise Price(const PreciseContract& c) {
  const Precise strike = c[kStrike] * Discount(c);
  const Precise width = Width(c);
  const Precise middle = (c[kSpot] / strike).Then(mpfr_log) / width;
  return c[kSpot] * NormalDistribution(middle + width / 2) -
         strike * NormalDistribution(middle - width / 2);
}

Curve PriceBy(size_t member, const PreciseContract& contract) {
  return [=](const Precise& value) {
    PreciseContract moved = contract;
    moved[member] = value;
    return Price(moved);
  };
}

// The kernel's own draws.
std::vector<Precise> Normals() {
  std::vector<Precise> normals;
  uint32_t state = 1;
  for (int path = 0; path < kPaths; ++path) {
    state = state * 1664525 + 1013904223;
    const Truth normal("Normcdfinv", {(state + 0.5) * 0x1p-32});
    normals.push_back(Precise(normal.rounded()) + normal.offset() * normal.ulp());
  }
  return normals;
}

Precise Simulated(const PreciseContract& c) {
  static const std::vector<Precise> normals = Normals();
  const Precise strike = c[kStrike] * Discount(c);
  const Precise width = Width(c);
  Precise sum;
  for (const Precise& normal : normals) {
    const Precise payoff = c[kSpot] * (width * (normal - width / 2)).Then(mpfr_exp) - strike;
    sum = sum + payoff.Then(mpfr_max, 0);
  }
  return sum / kPaths;
}

std::vector<Quote> TrueQuotes() {
  std::vector<Quote> quotes;
  for (const Contract& contract : Contracts()) {
    PreciseContract c;
    std::ranges::copy(contract, c.begin());
    Quote& quote = quotes.emplace_back();
    quote.price = Price(c).rounded();
    for (size_t i = 0; i < kMembers; ++i)
      quote.slopes[i] = Derivative(PriceBy(i, c))(c[i]).rounded();
    quote.gamma = Derivative(Derivative(PriceBy(kSpot, c)))(c[kSpot]).rounded();
    quote.simulated = Simulated(c).rounded();
  }
  return quotes;
}

void ExpectRightQuotes(const Driver& driver) {
  SCOPED_TRACE(driver.name);
  const Driver layered = UnderTheLayer(driver);
  const std::vector<Quote> quotes =
      RunCompute<Quote>(layered, LoadShader(SourcePath("test_shaders/kernels/black_scholes.spv")),
                        Contracts(), kContracts);
  static const std::vector<Quote> truths = TrueQuotes();
  double price = 0;
  double greeks = 0;
  double simulated = 0;
  for (size_t i = 0; i < kContracts; ++i) {
    const auto add = [](double& worst, double result, double truth) {
      worst = std::isnan(result) ? HUGE_VAL : std::max(worst, std::abs(result / truth - 1));
    };
    const Quote& quote = quotes[i];
    add(price, quote.price, truths[i].price);
    for (size_t k = 0; k < kMembers; ++k) add(greeks, quote.slopes[k], truths[i].slopes[k]);
    add(greeks, quote.gamma, truths[i].gamma);
    add(simulated, quote.simulated, truths[i].simulated);
    EXPECT_NEAR(quote.simulated, quote.price, 3 * quote.standard_error) << "contract " << i;
    EXPECT_LT(quote.standard_error, 0.1 * quote.price) << "contract " << i;
  }
  std::cout << "Relative errors on " << driver << ": prices " << price << ", greeks " << greeks
            << ", Monte Carlo " << simulated << '\n';
  // A price is a difference of terms that are up to 20 times its size, and so are the greeks.
  EXPECT_LT(price, 1e-14);
  EXPECT_LT(greeks, 1e-14);
  // The roundings of 4,096 additions add up as a random walk.
  EXPECT_LT(simulated, 1e-14);
}

TEST(BlackScholes, MatchesMpfrUnderTheLayer) {
  for (const Driver& driver : DriversWithDoubles()) ExpectRightQuotes(driver);
}

TEST(BlackScholes, MatchesMpfrWhereTheLayerEmulates) { ExpectRightQuotes(SwiftShader()); }

}  // namespace
}  // namespace spirv_fix_f64::test
