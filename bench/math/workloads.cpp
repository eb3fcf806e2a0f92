#include "bench/math/workloads.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <sstream>
#include <stdexcept>

#include "tests/support/random.h"

namespace spirv_fix_f64::bench {

extern const char kCudaKernels[];
extern const char kCudaWorkloads[];

namespace {

using enum Workload::Kind;

constexpr Range Within(double limit) { return {-limit, limit}; }
constexpr Range Exponents(double low, double high) { return {low, high, true}; }

// The loop adds up to 2.56e-4 to x and y, which must stay in the domain.
constexpr Range kSmall = Within(0.01);
constexpr Range kModerate = Within(0.5);
constexpr Range kNearOne = {0.9, 1.1};
constexpr Range kOrdinary = {0.5, 20};
constexpr Range kUniform = {1e-9, 0.999};
const std::vector<Range> kAngles = {Within(20), kSmall, kNearOne, Within(1e5), kModerate};
const std::vector<Range> kAnySize = {Within(20), kSmall, kNearOne, Within(1e15), kModerate};
const std::vector<Range> kSines = {Within(0.999), kSmall, {0.9, 0.999}, {-0.999, -0.5}, kModerate};
const std::vector<Range> kHyperbolic = {Within(5), kSmall, kNearOne, Within(700), kModerate};
const std::vector<Range> kPositive = {
    Exponents(-10, 10), Exponents(-20, -10), kNearOne, Exponents(10, 1000), {0.01, 0.5}};

const std::vector<Workload> kWorkloads = {
    {kReference, "empty", {Within(20)}},
    {kReference, "huge_sin", {Within(1e9)}},
    {kLegal, "sqrt", {kOrdinary}},
    {kLegal, "inverse_sqrt", {kOrdinary}},
    {kLegal, "divide", {kOrdinary}},
    {kLegal, "divide_by_3", {kOrdinary}},
    {kLegal, "mod", {kOrdinary}, {0.1, 2}},
    {kLegal, "trunc", {Within(20)}},
    {kLegal, "floor", {Within(20)}},
    {kLegal, "round", {Within(20)}},
    {kLegal, "round_even", {Within(20)}},
    {kLegal, "fract", {Within(20)}},
    {kLegal, "ldexp", {Within(20)}},
    {kLegal, "frexp", {Within(20)}},
    {kLegal, "through_float", {Within(20)}},
    {kLegal, "through_int", {Within(20)}},
    {kLegal, "min", {Within(20)}},
    {kLegal, "compare", {Within(20)}},
    {kLegal, "length", {Within(20)}},
    {kLegal, "polynomial", {Within(20)}},
    {kFunction, "sin", kAngles},
    {kFunction, "cos", kAngles},
    {kFunction, "tan", kAngles},
    {kFunction, "asin", kSines, Within(20), Within(1)},
    {kFunction, "acos", kSines, Within(20), Within(1)},
    {kFunction, "atan", {Within(4), kSmall, kNearOne, Within(1e5), kModerate}},
    {kFunction, "atan2", kAngles},
    {kFunction, "sinh", kHyperbolic},
    {kFunction, "cosh", kHyperbolic},
    {kFunction, "tanh", {Within(3), kSmall, kNearOne, Within(30), kModerate}},
    {kFunction, "asinh", {Within(10), kSmall, kNearOne, Within(1e5), kModerate}},
    {kFunction,
     "acosh",
     {{1, 10}, {1, 1.001}, {1, 1.1}, {10, 1e5}, {1, 1.5}},
     Within(20),
     {1, HUGE_VAL}},
    {kFunction, "atanh", kSines, Within(20), Within(1 - 0x1p-53)},
    {kFunction, "exp", {Within(20), kSmall, kNearOne, Within(700), kModerate}},
    {kFunction, "exp2", {Within(20), kSmall, kNearOne, Within(1000), kModerate}},
    {kFunction, "log", kPositive, Within(20), {DBL_TRUE_MIN, HUGE_VAL}},
    {kFunction, "log2", kPositive, Within(20), {DBL_TRUE_MIN, HUGE_VAL}},
    {kFunction,
     "pow",
     {Exponents(-10, 10), Exponents(-20, -10), kNearOne, Exponents(10, 40), {0.01, 0.5}}},
    {kSpecial, "erfc", {Within(5), kSmall, kNearOne, {5, 26}, kModerate}},
    {kSpecial, "erfinv", kSines},
    {kSpecial, "erfcinv", {{0.001, 1.999}, {1e-9, 5e-4}, kNearOne, {1.5, 1.999}, {0.5, 1.5}}},
    {kSpecial, "normcdf", {Within(5), kSmall, kNearOne, {-37, -5}, kModerate}},
    {kSpecial,
     "normcdfinv",
     {{0.0005, 0.9995}, {1e-9, 2e-4}, {0.9, 0.999}, {0.75, 0.999}, {0.25, 0.75}}},
    {kSpecial, "cbrt", kAnySize},
    {kSpecial, "hypot", kAnySize},
    {kSpecial, "tgamma", {{0.1, 20}, {0.001, 0.01}, kNearOne, {20, 165}, {-20, 0}}},
    {kSpecial, "lgamma", {{0.1, 20}, {0.001, 0.01}, kNearOne, {20, 1e5}, {-20, 0}}},
    {kOther, "log1p", {{-0.9, 10}}},
    {kOther, "expm1", {Within(5)}},
    {kOther, "log10", {{0.01, 100}}},
    {kOther, "exp10", {Within(10)}},
    {kOther, "sinpi", {Within(20)}},
    {kOther, "cospi", {Within(20)}},
    {kOther, "tanpi", {Within(20)}},
    {kOther, "erf", {Within(3)}},
    {kOther, "fmod", {Within(20)}},
    {kOther, "remainder", {Within(20)}},
    {kWholeKernel, "watt", {kUniform}, kUniform},
    {kWholeKernel, "box_muller", {kUniform}, kUniform},
    {kWholeKernel, "black_scholes", {{50, 200}}, {0.25, 10}},
    {kWholeKernel, "haversine", {Within(80)}, Within(160)},
    {kWholeKernel, "fft_twiddles", {{0, 1}}, Within(1)},
};

bool IsNamedBy(const Workload& workload, const std::string& name) {
  const auto group = std::ranges::find(kGroupsOfWorkloads, workload.kind, &Group::kind);
  return name == workload.name || (group != kGroupsOfWorkloads.end() && name == group->name);
}

}  // namespace

std::vector<double> RandomFractions(size_t count, uint64_t seed) {
  test::Random random(seed);
  std::vector<double> fractions(count);
  for (double& fraction : fractions) fraction = random.Fraction();
  return fractions;
}

double Range::At(double fraction) const {
  const double value = low + (high - low) * fraction;
  // With exp2, the true log2 of each input would be all but a double, which hides errors.
  return is_exponent ? std::exp(value * std::numbers::ln2) : value;
}

std::vector<double> Range::At(std::vector<double> fractions) const {
  for (double& value : fractions) value = At(value);
  return fractions;
}

std::string Range::Describe() const {
  const char* base = is_exponent ? "2^" : "";
  std::ostringstream text;
  if (low == -high && !is_exponent) {
    text << "±" << high;
  } else {
    text << base << low << " to " << base << high;
  }
  return text.str();
}

std::vector<Workload> SelectWorkloads(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (std::ranges::none_of(kWorkloads, [&](const Workload& w) { return IsNamedBy(w, name); })) {
      throw std::runtime_error("no workload is named " + name);
    }
  }
  std::vector<Workload> selected = kWorkloads;
  std::erase_if(selected, [&](const Workload& workload) {
    return !names.empty() &&
           std::ranges::none_of(names, [&](const auto& name) { return IsNamedBy(workload, name); });
  });
  return selected;
}

test::Spirv FixedKernel(const std::string& name, const Options& options) {
  FixResult result = fix(kUnfixedKernels.at(name), options);
  if (!result.ok()) throw std::runtime_error(name + ": " + result.error);
  return std::move(result.words);
}

std::filesystem::path WriteCudaSource(const std::filesystem::path& folder) {
  test::WriteFile(folder / "workloads.glsl", kCudaWorkloads);
  test::WriteFile(folder / "kernels.cu", kCudaKernels);
  return folder / "kernels.cu";
}

}  // namespace spirv_fix_f64::bench
