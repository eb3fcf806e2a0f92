// MPFR's numbers with operators, for reference values that are whole formulas.
#pragma once

#include <mpfr.h>

#include <functional>

namespace spirv_fix_f64::test {

class Precise {
 public:
  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  // NOLINTNEXTLINE(google-explicit-constructor): so that formulas can have literals.
  Precise(double value = 0) {
    mpfr_init2(value_, kBits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Precise(const Precise& other) : Precise() { *this = other; }
  Precise& operator=(const Precise& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~Precise() { mpfr_clear(value_); }

  double rounded() const { return mpfr_get_d(value_, MPFR_RNDN); }

  Precise Then(Unary function) const {
    Precise result;
    function(result.value_, value_, MPFR_RNDN);
    return result;
  }
  Precise Then(Binary function, const Precise& y) const {
    Precise result;
    function(result.value_, value_, y.value_, MPFR_RNDN);
    return result;
  }

  friend Precise operator+(const Precise& x, const Precise& y) { return x.Then(mpfr_add, y); }
  friend Precise operator-(const Precise& x, const Precise& y) { return x.Then(mpfr_sub, y); }
  friend Precise operator*(const Precise& x, const Precise& y) { return x.Then(mpfr_mul, y); }
  friend Precise operator/(const Precise& x, const Precise& y) { return x.Then(mpfr_div, y); }

 private:
  // Enough for a difference of differences.
  static constexpr mpfr_prec_t kBits = 384;

  mpfr_t value_;
};

using Curve = std::function<Precise(const Precise&)>;

// By a central difference, so that a test repeats no rule of differentiation. Not for 0.
inline Curve Derivative(const Curve& curve) {
  return [curve](const Precise& x) {
    const Precise step = x * 0x1p-90;
    return (curve(x + step) - curve(x - step)) / (2 * step);
  };
}

inline Precise NormalDistribution(const Precise& x) {
  return (x / (0 - Precise(2).Then(mpfr_sqrt))).Then(mpfr_erfc) / 2;
}

}  // namespace spirv_fix_f64::test
