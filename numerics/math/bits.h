// The bit instructions on 64-bit integers, from those on words.
#pragma once

#include "numerics/value/control.h"
#include "numerics/value/value.h"

namespace spirv_fix_f64::bits {

// Shifts by 0 to 64.
template <class W>
WordPair<W> ShiftedLeft(WordPair<W> x, W count) {
  const W within = count & 31;
  const WordPair<W> near = {x.high << within | x.low >> 1 >> (31 - within), x.low << within};
  return Select(count < 32, near, {Select(count < 64, near.low, 0), 0});
}

// `fill`, all zeros or all ones, comes in from the left.
template <class W>
WordPair<W> ShiftedRight(WordPair<W> x, W count, W fill) {
  const W within = count & 31;
  const auto joined = [&](W high, W low) { return high << 1 << (31 - within) | low >> within; };
  const WordPair<W> near = {joined(fill, x.high), joined(x.high, x.low)};
  return Select(count < 32, near, {fill, Select(count < 64, near.high, fill)});
}

// Each of these is all ones where there is no such bit.
template <class W>
W FindUnsignedMsb(WordPair<W> x) {
  return Bits(Select(x.high != 0, FindMsb(x.high) + 32, FindMsb(x.low)));
}

template <class W>
W FindSignedMsb(WordPair<W> x) {
  return FindUnsignedMsb<W>({x.high ^ SignMask(x.high), x.low ^ SignMask(x.high)});
}

template <class W>
W FindLsb(WordPair<W> x) {
  return FindUnsignedMsb<W>({Select(x.low != 0, W(0), x.high & -x.high), x.low & -x.low});
}

template <class W>
W Count(WordPair<W> x) {
  return x.high.template Apply<Op::kBitCount>() + x.low.template Apply<Op::kBitCount>();
}

template <class W>
WordPair<W> Reverse(WordPair<W> x) {
  return {x.low.template Apply<Op::kBitReverse>(), x.high.template Apply<Op::kBitReverse>()};
}

template <class W>
WordPair<W> Extract(WordPair<W> x, W offset, W count, bool is_signed) {
  const auto at_top = ShiftedLeft(x, 64 - offset - count);
  return ShiftedRight(at_top, 64 - count,
                      is_signed ? Select(count != 0, SignMask(at_top.high), 0) : W(0));
}

template <class W>
WordPair<W> Insert(WordPair<W> base, WordPair<W> field, W offset, W count) {
  const auto mask = ShiftedLeft(ShiftedRight<W>({~0U, ~0U}, 64 - count, 0), offset);
  const auto moved = ShiftedLeft(field, offset);
  return {(base.high & ~mask.high) | (moved.high & mask.high),
          (base.low & ~mask.low) | (moved.low & mask.low)};
}

}  // namespace spirv_fix_f64::bits
