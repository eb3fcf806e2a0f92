// The kernel becomes
//
//   do {
//     do {                                 // One such loop for each level of the kernel's nesting.
//       if (next < ...) { ... }            // A tree finds the state, which sets `queue` and
//       `next`. while (queue[0] != 0) { ... }      // A tree finds the routine, which works on
//       `slots`.
//     } while (next is at least this deep);
//     if (next says so) barrier();
//   } while (next is not the end);
//
// The calls stand in the code, as constants. NVIDIA's driver refuses a table of 40 kB, and lavapipe
// compiles a store for each entry.
#include "passes/compact/interpreter.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <utility>

#include "passes/compact/slots.h"

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

// Each state brings a phi for each word of the queue, and SwiftShader's stack overflows at three
// times this many. Past it, the calls of neighbouring states are told apart by selects, and not by
// branches.
constexpr size_t kMostPhis = 3'000;
constexpr size_t kLargestGroup = 32;
// NVIDIA's compiler keeps a longer array in memory, where it needs no first value.
constexpr uint32_t kMostSlotsInRegisters = 23;
// Each level is a loop, and lavapipe goes wrong within 80 of them.
constexpr uint32_t kDeepestLevel = 60;

// A Function variable can hold neither a laid-out type nor, in many modules, a narrow number.
bool CanBeVariable(const Module& module, uint32_t id) {
  const Type& type = module.type(id);
  if (module.IsDecorated(id) && !type.is_pointer()) return false;
  if (type.opcode == OpTypeStruct) {
    return std::ranges::all_of(OperandsOf(module.definition(id)),
                               [&](uint32_t member) { return CanBeVariable(module, member); });
  }
  if (type.is_array()) return CanBeVariable(module, type.element);
  using enum spv::Capability;
  if (type.width == 8) return !type.is_float && module.Has(Int8);
  return type.width != 16 || module.Has(type.is_float ? Float16 : Int16);
}

// A call is a row of fields: its routine, counted from 1, and the slots of its operands and
// results. A field that would not fit its word begins the next.
class CallFormat {
 public:
  struct Field {
    size_t word;
    uint32_t shift;
  };

  CallFormat(size_t routines, uint32_t slots)
      : routine_bits_(std::bit_width(routines)), slot_bits_(std::bit_width(slots)) {}

  uint32_t routine_mask() const { return (1U << routine_bits_) - 1; }
  uint32_t slot_mask() const { return (1U << slot_bits_) - 1; }

  Field FieldOf(size_t index) const {
    const size_t in_first_word = (32 - routine_bits_) / slot_bits_;
    if (index < in_first_word)
      return {0, static_cast<uint32_t>(routine_bits_ + index * slot_bits_)};
    const size_t in_each_word = 32 / slot_bits_;
    index -= in_first_word;
    return {1 + index / in_each_word, static_cast<uint32_t>(index % in_each_word * slot_bits_)};
  }

  Ids Encode(const std::vector<Call>& calls, const Slots& slots) const {
    Ids words;
    for (const Call& call : calls) {
      const size_t first = words.size();
      words.push_back(call.routine + 1);
      size_t index = 0;
      for (const auto* cells : {&call.operands, &call.results}) {
        for (const Cell cell : *cells) {
          const auto [word, shift] = FieldOf(index++);
          words.resize(first + word + 1);
          words.back() |= slots.of_cell[cell] << shift;
        }
      }
    }
    return words;
  }

 private:
  uint32_t routine_bits_;
  uint32_t slot_bits_;
};

class Interpreter {
 public:
  Interpreter(Module& module, Leaves& leaves, Program& program, Builder& builder)
      : module_(module),
        leaves_(leaves),
        program_(program),
        builder_(builder),
        slots_(AssignSlots(program, leaves)),
        format_(program.routines.size(), slots_.count) {
    size_t longest_queue = 1;
    for (const State& state : program.states) {
      longest_queue = std::max(longest_queue, format_.Encode(state.calls, slots_).size());
      for (const Jump& jump : state.jumps) deepest_ = std::max(deepest_, jump.depth);
      if (!state.barrier.empty()) barriers_.emplace(state.barrier, 0);
    }
    for (auto& [barrier, stop] : barriers_) stop = ++last_barrier_;
    stop_bits_ = std::bit_width(StopAt(deepest_));
    if (deepest_ > kDeepestLevel || program.states.size() < 2 ||
        std::bit_width(program.states.size()) + stop_bits_ > 32) {
      throw CannotCompact();
    }

    builder.AdoptVariables(std::move(program.variables));
    array_ = builder.NewVariable(
        module.Declare(OpTypeArray, 0, {leaves.pair_type(), module.WordConstant(slots_.count)}));
    for (const auto& [variable, value] : program.first_values) {
      if (module.definition(value).opcode() == OpConstantNull) {
        Clear(variable);
      } else {
        builder.Store(variable, value);
      }
    }
    if (slots_.count <= kMostSlotsInRegisters) Clear(array_);
    for (const State& state : program.states) {
      for (const Transfer& store : state.stores) AddVariableIfNeeded(store.cell);
      for (const Transfer& load : state.loads) AddVariableIfNeeded(load.cell);
    }
    next_ = NewWord();
    std::generate_n(std::back_inserter(queue_), longest_queue, [&] { return NewWord(); });
  }

