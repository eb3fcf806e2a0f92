// Ties the probe's table to MPFR. With SPIRV_FIX_F64_UPDATE_GOLDEN set, it writes the table.
#include "probe/known_values.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cstdlib>
#include <map>

#include "probe/format.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using probe::Format;

// The speed benchmark's ranges, where it has the function.
double Ordinary(std::string_view function, Random& random) {
  if (function.starts_with("Log") || function == "Pow") {
    const double fraction = random.Uniform(1, 2);
    return std::ldexp(fraction, static_cast<int>(random.Below(20)) - 10);
  }
  if (function == "Acosh") return random.Uniform(1, 10);
  if (function == "Erfcinv") return random.Uniform(0.001, 1.999);
  if (function == "Normcdfinv") return random.Uniform(0.0005, 0.9995);
  if (function.ends_with("gamma")) return random.Uniform(0.1, 20);
  static const std::map<std::string_view, double> kLimits = {
      {"Asin", 0.999}, {"Acos", 0.999}, {"Atanh", 0.999},  {"Atan", 4},
      {"Sinh", 5},     {"Cosh", 5},     {"Tanh", 3},       {"Asinh", 10},
      {"Erf", 3},      {"Erfc", 5},     {"Erfinv", 0.999}, {"Normcdf", 5}};
  const double limit = kLimits.contains(function) ? kLimits.at(function) : 20;
  return random.Uniform(-limit, limit);
}

std::vector<Input> InputsOf(const CatalogueRow& row) {
  Random random(IndexOf(row.function));
  std::vector<Input> inputs(probe::kOrdinaryValues);
  for (Input& input : inputs) input = {Ordinary(row.name, random), random.Uniform(-20, 20)};
  for (const double x : {0.0, -0.0, 1.0, -1.0, 3 * DBL_TRUE_MIN, -730.0, 1e22, DBL_MAX, HUGE_VAL,
                         -HUGE_VAL, std::nan("")}) {
    inputs.push_back({x, 3});
  }
  // The hard ranges, without the host's libm, whose last bits would differ between machines.
  for (const int most : {2, 2, 8, 8, 8, 30, 30, 60, 60, 300, 1000, 1000, 1000}) {
    const auto draw = [&] {
      const double fraction = random.Uniform(-2, 2);
      return std::ldexp(fraction, static_cast<int>(random.Below(2 * most)) - most);
    };
    const double x = draw();
    const bool wants_positive = row.name.starts_with("Log") || row.name == "Acosh";
    inputs.push_back(row.name == "Pow" ? Input{std::fabs(x), random.Uniform(-1000, 1000) / most}
                                       : Input{wants_positive ? std::fabs(x) : x, draw()});
  }
  return inputs;
}

std::string Row(const CatalogueRow& row, Input input, const probe::TrueValue& truth) {
  const double rounded = std::isnan(truth.rounded()) ? std::nan("") : truth.rounded();
  return Format("{k%s, %a, %a, {%a, %.4f, %d, %s}},\n", std::string(row.name).c_str(), input.x,
                row.arity == 2 ? input.y : 0.0, rounded, truth.offset(), truth.ulp_exponent(),
                truth.is_exact() ? "true" : "false");
}

TEST(KnownValues, AreThoseOfMpfrForEveryFunction) {
  std::string from_mpfr;
  std::string compiled;
  for (const CatalogueRow& row : kCatalogue) {
    for (const Input input : InputsOf(row)) from_mpfr += Row(row, input, Truth(row.name, input));
    for (const probe::KnownValue& value : probe::KnownValuesOf(row.function)) {
      compiled += Row(row, {value.x, value.y}, value.truth);
    }
  }
  if (std::getenv("SPIRV_FIX_F64_UPDATE_GOLDEN") != nullptr) {
    WriteFile(
        SourcePath("probe/known_values.inc"),
        "// Written from MPFR by SPIRV_FIX_F64_UPDATE_GOLDEN=1 build/bin/known_values_test.\n" +
            from_mpfr);
    return;
  }
  EXPECT_EQ(compiled, from_mpfr) << "run this with SPIRV_FIX_F64_UPDATE_GOLDEN=1, and build again";
}

}  // namespace
}  // namespace spirv_fix_f64::test
