// The rules that compute with 64-bit integers, component by component.
#include <array>
#include <bit>
#include <tuple>

#include "numerics/math/bits.h"
#include "passes/emulate/integer.h"
#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

using softfloat::Join;
using softfloat::OneIf;
using Halves = std::array<I64, 2>;

// Arguments of fewer bits are extended with zeros.
template <class Result, class... Arguments>
Checked<Result> Compute(const Rewrite& rewrite, Result (*function)(Arguments...)) {
  std::array<Checked<U64>, sizeof...(Arguments)> arguments;
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = rewrite.values.UnpackIntegers(rewrite.Argument(i), /*as_signed=*/false);
  }
  Checked<Result> results;
  for (size_t i = 0; i < arguments[0].size(); ++i) {
    results.push_back(
        std::apply([&](const auto&... all) { return function(AsInteger(all[i])...); }, arguments));
  }
  return results;
}

void Return(const Rewrite& rewrite, const Checked<Flag>& results) { rewrite.Return(results); }

void Return(const Rewrite& rewrite, const Checked<I64>& results) {
  Checked<U64> integers;
  for (const I64 result : results) integers.push_back(BitsOf(result));
  rewrite.Return(integers);
}

void Return(const Rewrite& rewrite, const Checked<Halves>& results) {
  const uint32_t type = rewrite.site.type_id();
  Ids members;
  for (const uint32_t member : {0U, 1U}) {
    Checked<U64> integers;
    for (const Halves& result : results) integers.push_back(BitsOf(result[member]));
    members.push_back(rewrite.values.PackIntegers(rewrite.module.PartType(type, member), integers));
  }
  rewrite.Return(rewrite.module.Emit(OpCompositeConstruct, type, members));
}

template <class Function>
Rule Each(Function* function) {
  return [function](const Rewrite& rewrite) { Return(rewrite, Compute(rewrite, function)); };
}

// The count alone may have 64 bits.
Rule Shift(I64 (*shift)(I64, I64)) {
  return [shift](const Rewrite& rewrite) {
    if (rewrite.result_type().width != 64) return CutToWords(rewrite, 1);
    Return(rewrite, Compute(rewrite, shift));
  };
}

// SPIR-V leaves larger counts undefined. WGSL wraps them, and naga relies on the driver for that.
U32 CountOf(I64 count) { return count[0] & 63; }

I64 ShiftLeft(I64 x, I64 count) { return AsInteger(bits::ShiftedLeft(BitsOf(x), CountOf(count))); }

I64 ShiftRight(I64 x, I64 count) {
  return AsInteger(bits::ShiftedRight(BitsOf(x), CountOf(count), U32(0)));
}

I64 ShiftRightSigned(I64 x, I64 count) {
  return AsInteger(bits::ShiftedRight(BitsOf(x), CountOf(count), SignMask(x.top())));
}

// Kernels divide indices by such constants all the time, and no driver would see it in the routine.
softfloat::Division<Traced> Divide(I64 a, I64 b) {
  const uint64_t divisor = uint64_t{b[1].storage().constant()} << 32 | b[0].storage().constant();
  if (!IsConstant(b) || !std::has_single_bit(divisor)) return DivideUnsigned(a, b);
  return {a >> std::countr_zero(divisor), a & softfloat::WideConstant<Traced>(divisor - 1)};
}

I64 Sign(I64 x) { return Join(SignMask(x.top()), SignMask(x.top()) | OneIf(!IsZero(x))); }

Halves Split(softfloat::Wide<Traced, 4> x) { return {x.BitsFrom<2>(0), x.BitsFrom<2>(64)}; }

template <auto min, auto max>
I64 Clamp(I64 x, I64 low, I64 high) {
  return min(max(x, low), high);
}

template <auto pick>
I64 OfThree(I64 a, I64 b, I64 c) {
  return pick(pick(a, b), c);
}

template <auto min, auto max>
I64 Median(I64 a, I64 b, I64 c) {
  const I64 low = min(a, b);
  return Clamp<min, max>(c, low, max(a, b));
}

}  // namespace

