// The rare paths of the division and the roots, on every kind of operand.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "numerics/math/basic.h"
#include "tests/math/hard_roundings.h"
#include "tests/softfloat/cases.h"

namespace spirv_fix_f64::test {
namespace {

template <class M>
class RareBasic : public testing::Test {};

using Machines = testing::Types<
    Host<Arithmetic{
        .splits_fma = true, .flushes_subnormals = true, .seed_error = -3, .has_int64 = false}>,
    Host<Arithmetic{.splits_fma = true, .seed_error = 3}>,
    Host<Arithmetic{.flushes_subnormals = true, .seed_error = 3, .has_int64 = false}>,
    Host<Arithmetic{.seed_error = -3}, Promises{.fuses_fma = true, .keeps_special_values = true}>>;
TYPED_TEST_SUITE(RareBasic, Machines, );

constexpr int kCases = 500'000;

template <class M>
void ExpectQuotient(double a, double b) {
  ExpectSame(basic::RareQuotient<M>(a, b).storage(), a / b, {a, b});
}

template <class M>
void ExpectRoots(double x) {
  ExpectSame(basic::RareSquareRoot<M>(x).storage(), std::sqrt(x), {x});
  ExpectSame(basic::RareInverseSquareRoot<M>(x).storage(), Native(InverseSqrt(Soft(x))), {x});
}

TYPED_TEST(RareBasic, QuotientIsCorrectlyRounded) {
  Cases cases;
  for (int i = 0; i < kCases && !this->HasFailure(); ++i) {
    const double a = cases.Any();
    ExpectQuotient<TypeParam>(a, cases.PartnerOf(a));
  }
  for (const Input input : HardQuotients(10'000)) ExpectQuotient<TypeParam>(input.x, input.y);
}

TYPED_TEST(RareBasic, SubnormalQuotientsTieToEven) {
  for (int units = 1; units < 1000; ++units) {
    for (const double divisor : {1.0, 3.0, -0x1.23456789ap80}) {
      ExpectQuotient<TypeParam>(units * divisor * 0x1p-1074, 2 * divisor);
    }
  }
}

TYPED_TEST(RareBasic, RootsAreCorrectlyRounded) {
  Cases cases;
  for (int i = 0; i < kCases && !this->HasFailure(); ++i)
    ExpectRoots<TypeParam>(std::fabs(cases.Any()));
  for (const Input input : HardRoots()) ExpectRoots<TypeParam>(input.x);
  for (int exponent = -1074; exponent < 1024; ++exponent) {
    for (const double mantissa : {1.0, 1 + 0x1p-52, 2 - 0x1p-52, 1.5625}) {
      ExpectRoots<TypeParam>(std::ldexp(mantissa, exponent));
    }
  }
}

TYPED_TEST(RareBasic, SpecialValuesAreThoseOfC) {
  std::vector<double> values;
  for (const double x :
       {0.0, 0x1p-1074, 0x1p-1022, 1.0, 0x1.fffffffffffffp1023, HUGE_VAL, std::nan("")}) {
    values.insert(values.end(), {x, -x});
  }
  for (const double a : values) {
    ExpectRoots<TypeParam>(a);
    for (const double b : values) ExpectQuotient<TypeParam>(a, b);
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
