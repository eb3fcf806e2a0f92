// Writes an angle as a number of quarter turns and a remainder within +-pi/4.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>

#include "numerics/math/coefficients.h"
#include "numerics/math/split.h"
#include "numerics/math/words.h"

namespace spirv_fix_f64 {

template <Real F>
struct Angle {
  // Only the last two bits count.
  Word<F> quarters;
  // The remainder: rounded, and with a short head.
  F r;
  Split<F> exact_r;
};

// Cody and Waite's method. The first step is exact; the second is good to 2^-87 x.
template <Real F>
Angle<F> ReduceOrdinary(F x) {
  const auto k = Nearest(x, kTwoOverPi);
  const F rough = fma(k.real, -kHalfPiHead, x);
  const auto [head, tail] = SplitShort(rough);
  return {Bits(k.word), fma(k.real, -kHalfPiTail, rough), {head, fma(k.real, -kHalfPiTail, tail)}};
}

// Whether x is out of ReduceOrdinary's range, or so near a multiple of pi/2 that the second step is
// over a twelfth of r. Up to there its roundings cost 0.27, and the series nothing.
template <Real F>
Bool<F> NeedsRareReduction(F x, F r) {
  constexpr uint32_t kCancelledBits = 31 << kExponentShift;
  constexpr uint32_t kLow = HighWordOf(kTiny);
  const auto above_low = (HighWord(x) << 1) - 2 * kLow;
  return MagnitudeIsOutside(x, kTiny, 0x1.9p22) ||
         (HighWord(r) << 1) + 2 * (kCancelledBits - kLow) < above_low;
}

// 192 bits of kTwoOverPiBits from `position` on. Selects shift the table into place, since an array
// with a different index in each lane is slow on every driver.
template <class W>
std::array<W, 6> TwoOverPiWindow(W position) {
  std::array<W, std::size(kTwoOverPiBits)> words;
  std::ranges::copy(kTwoOverPiBits, words.begin());
  std::array<W, 6> window;
  for (size_t step = 16; step != 0; step /= 2) {
    const auto moves = (position & 32 * step) != 0;
    for (size_t i = 0; i < window.size() + step; ++i) {
      words[i] = Select(moves, words[i + step], words[i]);
    }
  }
  const W shift = position & 31;
  for (size_t i = 0; i < window.size(); ++i) {
    window[i] = words[i] << shift | words[i + 1] >> 1 >> (31 - shift);
  }
  return window;
}

// |x| 2/pi modulo 4, with 2 integer bits, the first word highest. Good to 2^-137 for |x| >= 1.
template <Real F>
std::array<Word<F>, 6> QuarterTurns(F x) {
  using W = Word<F>;
  const auto window = TwoOverPiWindow((Magnitude(x) >> kExponentShift) - kExponentBias);
  const W mantissa[] = {LowWord(x), (HighWord(x) & kFractionMask) | (kFractionMask + 1)};
  std::array<W, 6> product = {};
  for (size_t row = 0; row < 2; ++row) {
    W carry = 0;
    for (size_t i = window.size(); i-- > row;) {
      const auto term = MultiplyWide(window[i], mantissa[row]);
      const auto partial = AddWithCarry(term.low, carry);
      const auto sum = AddWithCarry(partial.low, product[i - row]);
      product[i - row] = sum.low;
      carry = term.high + partial.high + sum.high;
    }
  }
  return product;
}

// Payne and Hanek's method, for finite |x| >= 1. No double is within 2^-62 of a quarter turn, so
// 123 bits of fraction leave 61.
template <Real F>
Angle<F> ReduceAny(F x) {
  const auto turns = QuarterTurns(x);
  // All ones where the fraction passes a half and so counts back from the next quarter.
  const auto back = SignMask(turns[0] << 2);
  const auto piece = [&](Word<F> bits, uint32_t mask, double unit) {
    return FromInt(Tag<F>(), Signed((bits ^ back) & mask)) * unit;
  };
  const F first = piece(turns[0], 0x3fffffff, 0x1p-30);
  const F second = piece(turns[1] >> 1, ~kSignBit, 0x1p-61);
  const F third = piece(turns[1] << 30 | turns[2] >> 2, ~kSignBit, 0x1p-92);
  const F fourth = piece(turns[2] << 29 | turns[3] >> 3, ~kSignBit, 0x1p-123);
  const F head = Shorten(first + second + third);
  const F tail = (first - head) + second + third + fourth;

  const auto sign = back ^ HighWord(x);
  const auto r = WithShortHead<F>(
      {FlipSign(head * kHalfPiHead, sign), FlipSign(fma(tail, kPi / 2, head * kHalfPiTail), sign)});
  const auto quarters = (turns[0] >> 30) - back;
  return {Select(IsNegative(x), -quarters, quarters), r.head + r.tail, r};
}

}  // namespace spirv_fix_f64
