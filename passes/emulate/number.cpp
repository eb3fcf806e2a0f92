#include "passes/emulate/number.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <utility>

#include "numerics/math/basic.h"
#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {
namespace {

using Soft = SoftDouble<Traced>;
using basic::Native;

const Target& CurrentTarget() { return EmulatedModule::Current().target(); }

// Constants are folded in software, which is exact.
template <class... Operands>
bool UsesDriver(Operands... operands) {
  const Target& target = CurrentTarget();
  return target.has_doubles && target.rounds_to_nearest && !(IsConstant(operands) && ...);
}

// For what takes a driver many instructions on doubles, or a software routine of its own.
template <class... Operands>
bool IteratesOnDriver(Operands... operands) {
  return UsesDriver(operands...) && CurrentTarget().serves_math();
}

// The instruction itself. Tracing would simplify x * 0 and its like.
F64 OnDriver(spv::Op opcode, F64 a, F64 b) {
  EmulatedModule& module = EmulatedModule::Current();
  const Ids operands = {IdOf(Native(a)), IdOf(Native(b))};
  return basic::Soft(ValueOf<TracedDouble>(module.Emit(opcode, module.double_type(), operands)));
}

bool IsNormalConstant(F64 x) {
  return IsConstant(x) && softfloat::ExponentOf(x).storage().constant() != 0;
}

template <auto compare>
TracedBool CompareInSoftware(TracedDouble a, TracedDouble b) {
  return compare(basic::Soft(a), basic::Soft(b));
}

// Flushing changes no comparison in which either number is normal.
template <TracedBool (*in_software)(Soft, Soft)>
TracedBool Compare(spv::Op opcode, F64 a, F64 b) {
  if (!UsesDriver(a, b)) return in_software(a, b);
  EmulatedModule& module = EmulatedModule::Current();
  const Ids operands = {IdOf(Native(a)), IdOf(Native(b))};
  const auto on_driver =
      ValueOf<TracedBool>(module.Emit(opcode, module.ScalarType(Scalar::kBool), operands));
  if (CurrentTarget().keeps_subnormals || IsNormalConstant(a) || IsNormalConstant(b)) {
    return on_driver;
  }
  const TracedBool neither_is_normal = ((a.high | b.high) & kInfinityWord) == 0;
  return Unless<CompareInSoftware<in_software>>(neither_is_normal, on_driver, Native(a), Native(b));
}

F64 OnDriver(GLSLstd450 instruction, F64 x) {
  EmulatedModule& module = EmulatedModule::Current();
  return basic::Soft(ValueOf<TracedDouble>(
      module.emitter().EmitGlsl(instruction, module.double_type(), {IdOf(Native(x))})));
}

// The rare path of the fused division. A driver's exact instruction is less code than software.
TracedDouble ExactQuotient(TracedDouble a, TracedDouble b) {
  if (!CurrentTarget().divides_exactly) return basic::RareQuotient(a, b);
  return Native(OnDriver(OpFDiv, basic::Soft(a), basic::Soft(b)));
}

Soft Subtract(Soft a, Soft b) { return a - b; }

bool IsConstantZero(F64 x) { return IsConstant(x) && softfloat::IsZero(x).storage().constant(); }

F64 ZeroOrNan(F64 x, TracedWord sign) {
  return {Select(softfloat::IsInfOrNan(x), TracedWord(kNanWord), sign), 0};
}

TracedBool IsBelowOne(F64 x) { return softfloat::ExponentOf(x) < softfloat::kBias; }

}  // namespace

// Decorated or not, drivers take x + 0 for x, and x * 0 and x - x for 0. So those are done here.
F64 operator+(F64 a, F64 b) {
  if (!UsesDriver(a, b)) return Add<Traced>(a, b);
  if (IsConstantZero(a)) std::swap(a, b);
  if (!IsConstantZero(b)) return OnDriver(OpFAdd, a, b);
  return {Select(softfloat::IsZero(a), a.high & b.high, a.high), a.low};
}

F64 operator-(F64 a, F64 b) {
  if (CurrentTarget().wants_plain_routines && !UsesDriver(a, b) && !IsConstant(b))
    return Call<Subtract>(Soft(a), Soft(b));
  if (!UsesDriver(a, b) || IsConstantZero(a) || IsConstantZero(b)) return a + -b;
  const bool is_same =
      a.high.storage().IsSameAs(b.high.storage()) && a.low.storage().IsSameAs(b.low.storage());
  return is_same ? ZeroOrNan(a, 0) : OnDriver(OpFSub, a, b);
}

