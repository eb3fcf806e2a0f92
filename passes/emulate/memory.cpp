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
  const size_t scope = 1 + (HasBit(access, Aligned) ? 1 : 0) + (follows_other ? 1 : 0);
  if (scope < access.size()) access.erase(access.begin() + static_cast<ptrdiff_t>(scope));
  access[0].words[0] &= ~static_cast<uint32_t>(bit);
  return access;
}

// Where a local array is filled from all the members of a struct, spirv-opt reads the struct in its
// place, and below the top level it then indexes that with computed indices. SwiftShader runs the
// same pass, and crashes. A vector of doubles is an array now, and in a uniform block a struct. The
// pass leaves alone what OpInBoundsAccessChain leads into, and a local has no defined outside.
spv::Op ChainOpcode(const EmulatedModule& module, const Place& place) {
  if (place.root_type != 0) return OpUntypedAccessChainKHR;
  const uint32_t root = module.TypeOf(place.root).element;
  const bool is_local =
      place.storage == spv::StorageClass::Function || place.storage == spv::StorageClass::Private;
  return is_local && module.subject().HasVectorsIn(root) && !module.type(root).is_vector()
             ? OpInBoundsAccessChain
             : OpAccessChain;
}

Operands ChainOperands(const Place& place) {
  const Ids start = place.root_type != 0 ? Ids{place.root_type, place.root} : Ids{place.root};
  return Concatenate(start, IdOperands(place.path));
}

}  // namespace

std::optional<ChainShape> ShapeOfChain(spv::Op opcode) {
  switch (opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
      return ChainShape{.is_untyped = false, .has_element = false};
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
      return ChainShape{.is_untyped = false, .has_element = true};
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
      return ChainShape{.is_untyped = true, .has_element = false};
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR:
      return ChainShape{.is_untyped = true, .has_element = true};
    default:
      return std::nullopt;
  }
}

void Memory::Assign(Instruction& variable, Layout layout) {
  const uint32_t id = variable.result_id();
  Place place = PlaceOf(id);
  place.form = layouts_.FormOf(place.type, layout);
  if (place.form == nullptr || IsVirtual(id)) return;
  variable.SetResultType(module_.PointerType(place.storage, place.form->type));
  places_[id] = place;
  virtual_.insert(id);
}

void Memory::AssignIfUniformBlock(Instruction& origin) {
  const Type& pointer = module_.type(origin.type_id());
  if (pointer.storage == spv::StorageClass::Uniform &&
      module_.FindDecoration(module_.WithoutArrays(pointer.element), spv::Decoration::Block)) {
    Assign(origin, Layout::kUniformBlock);
  }
}

bool Memory::IsTracked(uint32_t pointer) const {
  if (places_.contains(pointer)) return true;
  const Type& type = module_.TypeOf(pointer);
  return type.opcode == OpTypePointer && module_.subject().HasVectorsIn(type.element);
}

bool Memory::HasForm(uint32_t pointer, uint32_t type) {
  const bool is_untyped = module_.TypeOf(pointer).opcode == OpTypeUntypedPointerKHR;
  return (is_untyped || IsTracked(pointer)) && PlaceOf(pointer, type).form != nullptr;
}

Place Memory::PlaceOf(uint32_t pointer, uint32_t type) {
  const Type& pointer_type = module_.TypeOf(pointer);
  const bool is_untyped = pointer_type.opcode == OpTypeUntypedPointerKHR;
  if (const auto found = places_.find(pointer); found != places_.end()) {
    if (!is_untyped || found->second.type == type) return found->second;
    if (IsVirtual(pointer)) {
      module_.Refuse(module_.definition(pointer),
                     "it points into a matrix or vector of " + module_.subject().plural() +
                         " that has a layout of its own, and is used as a pointer to another type");
    }
  }
  if (is_untyped) return UntypedPlace(pointer, type);
  Place place;
  place.root = pointer;
  place.storage = pointer_type.storage;
  place.non_uniform = module_.FindDecoration(pointer, spv::Decoration::NonUniform) != nullptr;
  place.type = pointer_type.element;
  place.form = layouts_.DefaultForm(place.storage, place.type);
  return place;
}

// A memory type has the same bytes at the same offsets, so an address needs no translation.
Place Memory::UntypedPlace(uint32_t pointer, uint32_t type) {
  Place place;
  place.root = pointer;
  place.storage = module_.TypeOf(pointer).storage;
  place.non_uniform = module_.FindDecoration(pointer, spv::Decoration::NonUniform) != nullptr;
  place.type = type;
  place.form = layouts_.UntypedForm(place.storage, type);
  // With no struct around it, a vector can be an array.
  if (place.form != nullptr && place.form->kind == kMembers) {
    place.form = layouts_.FormOf(type, Layout::kBuffer);
  }
  place.root_type = place.form != nullptr ? place.form->type : type;
  return place;
}

