#include "metal/buffer_values.h"

#include <algorithm>
#include <map>
#include <optional>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "metal/stage_variables.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// In some stages SPIRV-Cross can reach these neither from another function nor a matrix at a time.
bool IsStageVariable(const Type& pointer) {
  return pointer.storage == spv::StorageClass::Input ||
         pointer.storage == spv::StorageClass::Output;
}

// SPIRV-Cross has its own ways with built-in blocks and with tessellation levels. The other arrays
// of numbers, such as clip distances, it cannot copy whole.
bool IsCopiedAsBuiltIn(const Module& module, uint32_t pointer) {
  const uint32_t root = PathOf(module, pointer).root;
  const Type& pointee = module.type(module.TypeOf(pointer).element);
  const auto built_in = spv::BuiltIn(module.DecorationValue(root, spv::Decoration::BuiltIn));
  return IsBuiltIn(module, root) &&
         (!pointee.is_array() || !module.type(pointee.element).is_scalar() ||
          built_in == spv::BuiltIn::TessLevelOuter || built_in == spv::BuiltIn::TessLevelInner);
}

// Textures are left to SPIRV-Cross.
bool IsForeignAggregate(const Module& module, uint32_t pointer) {
  const Type& type = module.TypeOf(pointer);
  const Type& pointee = module.type(type.element);
  return (IsAggregate(pointee) || (pointee.is_matrix() && IsStageVariable(type))) &&
         type.storage != spv::StorageClass::Function &&
         type.storage != spv::StorageClass::Private &&
         type.storage != spv::StorageClass::UniformConstant && !IsCopiedAsBuiltIn(module, pointer);
}

// The least that a load, store or copy promises; 0 if it promises none.
uint32_t AlignmentOf(const Instruction& copy) {
  std::optional<uint32_t> least;
  for (uint32_t i = 0; i < copy.NumInOperands(); ++i) {
    const spv_operand_type_t kind = copy.GetInOperand(i).type;
    if ((kind == SPV_OPERAND_TYPE_MEMORY_ACCESS ||
         kind == SPV_OPERAND_TYPE_OPTIONAL_MEMORY_ACCESS) &&
        (WordOf(copy, i) & static_cast<uint32_t>(spv::MemoryAccessMask::Aligned)) != 0) {
      least = std::min(least.value_or(UINT32_MAX), WordOf(copy, i + 1));
    }
  }
  return least.value_or(0);
}

// Metal aligns a vector to its size, which for three components is that of four. SPIRV-Cross allows
// for less only where it sees the whole buffer, and for the columns of a matrix.
bool IsLooseVector(const Module& module, const Path& path, uint32_t alignment) {
  const Type& pointer = module.TypeOf(path.root);
  if (!PointsIntoBuffer(pointer) || module.definition(path.root).opcode() == OpVariable)
    return false;
  uint32_t id = pointer.element;
  for (const uint32_t index : path.indices) {
    if (module.type(id).is_matrix()) return false;
    id = module.PartType(id, module.ConstantValue(index).value_or(0));
  }
  const Type& type = module.type(id);
  return type.opcode == OpTypeVector && (type.rows == 3 || alignment < type.rows * type.width / 8);
}

Ids ComponentPointers(Module& module, Code& code, const Path& path, uint32_t vector) {
  const Type& type = module.type(vector);
  const uint32_t pointer = module.PointerType(module.TypeOf(path.root).storage, type.element);
  const uint32_t first = code.Add(OpBitcast, pointer, {code.Address(path, vector)});
  Ids components;
  for (uint32_t i = 0; i < type.rows; ++i) {
    components.push_back(code.Add(OpPtrAccessChain, pointer, {first, module.WordConstant(i)}));
  }
  return components;
}

void CopyLeaf(Module& module, Code& code, const Path& target, const Path& source, uint32_t type,
              uint32_t alignment) {
  const uint32_t component = module.type(type).element;
  uint32_t value = 0;
  if (IsLooseVector(module, source, alignment)) {
    Ids parts = ComponentPointers(module, code, source, type);
    for (uint32_t& part : parts) part = code.Load({part}, component);
    value = code.Add(OpCompositeConstruct, type, parts);
  } else {
    value = code.Load(source, type);
  }
  if (!IsLooseVector(module, target, alignment)) return code.Store(target, value);
  const Ids parts = ComponentPointers(module, code, target, type);
  for (uint32_t i = 0; i < parts.size(); ++i) {
    code.Store({parts[i]}, code.Add(OpCompositeExtract, component, {value, i}));
  }
}

