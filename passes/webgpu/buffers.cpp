// naga writes WGSL without offsets and strides, and takes no atomic on a vector's component. A
// variable that needs either becomes one array of words, or of vectors of them:
//
//   bodies[i].mass     becomes     words[4 * i + 3]
#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "passes/webgpu/places.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

using spv::Decoration;
using spv::StorageClass;

// A whole array is copied word by word.
constexpr uint32_t kLargestCopy = 16 << 10;

struct Access {
  Site site;
  Place place;
  bool is_of_component;

  spv::Op opcode() const { return site.instruction->opcode(); }
  bool is_atomic() const { return spvOpcodeIsAtomicOp(opcode()); }
  bool needs_signed() const { return opcode() == OpAtomicSMin || opcode() == OpAtomicSMax; }
  bool needs_unsigned() const { return opcode() == OpAtomicUMin || opcode() == OpAtomicUMax; }
};

// By variable.
std::map<uint32_t, std::vector<Access>> FindAccesses(const Module& module) {
  const auto is_access = [&](const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode();
    return PointerCount(instruction) != 0 || spvOpcodeIsAtomicOp(opcode) || opcode == OpArrayLength;
  };
  std::map<uint32_t, std::vector<Access>> accesses;
  for (const Site& site : FindSites(module, is_access)) {
    const Path path = PathOf(module, WordOf(*site.instruction, 0));
    const Type& pointer = module.TypeOf(path.root);
    if (!PointsIntoSharedMemory(pointer)) continue;
    Access access = {site, {pointer.element, !PointsIntoBuffer(pointer)}, false};
    for (const uint32_t index : path.indices) {
      access.is_of_component = module.type(access.place.type).is_vector();
      access.place = access.place.AtComputed(module, index);
    }
    if (access.opcode() == OpArrayLength) {
      access.place = access.place.At(module, WordOf(*site.instruction, 1));
    }
    accesses[path.root].push_back(access);
  }
  return accesses;
}

class Variable {
 public:
  Variable(Module& module, uint32_t id, std::vector<Access> accesses)
      : module_(module),
        id_(id),
        storage_(module.TypeOf(id).storage),
        type_(module.TypeOf(id).element),
        is_buffer_block_(module.FindDecoration(type_, Decoration::BufferBlock) != nullptr),
        is_uniform_(storage_ == StorageClass::PushConstant ||
                    (storage_ == StorageClass::Uniform && !is_buffer_block_)),
        accesses_(std::move(accesses)) {}

  // naga looks at the variable, where GLSL marks the members, and WGSL has no write-only buffer.
  void SetAccess() {
    if (is_uniform_ || is_packed()) return;
    uint32_t read_only = 0;
    for (const uint32_t target : {id_, type_}) {
      for (Instruction* annotation : module_.annotations(target)) {
        if (DecorationOf(*annotation) == Decoration::NonReadable) module_.Remove(*annotation);
        if (target == type_ && DecorationOf(*annotation) == Decoration::NonWritable) ++read_only;
      }
    }
    if (read_only == CountOf(module_, type_) &&
        module_.FindDecoration(id_, Decoration::NonWritable) == nullptr) {
      module_.Decorate(id_, Decoration::NonWritable);
    }
  }

  bool CanStay() const {
    const auto is_array = [&](uint32_t type) { return module_.type(type).is_array(); };
    if (is_pushed() && std::ranges::any_of(AggregatesIn(module_, {type_}), is_array)) return false;
    if (!is_packed() && !HasNaturalLayout(module_, type_, is_uniform_)) return false;
    return !Any(&Access::is_atomic) || !Any([&](const Access& access) {
      const Type& type = module_.type(access.place.type);
      // WGSL cannot copy what holds an atomic.
      if (!access.is_atomic()) return IsAggregate(type) && access.opcode() != OpArrayLength;
      return access.is_of_component || type.is_float ||
             (type.is_signed ? access.needs_unsigned() : access.needs_signed());
    });
  }