Rules IntegerArithmeticRules() {
  return {
      {OpSNegate, Each(+[](I64 x) { return I64() - x; })},
      {OpIAdd, Each(+[](I64 a, I64 b) { return a + b; })},
      {OpISub, Each(+[](I64 a, I64 b) { return a - b; })},
      {OpIMul, Each(Times)},
      {OpUDiv, Each(+[](I64 a, I64 b) { return Divide(a, b).quotient; })},
      {OpUMod, Each(+[](I64 a, I64 b) { return Divide(a, b).remainder; })},
      {OpSDiv, Each(+[](I64 a, I64 b) { return DivideSigned(a, b).quotient; })},
      {OpSRem, Each(+[](I64 a, I64 b) { return DivideSigned(a, b).remainder; })},
      {OpSMod, Each(softfloat::SignedModulus<Traced>)},
      {OpIAddCarry,
       Each(+[](I64 a, I64 b) { return Halves{a + b, Join(U32(0), OneIf(a + b < a))}; })},
      {OpISubBorrow, Each(+[](I64 a, I64 b) { return Halves{a - b, Join(U32(0), OneIf(a < b))}; })},
      {OpUMulExtended, Each(+[](I64 a, I64 b) { return Split(softfloat::Product<4>(a, b)); })},
      {OpSMulExtended, Each(+[](I64 a, I64 b) { return Split(SignedProduct(a, b)); })},

      {OpNot, Each(+[](I64 x) { return Join(~x[1], ~x[0]); })},
      {OpBitwiseAnd, Each(+[](I64 a, I64 b) { return a & b; })},
      {OpBitwiseOr, Each(+[](I64 a, I64 b) { return Join(a[1] | b[1], a[0] | b[0]); })},
      {OpBitwiseXor, Each(+[](I64 a, I64 b) { return Join(a[1] ^ b[1], a[0] ^ b[0]); })},
      {OpShiftLeftLogical, Shift(ShiftLeft)},
      {OpShiftRightLogical, Shift(ShiftRight)},
      {OpShiftRightArithmetic, Shift(ShiftRightSigned)},
      // Lowering has replaced the bit instructions on 64 bits. This one can still give 64.
      {OpBitCount, Each(+[](I64 x) { return Join(U32(0), bits::Count(BitsOf(x))); })},

      {OpIEqual, Each(+[](I64 a, I64 b) { return a == b; })},
      {OpINotEqual, Each(+[](I64 a, I64 b) { return !(a == b); })},
      {OpULessThan, Each(+[](I64 a, I64 b) { return a < b; })},
      {OpUGreaterThan, Each(+[](I64 a, I64 b) { return b < a; })},
      {OpULessThanEqual, Each(+[](I64 a, I64 b) { return !(b < a); })},
      {OpUGreaterThanEqual, Each(+[](I64 a, I64 b) { return !(a < b); })},
      {OpSLessThan, Each(+[](I64 a, I64 b) { return IsLessSigned(a, b); })},
      {OpSGreaterThan, Each(+[](I64 a, I64 b) { return IsLessSigned(b, a); })},
      {OpSLessThanEqual, Each(+[](I64 a, I64 b) { return !IsLessSigned(b, a); })},
      {OpSGreaterThanEqual, Each(+[](I64 a, I64 b) { return !IsLessSigned(a, b); })},

      {GLSLstd450SAbs, Each(softfloat::AbsoluteValue<Traced>)},
      {GLSLstd450SSign, Each(Sign)},
      {GLSLstd450UMin, Each(UnsignedMin)},
      {GLSLstd450UMax, Each(UnsignedMax)},
      {GLSLstd450SMin, Each(SignedMin)},
      {GLSLstd450SMax, Each(SignedMax)},
      {GLSLstd450UClamp, Each(Clamp<UnsignedMin, UnsignedMax>)},
      {GLSLstd450SClamp, Each(Clamp<SignedMin, SignedMax>)},
      {AMD_shader_trinary_minmaxUMin3AMD, Each(OfThree<UnsignedMin>)},
      {AMD_shader_trinary_minmaxUMax3AMD, Each(OfThree<UnsignedMax>)},
      {AMD_shader_trinary_minmaxSMin3AMD, Each(OfThree<SignedMin>)},
      {AMD_shader_trinary_minmaxSMax3AMD, Each(OfThree<SignedMax>)},
      {AMD_shader_trinary_minmaxUMid3AMD, Each(Median<UnsignedMin, UnsignedMax>)},
      {AMD_shader_trinary_minmaxSMid3AMD, Each(Median<SignedMin, SignedMax>)},
  };
}

}  // namespace spirv_fix_f64::emulate
