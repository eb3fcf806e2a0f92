// Exact remainders.
#pragma once

#include <cstdint>
#include <tuple>

#include "numerics/softfloat/arithmetic.h"
#include "numerics/softfloat/compare.h"
#include "numerics/softfloat/estimate.h"
#include "numerics/softfloat/soft_double.h"
#include "numerics/softfloat/unpacked.h"
#include "numerics/softfloat/wide.h"

namespace spirv_fix_f64 {
namespace softfloat {

// Arithmetic modulo a significand, as an integer of 53 bits. A rest is below twice the divisor.
template <class M>
class Modulo {
 public:
  using Rest = Wide<M, 2>;
  using Count = Value<M, uint32_t>;

  explicit Modulo(Wide<M, 2> significand)
      : divisor_(significand >> kSpareBits), reciprocal_(EstimateReciprocal(significand.top())) {}

  // rest 2^bits, below the divisor, for up to 2,500 bits. Lavapipe 22 would count a loop against
  // its limit on trips even where it is not reached, and so cut the shader's own loops short.
  Rest TimesPowerOfTwo(Rest rest, Count bits) const {
    if (M::promises().may_cut_loops) return BySquaring(rest, bits);
    return Least(std::get<Rest>(While(
        Shift(rest, bits), [](Shift shift) { return std::get<Count>(shift) != 0; },
        [&](Shift shift) { return Step(shift); })));
  }

 private:
  // A rest, and the bits by which it has yet to move.
  using Shift = std::tuple<Rest, Count>;
  static constexpr int kStep = 26;

  Rest Least(Rest rest) const { return Select(rest < divisor_, rest, rest - divisor_); }

  // A digit of 27 bits is low by under 2, so what remains stays below twice the divisor.
  Rest BringDown(Rest rest, Count bits) const {
    const auto digit = Widen<1>(MultiplyHigh(rest.WordFrom(22), reciprocal_) >> (30 - bits));
    return ShiftLeftShort(rest, bits) - Product<2>(digit, divisor_);
  }

  Shift Step(Shift shift) const {
    const auto [rest, bits_left] = shift;
    const Count bits = Min(bits_left, kStep);
    return {BringDown(rest, bits), bits_left - bits};
  }

  Rest AfterSteps(int steps, Shift shift) const {
    for (int i = 0; i < steps; ++i) shift = Step(shift);
    return Least(std::get<Rest>(shift));
  }

  // For factors below the divisor, whose product over 2^52 is then a rest. A digit is in fact
  // low by under 1.4, so the 26 bits that join what remains cannot take it past its bound.
  Rest Times(Rest a, Rest b) const {
    const Wide<M, 4> product = Product<4>(a, b);
    Rest rest = product.template BitsFrom<2>(2 * kStep);
    for (const int first : {kStep, 0}) {
      rest = BringDown(rest, kStep) + Widen(product.WordFrom(first) & ((1U << kStep) - 1));
    }
    return Least(rest);
  }

  // 2^bits = 2^(bits mod 32) (2^floor(bits / 32))^32.
  Rest BySquaring(Rest rest, Count bits) const {
    constexpr int kSquarings = 5;
    Rest power = AfterSteps(3, {WideConstant<M>(1), bits >> kSquarings});
    for (int i = 0; i < kSquarings; ++i) power = Times(power, power);
    return Times(AfterSteps(2, {rest, bits & ((1U << kSquarings) - 1)}), power);
  }

  Wide<M, 2> divisor_;
  Value<M, uint32_t> reciprocal_;
};

// For a.exponent >= b.exponent.
template <class M>
Unpacked<M> Remainder(Unpacked<M> a, Unpacked<M> b) {
  const Wide<M, 2> rest =
      Modulo(b.significand)
          .TimesPowerOfTwo(a.significand >> kSpareBits, Bits(a.exponent - b.exponent));
  return Normalize(Unpacked<M>{a.sign, b.exponent + kSpareBits, rest});
}

template <class M>
SoftDouble<M> RemBody(SoftDouble<M> a, SoftDouble<M> b) {
  const auto is_invalid = IsInfOrNan(a) || IsNan(b) || IsZero(b);
  return If(
      is_invalid || BitsOf(Abs(a)) < BitsOf(Abs(b)),
      [&] { return Select(is_invalid, SoftDouble<M>(kNanWord, 0), a); },
      [&] { return Call<Pack<M>>(Remainder(Call<Unpack<M>>(a), Call<Unpack<M>>(b))); });
}

template <class M>
SoftDouble<M> ModBody(SoftDouble<M> a, SoftDouble<M> b) {
  const SoftDouble<M> remainder = Call<RemBody<M>>(a, b);
  return If(
      !IsZero(remainder) && SignOf(a) != SignOf(b), [&] { return remainder + b; },
      [&] { return SoftDouble<M>(Abs(remainder).high | SignOf(b), remainder.low); });
}

// What the nearest multiple of a positive `step` leaves, from what the last even one left. A tie
// goes to the even one. A difference that is chosen is exact.
template <class F>
F NearestRest(F rest_of_even, F step) {
  const auto is_odd = rest_of_even >= step;
  const F rest = SelectWords(is_odd, rest_of_even - step, rest_of_even);
  const F lacking = step - rest;
  return SelectWords(lacking < rest || (is_odd && lacking == rest), -lacking, rest);
}

// Twice b may overflow, and then leaves all of a.
template <class M>
SoftDouble<M> NearestRemBody(SoftDouble<M> a, SoftDouble<M> b) {
  const SoftDouble<M> rest = NearestRest(Call<RemBody<M>>(Abs(a), b + b), Abs(b));
  return {rest.high ^ SignOf(a), rest.low};
}

}  // namespace softfloat

// C's fmod: exact, with the sign of a.
template <class M>
SoftDouble<M> Rem(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::RemBody<M>>(a, b);
}

// a - b floor(a / b) as real numbers, rounded once, with the sign of b.
template <class M>
SoftDouble<M> Mod(SoftDouble<M> a, SoftDouble<M> b) {
  return Call<softfloat::ModBody<M>>(a, b);
}

}  // namespace spirv_fix_f64