void SplitCopy(Module& module, const Site& site) {
  Instruction& copy = *site.instruction;
  Code code(module, site);
  // Only a variable can be indexed in a loop.
  const auto operand = [&](uint32_t index) -> Path {
    const uint32_t id = WordOf(copy, index);
    if (index < PointerCount(copy)) return PathOf(module, id);
    const Path variable = {code.Variable(module.TypeIdOf(id))};
    code.Store(variable, id);
    return variable;
  };
  const bool has_result = copy.HasResultId();
  const uint32_t type = has_result ? copy.type_id() : module.TypeOf(WordOf(copy, 0)).element;
  const Path source = operand(has_result ? 0 : 1);
  const Path target = has_result ? Path{code.Variable(type)} : operand(0);
  code.ForEachLeaf(
      type, {},
      [&](Code& inner, const Ids& indices, uint32_t leaf) {
        CopyLeaf(module, inner, target + indices, source + indices, leaf, AlignmentOf(copy));
      },
      /*unroll=*/IsStageVariable(module.TypeOf(source.root)) ||
          IsStageVariable(module.TypeOf(target.root)));
  if (!has_result) return module.Remove(copy);
  copy.SetOpcode(OpLoad);
  copy.SetInOperands(IdOperands({target.root}));
}

class Separator {
 public:
  explicit Separator(Module& module)
      : module_(module),
        memory_types_(AggregatesIn(module, Pointees(module, PointsIntoSharedMemory))) {}

  void Run() {
    for (Instruction* instruction : module_.instructions()) {
      const uint32_t id = instruction->result_id();
      const Type& declared = module_.type(id);
      if (instruction->type_id() != 0) {
        instruction->SetResultType(ValueType(instruction->type_id()));
      } else if (declared.opcode != OpNop && !memory_types_.contains(id) &&
                 !PointsIntoSharedMemory(declared)) {
        instruction->ForEachInId([&](uint32_t* part) { *part = ValueType(*part); });
        for (Instruction* annotation : module_.annotations(id)) {
          if (IsLayout(*annotation)) module_.Remove(*annotation);
        }
      }
    }
    module_.ApplyEdits();
  }

 private:
  uint32_t ValueType(uint32_t type) {
    if (!memory_types_.contains(type)) return type;
    uint32_t& twin = twins_[type];
    if (twin != 0) return twin;
    Instruction& original = module_.definition(type);
    Ids parts = OperandsOf(original);
    for (uint32_t& part : parts) part = ValueType(part);
    twin = module_.NewId();
    original.InsertBefore(module_.Make(original.opcode(), 0, twin, IdOperands(parts)));
    for (const Instruction* name : module_.annotations(type)) {
      if (DecorationOf(*name)) continue;
      Operands operands(name->begin(), name->end());
      operands[0].words = {twin};
      module_.Annotate(name->opcode(), operands);
    }
    return twin;
  }

  Module& module_;
  const std::set<uint32_t> memory_types_;
  std::map<uint32_t, uint32_t> twins_;
};

}  // namespace

void SplitCopies(Module& module) {
  const auto needs_splitting = [&](const Instruction& copy) {
    for (uint32_t i = 0; i < PointerCount(copy); ++i) {
      const uint32_t pointer = WordOf(copy, i);
      if (IsForeignAggregate(module, pointer) ||
          IsLooseVector(module, PathOf(module, pointer), AlignmentOf(copy))) {
        return true;
      }
    }
    return copy.opcode() == OpCopyLogical;
  };
  for (const Site& site : FindSites(module, needs_splitting)) SplitCopy(module, site);
  module.ApplyEdits();
}

void SeparateValueTypes(Module& module) { Separator(module).Run(); }

}  // namespace spirv_fix_f64
