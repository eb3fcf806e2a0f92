#include "metal/buffer_values.h"

#include <algorithm>
#include <map>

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
        inner.Store(target + indices, inner.Load(source + indices, leaf));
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
      if (IsForeignAggregate(module, WordOf(copy, i))) return true;
    }
    return copy.opcode() == OpCopyLogical;
  };
  for (const Site& site : FindSites(module, needs_splitting)) SplitCopy(module, site);
  module.ApplyEdits();
}

void SeparateValueTypes(Module& module) { Separator(module).Run(); }

}  // namespace spirv_fix_f64
