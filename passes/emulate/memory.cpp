#include "passes/emulate/memory.h"

#include <algorithm>
#include <string>
#include <utility>

namespace spirv_fix_f64::emulate {
namespace {

using enum Form::Kind;

// One load or store of the input becomes at most this many.
constexpr uint64_t kMaxAccesses = 32768;

Operands InOperands(const Instruction& instruction, uint32_t first) {
  return {instruction.end() - (instruction.NumInOperands() - first), instruction.end()};
}

Operands Concatenate(const Ids& ids, const Operands& rest) {
  Operands operands = IdOperands(ids);
  operands.insert(operands.end(), rest.begin(), rest.end());
  return operands;
}

bool HasBit(const Operands& access, spv::MemoryAccessMask bit) {
  return !access.empty() && (access[0].words[0] & static_cast<uint32_t>(bit)) != 0;
}

// Drops MakePointerAvailable or MakePointerVisible, with its scope.
Operands Without(Operands access, spv::MemoryAccessMask bit) {
  using enum spv::MemoryAccessMask;
  if (!HasBit(access, bit)) return access;
  const bool follows_other = bit == MakePointerVisible && HasBit(access, MakePointerAvailable);
  access.erase(access.begin() + 1 + (HasBit(access, Aligned) ? 1 : 0) + (follows_other ? 1 : 0));
  access[0].words[0] &= ~static_cast<uint32_t>(bit);
  return access;
}

}  // namespace

void Memory::Assign(Instruction& variable, Layout layout) {
  const uint32_t id = variable.result_id();
  Place place = PlaceOf(id);
  place.form = layouts_.FormOf(place.type, layout);
  if (place.form == nullptr || IsVirtual(id)) return;
  variable.SetResultType(module_.PointerType(place.storage, place.form->type));
  places_[id] = place;
  virtual_.insert(id);
}

bool Memory::IsTracked(uint32_t pointer) const {
  if (places_.contains(pointer)) return true;
  const Type& type = module_.TypeOf(pointer);
  const Type& pointee = module_.type(type.element);
  // Atomics have to find the variable behind a pointer.
  return type.opcode == OpTypePointer &&
         (module_.doubles_are_int64() ? pointee.holds_doubles : pointee.holds_double_vectors);
}

Place Memory::PlaceOf(uint32_t pointer) {
  if (const auto found = places_.find(pointer); found != places_.end()) return found->second;
  const Type& type = module_.TypeOf(pointer);
  return {.root = pointer,
          .path = {},
          .storage = type.storage,
          .non_uniform = module_.FindDecoration(pointer, spv::Decoration::NonUniform) != nullptr,
          .type = type.element,
          .form = layouts_.DefaultForm(type.storage, type.element)};
}

bool Memory::Rewrite(Instruction& instruction) {
  const auto id = [&](uint32_t i) { return instruction.GetSingleWordInOperand(i); };
  switch (instruction.opcode()) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpCopyObject:
      if (!IsTracked(id(0))) return false;
      RewriteChain(instruction);
      return true;
    case OpLoad:
      if (!HasForm(id(0))) return false;
      if (CanAccessWhole(instruction, instruction.type_id())) {
        module_.Replace(instruction, Load(PlaceOf(id(0)), InOperands(instruction, 1)));
      }
      return true;
    case OpStore:
      if (!HasForm(id(0))) return false;
      Store(instruction, id(0), id(1), InOperands(instruction, 2));
      module_.Remove(instruction);
      return true;
    case OpCopyMemory:
      if (!HasForm(id(0)) && !HasForm(id(1))) return false;
      RewriteCopy(instruction);
      return true;
    case OpArrayLength: {
      if (!HasForm(id(0))) return false;
      const Place block = PlaceOf(id(0));
      instruction.SetInOperand(0, {Address(block, block.form->type)});
      instruction.SetInOperand(1, {*block.form->parts[id(1)].member});
      return true;
    }
    default:
      return false;
  }
}

void Memory::RewriteChain(Instruction& chain) {
  const uint32_t base = chain.GetSingleWordInOperand(0);
  Place place = PlaceOf(base);
  uint32_t next = 1;
  if (chain.opcode() == OpPtrAccessChain || chain.opcode() == OpInBoundsPtrAccessChain) {
    if (IsVirtual(base)) return module_.Refuse(chain, "its base points into a matrix of doubles");
    if (chain.NumInOperands() == 2) return;
    place.root = module_.Emit(chain.opcode(), module_.TypeIdOf(base),
                              {base, chain.GetSingleWordInOperand(next++)});
    place.path.clear();
  }
  while (next < chain.NumInOperands()) {
    place = Step(std::move(place), chain.GetSingleWordInOperand(next++));
  }

  const uint32_t id = chain.result_id();
  const bool is_decorated = module_.FindDecoration(id, spv::Decoration::NonUniform) != nullptr;
  if (place.form != layouts_.DefaultForm(place.storage, place.type)) {
    virtual_.insert(id);
    module_.Remove(chain);
  } else if (!place.path.empty()) {
    if (place.non_uniform && !is_decorated) module_.Decorate(id, spv::Decoration::NonUniform);
    chain.SetOpcode(OpAccessChain);
    chain.SetInOperands(Concatenate({place.root}, IdOperands(place.path)));
  }
  place.non_uniform |= is_decorated;
  places_[id] = std::move(place);
}