  void Write() {
    if (program_.needs_uniform_barriers && !barriers_.empty()) {
      WriteUniformRounds();
    } else {
      builder_.While(
          [&] {
            // Without barriers, this is the loop of depth 0.
            WriteLevel(barriers_.empty() ? 1 : 0);
            return builder_.Compare(OpINotEqual, LoadStop(), kEnd);
          },
          [&] { WriteBarriers(); });
    }
    builder_.Add(OpReturn, 0, {});
  }

 private:
  // The low bits of `next` say how far out an invocation goes before that state: to the end, to one
  // of the barriers, or to the loop of some depth.
  static constexpr uint32_t kEnd = 0;
  uint32_t StopAt(uint32_t depth) const { return last_barrier_ + 1 + depth; }
  uint32_t LoadStop() {
    return builder_.WithConstant(OpBitwiseAnd, builder_.Load(next_), (1U << stop_bits_) - 1);
  }

  uint32_t NewWord() {
    const uint32_t variable = builder_.NewVariable(leaves_.word_type());
    builder_.Store(variable, module_.WordConstant(0));
    return variable;
  }

  void WriteBarrier(const Barrier& barrier) {
    for (const auto& [opcode, operands] : barrier) builder_.Add(opcode, 0, operands);
  }

  // Drivers on a CPU pass a barrier whenever its block comes by, active or not. So barriers stand
  // outside the loops that differ between invocations.
  void WriteBarriers() {
    for (const auto& barrier : barriers_) {
      builder_.If(builder_.Compare(OpIEqual, LoadStop(), barrier.second),
                  [&] { WriteBarrier(barrier.first); });
    }
  }

  // A browser wants proof that all invocations reach a barrier, and takes a load from workgroup
  // memory between two barriers as such. So each one that goes on stores the round's number there,
  // and all pass every kind of barrier until none does.
  void WriteUniformRounds() {
    const auto word = [&](auto value) {
      return module_.WordConstant(static_cast<uint32_t>(value));
    };
    constexpr auto kStorage = spv::StorageClass::Workgroup;
    const uint32_t latest = program_.shared_variable =
        module_.Declare(OpVariable, module_.PointerType(kStorage, leaves_.word_type()),
                        {static_cast<uint32_t>(kStorage)});
    const uint32_t scope = word(spv::Scope::Workgroup);
    const uint32_t semantics =
        word(spv::MemorySemanticsMask::WorkgroupMemory | spv::MemorySemanticsMask::AcquireRelease);
    const auto wait = [&] { builder_.Add(OpControlBarrier, 0, {scope, scope, semantics}); };
    const auto publish = [&](uint32_t round) {
      builder_.Add(OpAtomicStore, 0, {latest, scope, word(0), round});
    };
    const uint32_t rounds = NewWord();
    publish(word(0));
    wait();
    builder_.Store(next_, word(StopAt(0)));
    builder_.While([&] {
      const uint32_t round = builder_.WithConstant(OpIAdd, builder_.Load(rounds), 1);
      builder_.Store(rounds, round);
      builder_.If(builder_.Compare(OpINotEqual, LoadStop(), kEnd), [&] { WriteLevel(0); });
      builder_.If(builder_.Compare(OpINotEqual, LoadStop(), kEnd), [&] { publish(round); });
      for (const auto& barrier : barriers_) WriteBarrier(barrier.first);
      wait();
      const uint32_t seen =
          builder_.Add(OpAtomicLoad, leaves_.word_type(), {latest, scope, word(0)});
      wait();
      return builder_.Add(OpIEqual, module_.ScalarType(Scalar::kBool), {seen, round});
    });
  }

