#include "passes/compact/scheduler.h"

#include <algorithm>
#include <utility>

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;
using enum Atom::Half;

bool IsHandle(const Type& type) {
  return (type.is_pointer() && type.storage != spv::StorageClass::PhysicalStorageBuffer) ||
         type.opcode == OpTypeImage || type.opcode == OpTypeSampler ||
         type.opcode == OpTypeSampledImage || type.opcode == OpTypeAccelerationStructureKHR;
}

// Whether it gives the same handle wherever it stands, and does nothing else.
bool CanRepeat(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  if (opcode == OpLoad) {
    return module.TypeOf(WordOf(instruction, 0)).storage == spv::StorageClass::UniformConstant;
  }
  return IsAccessChain(instruction) || opcode == OpPtrAccessChain ||
         opcode == OpUntypedAccessChainKHR || opcode == OpUntypedInBoundsAccessChainKHR ||
         opcode == OpCopyObject || opcode == OpSelect || opcode == OpSampledImage ||
         opcode == OpImage || opcode == OpImageTexelPointer;
}

Atoms Flatten(const std::vector<Atoms>& values) {
  Atoms all;
  for (const Atoms& value : values) all.insert(all.end(), value.begin(), value.end());
  return all;
}

}  // namespace

Scheduler::Scheduler(Module& module, Leaves& leaves, Program& program)
    : module_(module), leaves_(leaves), program_(program) {}

Atom Scheduler::Add(Source source) {
  sources_.push_back(std::move(source));
  return {static_cast<uint32_t>(sources_.size() - 1)};
}

Atom Scheduler::Global(uint32_t id) {
  if (!globals_.contains(id)) globals_[id] = Add({.type = module_.TypeIdOf(id), .id = id});
  return globals_.at(id);
}

Cell Scheduler::NewCell(uint32_t leaf_type) {
  if (IsHandle(module_.type(leaf_type))) throw CannotCompact();
  program_.cell_types.push_back(leaves_.CellType(leaf_type));
  return program_.cell_types.size() - 1;
}

size_t Scheduler::AddState() {
  program_.states.emplace_back();
  workspaces_.push_back({block_});
  return program_.states.size() - 1;
}

size_t Scheduler::StateFor(const Atoms& atoms, size_t earliest) {
  for (const Atom atom : atoms) earliest = std::max(earliest, sources_[atom.source].ready);
  if (earliest == program_.states.size()) {
    program_.states.back().jumps = {{0, earliest, depth_}};
    AddState();
  }
  return earliest;
}

uint32_t Scheduler::Load(size_t state, Cell cell) {
  uint32_t& id = workspaces_[state].loaded[cell];
  if (id == 0) program_.states[state].loads.push_back({cell, id = module_.NewId()});
  return id;
}

void Scheduler::Store(size_t state, Cell cell, Atom atom) {
  const uint32_t value = IdIn(state, {atom}, program_.cell_types.at(cell));
  program_.states[state].stores.push_back({cell, value});
}

// A later block may find the variable changed, and so gets a copy from the block that read it.
Cell Scheduler::CellOf(uint32_t index, size_t reader) {
  Source& source = sources_[index];
  if (source.variable && source.state == workspaces_[reader].block) {
    read_variables_.push_back(*source.variable);
    return *source.variable;
  }
  if (source.cell) return *source.cell;
  std::map<uint32_t, Cell>& globals = workspaces_[reader].globals;
  if (!source.state && globals.contains(index)) return globals.at(index);
  const Cell cell = NewCell(source.type);
  Store(source.state.value_or(reader), cell, {index});
  if (source.state) {
    source.cell = cell;
  } else {
    globals[index] = cell;
  }
  return cell;
}