void Memory::RewriteCopy(Instruction& copy) {
  // A second set of memory operands is the source's. A single one serves both sides.
  Operands target_access = InOperands(copy, 2);
  Operands source_access = target_access;
  for (size_t i = 1; i < target_access.size(); ++i) {
    if (target_access[i].type != target_access[0].type) continue;
    source_access.erase(source_access.begin(), source_access.begin() + static_cast<ptrdiff_t>(i));
    target_access.erase(target_access.begin() + static_cast<ptrdiff_t>(i), target_access.end());
  }
  const Place source = PlaceOf(copy.GetSingleWordInOperand(1));
  const uint32_t target = copy.GetSingleWordInOperand(0);
  if (source.type != PlaceOf(target).type) {
    return module_.Refuse(copy, "it copies vectors of doubles through an untyped pointer");
  }
  if (!CanAccessWhole(copy, source.type)) return;
  const uint32_t value =
      Load(source, Without(source_access, spv::MemoryAccessMask::MakePointerAvailable));
  Store(copy, target, value, Without(target_access, spv::MemoryAccessMask::MakePointerVisible));
  module_.Remove(copy);
}

Place Memory::Step(Place place, uint32_t index) {
  const std::optional<uint32_t> constant = module_.ConstantValue(index);
  const uint32_t part_type = module_.PartType(place.type, constant.value_or(0));
  if (place.form == nullptr) {
    place.path.push_back(index);
  } else if (place.form->kind == kStruct) {
    Enter(place, place.form->parts[constant.value_or(0)]);
  } else if (place.form->kind == kArray) {
    place.path.push_back(index);
    Enter(place, place.form->parts[0]);
  } else if (place.form->kind == kLocationPairs) {
    place.first_location = values_.Index(index) * 2;
    Enter(place, place.form->parts[0]);
  } else if (place.form->kind == kRows && place.pending != 0) {
    const uint32_t column = std::exchange(place.pending, 0);
    place.path.push_back(index);
    Enter(place, place.form->parts[0]);
    return Step(std::move(place), column);
  } else if (place.form->kind == kMembers && constant && *constant < place.form->components) {
    place.path.push_back(module_.WordConstant(place.first_member + *constant));
    place.form = nullptr;
  } else {
    place.pending = index;
  }
  place.type = part_type;
  return place;
}

void Memory::Enter(Place& place, const Form::Part& part) {
  place.form = part.form;
  if (!part.member) return;
  if (part.form != nullptr && part.form->kind == kMembers) {
    place.first_member = *part.member;
  } else {
    place.path.push_back(module_.WordConstant(*part.member));
  }
}

// Another component of the vector that `place` is a component of.
Place Memory::Component(Place place, uint32_t index) {
  place.pending = 0;
  place = Step(std::move(place), module_.WordConstant(index));
  place.type = module_.double_type();
  return place;
}

uint32_t Memory::Address(const Place& place, uint32_t type) {
  if (place.path.empty()) return place.root;
  const uint32_t address = module_.Execute(OpAccessChain, module_.PointerType(place.storage, type),
                                           Concatenate({place.root}, IdOperands(place.path)));
  if (place.non_uniform) module_.Decorate(address, spv::Decoration::NonUniform);
  return address;
}

// Of a kLocations vector.
uint32_t Memory::WordAddress(Place place, uint32_t word) {
  if (place.form->components > 2) place.path.push_back(IdOf(place.first_location + word / 4));
  place.path.push_back(module_.WordConstant(word % 4));
  return Address(place, module_.WordType());
}

std::optional<uint32_t> Memory::PartCount(uint32_t id) const {
  const Type& type = module_.type(id);
  const Instruction& definition = *module_.definition(id);
  if (type.opcode == OpTypeStruct) return definition.NumInOperands();
  if (type.opcode == OpTypeArray)
    return module_.ConstantValue(definition.GetSingleWordInOperand(1));
  if (type.opcode == OpTypeRuntimeArray) return std::nullopt;
  return type.opcode == OpTypeMatrix ? type.columns : type.rows;
}