bool Memory::Rewrite(Instruction& instruction) {
  if (instruction.opcode() == kOpBufferPointerEXT) AssignIfUniformBlock(instruction);
  const auto id = [&](uint32_t i) { return WordOf(instruction, i); };
  if (const auto shape = ShapeOfChain(instruction.opcode())) {
    const bool changes = shape->is_untyped
                             ? module_.subject().HasVectorsIn(id(0)) || IsVirtual(id(1))
                             : IsTracked(id(0));
    if (changes) RewriteChain(instruction, *shape);
    return changes;
  }
  switch (instruction.opcode()) {
    case OpCopyObject:
      if (!IsTracked(id(0))) return false;
      FinishChain(instruction, places_.contains(id(0)) ? places_[id(0)] : PlaceOf(id(0)));
      return true;
    case OpLoad:
      if (!HasForm(id(0), instruction.type_id())) return false;
      RewriteLoad(instruction);
      return true;
    case OpStore:
      if (!HasForm(id(0), module_.TypeIdOf(id(1)))) return false;
      Store(instruction, id(0), id(1), module_.TypeIdOf(id(1)), InOperands(instruction, 2));
      module_.Remove(instruction);
      return true;
    case OpCopyMemory:
      return RewriteCopy(instruction);
    case OpArrayLength:
    case OpUntypedArrayLengthKHR:
      return RewriteLength(instruction);
    default:
      return false;
  }
}

void Memory::RewriteLoad(Instruction& load) {
  const Place place = PlaceOf(WordOf(load, 0), load.type_id());
  RequireWholeAccess(load, place.type);
  module_.Replace(load, Load(place, InOperands(load, 1)));
}

bool Memory::RewriteLength(Instruction& length) {
  // The untyped one has the type of the block first.
  const uint32_t first = length.opcode() == OpArrayLength ? 0 : 1;
  const uint32_t pointer = WordOf(length, first);
  const uint32_t type = first == 0 ? 0 : WordOf(length, 0);
  if (!HasForm(pointer, type)) return false;
  const Place block = PlaceOf(pointer, type);
  if (first != 0) length.SetInOperand(0, {block.form->type});
  length.SetInOperand(first, {Address(block, block.form->type)});
  length.SetInOperand(first + 1,
                      {block.form->parts.at(WordOf(length, first + 1)).member.value_or(0)});
  return true;
}

void Memory::RewriteChain(Instruction& chain, ChainShape shape) {
  const spv::Op opcode = chain.opcode();
  const auto [is_untyped, has_element] = shape;
  uint32_t next = 0;
  const uint32_t base_type = is_untyped ? WordOf(chain, next++) : 0;
  const uint32_t base = WordOf(chain, next++);
  Place place =
      is_untyped && !IsVirtual(base) ? UntypedPlace(base, base_type) : PlaceOf(base, base_type);
  if (is_untyped && place.type != base_type) {
    module_.Refuse(
        chain, "it reads a matrix or vector of " + module_.subject().plural() + " as another type");
  }
  if (has_element) {
    if (IsVirtual(base)) module_.Refuse(chain, "its base points into a matrix of doubles");
    if (is_untyped) chain.SetInOperand(0, {place.root_type});
    if (chain.NumInOperands() == next + 1) return;
    Ids operands = {base, WordOf(chain, next++)};
    if (is_untyped) operands.insert(operands.begin(), place.root_type);
    place.root = module_.Emit(opcode, module_.TypeIdOf(base), operands);
    place.path.clear();
  }
  while (next < chain.NumInOperands()) place = Step(std::move(place), WordOf(chain, next++));
  FinishChain(chain, std::move(place));
}

// Makes `chain` point to `place`, if a pointer of its type can.
void Memory::FinishChain(Instruction& chain, Place place) {
  const uint32_t id = chain.result_id();
  const bool is_untyped = module_.type(chain.type_id()).opcode == OpTypeUntypedPointerKHR;
  const Form* usual = is_untyped ? layouts_.UntypedForm(place.storage, place.type)
                                 : layouts_.DefaultForm(place.storage, place.type);
  const bool is_decorated = module_.FindDecoration(id, spv::Decoration::NonUniform) != nullptr;
  if (place.form != usual || (usual != nullptr && usual->kind == kMembers) ||
      is_untyped != (place.root_type != 0)) {
    virtual_.insert(id);
    module_.Remove(chain);
  } else if (!place.path.empty() || (is_untyped && chain.opcode() != OpCopyObject)) {
    if (place.non_uniform && !is_decorated) module_.Decorate(id, spv::Decoration::NonUniform);
    chain.SetOpcode(ChainOpcode(module_, place));
    chain.SetInOperands(ChainOperands(place));
  }
  place.non_uniform |= is_decorated;
  places_[id] = std::move(place);
}

