#include "passes/atomics/update.h"

#include <tuple>

#include "ir/integers.h"
#include "numerics/softfloat/compare.h"
#include "passes/atomics/backoff.h"
#include "passes/atomics/pointers.h"

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using enum spv::MemorySemanticsMask;
using Semantics = spv::MemorySemanticsMask;
using U32 = TracedWord;
using Bits = SoftDouble<Traced>;

// The high words of two signalling NaNs, which no arithmetic gives.
// Somebody holds the double's own high word, and will put one back.
constexpr uint32_t kLocked = 0x7FF5A70C;
// An update was lost. Sums, minima and maxima keep this NaN, so that the host sees it.
constexpr uint32_t kLost = 0x7FF5A70D;
constexpr uint32_t kQuietBit = 1 << 19;

// The members of a Cell::kWords.
constexpr uint32_t kLow = 0;
constexpr uint32_t kHigh = 1;

// How an attempt ends.
constexpr uint32_t kAgain = 0;
constexpr uint32_t kDone = 1;
constexpr uint32_t kLockBroken = 2;

struct Attempt {
  Bits seen;
  U32 outcome;
  auto Fields() { return std::tie(seen, outcome); }
};

struct Progress {
  Attempt last;
  Backoff backoff;
  auto Fields() { return std::tie(last, backoff); }
};

Bits BitsOf(uint32_t id) {
  const TracedInteger words = UnpackInteger(id, /*is_signed=*/false);
  return {words.high, words.low};
}

TracedBool AreSame(Bits a, Bits b) { return ((a.high ^ b.high) | (a.low ^ b.low)) == 0; }

class Loop {
 public:
  explicit Loop(const Update& update) : update_(update) {}

  uint32_t Run() {
    Fence(Release, MakeAvailable);
    Attempt first = {Peek(), kAgain};
    // Their atomics return any value, so they could go round for ever.
    if (update_.is_helper != 0) {
      const auto is_helper = ValueOf<TracedBool>(emitter_.Execute(
          OpLoad, module_.ScalarType(Scalar::kBool), IdOperands({update_.is_helper})));
      first.outcome = Select(is_helper, U32(kDone), kAgain);
    }
    const auto is_pending = [](const Progress& now) { return now.last.outcome == kAgain; };
    const Attempt last =
        While(Progress{first, {}}, is_pending, [&](const Progress& now) { return Trip(now); }).last;
    // Lavapipe 22 leaves a loop after 65,535 trips, whatever its condition says.
    const Bits old =
        If(last.outcome != kDone, [&] { return MarkAsLost(); }, [&] { return last.seen; });
    Fence(Acquire, MakeVisible);
    return Pack(Scalar::kDouble, old);
  }

 private:
  uint32_t Pack(Scalar scalar, Bits bits) {
    return PackInteger(module_.ScalarType(scalar), {bits.high, bits.low});
  }

  uint32_t OnInteger(spv::Op opcode, Ids operands) {
    operands.insert(operands.begin(), {update_.make_pointer(), update_.scope});
    return emitter_.Execute(opcode, module_.ScalarType(Scalar::kLong), IdOperands(operands));
  }

  U32 OnWord(spv::Op opcode, uint32_t word, U32 value) {
    const uint32_t cell = update_.make_pointer();
    const uint32_t pointer = PointerToPart(emitter_, cell, word, module_.WordType());
    const Ids operands = {pointer, update_.scope, relaxed_, IdOf(value)};
    return ValueOf<U32>(emitter_.Execute(opcode, module_.WordType(), IdOperands(operands)));
  }

  uint32_t Constant(Semantics semantics) {
    return module_.WordConstant(static_cast<uint32_t>(semantics));
  }

  // For the part of the user's semantics that releases, or that acquires. The loop itself is
  // relaxed, since lavapipe 22 goes wrong where subgroups pass different numbers of fences.
  void Fence(Semantics order, Semantics its_operation) {
    constexpr Semantics kBoth = AcquireRelease | SequentiallyConsistent;
    if ((semantics_ & (order | kBoth)) == MaskNone) return;
    const Semantics memory =
        semantics_ & ~(kBoth | Acquire | Release | MakeAvailable | MakeVisible | Volatile);
    const uint32_t semantics =
        Constant(order | (semantics_ & its_operation) | memory | update_.own_memory);
    emitter_.Execute(OpMemoryBarrier, 0, IdOperands({update_.scope, semantics}));
  }

  Bits Combine(Bits old) {
    if (update_.opcode == OpAtomicFMinEXT) return MinNumber(old, BitsOf(update_.operand));
    if (update_.opcode == OpAtomicFMaxEXT) return MaxNumber(old, BitsOf(update_.operand));
    const Ids terms = {Pack(Scalar::kDouble, old), update_.operand};
    return BitsOf(emitter_.Emit(OpFAdd, module_.ScalarType(Scalar::kDouble), terms));
  }

