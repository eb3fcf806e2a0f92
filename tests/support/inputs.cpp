#include <algorithm>
#include <bit>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numbers>
#include <set>
#include <sstream>
#include <stdexcept>

#include "numerics/catalogue.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

bool IsBinary(std::string_view function) {
  return std::ranges::find(kCatalogue, function, &CatalogueRow::name)->arity == 2;
}
bool IsTrig(std::string_view function) {
  return function == "Sin" || function == "Cos" || function == "Tan";
}

bool IsOfHalfTurns(std::string_view function) { return function.ends_with("pi"); }

class Doubles : public Random {
 public:
  using Random::Random;

  double Sign() { return Below(2) == 0 ? 1 : -1; }
  double AnyBits() { return std::bit_cast<double>(Bits()); }
  // With a random mantissa at any magnitude.
  double Between(double low, double high) {
    const double x = Uniform(low, high);
    return std::bit_cast<double>(std::bit_cast<uint64_t>(x) ^ Below(1 << 16));
  }
  double Binades(int low, int high) {
    const int exponent = low + static_cast<int>(Below(high - low));
    return std::ldexp(Between(1, 2), exponent);
  }
  double SignedBinades(int low, int high) {
    const double sign = Sign();
    return sign * Binades(low, high);
  }
  double Near(double centre) { return centre * (1 + SignedBinades(-54, -2)); }
};

double OneOperand(std::string_view function, Doubles& random) {
  switch (random.Below(12)) {
    case 0:
      return random.AnyBits();
    case 1:
      return random.SignedBinades(-70, 70);
    case 2:
      return random.SignedBinades(-1075, -1000);
    case 3: {
      const double sign = random.Sign();
      return sign * random.Near(1);
    }
    case 4:
      return random.Between(-40, 40);
    case 5:
      return IsTrig(function) ? random.Near(static_cast<double>(random.Below(1 << 20)) * pi / 2)
                              : random.Between(-1100, 1100);
    case 6: {
      const double sign = random.Sign();
      const auto steps = static_cast<double>(1 + random.Below(16));
      return sign * random.Near(steps * (IsTrig(function) ? pi / 4 : ln2 / 4));
    }
    case 7:
      // Where e^x passes 3/2 times a power of two, and its reduction takes a step.
      if (function == "Exp")
        return random.Near(std::log(1.5) + (static_cast<double>(random.Below(40)) - 20) * ln2);
      [[fallthrough]];
    case 8:
      return random.Between(-4, 4);
    default:
      return random.SignedBinades(-3, 1);
  }
}

bool HasHardOperands(std::string_view function) {
  return IsOfHalfTurns(function) || function == "Log1p" || function == "Expm1" ||
         function == "Exp10" || function == "Erf";
}

// Where such a function changes path, cancels, or is nearly exact.
double HardOperand(std::string_view function, Doubles& random) {
  const auto whole = [&](int limit) { return std::round(random.Uniform(-limit, limit)); };
  const bool is_first_kind = random.Below(2) == 0;
  if (IsOfHalfTurns(function)) {
    return is_first_kind ? random.Near(whole(64) / 4) : random.SignedBinades(20, 55);
  }
  if (function == "Log1p") {
    return is_first_kind ? random.Near(std::exp2(whole(6)) * 1.5 - 1) : random.Between(-0.7, 2);
  }
  if (function == "Expm1") {
    return random.Near(std::log(1.5) + whole(is_first_kind ? 2 : 60) * ln2);
  }
  if (function == "Exp10") {
    return is_first_kind ? random.Between(-325, 310) : random.Near(whole(40) * std::log10(2) / 2);
  }
  return is_first_kind ? random.Between(0.4, 1.6) : random.Between(-7, 7);
}

bool IsSpecialFunction(std::string_view function) {
  return function == "Erfc" || function == "Normcdf" || function.ends_with("inv") ||
         function.ends_with("gamma");
}

// Where such a function is neither constant nor undefined.
double SpecialFunctionOperand(std::string_view function, Doubles& random) {
  const uint64_t kind = random.Below(6);
  if (function == "Erfc" || function == "Normcdf") {
    return kind < 3 ? random.Between(-6, 6) : random.Between(-40, 40);
  }
  if (function.ends_with("inv")) {
    const double gap = kind < 2   ? random.Between(0, 1)
                       : kind < 4 ? random.Binades(-14, 0)
                       : kind < 5 ? random.Binades(-54, -8)
                                  : random.Binades(-1075, -8);
    const bool is_upper = kind < 5 && random.Below(2) == 0;
    if (function == "Erfinv") return kind == 5 ? gap : is_upper ? 1 - gap : gap - 1;
    return (is_upper ? 2 - gap : gap) / (function == "Erfcinv" ? 1 : 2);
  }
  if (kind == 0) return random.Near(std::round(random.Uniform(-20, 4)));
  if (kind == 1) return random.Between(-190, 175);
  return kind == 2 ? random.Between(-20, 20) : random.Between(-5, 5);
}

