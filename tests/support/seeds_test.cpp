// Pins what the seeded generators draw, so that a failure under one compiler can be repeated under
// another. If a digest differs under only one of them, look for two draws in one expression. After
// a deliberate change to a generator, take the new digest only if GCC and Clang agree on it.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "tests/softfloat/cases.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kDraws = 10'000;

uint64_t BitsOf(uint64_t bits) { return bits; }
// Arithmetic on a NaN leaves its sign and payload to the compiler and the CPU.
uint64_t BitsOf(double x) { return std::isnan(x) ? ~uint64_t{0} : std::bit_cast<uint64_t>(x); }

// Of draw(0), draw(1) and so on. Each step is a bijection, so one changed draw always shows.
uint64_t Digest(auto draw, size_t count = kDraws) {
  uint64_t digest = 0;
  for (size_t i = 0; i < count; ++i) {
    digest = std::rotl((digest ^ BitsOf(draw(i))) * 0x9e3779b97f4a7c15, 32);
  }
  return digest;
}

uint64_t DigestOfInputs(std::string_view function) {
  const std::vector<Input> inputs = RandomInputs(function, kDraws, 1);
  return Digest([&](size_t i) { return i % 2 == 0 ? inputs[i / 2].x : inputs[i / 2].y; },
                2 * kDraws);
}

TEST(Seeds, GiveTheSameNumbersEverywhere) {
  Random random(1);
  EXPECT_EQ(Digest([&](size_t) { return random.Bits(); }), 0x91d95734c3a9d64dU);
  EXPECT_EQ(Digest([&](size_t) { return random.Below(1000); }), 0xc1cde7db7edfc08eU);
  EXPECT_EQ(Digest([&](size_t) { return random.Fraction(); }), 0x0fa763c388379216U);
  EXPECT_EQ(Digest([&](size_t) { return random.Uniform(-900, 100); }), 0x46bd13a406f9b51dU);
}

// Not Exp and Pow, whose inputs go through the host's log and log2.
TEST(Seeds, GiveTheSameInputsOfFunctionsEverywhere) {
  EXPECT_EQ(DigestOfInputs("Sin"), 0x41fb1e155f344bf0U);
  EXPECT_EQ(DigestOfInputs("Log"), 0x1489739eedc37985U);
  EXPECT_EQ(DigestOfInputs("Asin"), 0x5f22b89df012424cU);
  EXPECT_EQ(DigestOfInputs("Acosh"), 0x412909f11d438f85U);
  EXPECT_EQ(DigestOfInputs("Atan2"), 0xaf222696ea429b89U);
}

TEST(Seeds, GiveTheSameOperandsOfArithmeticEverywhere) {
  Cases cases;
  const auto addend = [&](size_t) {
    const double a = cases.Any();
    return cases.PartnerOfProduct(a, cases.PartnerOf(a));
  };
  EXPECT_EQ(Digest([&](size_t) { return cases.Pattern(); }), 0x7aeac7af844155a8U);
  EXPECT_EQ(Digest([&](size_t) { return cases.Any(); }), 0xd33a56064d5a5370U);
  EXPECT_EQ(Digest([&](size_t) { return cases.PartnerOf(cases.Any()); }), 0xb7a2199aa89e5080U);
  EXPECT_EQ(Digest(addend), 0x66c861b362eeb1b5U);
}

}  // namespace
}  // namespace spirv_fix_f64::test