  void Flatten() {
    const bool is_signed = Any(&Access::needs_signed);
    if (is_signed && Any(&Access::needs_unsigned)) {
      Refuse("signed and unsigned atomic comparisons in " + module_.Describe(id_),
             "put them in two variables");
    }
    word_type_ = module_.DeclareOnce(OpTypeInt, 0, {32, is_signed ? 1U : 0U});
    if (is_pushed()) unit_words_ = 1;
    while (!is_uniform_ && unit_words_ > 1 &&
           Any([&](const Access& access) { return !IsOfWholeUnits(access); })) {
      unit_words_ /= 2;
    }
    unit_type_ = module_.VectorType(word_type_, unit_words_);
    Redeclare();
    for (const Access& access : accesses_) Rewrite(access);
  }

 private:
  bool Any(auto holds) const { return std::ranges::any_of(accesses_, holds); }
  bool is_packed() const { return storage_ == StorageClass::Workgroup; }
  // WGSL allows no array in these, so each word becomes a member.
  bool is_pushed() const { return storage_ == StorageClass::PushConstant; }
  uint32_t unit_bytes() const { return unit_words_ * kWordBytes; }

  std::vector<Place> ScalarsOf(const Place& place) const {
    if (place.Size(module_) > kLargestCopy) {
      Refuse("a copy of over 16 kB with the layout of " + module_.Describe(id_), "copy in a loop");
    }
    std::vector<Place> scalars;
    place.ListScalars(module_, scalars);
    for (const Place& scalar : scalars) {
      if (module_.type(scalar.type).width != 16) continue;
      Refuse("16-bit floats with the layout of " + module_.Describe(id_),
             "give them a buffer of their own");
    }
    return scalars;
  }

  bool HasWholeSteps(const Place& place) const {
    return std::ranges::all_of(place.steps,
                               [&](auto step) { return step.second % unit_bytes() == 0; });
  }

  bool IsOfWholeUnits(const Access& access) const {
    const Place& place = access.place;
    if (place.is_packed || !HasWholeSteps(place)) return false;
    if (access.opcode() == OpArrayLength) {
      return (place.offset | place.Stride(module_)) % unit_bytes() == 0;
    }
    const std::vector<Place> scalars = ScalarsOf(place);
    std::set<uint32_t> units;
    for (const Place& scalar : scalars) units.insert(scalar.offset / unit_bytes());
    return units.size() * unit_words_ == scalars.size();
  }

  uint32_t CountUnits() const {
    return (Place{type_, is_packed()}.Size(module_) - 1) / unit_bytes() + 1;
  }
  uint32_t DeclareArray() {
    return module_.Declare(OpTypeArray, 0, {unit_type_, module_.WordConstant(CountUnits())});
  }

  uint32_t DeclareBlock() {
    Ids members(is_pushed() ? CountUnits() : 0, word_type_);
    if (!is_pushed()) {
      members = {is_uniform_ ? DeclareArray()
                             : module_.Declare(OpTypeRuntimeArray, 0, {unit_type_})};
      module_.Decorate(members[0], Decoration::ArrayStride, unit_bytes());
      array_.indices = {module_.WordConstant(0)};
    }
    const uint32_t block = module_.Declare(OpTypeStruct, 0, members);
    module_.Decorate(block, is_buffer_block_ ? Decoration::BufferBlock : Decoration::Block);
    for (uint32_t i = 0; i < members.size(); ++i) {
      module_.Decorate(block, Decoration::Offset, i * kWordBytes, i);
    }
    return block;
  }

  void Redeclare() {
    array_.root = id_;
    Instruction& variable = module_.definition(id_);
    variable.SetResultType(
        module_.PointerType(storage_, is_packed() ? DeclareArray() : DeclareBlock()));
    module_.MoveAfterGlobals(variable);
  }

  // Members cannot be indexed, so they are copied to an array first.
  Path ArrayFor(Code& code, const Place& place) {
    if (!is_pushed() || place.steps.empty()) return array_;
    const Path copy = {code.Variable(DeclareArray())};
    for (uint32_t i = 0; i < CountUnits(); ++i) {
      const Ids index = {module_.WordConstant(i)};
      code.Store(copy + index, code.Load(array_ + index, word_type_));
    }
    return copy;
  }

