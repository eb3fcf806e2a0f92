// Comparisons, and the operations that choose by them.
#pragma once

#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64 {

template <class M>
Value<M, bool> IsUnordered(SoftDouble<M> a, SoftDouble<M> b) {
  return IsNan(a) || IsNan(b);
}

namespace softfloat {

template <class M>
Value<M, bool> AreZeros(SoftDouble<M> a, SoftDouble<M> b) {
  return IsZero(SoftDouble<M>(a.high | b.high, a.low | b.low));
}

// a < b in the total order, where -0 is below +0.
template <class M>
Value<M, bool> Precedes(SoftDouble<M> a, SoftDouble<M> b) {
  // A sign bit on either side reverses the order of the bit patterns.
  const auto reverse = SignMask(a.high | b.high);
  return (BitsOf(a) ^ reverse) < (BitsOf(b) ^ reverse);
}

template <class M>
Value<M, bool> IsEqualBody(SoftDouble<M> a, SoftDouble<M> b) {
  return (BitsOf(a) == BitsOf(b) && !IsNan(a)) || AreZeros(a, b);
}

template <class M>
Value<M, bool> IsLessBody(SoftDouble<M> a, SoftDouble<M> b) {
  return Precedes(a, b) && !AreZeros(a, b) && !IsUnordered(a, b);
}

template <class M>
Value<M, bool> IsLessOrEqualBody(SoftDouble<M> a, SoftDouble<M> b) {
  return (!Precedes(b, a) || AreZeros(a, b)) && !IsUnordered(a, b);
}

}  // namespace softfloat

template <class M>
Value<M, bool> IsEqual(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::IsEqualBody<M>>(a, b);
}

template <class M>
Value<M, bool> IsLess(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::IsLessBody<M>>(a, b);
}

template <class M>
Value<M, bool> IsLessOrEqual(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::IsLessOrEqualBody<M>>(a, b);
}

// As std::min and std::max: a, unless b compares beyond it.
template <class M>
SoftDouble<M> Min(SoftDouble<M> a, SoftDouble<M> b) {
  return Select(b < a, b, a);
}

template <class M>
SoftDouble<M> Max(SoftDouble<M> a, SoftDouble<M> b) {
  return Select(a < b, b, a);
}

// As Min and Max, but a NaN gives way to the other operand.
template <class M>
SoftDouble<M> MinNumber(SoftDouble<M> a, SoftDouble<M> b) {
  return Select(b < a || IsNan(a), b, a);
}

template <class M>
SoftDouble<M> MaxNumber(SoftDouble<M> a, SoftDouble<M> b) {
  return Select(a < b || IsNan(a), b, a);
}

// ±1. Zeros and NaN stay as they are.
template <class M>
SoftDouble<M> Sign(SoftDouble<M> x) {
  const SoftDouble<M> one(softfloat::SignOf(x) | softfloat::kOneWord, 0);
  return Select(softfloat::IsZero(x) || IsNan(x), x, one);
}

}  // namespace spirv_fix_f64