uint32_t Scheduler::LeafIn(size_t state, Atom atom, uint32_t type) {
  const Source& source = sources_[atom.source];
  if (source.recipe != nullptr) return Copy(state, *source.recipe, source.ingredients);
  if (atom.half != kWhole) {
    const uint32_t pair = IdIn(state, {{atom.source}}, leaves_.pair_type());
    return Append(module_, program_.states[state].code, OpCompositeExtract, leaves_.word_type(),
                  {pair, static_cast<uint32_t>(atom.half)});
  }
  if (source.id != 0 && source.state.value_or(state) == state) {
    return leaves_.Convert(program_.states[state].code, source.id, source.type, type);
  }
  const Cell cell = CellOf(atom.source, state);
  return leaves_.Convert(program_.states[state].code, Load(state, cell),
                         program_.cell_types.at(cell), type);
}

uint32_t Scheduler::IdIn(size_t state, const Atoms& value, uint32_t type) {
  uint32_t& id = workspaces_[state].values[{value, type}];
  if (id != 0) return id;
  const Ids& types = leaves_.Of(type);
  if (types.size() != value.size()) throw CannotCompact();
  if (types[0] == type) return id = LeafIn(state, value[0], type);
  Ids ids;
  for (size_t i = 0; i < value.size(); ++i) ids.push_back(IdIn(state, {value[i]}, types[i]));
  return id = leaves_.Join(program_.states[state].code, ids, type);
}

uint32_t Scheduler::Copy(size_t state, const Instruction& instruction,
                         const std::vector<Atoms>& operands) {
  Operands copied;
  auto value = operands.begin();
  for (uint32_t i = 0; i < instruction.NumInOperands(); ++i) {
    spvtools::opt::Operand& operand = copied.emplace_back(instruction.GetInOperand(i));
    if (!spvIsInIdType(operand.type)) continue;
    uint32_t& id = operand.words[0];
    if (!value->empty()) id = IdIn(state, *value, module_.TypeIdOf(id));
    ++value;
  }
  auto copy = module_.Make(instruction.opcode(), instruction.type_id(), copied);
  const uint32_t id = copy->result_id();
  program_.states[state].code.push_back(std::move(copy));
  if (id != 0 && !module_.annotations(instruction.result_id()).empty()) {
    program_.annotated_copies.emplace_back(id, instruction.result_id());
  }
  return id;
}

Atoms Scheduler::Results(size_t state, uint32_t id, uint32_t type) {
  if (type == 0 || leaves_.Of(type).empty()) return {};
  Atoms atoms;
  for (const uint32_t leaf : leaves_.Split(program_.states[state].code, id, type)) {
    atoms.push_back(
        Add({.type = leaves_.Of(type)[atoms.size()], .id = leaf, .state = state, .ready = state}));
  }
  workspaces_[state].values[{atoms, type}] = id;
  return atoms;
}

Atoms Scheduler::Execute(const Instruction& instruction, const std::vector<Atoms>& operands) {
  const Atoms needed = Flatten(operands);
  if (IsHandle(module_.type(instruction.type_id()))) {
    if (!CanRepeat(module_, instruction)) throw CannotCompact();
    Source source = {
        .type = instruction.type_id(), .recipe = &instruction, .ingredients = operands};
    for (const Atom atom : needed)
      source.ready = std::max(source.ready, sources_[atom.source].ready);
    return {Add(std::move(source))};
  }
  // Routines are pure, so the code may overtake their calls, and they may overtake it.
  executing_ = StateFor(needed, std::max(executing_, calling_));
  return Results(executing_, Copy(executing_, instruction, operands), instruction.type_id());
}

Atom Scheduler::PairOf(Atom low, Atom high) {
  if (low.source == high.source && low.half == kLow && high.half == kHigh) return {low.source};
  const auto is_constant = [&](Atom atom) {
    return atom.half == kWhole && !sources_[atom.source].state &&
           module_.ConstantValue(sources_[atom.source].id);
  };
  if (is_constant(low) && is_constant(high)) {
    return Global(module_.DeclareOnce(OpConstantComposite, leaves_.pair_type(),
                                      {sources_[low.source].id, sources_[high.source].id}));
  }
  const size_t state = StateFor({low, high}, calling_);
  const Ids words = {IdIn(state, {low}, leaves_.word_type()),
                     IdIn(state, {high}, leaves_.word_type())};
  const uint32_t pair = Append(module_, program_.states[state].code, OpCompositeConstruct,
                               leaves_.pair_type(), words);
  return Results(state, pair, leaves_.pair_type())[0];
}

