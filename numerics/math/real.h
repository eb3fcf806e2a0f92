// What the math algorithms ask of a double, and how a machine's own doubles provide it.
//
// The algorithms assume that +, -, * and fma are at least as accurate as binary64 rounded to
// nearest, where fma may be a multiply and an add. They compute only with zeros (of either sign)
// and normal numbers, and a subnormal may act as any number as tiny. Everything else is classified
// and built through words, and whatever arithmetic made of it on the usual path is discarded;
// but x - 1 must not make a finite number under 2^1023 of an infinity or NaN.
//
// Where the machine promises more, FusesFma() and KeepsSpecialValues() choose shorter steps.
//
// An "Error:" comment in this folder gives a budget in ULP of the true result, with a split fma, at
// the worst argument that tests/math/budget_test.cpp finds. A rounding counts at the most it could
// add there. P is the polynomial of coefficients.h: "the fit" is its error in exact arithmetic, and
// "the series" is the roundings of the term that holds it. Terms are given to 0.01, so they may not
// add up exactly. "Fused:" gives the same for the steps that need a fused fma.
// docs/accuracy.md has the method.
#pragma once

#include <concepts>
#include <span>

#include "numerics/value/control.h"
#include "numerics/value/promises.h"
#include "numerics/value/value.h"

namespace spirv_fix_f64 {

template <class F>
struct Tag {};

// A double that can be taken apart. Words in, Select and words out keep every bit pattern.
template <class F>
concept HasWords = std::convertible_to<double, F> && requires(F x, Word<F> word) {
  { HighWord(x) } -> std::same_as<Word<F>>;
  { LowWord(x) } -> std::same_as<Word<F>>;
  { FromWords(Tag<F>(), word, word) } -> std::same_as<F>;
};

template <class F>
concept Real = HasWords<F> && requires(F x, Word<F> word, Int<F> integer) {
  { x + x - x * -x } -> std::same_as<F>;
  { fma(x, x, x) } -> std::same_as<F>;
  { Abs(x) } -> std::same_as<F>;
  { FromInt(Tag<F>(), integer) } -> std::same_as<F>;
  // x cut toward zero to 21 bits: a "short" number. Its product with 32 bits or fewer is exact,
  // so it stays exact where fma is split.
  { Shorten(x) } -> std::same_as<F>;
  // x 2^integer, where x and the result are normal.
  { Scale(x, integer) } -> std::same_as<F>;
  // -x where bit 31 of the word is set, else x.
  { FlipSign(x, word) } -> std::same_as<F>;
  // 1/x and 1/sqrt(x) with a relative error under 2^-19.2, for x in [2^-120, 2^120], where a float
  // holds x and the result as normal numbers.
  { ReciprocalSeed(x) } -> std::same_as<F>;
  { InverseSqrtSeed(x) } -> std::same_as<F>;
};

// terms[0] + terms[1] x + terms[2] x^2 + ..., for least <= x <= reach, where |least| <= reach.
struct Series {
  std::span<const double> terms;
  double reach;
  double least = 0;
};

// Horner's rule, with `last` in place of the last term. A value type may overload it.
template <class F>
F PolynomialFrom(F last, F x, const Series& series) {
  const auto c = series.terms;
  for (size_t i = c.size() - 1; i-- > 0;) last = fma(last, x, c[i]);
  return last;
}

template <class F>
F Polynomial(F x, const Series& series) {
  return PolynomialFrom(F(series.terms.back()), x, series);
}

inline constexpr uint32_t kSignBit = 0x80000000;
inline constexpr int kExponentShift = 20;

template <class M>
using Double = Value<M, double>;

template <class F>
Promises PromisesFor() {
  using M = typename F::Machine;
  if constexpr (std::same_as<F, Double<M>>) return M::promises();
  return {};
}

template <class F>
bool FusesFma() {
  return PromisesFor<F>().fuses_fma;
}

template <class F>
bool KeepsSpecialValues() {
  return PromisesFor<F>().keeps_special_values;
}

// Fills a bundle on the side of a branch that does not need it, where zeros would cost moves.
template <class Bundle, class F>
Bundle Unspecified(F beside) {
  using M = typename F::Machine;
  Bundle bundle;
  if constexpr (requires { M::template Unspecified<double>(beside); }) {
    ForEachValue(
        [&]<class V>(V& value) { value = M::template Unspecified<typename V::Scalar>(beside); },
        bundle);
  }
  return bundle;
}

template <class M>
Word<Double<M>> HighWord(Double<M> x) {
  return x.template Apply<Op::kHighWord, uint32_t>();
}

template <class M>
Word<Double<M>> LowWord(Double<M> x) {
  return x.template Apply<Op::kLowWord, uint32_t>();
}

template <class M>
Double<M> FromWords(Tag<Double<M>>, Word<Double<M>> high, Word<Double<M>> low) {
  return high.template Apply<Op::kFromWords, double>(low);
}

template <class M>
Double<M> FromInt(Tag<Double<M>>, Int<Double<M>> integer) {
  return integer.template Apply<Op::kConvert, double>();
}

template <class M>
Double<M> WithHighWord(Double<M> x, Word<Double<M>> high) {
  return FromWords(Tag<Double<M>>(), high, LowWord(x));
}

template <class M>
Double<M> Shorten(Double<M> x) {
  return FromWords(Tag<Double<M>>(), HighWord(x), 0);
}

template <class M>
Double<M> Scale(Double<M> x, Int<Double<M>> exponent) {
  return WithHighWord(x, HighWord(x) + (Bits(exponent) << kExponentShift));
}

template <class M>
Double<M> FlipSign(Double<M> x, Word<Double<M>> sign) {
  return WithHighWord(x, HighWord(x) ^ (sign & kSignBit));
}

inline constexpr uint32_t kBiasDifference = (1023 - 127) << kExponentShift;

// A positive x within 2^+-120 as a float, from its high word and the middle of the low word's
// range.
template <HasWords F>
auto RoughFloat(F x) {
  constexpr uint32_t kHalfUnit = 4;
  return FloatFromBits((HighWord(x) << 3) + (kHalfUnit - (kBiasDifference << 3)));
}

// The high word of a positive float, rounded to at most 21 `bits`.
template <class M>
Value<M, uint32_t> HighWordWithBits(Value<M, float> x, int bits) {
  const uint32_t unit = 1U << (kExponentShift + 1 - bits);
  const auto high = (Bits(x) >> 3) + (kBiasDifference + unit / 2);
  return unit == 1 ? high : high & -unit;
}

// A 32-bit `op` of a positive x. One integer instruction does each conversion. Relative error, in
// units of 2^-21: 1 from RoughFloat, 0.625 from the 2.5 ULP that Vulkan allows `op`, and 1.75 from
// dropping three bits of its result; 3.375 in all, which is under 2^-19.2. Clearing the low word
// would cost an instruction. It adds under 1 unit, in the direction opposite to the dropped bits.
template <Op op, class M>
Double<M> Seed(Double<M> x) {
  const auto seed = Bits(RoughFloat(x).template Apply<op>());
  return FromWords(Tag<Double<M>>(), (seed >> 3) + kBiasDifference, seed);
}

template <class M>
Double<M> ReciprocalSeed(Double<M> x) {
  return Seed<Op::kReciprocal>(x);
}

template <class M>
Double<M> InverseSqrtSeed(Double<M> x) {
  return Seed<Op::kInverseSqrt>(x);
}

}  // namespace spirv_fix_f64
