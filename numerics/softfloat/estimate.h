// Reciprocals and inverse roots in one word, with no table and no float. They are never too large,
// so that what remains after a digit made from them is never negative.
#pragma once

#include <cstdint>

#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64::softfloat {

// 2^32 / d for d = word / 2^31 in [1, 2), with any bits after the word. Trying every word shows
// that it is low by under 2^-28.8 of the result.
template <class M>
Value<M, uint32_t> EstimateReciprocal(Value<M, uint32_t> word) {
  // (24 - 8 d) / 17 has a relative error of at most 1/17. Each Newton step r (2 - d r) squares
  // that, so three leave 2^-32.7, and the rest is from cut products. The 2 is two units short, so
  // that those cuts and the bits after the word cannot make r too large.
  auto r = 0x69696969 - MultiplyHigh(word, 0xf0f0f0f1);
  for (int i = 0; i < 3; ++i) r = MultiplyHigh(r, 0xfffffffe - MultiplyHigh(word, r)) << 1;
  return r;
}

// 2^32 / sqrt(x) for x = word / 2^30 in [1, 4), with any bits after the word. Trying every word
// shows that it is low by under 2^-28.4 of the result.
template <class M>
Value<M, uint32_t> EstimateInverseSqrt(Value<M, uint32_t> word) {
  // Within 0.32% of 1 / sqrt(1 + t). In Sollya: remez(1, 2, [0; 1], sqrt(1 + x)).
  const auto is_upper = Signed(word) < 0;
  const auto t = Select(is_upper, word << 1, word << 2);
  auto y = 4281276484 - MultiplyHigh(t, 1868908486 - MultiplyHigh(t, 634313368));
  y = Select(is_upper, MultiplyHigh(y, 0xb504f333), y);  // 2^32 / sqrt(2)
  // Newton's step y (3 - x y^2) / 2 takes a relative error e to 1.5 e^2, so two leave 2^-31.4. The
  // 3 is three units short, so that y is never too large.
  for (int i = 0; i < 2; ++i) {
    y = MultiplyHigh(y, 0xbffffffd - MultiplyHigh(MultiplyHigh(word, y), y)) << 1;
  }
  return y;
}

// A positive number as x 4^half_exponent, with x in [1, 4).
template <class M>
struct Radicand {
  explicit Radicand(Unpacked<M> number)
      : x(Select((number.exponent & 1) != 0, number.significand >> 1, number.significand)),
        half_exponent((number.exponent - kBias) >> 1),
        inverse_root(EstimateInverseSqrt(x.top())) {}

  // sqrt(x) with 57 fraction bits, by long division by twice the root. The first digit is low by
  // under 8, and the second gains 28 bits on that. As measured, it is low by under 2^-55 of the
  // root.
  Wide<M, 2> EstimateRoot() const {
    const auto first = MultiplyHigh(x.top(), inverse_root);
    const Wide<M, 2> rest = (x >> 2) - Product(first, first);
    return Product(first, 1 << 27) + Widen(MultiplyHigh(rest.WordFrom(4), inverse_root));
  }

  Wide<M, 2> x;  // 62 fraction bits.
  Value<M, int32_t> half_exponent;
  Value<M, uint32_t> inverse_root;
};

}  // namespace spirv_fix_f64::softfloat