Atoms Scheduler::CallRoutine(size_t routine, const Atoms& arguments) {
  const Ids types = leaves_.Of(program_.routines[routine].parameter_types);
  Atoms operands;
  auto argument = arguments.begin();
  for (const size_t width : leaves_.CellWidths(types)) {
    Atom operand = width == 2 ? PairOf(argument[1], argument[0]) : *argument;
    if (operand.half != kWhole) {
      const size_t state = StateFor({operand}, calling_);
      operand = Results(state, IdIn(state, {operand}, leaves_.word_type()), leaves_.word_type())[0];
    }
    operands.push_back(operand);
    argument += static_cast<ptrdiff_t>(width);
  }

  const bool is_full = program_.states[calling_].calls.size() == program_.most_calls_of_state;
  calling_ = StateFor({}, calling_ + (is_full ? 1 : 0));
  for (const Atom operand : operands) {
    calling_ = std::max(calling_, sources_[operand.source].state.value_or(0));
  }
  Call call = {.routine = routine, .operands = {}, .results = {}};
  for (const Atom operand : operands) call.operands.push_back(CellOf(operand.source, calling_));

  Atoms results;
  const Ids& result_types = leaves_.Of(program_.routines[routine].result_type);
  for (const size_t width : leaves_.CellWidths(result_types)) {
    const uint32_t type = width == 2 ? leaves_.pair_type() : result_types[results.size()];
    const Cell cell = call.results.emplace_back(NewCell(type));
    const Atom whole = Add({.type = type, .state = calling_, .cell = cell, .ready = calling_ + 1});
    if (width == 1) results.push_back(whole);
    if (width == 2) results.insert(results.end(), {{whole.source, kHigh}, {whole.source, kLow}});
  }
  program_.states[calling_].calls.push_back(std::move(call));
  return results;
}

Local Scheduler::NewLocal(uint32_t type) {
  const Local local = {static_cast<Cell>(program_.cell_types.size())};
  for (const uint32_t leaf : leaves_.Of(type)) NewCell(leaf);
  return local;
}

Atoms Scheduler::Read(Local local, uint32_t type) {
  Atoms value;
  for (const uint32_t leaf : leaves_.Of(type)) {
    const Cell cell = local.first + value.size();
    if (!contents_.contains(cell)) {
      contents_[cell] = Add({.type = leaf, .state = block_, .variable = cell, .ready = block_});
    }
    value.push_back(contents_.at(cell));
  }
  return value;
}

void Scheduler::Write(Local local, const Atoms& value) {
  for (Cell i = 0; i < value.size(); ++i) {
    contents_[local.first + i] = written_[local.first + i] = value[i];
  }
}

size_t Scheduler::BeginBlock() {
  block_ = calling_ = executing_ = program_.states.size();
  return AddState();
}

void Scheduler::Synchronize(Barrier barrier) {
  program_.states.back().barrier = std::move(barrier);
  calling_ = executing_ = StateFor({}, program_.states.size());
}

size_t Scheduler::EndBlock(const Atoms& decider) {
  // A state's calls come after its stores, and may still need what the variables held.
  const bool must_wait = !written_.empty() && !program_.states.back().calls.empty();
  const size_t last = StateFor(decider, program_.states.size() - (must_wait ? 0 : 1));
  for (const auto& [cell, atom] : written_) writes_[cell].emplace_back(last, atom);
  contents_.clear();
  written_.clear();
  return last;
}

void Scheduler::Finish() {
  while (!read_variables_.empty()) {
    const Cell cell = read_variables_.back();
    read_variables_.pop_back();
    for (const auto& [state, atom] : std::exchange(writes_[cell], {})) Store(state, cell, atom);
  }
}

}  // namespace spirv_fix_f64::compact