  void WriteLevel(uint32_t depth) {
    if (depth <= deepest_) {
      return builder_.While([&] {
        WriteLevel(depth + 1);
        return builder_.Compare(OpUGreaterThanEqual, LoadStop(), StopAt(depth));
      });
    }
    const uint32_t key = builder_.Load(next_);
    const size_t count = program_.states.size();
    const size_t phis = count * queue_.size();
    const size_t group = phis <= kMostPhis ? 1 : std::min(phis / (kMostPhis / 8), kLargestGroup);
    builder_.Choose(key, KeysOf(0, count, group), [&](size_t index) {
      const size_t first = index * group;
      const size_t end = std::min(first + group, count);
      FillQueue(key, first, end);
      builder_.Choose(key, KeysOf(first, end, 1),
                      [&](size_t i) { WriteState(program_.states[first + i]); });
    });
    WriteCalls();
  }

  Ids KeysOf(size_t first_state, size_t end, size_t step) const {
    Ids keys;
    for (size_t state = first_state; state < end; state += step)
      keys.push_back(state << stop_bits_);
    return keys;
  }

  // With the calls of one of these states. The earlier calls have left it all zeros.
  void FillQueue(uint32_t key, size_t first_state, size_t end) {
    Ids chosen;
    for (size_t state = first_state; state < end; ++state) {
      Ids words = format_.Encode(program_.states[state].calls, slots_);
      if (words.empty() && chosen.empty()) continue;
      words.resize(std::max(words.size(), chosen.size()));
      chosen.resize(words.size(), module_.WordConstant(0));
      const uint32_t is_reached =
          state == first_state ? 0
                               : builder_.Compare(OpUGreaterThanEqual, key, state << stop_bits_);
      for (size_t i = 0; i < words.size(); ++i) {
        const uint32_t word = module_.WordConstant(words[i]);
        chosen[i] =
            is_reached == 0 || word == chosen[i]
                ? word
                : builder_.Add(OpSelect, leaves_.word_type(), {is_reached, word, chosen[i]});
      }
    }
    for (size_t i = 0; i < chosen.size(); ++i) builder_.Store(queue_[i], chosen[i]);
  }

  uint32_t SlotPointer(uint32_t slot, uint32_t type) {
    Ids path = {array_, slot};
    if (type == leaves_.word_type()) path.push_back(module_.WordConstant(0));
    return builder_.Add(OpAccessChain, module_.PointerType(spv::StorageClass::Function, type),
                        path);
  }

  // Part by part, since Apple's compilers have crashed on local constant arrays.
  void Clear(uint32_t pointer) {
    const uint32_t type = module_.TypeOf(pointer).element;
    if (module_.type(type).scalar != 0) {
      return builder_.Store(pointer, module_.DeclareOnce(OpConstantNull, type, {}));
    }
    uint32_t index = 0;
    for (const uint32_t member : leaves_.MembersOf(type)) {
      const uint32_t part_type = module_.PointerType(module_.TypeOf(pointer).storage, member);
      Clear(builder_.Add(OpAccessChain, part_type, {pointer, module_.WordConstant(index++)}));
    }
  }

  // See Program::first_values for why it is set.
  void AddVariableIfNeeded(Cell cell) {
    const uint32_t type = program_.cell_types[cell];
    if (leaves_.Fits(type) || variables_.contains(cell)) return;
    if (!CanBeVariable(module_, type)) throw CannotCompact();
    const uint32_t variable = variables_[cell] = builder_.NewVariable(type);
    if (module_.type(module_.WithoutArrays(type)).is_pointer())
      program_.pointer_variables.push_back(variable);
    if (module_.type(type).scalar != 0) Clear(variable);
  }

  uint32_t PointerTo(Cell cell) {
    if (variables_.contains(cell)) return variables_.at(cell);
    return SlotPointer(module_.WordConstant(slots_.of_cell[cell]), program_.cell_types[cell]);
  }

  void WriteState(State& state) {
    for (const auto [cell, id] : state.loads) {
      const Operands pointer = IdOperands({PointerTo(cell)});
      builder_.code().push_back(module_.Make(OpLoad, program_.cell_types[cell], id, pointer));
    }
    std::ranges::move(state.code, std::back_inserter(builder_.code()));
    if (state.ending != OpReturn && state.ending != OpUnreachable) {
      builder_.Add(state.ending, 0, {});
      return;
    }
    for (const auto [cell, id] : state.stores) builder_.Store(PointerTo(cell), id);

    uint32_t next = module_.WordConstant(kEnd);
    for (auto jump = state.jumps.rbegin(); jump != state.jumps.rend(); ++jump) {
      const uint32_t stop =
          state.barrier.empty() ? StopAt(jump->depth) : barriers_.at(state.barrier);
      const uint32_t target = module_.WordConstant(jump->target << stop_bits_ | stop);
      next = jump->condition == 0
                 ? target
                 : builder_.Add(OpSelect, leaves_.word_type(), {jump->condition, target, next});
    }
    builder_.Store(next_, next);
  }

