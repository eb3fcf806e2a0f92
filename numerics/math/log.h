// log and log2, and the series that the inverse hyperbolic functions share with them.
#pragma once

#include "numerics/math/coefficients.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// A logarithm as k ln2 + 2 (atanh.head + atanh.tail).
template <Real F>
struct Logarithm {
  F k;
  Split<F> atanh;
};

// The k that puts x / 2^k in [sqrt(1/2), sqrt(2)), for a positive normal x.
template <Real F>
Int<F> NearestExponent(F x) {
  return Signed(HighWord(x) - HighWordOf(0.70710678118654757)) >> kExponentShift;
}

// atanh s = s + s^3 P(s^2) for |s| <= 0.1716. The head passes through unrounded.
template <Real F>
Split<F> SmallAtanh(Split<F> s) {
  const F whole = s.head + s.tail;
  const F z = whole * whole;
  return {s.head, fma(whole * z, Polynomial(z, kAtanh), s.tail)};
}

// log(2^k m) = k ln2 + 2 atanh s with s = f / (2 + f), where f = m - 1 is exact. m is in
// [sqrt(1/2), sqrt(2)), so |s| <= 3 - 2 sqrt(2) < 0.1716. In the residual f - 2q - q f, the product
// q f is the only rounding that matters.
template <Real F>
Logarithm<F> LogarithmOf(Scaled<F> x) {
  const auto k = NearestExponent(x.mantissa);
  const F m = Scale(x.mantissa, -k);
  const F f = m - 1.0;
  const F real_k = FromInt(Tag<F>(), k + x.exponent);
  // Either sign of the offset serves. With this one log(e) is 1 also where fma is split.
  const auto s =
      DivideBeside(-real_k, f, m + 1.0, [&](F q) { return fma(-q, f, fma(q, -2.0, f)); });
  return {real_k, SmallAtanh(s.quotient)};
}

// The heads add exactly, here and in BinaryLog. Error, near x = sqrt(1/2): 0.11 from rounding q f,
// 0.04 from the fit and the quotient, 0.04 from the series, 0.5 from the last rounding; 0.69 in
// all.
template <Real F>
F NaturalLog(Logarithm<F> log) {
  const auto [head, tail] = log.atanh;
  return (fma(log.k, kLn2Head / 2, head) + fma(log.k, kLn2Tail / 2, tail)) * 2.0;
}

// log2 x = k + (2 / ln2) atanh s. Error, near x = sqrt(2): 0.15 from rounding q f, 0.03 from the
// fit and the quotient, 0.07 from the series and its scaling, 0.5 from the last rounding; 0.75 in
// all.
template <Real F>
F BinaryLog(Logarithm<F> log) {
  const auto [head, tail] = log.atanh;
  return fma(head, 2 * kInverseLn2Head, log.k) +
         fma(tail, 2 * kInverseLn2, head * (2 * kInverseLn2Tail));
}

template <Real F, F (*finish)(Logarithm<F>)>
F LogRare(F x) {
  F result = SelectWords(IsFinite(x), finish(LogarithmOf(Normalize(x))), x);
  result = Override(result, IsNegative(x) || IsNan(x), kNanWord);
  return Override(result, IsZero(x), kSignBit | kInfinityWord);
}

template <Real F, F (*finish)(Logarithm<F>)>
F LogInBase(F x) {
  return Unless<LogRare<F, finish>>(IsOutside(x, kSmallestNormal, HUGE_VAL),
                                    finish(LogarithmOf<F>({x, 0})), x);
}

template <Real F>
F Log(F x) {
  return LogInBase<F, NaturalLog<F>>(x);
}

template <Real F>
F Log2(F x) {
  return LogInBase<F, BinaryLog<F>>(x);
}

}  // namespace spirv_fix_f64