  uint32_t With(Code& code, spv::Op opcode, uint32_t word, uint32_t constant) {
    const uint32_t neutral = opcode == OpIAdd || opcode == OpISub ? 0 : 1;
    if (constant == neutral) return word;
    return code.Add(opcode, module_.WordType(), {word, module_.WordConstant(constant)});
  }

  // The computed part of a place's offset, in parts of this size, or else 0.
  uint32_t SumOfSteps(Code& code, const Place& place, uint32_t bytes) {
    uint32_t sum = 0;
    for (const auto& [index, stride] : place.steps) {
      const uint32_t step =
          With(code, OpIMul, Cast(code, module_.WordType(), index), stride / bytes);
      sum = sum == 0 ? step : code.Add(OpIAdd, module_.WordType(), {sum, step});
    }
    return sum;
  }

  uint32_t Plus(Code& code, uint32_t sum, uint32_t constant) {
    return sum == 0 ? module_.WordConstant(constant) : With(code, OpIAdd, sum, constant);
  }

  uint32_t Cast(Code& code, uint32_t type, uint32_t value) {
    if (module_.TypeIdOf(value) == type) return value;
    const uint32_t zero = module_.WordConstant(0);
    if (module_.type(type).opcode == OpTypeBool) return code.Add(OpINotEqual, type, {value, zero});
    if (module_.TypeOf(value).opcode != OpTypeBool) return code.Add(OpBitcast, type, {value});
    return Cast(code, type,
                code.Add(OpSelect, module_.WordType(), {value, module_.WordConstant(1), zero}));
  }

  Ids LoadScalars(Code& code, const Place& place) {
    // Only in a uniform buffer, whose unit is fixed, can a step end within one.
    const bool is_by_word = !HasWholeSteps(place);
    const uint32_t sum = SumOfSteps(code, place, is_by_word ? kWordBytes : unit_bytes());
    const Path array = ArrayFor(code, place);
    std::map<uint32_t, uint32_t> units;
    Ids values;
    for (const Place& scalar : ScalarsOf(place)) {
      const uint32_t word = scalar.offset / kWordBytes;
      uint32_t value = 0;
      if (is_by_word) {
        const uint32_t index = Plus(code, sum, word);
        const uint32_t unit = With(code, OpUDiv, index, unit_words_);
        value = code.Load(array + Ids{unit, With(code, OpUMod, index, unit_words_)}, word_type_);
      } else {
        uint32_t& unit = units[word / unit_words_];
        if (unit == 0)
          unit = code.Load(array + Ids{Plus(code, sum, word / unit_words_)}, unit_type_);
        value = unit_words_ == 1
                    ? unit
                    : code.Add(OpCompositeExtract, word_type_, {unit, word % unit_words_});
      }
      values.push_back(Cast(code, scalar.type, value));
    }
    return values;
  }

  uint32_t Join(Code& code, uint32_t type, std::span<const uint32_t>& scalars) {
    if (module_.type(type).is_scalar()) return std::exchange(scalars, scalars.subspan(1)).front();
    Ids parts;
    for (uint32_t i = 0; i < CountOf(module_, type); ++i) {
      parts.push_back(Join(code, module_.PartType(type, i), scalars));
    }
    return code.Add(OpCompositeConstruct, type, parts);
  }

  void Split(Code& code, uint32_t value, Ids& words) {
    const uint32_t type = module_.TypeIdOf(value);
    if (module_.type(type).is_scalar()) words.push_back(Cast(code, word_type_, value));
    for (uint32_t i = 0; i < CountOf(module_, type); ++i) {
      Split(code, code.Add(OpCompositeExtract, module_.PartType(type, i), {value, i}), words);
    }
  }

