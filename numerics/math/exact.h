// Sums and products of any two doubles that keep what a rounding would lose.
#pragma once

#include "numerics/math/split.h"

namespace spirv_fix_f64 {

// Where fma is split, the tail is up to 2^-19 of the head, and within 2^-71 of it.
template <Real F>
Split<F> ExactProduct(F a, F b) {
  if (FusesFma<F>()) {
    const F head = a * b;
    return {head, fma(a, b, -head)};
  }
  const auto [a_head, a_tail] = SplitShort(a);
  const auto [b_head, b_tail] = SplitShort(b);
  return {a_head * b_head, fma(a_tail, b, a_head * b_tail)};
}

// a b + c with one rounding that matters, for a c much smaller than the product.
template <Real F>
F ProductPlusSmall(F a, F b, F c) {
  if (FusesFma<F>()) return fma(a, b, c);
  const auto [head, tail] = ExactProduct(a, b);
  return head + (tail + c);
}

// The same for a c that cancels most of the product, or is zero.
template <Real F>
F ProductPlusOpposite(F a, F b, F c) {
  if (FusesFma<F>()) return fma(a, b, c);
  const auto [head, tail] = ExactProduct(a, b);
  return (head + c) + tail;
}

// Dekker's sum, for |large.head| >= |small.head|.
template <Real F>
Split<F> OrderedSum(Split<F> large, Split<F> small) {
  const F head = large.head + small.head;
  return {head, ((large.head - head) + small.head) + (large.tail + small.tail)};
}

// Knuth's, for any order.
template <Real F>
Split<F> ExactSum(Split<F> a, Split<F> b) {
  const F head = a.head + b.head;
  const F from_b = head - a.head;
  return {head, ((a.head - (head - from_b)) + (b.head - from_b)) + (a.tail + b.tail)};
}

}  // namespace spirv_fix_f64
