// The rules that work across invocations. They use only the integer twins of the instruction at
// hand, as any other would need a capability that the application may not have enabled.
#include <limits>
#include <tuple>

#include "passes/emulate/integer.h"
#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

using spv::GroupOperation;

// The instruction again for one component, with `to_id(x)` wherever it has an emulated number x.
template <class ToId>
uint32_t Repeat(const Rewrite& rewrite, uint32_t type, size_t component, ToId to_id) {
  Operands operands(rewrite.site.begin() + 2, rewrite.site.end());
  for (auto& operand : operands) {
    uint32_t& id = operand.words[0];
    if (operand.type != SPV_OPERAND_TYPE_ID ||
        !rewrite.module.subject().Is(rewrite.module.TypeOf(id)))
      continue;
    id = to_id(rewrite.values.Unpack(id)[component]);
  }
  return rewrite.module.Execute(rewrite.site.opcode(), type, operands);
}

// The same on two words, for an instruction that gives two.
U64 RepeatOnWords(const Rewrite& rewrite, size_t component, F64 (*to_words)(F64)) {
  return FromWordVector(Repeat(rewrite, rewrite.module.WordsType(2), component,
                               [&](F64 x) { return ToWordVector(BitsOf(to_words(x))); }));
}

// For an instruction that treats each word alike, such as a shuffle or a bitwise reduction.
void OnWords(const Rewrite& rewrite) {
  Doubles results;
  for (size_t i = 0; i < rewrite.result_type().size(); ++i) {
    results.push_back(AsDouble(RepeatOnWords(rewrite, i, [](F64 x) { return x; })));
  }
  rewrite.Return(results);
}

// The arguments from `first_index` on say which invocation is meant.
Rule Exchange(uint32_t first_index) {
  return [first_index](const Rewrite& rewrite) {
    const Subject& subject = rewrite.module.subject();
    if (!subject.is_doubles()) CutToWords(rewrite, first_index);
    if (subject.Is(rewrite.result_type())) return OnWords(rewrite);
    if (subject.is_doubles()) {
      rewrite.module.Refuse(rewrite.site, "only the values it exchanges can be doubles");
    }
  };
}

// Of doubles, the two zeros are equal, and NaN equals nothing. Each word is compared by itself,
// since SwiftShader looks only at the first component of a vector.
void AllEqual(const Rewrite& rewrite) {
  const Doubles x = rewrite.Unpack(rewrite.ArgumentCount() - 1);
  const bool is_double = rewrite.module.subject().is_doubles();
  Flag all = true;
  for (size_t i = 0; i < x.size(); ++i) {
    const F64 bits = is_double ? Select(x[i] == F64(0.0), F64(0.0), x[i]) : x[i];
    for (const U32 word : {bits.low, bits.high}) {
      all = all && ValueOf<Flag>(
                       Repeat(rewrite, rewrite.site.type_id(), i, [&](F64) { return IdOf(word); }));
    }
    if (is_double) all = all && !IsNan(x[i]);
  }
  rewrite.Return(IdOf(all));
}

struct Combination {
  F64 (*combine)(F64, F64);
  F64 identity;
};

template <I64 (*combine)(I64, I64)>
Combination OfIntegers(uint64_t identity) {
  return {[](F64 a, F64 b) {
            return AsDouble(BitsOf(combine(AsInteger(BitsOf(a)), AsInteger(BitsOf(b)))));
          },
          AsDouble({identity >> 32, identity})};
}

// The low word is summed in halves, which leaves room for the carries of 65,536 invocations.
void SumIntegers(const Rewrite& rewrite) {
  Checked<U64> results;
  for (size_t i = 0; i < rewrite.result_type().size(); ++i) {
    const U64 outer = RepeatOnWords(rewrite, i, [](F64 x) { return F64{x.high, x.low & 0xffff}; });
    const U64 middle = RepeatOnWords(rewrite, i, [](F64 x) { return F64{0, x.low >> 16}; });
    results.push_back(BitsOf(AsInteger(outer) + (AsInteger(middle) << 16)));
  }
  rewrite.Return(results);
}

// The integer instructions of one family, and the operands that a site gives them.
struct Group {
  U32 Run(spv::Op opcode, GroupOperation kind, U32 value) const {
    Operands operands = {{SPV_OPERAND_TYPE_SCOPE_ID, {scope}},
                         {SPV_OPERAND_TYPE_GROUP_OPERATION, {static_cast<uint32_t>(kind)}},
                         {SPV_OPERAND_TYPE_ID, {IdOf(value)}}};
    if (kind == GroupOperation::ClusteredReduce) {
      operands.push_back({SPV_OPERAND_TYPE_ID, {cluster_size}});
    }
    return ValueOf<U32>(module.Execute(opcode, module.WordType(), operands));
  }
  GroupOperation reduction() const {
    return operation == GroupOperation::ClusteredReduce ? operation : GroupOperation::Reduce;
  }
  U32 Count(Flag where) const { return Run(add, reduction(), Select(where, U32(1), U32(0))); }
  U32 Largest(Flag where, U32 value) const {
    return Run(max, reduction(), Select(where, value, U32(0)));
  }

