// Four shapes of kernel that have broken Metal tool chains, from test_shaders/metal, and large
// ones.
#include <gmock/gmock.h>
#include <gmp.h>
#include <mpfr.h>

#include <cmath>
#include <limits>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/large_kernels.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The buffers after the job, by where it ran: fixed on the drivers with doubles, and as Metal
// source on the stand-in. The latter must match the emulated module on a driver without doubles.
std::map<std::string, std::vector<Bytes>> RunEverywhere(const std::string& file, const Job& job) {
  const Spirv module = LoadShader(SourcePath("test_shaders/metal") / file);
  EXPECT_THAT(ValidationErrors(module), HasSubstr("16 or 32-bit"));

  std::map<std::string, std::vector<Bytes>> runs;
  const Spirv fixed = Fix(module).words;
  EXPECT_EQ(ValidationErrors(fixed), "");
  for (const Driver& driver : DriversWithDoubles()) {
    runs[driver.name] = RunOnVulkan(driver, fixed, job);
  }

  const FixResult metal = Translate(module);
  EXPECT_EQ(ValidationErrors(metal.words), "");
  EXPECT_THAT(metal.msl, Not(HasSubstr("optnone")));
  EXPECT_THAT(LocalTables(metal.msl), IsEmpty());
  runs["Metal"] = RunOnStandIn(metal.msl, job);
  EXPECT_EQ(FirstDifference(runs["Metal"], RunOnVulkan(SwiftShader(), metal.words, job)), "");
  return runs;
}

class Number {
 public:
  explicit Number(double value = 0) {
    mpfr_init2(value_, 200);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Number(const Number&) = delete;
  ~Number() { mpfr_clear(value_); }
  mpfr_ptr get() { return value_; }
  double rounded() const { return mpfr_get_d(value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
};

double Evaluate(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double x) {
  Number number(x);
  function(number.get(), number.get(), MPFR_RNDN);
  return number.rounded();
}

TEST(Kernels, BesselFunctionsMatchMpfr) {
  std::vector<double> arguments = {1e-300, 1e-8, 2.404825557695773, std::nextafter(16, 0),
                                   16,     1e22};
  Random random(1);
  while (arguments.size() < 500) {
    arguments.push_back(std::exp2(random.Uniform(-2, 8)));
  }
  const Job job = {.buffers = {Pack(arguments), Bytes(arguments.size() * 16)}, .groups = 8};

  for (const auto& [where, buffers] : RunEverywhere("bessel.comp", job)) {
    const auto results = Unpack<double>(buffers[1]);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const double x = arguments[i];
      // Below 16 the coefficients' sizes add up to 85, and log(x) scales the error of J0. Above,
      // the error is a few roundings of the amplitude.
      const double bound = x < 16 ? 2e-14 * (1 + std::abs(std::log(x))) : 1e-14 / std::sqrt(x);
      EXPECT_NEAR(results[2 * i], Evaluate(mpfr_j0, x), bound) << "J0(" << x << ") on " << where;
      EXPECT_NEAR(results[2 * i + 1], Evaluate(mpfr_y0, x), bound)
          << "Y0(" << x << ") on " << where;
    }
  }
}

TEST(Kernels, ElementWiseLogIsRightAndStaysInBounds) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kUntouched = 12345;
  std::vector<double> elements = {0.0, -0.0, -1, -1e-300, -kInfinity, kInfinity, std::nan(""), 2};
  Random random(2);
  while (elements.size() < 200) {
    const double size = std::exp2(random.Uniform(-900, 900));
    elements.push_back(random.Below(4) == 0 ? -size : size);
  }
  const struct {
    uint32_t count = 200;
    uint32_t stride = 3;
    double scale = 0.5;
  } shape;
  std::vector<double> source(elements.size() * shape.stride);
  for (size_t i = 0; i < elements.size(); ++i) source[i * shape.stride] = elements[i];
  const Job job = {.buffers = {Pack(source), Pack(std::vector(256, kUntouched)), BytesOf(shape)},
                   .groups = 4};

  for (const auto& [where, buffers] : RunEverywhere("log.comp", job)) {
    const auto results = Unpack<double>(buffers[1]);
    EXPECT_EQ(results[0], -kInfinity) << where;
    EXPECT_TRUE(std::isnan(results[2])) << where;
    for (size_t i = 0; i < elements.size(); ++i) {
      EXPECT_LT(Truth("Log", {elements[i] * shape.scale}).ErrorOf(results[i]), 1)
          << std::hexfloat << elements[i] << " on " << where;
    }
    EXPECT_THAT(std::vector(results.begin() + shape.count, results.end()),
                testing::Each(kUntouched))
        << where;
  }
}

constexpr int kSide = 16;

double GaussianMean(const std::vector<double>& texels, int pixel) {
  Number sum;
  Number total;
  for (int i = 0; i < kSide * kSide; ++i) {
    const int columns = i % kSide - pixel % kSide;
    const int rows = i / kSide - pixel / kSide;
    Number weight(-((columns - 0.5) * (columns - 0.5) + (rows - 0.5) * (rows - 0.5)) / 8);
    mpfr_exp(weight.get(), weight.get(), MPFR_RNDN);
    mpfr_add(total.get(), total.get(), weight.get(), MPFR_RNDN);
    mpfr_fma(sum.get(), weight.get(), Number(texels[i]).get(), sum.get(), MPFR_RNDN);
  }
  mpfr_div(sum.get(), sum.get(), total.get(), MPFR_RNDN);
  return sum.rounded();
}

TEST(Kernels, FragmentShaderWithAPrivateArrayMatchesMpfr) {
  Random random(3);
  std::vector<double> texels(kSide * kSide);
  for (double& texel : texels) texel = random.Fraction();
  const Job job = {.buffers = {Pack(texels), Bytes(texels.size() * 8)}, .side = kSide};

  const auto runs = RunEverywhere("private_array.frag", job);
  for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
    const double expected = GaussianMean(texels, pixel);
    for (const auto& [where, buffers] : runs) {
      const double mean = Unpack<double>(buffers[1])[pixel];
      // Two sums of 256 positive terms, each rounded by up to 2^-53.
      EXPECT_NEAR(mean, expected, expected * 0x1p-44) << "pixel " << pixel << " on " << where;
      EXPECT_FLOAT_EQ(Unpack<float>(buffers[2])[4 * pixel], static_cast<float>(mean)) << where;
    }
  }
}