  void Store(Code& code, const Place& place, uint32_t value) {
    const uint32_t sum = SumOfSteps(code, place, unit_bytes());
    if (place.is_packed && module_.type(place.type).is_array() &&
        module_.definition(value).opcode() == OpConstantNull) {
      const uint32_t first = Plus(code, sum, place.offset / kWordBytes);
      const uint32_t end = Plus(code, first, place.Size(module_) / kWordBytes);
      const uint32_t zero = module_.DeclareOnce(OpConstantNull, word_type_, {});
      return code.Loop({first, end, module_.WordConstant(1)},
                       [&](Code& inner, uint32_t i) { inner.Store(array_ + Ids{i}, zero); });
    }
    const std::vector<Place> scalars = ScalarsOf(place);
    Ids words;
    Split(code, value, words);
    std::map<uint32_t, Ids> units;
    for (size_t i = 0; i < words.size(); ++i) {
      const uint32_t word = scalars[i].offset / kWordBytes;
      units.try_emplace(word / unit_words_, unit_words_).first->second[word % unit_words_] =
          words[i];
    }
    for (const auto& [index, parts] : units) {
      const uint32_t unit =
          unit_words_ == 1 ? parts[0] : code.Add(OpCompositeConstruct, unit_type_, parts);
      code.Store(array_ + Ids{Plus(code, sum, index)}, unit);
    }
  }

  void RewriteAtomic(Code& code, Instruction& atomic, const Place& place) {
    const uint32_t index =
        Plus(code, SumOfSteps(code, place, kWordBytes), place.offset / kWordBytes);
    atomic.SetInOperand(0, {code.Address(array_ + Ids{index}, word_type_)});
    for (uint32_t i = atomic.opcode() == OpAtomicCompareExchange ? 4 : 3;
         i < atomic.NumInOperands(); ++i) {
      atomic.SetInOperand(i, {Cast(code, word_type_, WordOf(atomic, i))});
    }
    if (atomic.HasResultId()) code.ComputeAs(word_type_);
  }

  void Rewrite(const Access& access) {
    Instruction& site = *access.site.instruction;
    const Place& place = access.place;
    Code code(module_, access.site);
    if (access.is_atomic()) return RewriteAtomic(code, site, place);
    if (site.opcode() == OpStore) {
      Store(code, place, WordOf(site, 1));
      return module_.Remove(site);
    }
    if (site.opcode() == OpArrayLength) {
      const uint32_t units = code.Add(OpArrayLength, site.type_id(), {id_, 0});
      const uint32_t past = With(code, OpISub, units, place.offset / unit_bytes());
      return TurnIntoCopy(site, With(code, OpUDiv, past, place.Stride(module_) / unit_bytes()));
    }
    const Ids scalars = LoadScalars(code, place);
    std::span<const uint32_t> left = scalars;
    TurnIntoCopy(site, Join(code, place.type, left));
  }

  Module& module_;
  const uint32_t id_;
  const StorageClass storage_;
  // As the module declared it.
  const uint32_t type_;
  const bool is_buffer_block_;
  const bool is_uniform_;
  const std::vector<Access> accesses_;

  // The elements of the new array.
  uint32_t unit_words_ = 4;
  uint32_t unit_type_ = 0;
  uint32_t word_type_ = 0;
  Path array_;
};

}  // namespace

void FlattenBuffers(Module& module) {
  auto accesses = FindAccesses(module);
  for (const Instruction* global : module.globals()) {
    if (!PointsIntoSharedMemory(module.type(global->type_id()))) continue;
    Variable variable(module, global->result_id(), std::move(accesses[global->result_id()]));
    variable.SetAccess();
    if (!variable.CanStay()) variable.Flatten();
  }
}

// naga refuses a stride that is not its own, even where no buffer has it.
void RemoveLayoutsOfValues(Module& module) {
  const std::set<uint32_t> in_buffers = AggregatesIn(module, Pointees(module, PointsIntoBuffer));
  for (Instruction* annotation : module.decorations()) {
    const uint32_t target = WordOf(*annotation, 0);
    const bool is_laid_out_block = DecorationOf(*annotation) == Decoration::Block &&
                                   module.FindDecoration(target, Decoration::Offset, 0) != nullptr;
    if ((IsLayout(*annotation) || is_laid_out_block) && !in_buffers.contains(target)) {
      module.Remove(*annotation);
    }
  }
}

}  // namespace spirv_fix_f64::webgpu