  EmulatedModule& module;
  spv::Op add;
  spv::Op max;
  uint32_t scope;
  GroupOperation operation;
  uint32_t cluster_size;
};

// Every invocation fetches the active values one by one, in invocation order, and combines those
// that its reduction or scan covers.
F64 CombineInOrder(const Group& group, Combination combination, F64 x) {
  const U32 count = group.Count(true);
  const U32 rank = group.Run(group.add, GroupOperation::ExclusiveScan, 1);
  const U32 covered = group.operation == GroupOperation::Reduce          ? count
                      : group.operation == GroupOperation::InclusiveScan ? rank + 1
                                                                         : rank;
  using State = std::tuple<U32, F64>;
  return std::get<F64>(While(
      State(0, combination.identity), [&](State state) { return std::get<U32>(state) < count; },
      [&](State state) {
        const auto [turn, total] = state;
        const Flag is_mine = rank == turn;
        const F64 next = {group.Largest(is_mine, x.high), group.Largest(is_mine, x.low)};
        const F64 combined = combination.combine(total, next);
        const F64 updated = Select(turn == 0, next, combined);
        return State(turn + 1, Select(turn < covered, updated, total));
      }));
}

// Clusters have no scan to rank their invocations, so the values take turns by their bits. Equal
// ones retire together, once each has had its turn.
F64 CombineCluster(const Group& group, Combination combination, F64 x) {
  const U32 count = group.Count(true);
  using State = std::tuple<U32, F64, Flag>;
  return std::get<F64>(While(
      State(0, combination.identity, true),
      [&](State state) { return std::get<U32>(state) < count; },
      [&](State state) {
        const auto [turn, total, is_waiting] = state;
        const U32 high = group.Largest(is_waiting, x.high);
        const Flag leads = is_waiting && x.high == high;
        const F64 next = {high, group.Largest(leads, x.low)};
        const Flag is_behind = is_waiting && !(leads && x.low == next.low);
        const U32 behind = group.Count(is_behind);
        const F64 combined = combination.combine(total, next);
        const F64 updated = Select(turn == 0, next, combined);
        const Flag retires = turn + 1 + behind == count;
        return State{turn + 1, updated, Select(retires, is_behind, is_waiting)};
      }));
}

Rule Combine(spv::Op add, spv::Op max, Combination combination) {
  return [=](const Rewrite& rewrite) {
    EmulatedModule& module = rewrite.module;
    const auto operation = static_cast<GroupOperation>(rewrite.Argument(1));
    if (operation > GroupOperation::ClusteredReduce) {
      module.Refuse(rewrite.site,
                    "partitioned operations have no emulation on " + module.subject().plural());
    }
    const bool is_clustered = operation == GroupOperation::ClusteredReduce;
    const Group group = {
        module, add, max, rewrite.Argument(0), operation, is_clustered ? rewrite.Argument(3) : 0};
    const void* key =
        module.emitter().FunctionKey({static_cast<uint32_t>(rewrite.site.opcode()), group.scope,
                                      rewrite.Argument(1), group.cluster_size});
    const uint32_t type = module.WordsType(2);
    const uint32_t function =
        module.emitter().SharedFunction(key, TypesOf<F64>(), type, [&](const Ids& x) {
          const F64 total =
              (is_clustered ? CombineCluster : CombineInOrder)(group, combination, FromIds<F64>(x));
          return Ids{ToWordVector(BitsOf(total))};
        });
    Doubles results = rewrite.Unpack(2);
    for (F64& x : results) {
      // The result depends on which invocations are active, so the call is never merged or moved.
      Ids call = IdsOf(x);
      call.insert(call.begin(), function);
      x = AsDouble(FromWordVector(module.Execute(OpFunctionCall, type, IdOperands(call))));
    }
    rewrite.Return(results);
  };
}

Rule NonUniform(Combination combination) {
  return Combine(OpGroupNonUniformIAdd, OpGroupNonUniformUMax, combination);
}

Rule Uniform(Combination combination) { return Combine(OpGroupIAdd, OpGroupUMax, combination); }