  uint32_t LoadRoutine() {
    return builder_.WithConstant(OpBitwiseAnd, builder_.Load(queue_[0]), format_.routine_mask());
  }

  void WriteChoiceOfRoutine(size_t first, size_t end) {
    Ids starts;
    for (size_t i = first; i < end; ++i) starts.push_back(i + 1);
    builder_.Choose(LoadRoutine(), starts,
                    [&](size_t i) { WriteCall(program_.routines[first + i]); });
  }

  // SwiftShader executes every side of a tree, so the common calls must not pay for the others.
  void WriteCalls() {
    const size_t count = program_.routines.size();
    const size_t light = program_.light_routines;
    const auto has_call = [&] {
      return builder_.Compare(OpINotEqual, builder_.Load(queue_[0]), 0);
    };
    if (light == 0 || light == count) {
      return builder_.While(has_call, [&] { WriteChoiceOfRoutine(0, count); });
    }
    const auto has_light_call = [&] {
      return builder_.Compare(OpULessThan, builder_.WithConstant(OpISub, LoadRoutine(), 1), light);
    };
    builder_.While(
        [&] {
          builder_.While(has_light_call, [&] { WriteChoiceOfRoutine(0, light); });
          return has_call();
        },
        [&] { WriteChoiceOfRoutine(light, count); });
  }

  void WriteCall(const Routine& routine) {
    size_t fields = 0;
    const auto next_slot = [&](uint32_t cell_type) {
      const auto [word, shift] = format_.FieldOf(fields++);
      const uint32_t field =
          builder_.WithConstant(OpShiftRightLogical, builder_.Load(queue_[word]), shift);
      return SlotPointer(builder_.WithConstant(OpBitwiseAnd, field, format_.slot_mask()),
                         cell_type);
    };
    const uint32_t word = leaves_.word_type();
    const uint32_t pair = leaves_.pair_type();

    const Ids types = leaves_.Of(routine.parameter_types);
    Ids values;
    for (const size_t width : leaves_.CellWidths(types)) {
      const uint32_t type = width == 2 ? pair : types[values.size()];
      const uint32_t cell = builder_.Load(next_slot(leaves_.CellType(type)));
      if (width == 1)
        values.push_back(leaves_.Convert(builder_.code(), cell, leaves_.CellType(type), type));
      if (width == 2) {
        for (const uint32_t half : {1, 0})
          values.push_back(builder_.Add(OpCompositeExtract, word, {cell, half}));
      }
    }
    Ids call = {routine.function};
    std::span<const uint32_t> left = values;
    for (const uint32_t type : routine.parameter_types) {
      call.push_back(leaves_.Join(builder_.code(), left, type));
      left = left.subspan(leaves_.Of(type).size());
    }

    const uint32_t result = builder_.Add(OpFunctionCall, routine.result_type, call);
    values = leaves_.Split(builder_.code(), result, routine.result_type);
    size_t i = 0;
    for (const size_t width : leaves_.CellWidths(leaves_.Of(routine.result_type))) {
      const uint32_t type = width == 2 ? pair : leaves_.Of(routine.result_type)[i];
      const uint32_t cell =
          width == 2 ? builder_.Add(OpCompositeConstruct, pair, {values[i + 1], values[i]})
                     : leaves_.Convert(builder_.code(), values[i], type, leaves_.CellType(type));
      builder_.Store(next_slot(leaves_.CellType(type)), cell);
      i += width;
    }

    const size_t taken = format_.FieldOf(fields - 1).word + 1;
    for (size_t to = 0; to < queue_.size(); ++to) {
      const size_t from = to + taken;
      builder_.Store(queue_[to],
                     from < queue_.size() ? builder_.Load(queue_[from]) : module_.WordConstant(0));
    }
  }

  Module& module_;
  Leaves& leaves_;
  Program& program_;
  Builder& builder_;
  Slots slots_;
  CallFormat format_;
  uint32_t deepest_ = 0;
  // The stop of each kind of barrier.
  std::map<Barrier, uint32_t> barriers_;
  uint32_t last_barrier_ = 0;
  uint32_t stop_bits_ = 0;

  uint32_t array_ = 0;
  uint32_t next_ = 0;
  Ids queue_;
  // Of the cells that fit no slot.
  std::map<Cell, uint32_t> variables_;
};

}  // namespace

void WriteInterpreter(Module& module, Leaves& leaves, Program& program, Builder& builder) {
  Interpreter(module, leaves, program, builder).Write();
}

}  // namespace spirv_fix_f64::compact