F64 operator*(F64 a, F64 b) {
  if (!UsesDriver(a, b)) return Multiply<Traced>(a, b);
  if (IsConstantZero(a)) std::swap(a, b);
  return IsConstantZero(b) ? ZeroOrNan(a, (a.high ^ b.high) & kSignBit) : OnDriver(OpFMul, a, b);
}

F64 operator/(F64 a, F64 b) {
  if (!IteratesOnDriver(a, b)) return Divide<Traced>(a, b);
  // Where the driver's own is the rare path, too little stands at the site to be worth a call.
  if (CurrentTarget().wants_plain_routines && !CurrentTarget().divides_exactly) {
    const auto x = Native(a);
    const auto y = Native(b);
    return basic::Soft(CurrentTarget().fuses_fma
                           ? Call<basic::FusedQuotient<ExactQuotient, Traced>>(x, y)
                           : Call<basic::Quotient<Traced>>(x, y));
  }
  // It stands at the site, where other divisions by b can share its reciprocal.
  if (CurrentTarget().fuses_fma) {
    return basic::Soft(basic::FusedQuotient<ExactQuotient>(Native(a), Native(b)));
  }
  // With a constant divisor its reciprocal folds, so that form stands at the site.
  if (IsConstant(b)) return basic::Soft(basic::Quotient(Native(a), Native(b)));
  return basic::Soft(Call<basic::Quotient<Traced>>(Native(a), Native(b)));
}

TracedBool operator==(F64 a, F64 b) { return Compare<IsEqual<Traced>>(OpFOrdEqual, a, b); }
TracedBool operator<(F64 a, F64 b) { return Compare<IsLess<Traced>>(OpFOrdLessThan, a, b); }

TracedBool operator<=(F64 a, F64 b) {
  return Compare<IsLessOrEqual<Traced>>(OpFOrdLessThanEqual, a, b);
}

F64 Sqrt(F64 x) {
  if (!IteratesOnDriver(x)) return spirv_fix_f64::Sqrt<Traced>(x);
  if (CurrentTarget().fuses_fma)
    return basic::Soft(Call<basic::FusedSquareRoot<Traced>>(Native(x)));
  return basic::Soft(Call<basic::SquareRoot<Traced>>(Native(x)));
}

F64 InverseSqrt(F64 x) {
  if (!IteratesOnDriver(x)) return spirv_fix_f64::InverseSqrt<Traced>(x);
  return basic::Soft(Call<basic::InverseSquareRoot<Traced>>(Native(x)));
}

F64 Rem(F64 a, F64 b) {
  if (!IteratesOnDriver(a, b)) return spirv_fix_f64::Rem<Traced>(a, b);
  return basic::Soft(Call<basic::Remainder<Traced>>(Native(a), Native(b)));
}

F64 Mod(F64 a, F64 b) {
  if (!IteratesOnDriver(a, b)) return spirv_fix_f64::Mod<Traced>(a, b);
  return basic::Soft(Call<basic::Modulus<Traced>>(Native(a), Native(b)));
}

// Adding 1/2 would carry the double just under 1/2 up to 1. Adding that double itself does not, and
// ties still reach the next whole number, since the sum is rounded.
F64 Round(F64 x) {
  if (!UsesDriver(x) || !CurrentTarget().takes_numbers_apart)
    return spirv_fix_f64::Round<Traced>(x);
  const F64 almost_half(0x1.fffffffffffffp-2);
  return OnDriver(GLSLstd450Trunc,
                  x + F64(Soft{almost_half.high | softfloat::SignOf(x), almost_half.low}));
}

// A driver may flush a subnormal x. Below 1 these two need no subtraction, or else one from 1.
F64 Fract(F64 x) {
  if (!UsesDriver(x)) return spirv_fix_f64::Fract<Traced>(x);
  const TracedBool is_fraction = IsBelowOne(x) && !softfloat::HasSignBit(x);
  return Select(is_fraction, x, x - F64(Floor(x)));
}

FractionAndWhole<Traced> Modf(F64 x) {
  if (!UsesDriver(x)) return spirv_fix_f64::Modf<Traced>(x);
  const F64 whole = Trunc(x);
  const F64 rest = Select(IsBelowOne(x), x, Select(IsInf(x), F64(0.0), x - whole));
  return {{Abs(rest).high | softfloat::SignOf(x), rest.low}, whole};
}

}  // namespace spirv_fix_f64::emulate