  Bits Successor(Bits old) {
    if (update_.opcode == OpAtomicLoad) return old;
    if (update_.opcode == OpAtomicStore || update_.opcode == OpAtomicExchange) {
      return BitsOf(update_.operand);
    }
    return Select(old.high == kLost, old, Combine(old));
  }

  // What an attempt on an integer starts from. One on words reads those itself.
  Bits Peek() {
    return update_.cell == Cell::kInteger ? BitsOf(OnInteger(OpAtomicLoad, {relaxed_})) : 0.0;
  }

  Attempt Try(Bits seen) {
    return update_.cell == Cell::kInteger ? TryOnInteger(seen) : TryOnWords();
  }

  Progress Trip(const Progress& now) {
    if (!update_.backs_off) return {Try(now.last.seen), now.backoff};
    const auto attempt = [&]() -> Progress {
      const Attempt last = Try(now.last.seen);
      return {last, now.backoff.AfterFailure(last.seen.high ^ last.seen.low)};
    };
    const auto wait = [&]() -> Progress {
      const Backoff backoff = now.backoff.AfterIdleTrip();
      const Bits seen =
          If(backoff.trips_to_wait == 0, [&] { return Peek(); }, [&] { return now.last.seen; });
      return {{seen, kAgain}, backoff};
    };
    return If(now.backoff.trips_to_wait == 0, attempt, wait);
  }

  // Most minima and maxima change nothing, and those need not take their turn.
  Attempt TryOnInteger(Bits expected) {
    const Bits desired = Successor(expected);
    const auto exchange = [&]() -> Attempt {
      const Ids operands = {relaxed_, relaxed_, Pack(Scalar::kLong, desired),
                            Pack(Scalar::kLong, expected)};
      const Bits seen = BitsOf(OnInteger(OpAtomicCompareExchange, operands));
      return {seen, Select(AreSame(seen, expected), U32(kDone), kAgain)};
    };
    if (update_.opcode == OpAtomicFAddEXT) return exchange();
    return If(AreSame(desired, expected), [&] { return Attempt{expected, kDone}; }, exchange);
  }

  // The words are read by writing to them, since HLSL may serve a load from a stale cache for ever.
  // They may not belong together, which the comparison under the lock will find.
  Attempt TryOnWords() {
    Bits expected;
    expected.low = OnWord(OpAtomicOr, kLow, 0);
    expected.high = OnWord(OpAtomicOr, kHigh, 0);
    Bits desired = Successor(expected);
    desired.high = Select(desired.high == kLocked, U32(kLocked | kQuietBit), desired.high);
    return {expected,
            If(
                expected.high != kLocked, [&] { return ExchangeUnderLock(expected, desired); },
                [] { return U32(kAgain); })};
  }

  // No branch stands between the lock and its release, so no invocation can be parked there while
  // others of its subgroup wait. One that does not get the lock goes along, and changes nothing.
  // Each step's operand is computed from the result of the one before, which keeps them in order.
  // There is no OpAtomicCompareExchange, since that of WGSL may fail for no reason.
  U32 ExchangeUnderLock(Bits expected, Bits desired) {
    const U32 high = OnWord(OpAtomicExchange, kHigh, kLocked);
    const TracedBool holds_lock = high != kLocked;
    const U32 low = OnWord(OpAtomicOr, kLow, Select(high == kLost, U32(1), 0));
    const TracedBool is_expected = AreSame({high, low}, expected);
    const Bits next = Select(is_expected, desired, Bits(high, low));
    const U32 low_again = OnWord(OpAtomicXor, kLow, low ^ next.low);
    const U32 next_high = Select(low_again == low, next.high, kLost);
    const U32 lock = OnWord(OpAtomicXor, kHigh, Select(holds_lock, next_high ^ kLocked, 0));
    const U32 outcome = Select(is_expected, U32(kDone), kAgain);
    return Select(holds_lock && lock != kLocked, U32(kLockBroken), outcome);
  }

  // This may break somebody's lock, who then does the same after writing.
  Bits MarkAsLost() {
    const Bits lost(kLost, 0);
    if (update_.cell == Cell::kInteger) {
      OnInteger(OpAtomicExchange, {relaxed_, Pack(Scalar::kLong, lost)});
    } else {
      OnWord(OpAtomicExchange, kHigh, kLost);
    }
    return lost;
  }

  Emitter& emitter_ = Emitter::Current();
  Module& module_ = emitter_.module();
  const Update& update_;
  const Semantics semantics_ = Semantics(module_.ConstantValue(update_.semantics).value_or(0));
  const uint32_t relaxed_ = Constant(semantics_ & Volatile);
};

}  // namespace

uint32_t UpdateInLoop(const Update& update) { return Loop(update).Run(); }

}  // namespace spirv_fix_f64::atomics