// More than kMaxAccesses if a length is not known.
uint64_t Memory::AccessCount(uint32_t id) {
  const Type& type = module_.type(id);
  if (!type.holds_double_vectors) return 1;
  if (const auto found = access_counts_.find(id); found != access_counts_.end()) {
    return found->second;
  }
  const uint64_t parts = PartCount(id).value_or(kMaxAccesses + 1);
  uint64_t count = 0;
  if (type.opcode == OpTypeStruct) {
    for (uint32_t i = 0; i < parts; ++i) count += AccessCount(module_.PartType(id, i));
  } else {
    count = parts * AccessCount(type.element);
  }
  return access_counts_[id] = std::min(count, kMaxAccesses + 1);
}

bool Memory::CanAccessWhole(const Instruction& site, uint32_t type) {
  if (AccessCount(type) <= kMaxAccesses) return true;
  module_.Refuse(site, "it copies a whole array of vectors of doubles that has a specialized " +
                           ("length or over " + std::to_string(kMaxAccesses)) +
                           " components; copy the elements in a loop");
  return false;
}

// A part is less aligned than the whole.
Operands Memory::AccessFor(Operands access, uint32_t type) const {
  if (HasBit(access, spv::MemoryAccessMask::Aligned)) {
    uint32_t& alignment = access[1].words[0];
    alignment = std::min(alignment, module_.type(type).largest_scalar_bytes);
  }
  return access;
}

uint32_t Memory::Load(const Place& place, const Operands& access) {
  if (place.form == nullptr) {
    return module_.Execute(
        OpLoad, place.type,
        Concatenate({Address(place, place.type)}, AccessFor(access, place.type)));
  }
  if (place.type != module_.double_type()) {
    Ids parts(*PartCount(place.type));
    for (uint32_t i = 0; i < parts.size(); ++i) {
      parts[i] = Load(Step(place, module_.WordConstant(i)), access);
    }
    return module_.Emit(OpCompositeConstruct, place.type, parts);
  }
  if (const auto index = module_.ConstantValue(place.pending);
      index && *index < place.form->components) {
    Ids words;
    for (const uint32_t word : {2 * *index, 2 * *index + 1}) {
      const uint32_t address = WordAddress(place, word);
      words.push_back(module_.Execute(OpLoad, module_.WordType(), Concatenate({address}, access)));
    }
    return module_.Emit(OpCompositeConstruct, place.type, words);
  }
  // The members of a struct take no computed index.
  Doubles components;
  for (uint32_t i = 0; i < place.form->components; ++i) {
    components.push_back(values_.UnpackDouble(Load(Component(place, i), access)));
  }
  return values_.PackDouble(Choose(components, values_.Index(place.pending)));
}

void Memory::Store(const Instruction& site, uint32_t pointer, uint32_t value,
                   const Operands& access) {
  using enum spv::ExecutionModel;
  const Place place = PlaceOf(pointer);
  if (place.form != nullptr && place.form->kind == kLocations && place.pending != 0 &&
      !module_.ConstantValue(place.pending) &&
      (module_.HasStage(TessellationControl) || module_.HasStage(MeshEXT) ||
       module_.HasStage(MeshNV))) {
    module_.Refuse(site,
                   "it stores to a computed component of an output that invocations share; store "
                   "the whole vector of doubles, or use an array");
  } else if (CanAccessWhole(site, place.type)) {
    Store(place, value, access);
  }
}

void Memory::Store(const Place& place, uint32_t value, const Operands& access) {
  if (place.form == nullptr) {
    module_.Execute(
        OpStore, 0,
        Concatenate({Address(place, place.type), value}, AccessFor(access, place.type)));
    return;
  }
  if (place.type != module_.double_type()) {
    for (uint32_t i = 0; i < *PartCount(place.type); ++i) {
      const Place part = Step(place, module_.WordConstant(i));
      Store(part, module_.Emit(OpCompositeExtract, part.type, {value, i}), access);
    }
    return;
  }
  const F64 stored = values_.UnpackDouble(value);
  if (const auto index = module_.ConstantValue(place.pending);
      index && *index < place.form->components) {
    for (const uint32_t i : {0U, 1U}) {
      const Ids operands = {WordAddress(place, 2 * *index + i),
                            IdOf(i == 0 ? stored.low : stored.high)};
      module_.Execute(OpStore, 0, Concatenate(operands, access));
    }
    return;
  }
  const U32 index = values_.Index(place.pending);
  for (uint32_t i = 0; i < place.form->components; ++i) {
    const Place component = Component(place, i);
    const F64 old = values_.UnpackDouble(Load(component, access));
    Store(component, values_.PackDouble(Select(index == i, stored, old)), access);
  }
}

}  // namespace spirv_fix_f64::emulate
