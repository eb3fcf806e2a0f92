// Each operation of SoftDouble on the host, bit for bit against the CPU or MPFR.
#include <gtest/gtest.h>
#include <mpfr.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "numerics/softfloat/expression.h"
#include "numerics/softfloat/softfloat.h"
#include "numerics/value/host.h"
#include "tests/softfloat/cases.h"
#include "tests/support/oracle.h"

namespace spirv_fix_f64 {
namespace {

using W = Word<Soft>;
using Limits = std::numeric_limits<double>;

constexpr int kCases = 1'000'000;
constexpr int kFewerCases = 200'000;

std::vector<double> Specials() {
  std::vector<double> values;
  for (const double x :
       {0.0, Limits::denorm_min(), Limits::min(), 0.5, 1.0, 1.5, 2.0, 2.5, 4.0, Limits::max(),
        Limits::infinity(), Limits::quiet_NaN(), std::bit_cast<double>(0x7ff0000000000001)}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

// Stops at the first failure.
void Repeat(int count, auto check) {
  Cases cases;
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) check(cases);
}

void CheckUnary(auto soft, auto reference, int count = kFewerCases) {
  const auto check = [&](double x) { ExpectSame(soft(Soft(x)), reference(x), {x}); };
  for (const double x : Specials()) check(x);
  Repeat(count, [&](Cases& cases) { check(cases.Any()); });
}

void CheckBinary(auto soft, auto reference, int count = kFewerCases) {
  const auto check = [&](double a, double b) {
    ExpectSame(soft(Soft(a), Soft(b)), reference(a, b), {a, b});
  };
  for (const double a : Specials()) {
    for (const double b : Specials()) check(a, b);
  }
  Repeat(count, [&](Cases& cases) {
    const double a = cases.Any();
    check(a, cases.PartnerOf(a));
  });
}

void CheckOperator(auto op, int count = kFewerCases) { CheckBinary(op, op, count); }

double ReferenceInverseSqrt(double x) {
  if (x == 0) return 1 / x;  // MPFR drops the sign that IEEE 754 keeps.
  MPFR_DECL_INIT(value, 53);
  mpfr_set_d(value, x, MPFR_RNDN);
  mpfr_rec_sqrt(value, value, MPFR_RNDN);
  return mpfr_get_d(value, MPFR_RNDN);
}

TEST(Add, MatchesTheCpu) { CheckOperator(std::plus(), 2 * kCases); }
TEST(Subtract, MatchesTheCpu) { CheckOperator(std::minus()); }
TEST(Multiply, MatchesTheCpu) { CheckOperator(std::multiplies(), 2 * kCases); }
TEST(Divide, MatchesTheCpu) { CheckOperator(std::divides(), kCases); }

TEST(Divide, RoundsQuotientsNearlyExactOrHalfway) {
  Repeat(kCases, [](Cases& cases) {
    const double b = cases.Around(0, 2);
    const double quotient = cases.Around(0, 0);
    const double a = std::fma(quotient, b, cases.Between(0, 1) * 0x1p-53 * b);
    ExpectSame(Soft(a) / Soft(b), a / b, {a, b});
  });
}

TEST(Sqrt, MatchesTheCpu) {
  CheckUnary(Sqrt<Cpu>, [](double x) { return std::sqrt(x); }, kCases);
}

TEST(Sqrt, RoundsRootsNearlyExactOrHalfway) {
  Repeat(kCases, [](Cases& cases) {
    const double root = std::fabs(cases.Around(0, 0));
    const double x = std::fma(root, root, cases.Between(0, 1) * 0x1p-52 * root);
    ExpectSame(Sqrt(Soft(x)), std::sqrt(x), {x});
  });
}

TEST(InverseSqrt, IsCorrectlyRounded) {
  CheckUnary(InverseSqrt<Cpu>, ReferenceInverseSqrt, kCases);
}

// The digits of quotients and roots fit their words only within these bounds.
TEST(Estimates, AreLowAndWithinTheirBounds) {
  Repeat(kCases, [](Cases& cases) {
    const auto word = static_cast<uint32_t>(cases.Pattern());
    const uint32_t d = word | 1U << 31;
    const double reciprocal = softfloat::EstimateReciprocal(W(d)).storage() * 0x1p-63;
    EXPECT_LE(reciprocal * (d + 1.0), 1) << d;
    EXPECT_GT(reciprocal * d, 1 - std::exp2(-28.8)) << d;
    const uint32_t x = word < 1U << 30 ? word | 1U << 30 : word;
    const double root = softfloat::EstimateInverseSqrt(W(x)).storage() * 0x1p-47;
    EXPECT_LE(root * std::sqrt(x + 1.0), 1) << x;
    EXPECT_GT(root * std::sqrt(x), 1 - std::exp2(-28.4)) << x;
  });
}

void CheckFma(double a, double b, double c) {
  ExpectSame(fma(Soft(a), Soft(b), Soft(c)), std::fma(a, b, c), {a, b, c});
  using enum softfloat::Step;
  const std::array<Soft, 3> operands = {a, b, c};
  ExpectSame(
      softfloat::Evaluate<Cpu>(std::array{kOperand, kOperand, kOperand, kMultiplyAdd}, operands),
      std::fma(a, b, c), {a, b, c});
}

TEST(Fma, MatchesTheCpu) {
  for (const double a : Specials()) {
    for (const double b : Specials()) {
      for (const double c : Specials()) CheckFma(a, b, c);
    }
  }
  Repeat(kCases, [](Cases& cases) {
    const double a = cases.Any();
    const double b = cases.PartnerOf(a);
    CheckFma(a, b, cases.PartnerOfProduct(a, b));
    CheckFma(a, b, -(a * b));
  });
}

TEST(PublicVectors, AreCorrectlyRounded) {
  const auto check_operator = [](const char* stem, auto op) {
    for (const auto& row : test::PublicVectorRows(stem)) {
      ExpectSame(op(Soft(row[0]), Soft(row[1])), op(row[0], row[1]), {row[0], row[1]});
    }
  };
  check_operator("add", std::plus());
  check_operator("sub", std::minus());
  check_operator("mul", std::multiplies());
  check_operator("div", std::divides());
  for (const auto& row : test::PublicVectorRows("fma")) CheckFma(row[0], row[1], row[2]);
  for (const char* stem : {"sqrt", "rsqrt"}) {
    for (const auto& row : test::PublicVectorRows(stem)) {
      ExpectSame(Sqrt(Soft(row[0])), std::sqrt(row[0]), {row[0]});
      ExpectSame(InverseSqrt(Soft(row[0])), ReferenceInverseSqrt(row[0]), {row[0]});
    }
  }
}

TEST(Rem, IsExact) {
  CheckBinary(Rem<Cpu>, [](double a, double b) { return std::fmod(a, b); });
}

TEST(Rem, IsExactWithoutALoopAtEveryDistance) {
  using Careful = Host<kArithmetic, Promises{.may_cut_loops = true}>;
  Repeat(100, [](Cases& cases) {
    for (int distance = 0; distance <= 2097; ++distance) {
      const int exponent = cases.Between(-1074, 1023 - distance);
      const double a = std::ldexp(cases.Around(0, 0), exponent + distance);
      const double b = std::ldexp(cases.Around(0, 0), exponent);
      const SoftDouble<Careful> rest = Rem<Careful>(a, b);
      ExpectSame(Soft(rest.high.storage(), rest.low.storage()), std::fmod(a, b), {a, b});
    }
  });
}

TEST(Mod, TakesTheSignOfTheDivisor) {
  CheckBinary(Mod<Cpu>, [](double a, double b) {
    const double remainder = std::fmod(a, b);
    if (remainder == 0) return std::copysign(0.0, b);
    return std::signbit(a) == std::signbit(b) ? remainder : remainder + b;
  });
}

TEST(Comparisons, MatchTheCpu) {
  CheckOperator(std::equal_to());
  CheckOperator(std::not_equal_to());
  CheckOperator(std::less());
  CheckOperator(std::less_equal());
  CheckOperator(std::greater());
  CheckOperator(std::greater_equal());
  CheckBinary(IsUnordered<Cpu>, [](double a, double b) { return std::isunordered(a, b); });
  CheckUnary(IsInf<Cpu>, [](double x) { return std::isinf(x); });
}

TEST(MinAndMax, TreatNanByTheirKind) {
  const auto min = [](double a, double b) { return std::min(a, b); };
  const auto max = [](double a, double b) { return std::max(a, b); };
  CheckBinary(Min<Cpu>, min);
  CheckBinary(Max<Cpu>, max);
  CheckBinary(MinNumber<Cpu>, [&](double a, double b) { return std::isnan(a) ? b : min(a, b); });
  CheckBinary(MaxNumber<Cpu>, [&](double a, double b) { return std::isnan(a) ? b : max(a, b); });
}

TEST(Sign, KeepsZerosAndNan) {
  CheckUnary(Sign<Cpu>, [](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; });
}

TEST(WholeNumbers, MatchTheCpu) {
  CheckUnary(Floor<Cpu>, [](double x) { return std::floor(x); });
  CheckUnary(Ceil<Cpu>, [](double x) { return std::ceil(x); });
  CheckUnary(Trunc<Cpu>, [](double x) { return std::trunc(x); });
  CheckUnary(Round<Cpu>, [](double x) { return std::round(x); });
  CheckUnary(RoundEven<Cpu>, [](double x) { return std::nearbyint(x); });
  CheckUnary(Fract<Cpu>, [](double x) { return x - std::floor(x); });
}

TEST(Modf, MatchesTheCpu) {
  CheckUnary([](Soft x) { return Modf(x).fraction; }, [](double x) { return std::modf(x, &x); });
  CheckUnary([](Soft x) { return Modf(x).whole; }, [](double x) { return std::trunc(x); });
}

TEST(Frexp, MatchesTheCpu) {
  int exponent = 0;
  CheckUnary([](Soft x) { return Frexp(x).fraction; },
             [&](double x) { return std::frexp(x, &exponent); });
  CheckUnary([](Soft x) { return Frexp(x).exponent; },
             [&](double x) { return std::isfinite(std::frexp(x, &exponent)) ? exponent : 0; });
}

TEST(Ldexp, MatchesTheCpu) {
  Repeat(kCases, [](Cases& cases) {
    const double x = cases.Any();
    const int reach = cases.Between(0, 1) == 0 ? 60 : 2300;
    const int n =
        cases.Between(0, 9) == 0 ? static_cast<int>(cases.Pattern()) : cases.Between(-reach, reach);
    ExpectSame(Ldexp(Soft(x), Int<Soft>(n)), std::ldexp(x, n), {x, static_cast<double>(n)});
  });
}

TEST(Integers, ConvertAsOnTheCpu) {
  Repeat(kCases, [](Cases& cases) {
    const uint64_t pattern = cases.Pattern();
    const int is_shifted = cases.Between(0, 1);
    const uint64_t bits = pattern >> is_shifted * cases.Between(0, 63);
    const auto low = static_cast<uint32_t>(bits);
    const WordPair<W> pair = {bits >> 32, low};
    ExpectSame(FromInteger(W(low)), low, {});
    ExpectSame(FromInteger(Int<Soft>(low)), static_cast<int32_t>(low), {});
    ExpectSame(FromUint64(pair), static_cast<double>(bits), {});
    ExpectSame(FromInt64(pair), static_cast<double>(static_cast<int64_t>(bits)), {});

    const double x = cases.Any();
    if (std::isnan(x) || x < -0x1p63 || x >= 0x1p64) return;
    const auto [high_word, low_word] = ToInt64(Soft(x));
    EXPECT_EQ(uint64_t{high_word.storage()} << 32 | low_word.storage(),
              x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x))
        << std::hexfloat << x;
  });
}

double FloatValue(W bits) { return std::bit_cast<float>(bits.storage()); }

double HalfValue(W word) {
  const int bits = static_cast<int>(word.storage());
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double special = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  const double finite =
      std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return (bits >> 15 != 0 ? -1 : 1) * (exponent == 31 ? special : finite);
}

// x rounded by MPFR to a format with this precision whose numbers are below 2^max_exponent.
double Narrowed(double x, int precision, int max_exponent, mpfr_rnd_t mode) {
  mpfr_t value;
  mpfr_init2(value, precision);
  int inexact = mpfr_set_d(value, x, mode);
  const std::array range = {mpfr_get_emin(), mpfr_get_emax()};
  mpfr_set_emin(4 - max_exponent - precision);
  mpfr_set_emax(max_exponent);
  inexact = mpfr_check_range(value, inexact, mode);
  mpfr_subnormalize(value, inexact, mode);
  mpfr_set_emin(range[0]);
  mpfr_set_emax(range[1]);
  const double narrowed = mpfr_get_d(value, mode);
  mpfr_clear(value);
  return narrowed;
}

TEST(NarrowFloats, WidenExactly) {
  for (uint32_t bits = 0; bits < 1 << 16; ++bits) {
    ExpectSame(FromHalfBits(W(bits | 0xabcd0000)), HalfValue(bits), {});
  }
  Repeat(kCases, [](Cases& cases) {
    const W bits = cases.Pattern();
    ExpectSame(FromFloatBits(bits), FloatValue(bits), {});
  });
}

TEST(NarrowFloats, AreRoundedOnceInEachMode) {
  for (const auto& modes :
       {std::pair(Rounding::kNearestEven, MPFR_RNDN), std::pair(Rounding::kTowardZero, MPFR_RNDZ),
        std::pair(Rounding::kUp, MPFR_RNDU), std::pair(Rounding::kDown, MPFR_RNDD)}) {
    SCOPED_TRACE(mpfr_print_rnd_mode(modes.second));
    CheckUnary([&](Soft x) { return FloatValue(ToFloatBits(x, modes.first)); },
               [&](double x) { return Narrowed(x, 24, 128, modes.second); });
    CheckUnary([&](Soft x) { return HalfValue(ToHalfBits(x, modes.first)); },
               [&](double x) { return Narrowed(x, 11, 16, modes.second); });
  }
}

}  // namespace
}  // namespace spirv_fix_f64