std::vector<uint32_t> Square(std::span<const uint32_t> words) {
  mpz_t number;
  mpz_init(number);
  mpz_import(number, words.size(), -1, sizeof(uint32_t), 0, 0, words.data());
  mpz_mul(number, number, number);
  std::vector<uint32_t> square(2 * words.size());
  mpz_export(square.data(), nullptr, -1, sizeof(uint32_t), 0, 0, number);
  mpz_clear(number);
  return square;
}

TEST(Kernels, FftWithAnAtomicCarrySquaresExactly) {
  constexpr size_t kWords = 8192 / 32;
  // 2^8192 - 1, which has the largest digits and the longest carries, and a random number.
  std::vector<uint32_t> numbers(kWords, ~0u);
  Random random(4);
  while (numbers.size() < 2 * kWords) numbers.push_back(static_cast<uint32_t>(random.Bits()));
  std::vector<uint32_t> squares = Square(std::span(numbers).first(kWords));
  for (const uint32_t word : Square(std::span(numbers).last(kWords))) squares.push_back(word);
  const Job job = {.buffers = {Pack(numbers), Bytes(squares.size() * 4), Bytes(4)}, .groups = 2};

  for (const auto& [where, buffers] : RunEverywhere("fft_square.comp", job)) {
    EXPECT_EQ(Unpack<uint32_t>(buffers[1]), squares) << where;
    const float round_off = Unpack<float>(buffers[2])[0];
    EXPECT_GT(round_off, 0) << where;
    EXPECT_LT(round_off, 0.01) << where;
  }
}

// These are written as a loop over one copy of each routine. The second has barriers.
TEST(Kernels, ThoseOfARealSizeGiveTheBitsOfEmulation) {
  const Job job = {
      .buffers = {Pack(LargeKernelInputs(1)), Bytes(kLargeKernelGroup * sizeof(double))},
      .groups = 1};
  for (const char* file : {"orbit.comp", "molecules.comp"}) {
    const FixResult metal = Translate(LoadShader(SourcePath("test_shaders/kernels") / file));
    EXPECT_THAT(LocalTables(metal.msl), IsEmpty());
    const std::vector<Bytes> buffers = RunOnStandIn(metal.msl, job);
    EXPECT_NE(Unpack<double>(buffers[1]).back(), 0);
    EXPECT_EQ(FirstDifference(buffers, RunOnVulkan(SwiftShader(), metal.words, job)), "") << file;
  }
}

TEST(Kernels, OneWithEmulatedIntegersGivesTheBitsOfNativeOnes) {
  const Spirv module = LoadShader(SourcePath("test_shaders/integers/random-walk.spv"));
  Random random(5);
  std::vector<uint64_t> seeds(32);
  for (uint64_t& seed : seeds) seed = random.Bits();
  const Job job = {.buffers = {Pack(seeds), Bytes(4 * sizeof(uint64_t) * seeds.size())}};
  Options options;
  options.emulate_i64 = true;
  options.msl.emplace();
  EXPECT_EQ(FirstDifference(RunOnStandIn(Fix(module, options).msl, job),
                            RunOnVulkan(Lavapipe(), module, job)),
            "");
}

}  // namespace
}  // namespace spirv_fix_f64::test
