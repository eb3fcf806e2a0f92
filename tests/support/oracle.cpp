#include "tests/support/oracle.h"

#include <mpfr.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

namespace spirv_fix_f64::test {
namespace {

constexpr mpfr_prec_t kPrecision = 96;

// Holds 1 - x for any double x.
constexpr mpfr_prec_t kExactPrecision = 1200;

// MPFR has no erfinv. This solves for it with MPFR's erf and erfc, by Newton's method.
int InverseErf(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  MPFR_DECL_INIT(gap, kExactPrecision);
  mpfr_abs(gap, x, rounding);
  mpfr_ui_sub(gap, 1, gap, rounding);
  if (mpfr_zero_p(x) || !mpfr_regular_p(gap) || mpfr_sgn(gap) < 0)
    return mpfr_atanh(y, x, rounding);

  // In the tail the steps are on log erfc, which is nearly a parabola.
  const bool is_in_tail = mpfr_cmp_d(gap, 0.5) < 0;
  const long double log_gap = std::log(mpfr_get_ld(gap, rounding));
  const long double half_root_pi = std::sqrt(std::numbers::pi_v<long double>) / 2;
  const long double magnitude = std::fabs(mpfr_get_ld(x, rounding));
  long double guess = is_in_tail ? std::sqrt(-log_gap) : magnitude;
  for (int step = 0; step < 8; ++step) {
    const long double area = std::erfc(guess);
    guess += half_root_pi * std::exp(guess * guess) *
             (is_in_tail ? (std::log(area) - log_gap) * area : magnitude - std::erf(guess));
  }

  // The host's guess only saves steps: these go on until MPFR finds nothing left.
  MPFR_DECL_INIT(step, kPrecision + 32);
  MPFR_DECL_INIT(root, kPrecision + 32);
  MPFR_DECL_INIT(slope, kPrecision + 32);
  mpfr_set_ld(root, guess, rounding);
  do {
    if (is_in_tail) {
      mpfr_erfc(step, root, rounding);
      mpfr_sub(step, step, gap, rounding);
    } else {
      mpfr_erf(step, root, rounding);
      mpfr_abs(slope, x, rounding);
      mpfr_sub(step, slope, step, rounding);
    }
    mpfr_sqr(slope, root, rounding);
    mpfr_exp(slope, slope, rounding);
    mpfr_mul(step, step, slope, rounding);
    mpfr_const_pi(slope, rounding);
    mpfr_sqrt(slope, slope, rounding);
    mpfr_mul(step, step, slope, rounding);
    mpfr_div_2ui(step, step, 1, rounding);
    mpfr_add(root, root, step, rounding);
  } while (mpfr_regular_p(step) && mpfr_get_exp(step) > mpfr_get_exp(root) - 54);
  mpfr_copysign(y, root, x, rounding);
  return 1;
}

int InverseErfc(mpfr_ptr y, mpfr_srcptr area, mpfr_rnd_t rounding) {
  MPFR_DECL_INIT(x, kExactPrecision);
  mpfr_ui_sub(x, 1, area, rounding);
  return InverseErf(y, x, rounding);
}

int InverseNormal(mpfr_ptr y, mpfr_srcptr p, mpfr_rnd_t rounding) {
  MPFR_DECL_INIT(x, kExactPrecision);
  mpfr_mul_2ui(x, p, 1, rounding);
  mpfr_sub_ui(x, x, 1, rounding);
  const int ternary = InverseErf(y, x, rounding);
  MPFR_DECL_INIT(root_of_two, kPrecision);
  mpfr_sqrt_ui(root_of_two, 2, rounding);
  mpfr_mul(y, y, root_of_two, rounding);
  return ternary;
}

int Normal(mpfr_ptr p, mpfr_srcptr x, mpfr_rnd_t rounding) {
  MPFR_DECL_INIT(scaled, kPrecision + 32);
  mpfr_sqrt_ui(scaled, 2, rounding);
  mpfr_div(scaled, x, scaled, rounding);
  mpfr_neg(scaled, scaled, rounding);
  const int ternary = mpfr_erfc(p, scaled, rounding);
  mpfr_div_2ui(p, p, 1, rounding);
  return ternary;
}

int LogOfGamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

// Returns MPFR's ternary value, which is 0 for an exact result.
int Evaluate(std::string_view function, mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) {
  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  static const std::map<std::string_view, Unary> unary = {{"Sin", mpfr_sin},
                                                          {"Cos", mpfr_cos},
                                                          {"Tan", mpfr_tan},
                                                          {"Asin", mpfr_asin},
                                                          {"Acos", mpfr_acos},
                                                          {"Atan", mpfr_atan},
                                                          {"Sinh", mpfr_sinh},
                                                          {"Cosh", mpfr_cosh},
                                                          {"Tanh", mpfr_tanh},
                                                          {"Asinh", mpfr_asinh},
                                                          {"Acosh", mpfr_acosh},
                                                          {"Atanh", mpfr_atanh},
                                                          {"Exp", mpfr_exp},
                                                          {"Log", mpfr_log},
                                                          {"Exp2", mpfr_exp2},
                                                          {"Log2", mpfr_log2},
                                                          {"Log1p", mpfr_log1p},
                                                          {"Expm1", mpfr_expm1},
                                                          {"Log10", mpfr_log10},
                                                          {"Exp10", mpfr_exp10},
                                                          {"Sinpi", mpfr_sinpi},
                                                          {"Cospi", mpfr_cospi},
                                                          {"Tanpi", mpfr_tanpi},
                                                          {"Erf", mpfr_erf},
                                                          {"Erfc", mpfr_erfc},
                                                          {"Erfinv", InverseErf},
                                                          {"Erfcinv", InverseErfc},
                                                          {"Normcdf", Normal},
                                                          {"Normcdfinv", InverseNormal},
                                                          {"Cbrt", mpfr_cbrt},
                                                          {"Tgamma", mpfr_gamma},
                                                          {"Lgamma", LogOfGamma}};
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  static const std::map<std::string_view, Binary> binary = {{"Atan2", mpfr_atan2},
                                                            {"Pow", mpfr_pow},
                                                            {"Hypot", mpfr_hypot},
                                                            {"Fmod", mpfr_fmod},
                                                            {"Remainder", mpfr_remainder}};
  if (binary.contains(function)) return binary.at(function)(result, x, y, MPFR_RNDN);
  if (function != "Radians" && function != "Degrees") {
    return unary.at(function)(result, x, MPFR_RNDN);
  }
  mpfr_const_pi(result, MPFR_RNDN);
  mpfr_div_ui(result, result, 180, MPFR_RNDN);
  (function == "Radians" ? mpfr_mul : mpfr_div)(result, x, result, MPFR_RNDN);
  return mpfr_regular_p(x) ? 1 : 0;
}

}  // namespace

Truth::Truth(std::string_view function, Input input) {
  MPFR_DECL_INIT(x, DBL_MANT_DIG);
  MPFR_DECL_INIT(y, DBL_MANT_DIG);
  MPFR_DECL_INIT(value, kPrecision);
  mpfr_set_d(x, input.x, MPFR_RNDN);
  mpfr_set_d(y, input.y, MPFR_RNDN);
  const int ternary = Evaluate(function, value, x, y);
  rounded_ = mpfr_get_d(value, MPFR_RNDN);
  is_exact_ = !std::isfinite(rounded_) || (ternary == 0 && mpfr_cmp_d(value, rounded_) == 0);
  if (is_exact_ && !std::isfinite(rounded_)) return;
  mpfr_exp_t exponent = mpfr_zero_p(value) ? DBL_MIN_EXP : mpfr_get_exp(value);
  // Near its negative zeros, lgamma's bound is absolute.
  if (function == "Lgamma" && input.x < 0) exponent = std::max<mpfr_exp_t>(exponent, 0);
  ulp_exponent_ = static_cast<int>(std::max<mpfr_exp_t>(exponent, DBL_MIN_EXP)) - DBL_MANT_DIG;
  mpfr_sub_d(value, value, rounded_, MPFR_RNDN);
  mpfr_mul_2si(value, value, -ulp_exponent_, MPFR_RNDN);
  offset_ = mpfr_get_d(value, MPFR_RNDN);
}

void WorstCase::Add(Input at, double got, const Truth& truth) {
  const double error = truth.ErrorOf(got);
  if (error > ulp) *this = {error, at, got, truth.rounded()};
}

std::string WorstCase::Describe() const {
  std::ostringstream text;
  text << ulp << " ULP at " << std::hexfloat << input.x << ", " << input.y << ": got " << result
       << ", expected " << expected;
  return text.str();
}

WorstCase FindWorstCase(std::string_view function, std::span<const Input> inputs,
                        std::span<const double> results) {
  WorstCase worst;
  for (size_t i = 0; i < inputs.size(); ++i) {
    worst.Add(inputs[i], results[i], Truth(function, inputs[i]));
  }
  return worst;
}

}  // namespace spirv_fix_f64::test