// The two of any sizes, or of like ones. Ties and exact multiples are a remainder's hard cases.
Input PairOfOperands(std::string_view function, Doubles& random) {
  const double y = OneOperand(function, random);
  const uint64_t kind = random.Below(4);
  if (kind == 0) return {OneOperand(function, random), y};
  if (kind == 1) return {y * random.SignedBinades(-30, 30), y};
  if (kind == 2 || function == "Hypot") return {y * random.SignedBinades(-1, 1), y};
  const double step = std::bit_cast<double>(std::bit_cast<uint64_t>(y) >> 24 << 24);
  return {step * std::round(random.SignedBinades(0, 22)) / 2, step};
}

Input PowOperands(Doubles& random) {
  const double x = std::fabs(OneOperand("Pow", random));
  const double per_binade = 1 / std::log2(x);
  switch (random.Below(6)) {
    case 0:
      return {random.Sign() * x, OneOperand("Pow", random)};
    case 1:
      return {random.Sign() * x, std::round(random.Between(-1080, 1030) * per_binade)};
    case 2:
      return {x, random.Between(1020, 1025) * per_binade};
    case 3:
      return {x, random.Between(-1077, -1018) * per_binade};
    case 4:
      return {x,
              random.Near(std::round(random.Between(-1000, 1000)) + std::log2(1.5)) * per_binade};
    default:
      return {x, random.Between(-1080, 1030) * per_binade};
  }
}

Input Atan2Operands(Doubles& random) {
  const double first = OneOperand("Atan2", random);
  return {first,
          random.Below(2) == 0 ? OneOperand("Atan2", random) : first * random.SignedBinades(-2, 3)};
}

void AddWithSigns(std::vector<double>& values, double x) { values.insert(values.end(), {x, -x}); }

std::vector<double> CommonValues() {
  std::vector<double> values = {NAN};
  for (const double x : {0.0,         HUGE_VAL,   DBL_TRUE_MIN, 3 * DBL_TRUE_MIN,
                         DBL_MIN,     DBL_MAX,    0.25,         0.5,
                         1 - 0x1p-53, 1.0,        1 + 0x1p-52,  1.5,
                         2.0,         3.0,        4.0,          5.0,
                         9.0,         10.0,       22.0,         33.0,
                         1023.0,      1024.0,     1074.0,       1075.0,
                         0x1p31 + 1,  0x1p32 + 1, 0x1p32 + 0.5, 0x1p52 - 0.5,
                         0x1p52 + 1,  0x1p53 - 1, 0x1p53,       0x1p63,
                         0x1p64,      0x1p119,    0x1p-119,     0x1p-120,
                         1e300,       1e-300}) {
    AddWithSigns(values, x);
  }
  return values;
}

// Limits and exact cases that matter to one function or family only.
std::vector<double> OwnLimits(std::string_view function) {
  if (function == "Log1p") return {0.25 - 0x1p-54, 0.5 + 0x1p-20, 0.625, std::numbers::e - 1};
  if (function == "Expm1") return {37, 37.5, 53 * ln2, 54 * ln2, std::log(1.5), std::log(0.75)};
  if (function == "Exp10") {
    return {307, std::log10(DBL_MAX), std::log10(DBL_MIN), 1074 * std::log10(2),
            1075 * std::log10(2)};
  }
  // The largest errors that a narrow search has found.
  if (function == "Tanh") return {0x1.178b5902d8c7cp-1};
  if (IsTrig(function)) return {0x1.fe3230fe27517p+30, 0x1.efb25f641ca69p+30};
  if (function == "Erf") return {0.75, 0.8125, 5.8635, 5.9216, 6};
  if (function == "Erfc") return {5.8635, 26.5, 26.5433, 27.2260, 27.25};
  if (function == "Normcdf") return {8.2924, 37.5, 37.5194, 38.4854, 38.5};
  if (function.ends_with("inv")) return {1 - 0x1p-10, 2 - 0x1p-10, 1 - 0x1p-11, 1 - 0x1p-53};
  std::vector<double> limits;
  if (function.ends_with("gamma")) {
    // Among them are the minimum, the first negative zeros of lgamma, and where each overflows.
    limits = {0.75,
              1.4616321449683623,
              1.5,
              3.25,
              2.4570247382208006,
              2.7476826467274127,
              3.1435808883499798,
              3.9552942848585979,
              170,
              171.62437695630272,
              0x1.754d9278b51a7p+1014};
    for (int halves = 1; halves < 380; ++halves) limits.push_back(halves / 2.0);
  }
  if (function == "Cbrt") {
    for (int n = 3; n < 200'000; n = n * 9 / 8 + 1) limits.push_back(1.0 * n * n * n);
  }
  if (function == "Log10") {
    for (int n = -323; n <= 308; ++n) {
      limits.push_back(std::strtod(("1e" + std::to_string(n)).c_str(), nullptr));
    }
  }
  if (IsOfHalfTurns(function)) {
    for (int exponent = 0; exponent <= 54; ++exponent) {
      for (int quarters = -8; quarters <= 8; ++quarters) {
        limits.push_back(std::ldexp(1, exponent) + quarters / 4.0);
      }
    }
  }
  return limits;
}

}  // namespace