Rule Amd(Combination combination) {
  return Combine(OpGroupIAddNonUniformAMD, OpGroupUMaxNonUniformAMD, combination);
}

// Those that do not compute, and so serve doubles and integers alike.
Rules ExchangeRules() {
  Rules rules = {{OpGroupNonUniformAllEqual, AllEqual}, {OpSubgroupAllEqualKHR, AllEqual}};
  // A scope and a value, or two values.
  for (const Operation operation : std::initializer_list<Operation>{
           OpGroupNonUniformBroadcast, OpGroupNonUniformBroadcastFirst, OpGroupNonUniformShuffle,
           OpGroupNonUniformShuffleXor, OpGroupNonUniformShuffleUp, OpGroupNonUniformShuffleDown,
           OpGroupNonUniformQuadBroadcast, OpGroupNonUniformQuadSwap, OpGroupNonUniformRotateKHR,
           OpGroupBroadcast, OpSubgroupShuffleDownINTEL, OpSubgroupShuffleUpINTEL,
           AMD_shader_ballotWriteInvocationAMD}) {
    rules[operation] = Exchange(2);
  }
  for (const Operation operation : std::initializer_list<Operation>{
           OpSubgroupFirstInvocationKHR, OpSubgroupReadInvocationKHR, OpSubgroupShuffleINTEL,
           OpSubgroupShuffleXorINTEL, AMD_shader_ballotSwizzleInvocationsAMD,
           AMD_shader_ballotSwizzleInvocationsMaskedAMD}) {
    rules[operation] = Exchange(1);
  }
  return rules;
}

}  // namespace

Rules SubgroupRules() {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Combination sum = {[](F64 a, F64 b) { return a + b; }, 0.0};
  const Combination product = {[](F64 a, F64 b) { return a * b; }, 1.0};
  const Combination min = {[](F64 a, F64 b) -> F64 { return MinNumber(a, b); }, kInfinity};
  const Combination max = {[](F64 a, F64 b) -> F64 { return MaxNumber(a, b); }, -kInfinity};
  Rules rules = {
      {OpGroupNonUniformFAdd, NonUniform(sum)},
      {OpGroupNonUniformFMul, NonUniform(product)},
      {OpGroupNonUniformFMin, NonUniform(min)},
      {OpGroupNonUniformFMax, NonUniform(max)},
      {OpGroupFAdd, Uniform(sum)},
      {OpGroupFMin, Uniform(min)},
      {OpGroupFMax, Uniform(max)},
      {OpGroupFAddNonUniformAMD, Amd(sum)},
      {OpGroupFMinNonUniformAMD, Amd(min)},
      {OpGroupFMaxNonUniformAMD, Amd(max)},
  };
  rules.merge(ExchangeRules());
  return rules;
}

Rules IntegerSubgroupRules() {
  const Combination unsigned_min = OfIntegers<UnsignedMin>(UINT64_MAX);
  const Combination unsigned_max = OfIntegers<UnsignedMax>(0);
  const Combination signed_min = OfIntegers<SignedMin>(INT64_MAX);
  const Combination signed_max = OfIntegers<SignedMax>(uint64_t{1} << 63);
  Rules rules = {
      {OpGroupNonUniformIAdd, SumIntegers},
      {OpGroupNonUniformIMul, NonUniform(OfIntegers<Times>(1))},
      {OpGroupNonUniformUMin, NonUniform(unsigned_min)},
      {OpGroupNonUniformUMax, NonUniform(unsigned_max)},
      {OpGroupNonUniformSMin, NonUniform(signed_min)},
      {OpGroupNonUniformSMax, NonUniform(signed_max)},
      {OpGroupIAdd, SumIntegers},
      {OpGroupUMin, Uniform(unsigned_min)},
      {OpGroupUMax, Uniform(unsigned_max)},
      {OpGroupSMin, Uniform(signed_min)},
      {OpGroupSMax, Uniform(signed_max)},
      {OpGroupIAddNonUniformAMD, SumIntegers},
      {OpGroupUMinNonUniformAMD, Amd(unsigned_min)},
      {OpGroupUMaxNonUniformAMD, Amd(unsigned_max)},
      {OpGroupSMinNonUniformAMD, Amd(signed_min)},
      {OpGroupSMaxNonUniformAMD, Amd(signed_max)},
  };
  for (const spv::Op opcode :
       {OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseXor,
        OpGroupBitwiseAndKHR, OpGroupBitwiseOrKHR, OpGroupBitwiseXorKHR}) {
    rules[opcode] = OnWords;
  }
  rules.merge(ExchangeRules());
  return rules;
}

}  // namespace spirv_fix_f64::emulate
