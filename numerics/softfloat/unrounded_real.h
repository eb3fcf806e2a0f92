// The Real that the math algorithms run on under emulation: unpacked from a function's first
// operation to its last.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <tuple>

#include "numerics/math/real.h"
#include "numerics/math/split.h"
#include "numerics/softfloat/fixed_polynomial.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unrounded.h"

namespace spirv_fix_f64::softfloat::unrounded {

// A number in both forms. Every operation makes both, and whichever nothing reads is dead code:
// arithmetic reads `value`, and only what asks for words pays for rounding.
template <class M>
struct Number {
  using Machine = M;

  Number() = default;
  Number(std::same_as<double> auto constant) : Number(SoftDouble<M>(constant)) {}
  explicit Number(SoftDouble<M> x) : value(Call<FromPacked<M>>(x)), packed(x) {}
  explicit Number(Unpacked<M> x) : value(x), packed(Call<ToPacked<M>>(x)) {}

  Unpacked<M> value;
  SoftDouble<M> packed;
  auto Fields() { return std::tie(value, packed); }

  friend Number operator-(Number a) { return FlipSign(a, kSignBit); }
  friend Number operator-(Number a, Number b) { return a + -b; }

  // Known zeros fold, as the tails of quotients and roots are.
  friend Number operator+(Number a, Number b) {
    if (IsKnownZero(a.value)) return Number(b.value);
    if (IsKnownZero(b.value)) return Number(a.value);
    return Number(Call<Total<M>>(a.value, b.value));
  }
  friend Number operator*(Number a, Number b) {
    if (IsKnownZero(a.value) || IsKnownZero(b.value)) return 0.0;
    return Number(Call<NormalizeProduct<M>>(Call<RawProduct<M>>(a.value, b.value)));
  }
  friend Number fma(Number a, Number b, Number c) {
    if (IsKnownZero(a.value) || IsKnownZero(b.value) || IsKnownZero(c.value)) return a * b + c;
    return Number(Call<Total<M>>(Call<RawProduct<M>>(a.value, b.value), c.value));
  }

  friend Number Abs(Number x) {
    x.value.sign = 0;
    x.packed = Abs(x.packed);
    return x;
  }
  friend Number FlipSign(Number x, Value<M, uint32_t> sign) {
    x.value.sign = x.value.sign ^ (sign & kSignBit);
    x.packed.high = x.packed.high ^ (sign & kSignBit);
    return x;
  }
  friend Number Scale(Number x, Value<M, int32_t> exponent) {
    x.value.exponent = x.value.exponent + exponent;
    x.packed.high = x.packed.high + (Bits(exponent) << kExponentShift);
    return x;
  }
  friend Number Shorten(Number x) { return Number(ShortHead(x.value)); }
  friend Number ReciprocalSeed(Number x) { return Number(Call<RoughReciprocal<M>>(x.value)); }
  friend Number InverseSqrtSeed(Number x) { return Number(Call<RoughInverseRoot<M>>(x.value)); }

  // Past 1 the later terms outgrow the sum, and fixed point would keep too few bits of it.
  friend Number Polynomial(Number x, const Series& series) {
    if (series.reach > 1) return spirv_fix_f64::Polynomial<Number>(x, series);
    return Number(FixedPolynomial(x.value, series));
  }
};

template <class M>
Value<M, uint32_t> HighWord(Number<M> x) {
  return x.packed.high;
}

template <class M>
Value<M, uint32_t> LowWord(Number<M> x) {
  return x.packed.low;
}

template <class M>
Number<M> FromWords(Tag<Number<M>>, Word<Number<M>> high, Word<Number<M>> low) {
  return Number<M>(SoftDouble<M>(high, low));
}

template <class M>
Number<M> FromInt(Tag<Number<M>>, Int<Number<M>> integer) {
  return Number<M>(Call<FromInteger<M>>(integer));
}

// The overloads below are constrained like those of numerics/math, and more, so that they also win
// where a call names its type.
template <class F>
concept UnroundedReal = Real<F> && std::same_as<F, Number<typename F::Machine>>;

template <UnroundedReal F>
F SelectShort(Bool<F> condition, F if_true, F if_false) {
  return Select(condition, Shorten(if_true), Shorten(if_false));
}

template <UnroundedReal F>
Split<F> SplitShort(F x) {
  return {Shorten(x), F(Call<ShortTail<typename F::Machine>>(x.value))};
}

// In fixed point, within +-2^30 and with 32 bits after the point. A complement stands for the
// negation.
template <UnroundedReal F>
Integer<F> Floor(F x, double scale, double offset) {
  using M = typename F::Machine;
  const Unpacked<M> product = Call<RawProduct<M>>(x.value, F(scale).value);
  const Wide<M, 2> sum = (ToFixed(product, 32) ^ SignMask(product.sign)) +
                         WideConstant<M>(std::llround(offset * 0x1p32));
  return {FromInt(Tag<F>(), Signed(sum.top())), Signed(sum.top())};
}

template <UnroundedReal F>
Integer<F> Nearest(F x, double scale) {
  return Floor(x, scale, 0.5);
}

// Ratio and SquareRoot are within 0.09 and 0.25 ULP of a double, and later operations keep 60 bits,
// so quotients and roots need no tail. The residual at 0 is the exact numerator or radicand.
template <UnroundedReal F, class Residual>
F Divide(F /*n*/, F d, F /*seed*/, Residual residual) {
  return F(Call<Ratio<typename F::Machine>>(residual(F(0.0)).value, d.value));
}

template <UnroundedReal F, class Residual>
OffsetQuotient<F> DivideBeside(F offset, F n, F d, Residual residual) {
  const F quotient = Divide<F>(n, d, 0.0, residual);
  return {{quotient, 0.0}, offset + quotient};
}

template <UnroundedReal F, class Residual>
Split<F> Root(F /*w*/, Residual residual) {
  return {F(Call<SquareRoot<typename F::Machine>>(residual(F(0.0)).value)), 0.0};
}

}  // namespace spirv_fix_f64::softfloat::unrounded