std::vector<Input> SpecialInputs(std::string_view function) {
  std::vector<double> values = CommonValues();
  std::vector<Input> inputs;
  if (IsBinary(function)) {
    for (const double x : values) {
      for (const double y : values) inputs.push_back({x, y});
    }
    for (int base = 2; base < 40; ++base) {
      for (int power = 0; power < 34; ++power) inputs.push_back({1.0 * base, 1.0 * power});
      inputs.push_back({1.0 * base * base, 1.5});
    }
    for (const double scale : {0x1p-1074, 0x1p-1030, 0x1p-60, 1.0, 0x1p57, 0x1p1019}) {
      if (function == "Pow" || function == "Atan2") break;
      inputs.insert(inputs.end(), {{3 * scale, 4 * scale}, {21 * scale, -20 * scale}});
    }
    inputs.push_back({0x1.845feb49ca997p-651, 0x1.9274f753eb104p+0});
    return inputs;
  }
  std::vector<double> limits = {18.5,       19,         90,         180,
                                708,        1021,       pi,         pi / 2,
                                pi / 4,     0x1.9p19,   1024 * ln2, 1025 * ln2,
                                1022 * ln2, 1074 * ln2, 1075 * ln2, DBL_MAX / 180 * pi};
  std::ranges::copy(OwnLimits(function), std::back_inserter(limits));
  for (int exponent = -1074; exponent < 1024; ++exponent) limits.push_back(std::ldexp(1, exponent));
  for (const double limit : limits) {
    for (const double x : {std::nextafter(limit, 0), limit, std::nextafter(limit, HUGE_VAL)}) {
      AddWithSigns(values, x);
    }
  }
  for (int whole = 1; whole < 1100; ++whole) AddWithSigns(values, whole);
  for (const double x : values) inputs.push_back({x});
  return inputs;
}

std::vector<Input> RandomInputs(std::string_view function, size_t count, uint64_t seed) {
  Doubles random(seed);
  std::vector<Input> inputs(count);
  std::ranges::generate(inputs, [&]() -> Input {
    if (function == "Pow") return PowOperands(random);
    if (function == "Atan2") return Atan2Operands(random);
    if (IsBinary(function)) return PairOfOperands(function, random);
    if (IsSpecialFunction(function) && random.Below(4) != 0)
      return {SpecialFunctionOperand(function, random)};
    if (HasHardOperands(function) && random.Below(3) == 0) return {HardOperand(function, random)};
    const double x = OneOperand(function, random);
    // Most inputs go into the function's domain.
    if (random.Below(16) == 0) return {x};
    if (function == "Acosh") return {std::fabs(x) < 1 ? 1 + std::fabs(x) : std::fabs(x)};
    if (function == "Log1p") return {x < -1 ? -x : x};
    if (function.starts_with("Log")) return {std::fabs(x)};
    const bool is_bounded = function == "Asin" || function == "Acos" || function == "Atanh";
    return {is_bounded && std::fabs(x) > 1 ? 1 / x : x};
  });
  return inputs;
}

size_t SampleCount() {
  const char* count = std::getenv("SPIRV_FIX_F64_SAMPLES");
  return count != nullptr ? std::strtoull(count, nullptr, 10) : 200'000;
}

std::vector<std::vector<double>> PublicVectorRows(std::string_view stem) {
  namespace fs = std::filesystem;
  const fs::path root = SPIRV_FIX_F64_VECTORS;
  if (!fs::is_directory(root)) {
    const char* ci = std::getenv("CI");
    if (ci != nullptr && std::string_view(ci) == "true") {
      throw std::runtime_error("CI needs the public vectors in " + root.string());
    }
    return {};
  }
  std::vector<std::vector<double>> rows;
  for (const fs::path& source : std::set<fs::path>(fs::directory_iterator(root), {})) {
    std::ifstream file(source / (std::string(stem) + ".txt"));
    for (std::string line; std::getline(file, line);) {
      std::istringstream words(line);
      std::vector<double> row;
      for (std::string word; words >> word;) row.push_back(std::strtod(word.c_str(), nullptr));
      if (!row.empty()) rows.push_back(std::move(row));
    }
  }
  return rows;
}

std::vector<Input> PublicVectors(std::string_view function) {
  std::string stem(function);
  stem[0] = static_cast<char>(std::tolower(stem[0]));
  std::vector<Input> inputs;
  // The hardest reductions are listed under sin and cos, and suit all three.
  for (const std::string& name :
       IsTrig(function) ? std::set<std::string>{stem, "sin", "cos"} : std::set<std::string>{stem}) {
    for (const auto& row : PublicVectorRows(name)) {
      inputs.push_back({row.front(), row.back()});
      inputs.push_back({-row.front(), row.back()});
    }
  }
  return inputs;
}

std::vector<Input> AllInputs(std::string_view function, size_t random_count, uint64_t seed) {
  std::vector<Input> inputs = SpecialInputs(function);
  for (const auto& more : {PublicVectors(function), RandomInputs(function, random_count, seed)}) {
    inputs.insert(inputs.end(), more.begin(), more.end());
  }
  return inputs;
}

}  // namespace spirv_fix_f64::test
