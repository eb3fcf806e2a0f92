// Arithmetic beyond 53 bits that needs no fused multiply-add: heads are short, so their products
// are exact. Quotients and roots come from 32-bit seeds, as drivers' own may be 1.5 ULP off.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "numerics/math/real.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

// head + tail, with the tail much the smaller.
template <Real F>
struct Split {
  F head;
  F tail;
  auto Fields() { return std::tie(head, tail); }
};

template <Real F>
Split<F> SplitShort(F x) {
  const F head = Shorten(x);
  return {head, x - head};
}

template <Real F>
Split<F> WithShortHead(Split<F> x) {
  const F head = Shorten(x.head + x.tail);
  return {head, (x.head - head) + x.tail};
}

template <Real F>
struct Integer {
  F real;
  Int<F> word;
};

// floor(x scale + offset), within +-2^19. The sum puts the integer part at the end of the high
// word.
template <Real F>
Integer<F> Floor(F x, double scale, double offset) {
  constexpr double kShifter = 0x1.8p20;
  const F shifted = Shorten(fma(x, scale, kShifter + offset));
  return {shifted - kShifter, Signed(HighWord(shifted) - HighWordOf(kShifter))};
}

// x scale + shifter, for a shifter so large that the sum rounds x scale to a whole number of its
// ULPs. A value type may overload it.
template <Real F>
F Shifted(F x, double scale, double shifter) {
  return fma(x, scale, shifter);
}

// The integer nearest to x scale, within +-2^31: the sum has it in its low word.
template <Real F>
Integer<F> Nearest(F x, double scale) {
  constexpr double kShifter = 0x1.8p52;
  const F shifted = Shifted(x, scale, kShifter);
  return {shifted - kShifter, Signed(LowWord(shifted))};
}

// The same integer k, for an argument reduction that `series` follows. An instruction on NVIDIA's
// GPUs takes one constant, so Horner's first step would load the last term into two registers. Here
// that term is the shifter, and the sum stands in for it. That changes the term by under
// |k| 2^-52 of itself.
template <Real F, const Series& series>
class StepCount {
 public:
  StepCount() = default;

  // The last two bits of k alone, which leave the term all but unchanged.
  static StepCount ModuloFour(Word<F> k) {
    return StepCount(FromWords(Tag<F>(), HighWordOf(kShifter), k & 3));
  }

  Int<F> count() const { return Signed(LowWord(shifted_)); }
  F SeriesAt(F z) const { return PolynomialFrom(kLast < 0 ? -shifted_ : shifted_, z, series); }

  auto Fields() { return std::tie(shifted_); }

 protected:
  static constexpr double kLast = series.terms.back();
  static constexpr double kShifter = kLast < 0 ? -kLast : kLast;
  static constexpr auto kBits = std::bit_cast<uint64_t>(kShifter);
  static constexpr double kUnit = std::bit_cast<double>(kBits + 1) - kShifter;
  static_assert(static_cast<uint32_t>(kBits) == 0, "the last term must be short");
  static_assert(kShifter > 0x1.001p52 * kUnit && kShifter < 0x1.fffp52 * kUnit,
                "the sum must stay in the shifter's binade");

  explicit StepCount(F shifted) : shifted_(shifted) {}

  F shifted_;
};

// That count for x scale, and its multiples.
template <Real F, const Series& series>
class Steps : public StepCount<F, series> {
  using Count = StepCount<F, series>;

 public:
  Steps(F x, double scale) : Count(Shifted(x, scale * Count::kUnit, Count::kShifter)) {}

  // k step, and x - k step.
  F Times(double step) const { return units_ * (step / Count::kUnit); }
  F TakenFrom(F x, double step) const { return fma(units_, -step / Count::kUnit, x); }

 private:
  F units_ = Count::shifted_ - Count::kShifter;
};

// x as the head of a product that must be exact. Under a fused fma it need not be short.
template <Real F>
F AsFactor(F x) {
  return FusesFma<F>() ? x : Shorten(x);
}

// 1/d by one Newton step, which squares the seed's relative error of 2^-19.2 to 2^-38.4.
template <Real F>
F RefineReciprocal(F d, F seed) {
  return fma(fma(-d, seed, 1.0), seed, seed);
}

// n/d = q + (n - q d) / d, for a short estimate q. `residual(q)` is n - q d and carries the
// accuracy, so `n` and `d` themselves may be approximate.
//
// Relative errors: q is within 2^-18.5 (2^-19.2 from the seed and 2^-20 from Shorten) and 1/d
// within 2^-38.4. Their product, 2^-56.9, is the error before the last rounding, apart from the
// residual's own. An error in `n` adds to the first factor, and one in `d` to both.
template <Real F, class Residual>
F Divide(F n, F d, F seed, Residual residual) {
  const F head = Shorten(n * seed);
  return fma(residual(head), RefineReciprocal(d, seed), head);
}

template <Real F>
F SignedReciprocalSeed(F d) {
  return FlipSign(ReciprocalSeed(FlipSign(d, HighWord(d))), HighWord(d));
}

template <Real F>
struct OffsetQuotient {
  Split<F> quotient;
  // offset + quotient.head, exactly.
  F sum;
};

// As Divide without the last rounding, for a positive d. The head adds exactly to a short `offset`.
// `cut` is Shorten or AsFactor, and costs up to 2^-20 2^-38.4 = 2^-58.4 of that sum.
template <Real F, class Residual>
OffsetQuotient<F> DivideBeside(F (*cut)(F), F offset, F n, F d, Residual residual) {
  const F seed = ReciprocalSeed(d);
  const F sum = cut(fma(n, seed, offset));
  const F head = sum - offset;
  return {{head, residual(head) * RefineReciprocal(d, seed)}, sum};
}

// sqrt(w) = s + (w - s^2) / (s + sqrt(w)), for a short estimate s, which is the head, and the seed
// of 1/sqrt(4w). `residual(s)` is w - s^2 and carries the accuracy. For an exact w, the largest
// relative error measured is under 2^-58.
template <Real F, class Residual>
Split<F> RootFrom(F head, F half_seed, Residual residual) {
  // The tail is residual / (2 head + tail).
  const F rough_tail = residual(head) * half_seed;
  const F error = fma(-fma(head, 2.0, rough_tail), half_seed, 1.0);
  return {head, fma(rough_tail, error, rough_tail)};
}

// `w` itself may be approximate. The seed needs 4w <= 2^120.
template <Real F, class Residual>
Split<F> Root(F w, Residual residual) {
  const F half_seed = InverseSqrtSeed(Scale(w, 2));
  return RootFrom(Scale(Shorten(w * half_seed), 1), half_seed, residual);
}

template <Real F>
Split<F> Root(F w) {
  return Root(w, [&](F s) { return fma(-s, s, w); });
}

}  // namespace spirv_fix_f64