bool Memory::RewriteCopy(Instruction& copy) {
  const uint32_t target = WordOf(copy, 0);
  const uint32_t source = WordOf(copy, 1);
  // One of the two may be untyped.
  const uint32_t type =
      PlaceOf(module_.TypeOf(source).opcode == OpTypePointer ? source : target).type;
  if (!HasForm(target, type) && !HasForm(source, type)) return false;
  // A second set of memory operands is the source's. A single one serves both sides.
  Operands target_access = InOperands(copy, 2);
  Operands source_access = target_access;
  for (size_t i = 1; i < target_access.size(); ++i) {
    if (target_access[i].type != target_access[0].type) continue;
    source_access.erase(source_access.begin(), source_access.begin() + static_cast<ptrdiff_t>(i));
    target_access.erase(target_access.begin() + static_cast<ptrdiff_t>(i), target_access.end());
  }
  const Place from = PlaceOf(source, type);
  RequireWholeAccess(copy, from.type);
  const uint32_t value =
      Load(from, Without(source_access, spv::MemoryAccessMask::MakePointerAvailable));
  Store(copy, target, value, type,
        Without(target_access, spv::MemoryAccessMask::MakePointerVisible));
  module_.Remove(copy);
  return true;
}

Place Memory::Step(Place place, uint32_t index) {
  const std::optional<uint32_t> constant = module_.ConstantValue(index);
  const uint32_t part_type = module_.PartType(place.type, constant.value_or(0));
  if (place.form == nullptr) {
    place.path.push_back(index);
  } else if (place.form->kind == kStruct) {
    Enter(place, place.form->parts.at(constant.value_or(0)));
  } else if (place.form->kind == kArray) {
    place.path.push_back(index);
    Enter(place, place.form->parts.at(0));
  } else if (place.form->kind == kLocationPairs) {
    place.first_location = values_.Index(index) * 2;
    Enter(place, place.form->parts.at(0));
  } else if (place.form->kind == kRows && place.pending != 0) {
    const uint32_t column = std::exchange(place.pending, 0);
    place.path.push_back(index);
    Enter(place, place.form->parts.at(0));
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
  place.type = module_.subject().scalar_type();
  return place;
}

uint32_t Memory::Address(const Place& place, uint32_t type) {
  if (place.path.empty()) return place.root;
  const uint32_t pointer_type = place.root_type != 0 ? module_.UntypedPointerType(place.storage)
                                                     : module_.PointerType(place.storage, type);
  const uint32_t address =
      module_.Execute(ChainOpcode(module_, place), pointer_type, ChainOperands(place));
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
  const Instruction& definition = module_.definition(id);
  if (type.opcode == OpTypeStruct) return definition.NumInOperands();
  if (type.opcode == OpTypeArray) return module_.ConstantValue(type.length);
  if (type.opcode == OpTypeRuntimeArray) return std::nullopt;
  return type.opcode == OpTypeMatrix ? type.columns : type.rows;
}

// More than kMaxAccesses if a length is not known.
uint64_t Memory::AccessCount(uint32_t id) {
  const Type& type = module_.type(id);
  if (!module_.subject().HasVectorsIn(id)) return 1;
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

void Memory::RequireWholeAccess(const Instruction& site, uint32_t type) {
  if (AccessCount(type) <= kMaxAccesses) return;
  module_.Refuse(site, "it copies a whole array of vectors of " + module_.subject().plural() +
                           " that has a specialized length or over " +
                           std::to_string(kMaxAccesses) +
                           " components; copy the elements in a loop");
}

// A part is less aligned than the whole.
Operands Memory::AccessFor(Operands access, uint32_t type) const {
  if (HasBit(access, spv::MemoryAccessMask::Aligned)) {
    uint32_t& alignment = access.at(1).words[0];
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
  if (!module_.type(place.type).is_scalar()) {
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

void Memory::Store(const Instruction& site, uint32_t pointer, uint32_t value, uint32_t type,
                   const Operands& access) {
  using enum spv::ExecutionModel;
  const Place place = PlaceOf(pointer, type);
  if (place.form != nullptr && place.form->kind == kLocations && place.pending != 0 &&
      !module_.ConstantValue(place.pending) &&
      (module_.HasStage(TessellationControl) || module_.HasStage(MeshEXT) ||
       module_.HasStage(MeshNV))) {
    module_.Refuse(site,
                   "it stores to a computed component of an output that invocations share; store "
                   "the whole vector of " +
                       module_.subject().plural() + ", or use an array");
  }
  RequireWholeAccess(site, place.type);
  Store(place, value, access);
}

void Memory::Store(const Place& place, uint32_t value, const Operands& access) {
  if (place.form == nullptr) {
    module_.Execute(
        OpStore, 0,
        Concatenate({Address(place, place.type), value}, AccessFor(access, place.type)));
    return;
  }
  if (!module_.type(place.type).is_scalar()) {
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
