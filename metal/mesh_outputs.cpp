// Replaces
//   %pointer = OpAccessChain %type %positions %vertex
// with
//   %pointer = OpAccessChain %type %blocks %vertex %member
#include "metal/mesh_outputs.h"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "ir/uses.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

constexpr BuiltIn kPerVertex[] = {BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance,
                                  BuiltIn::CullDistance};
constexpr BuiltIn kPerPrimitive[] = {BuiltIn::PrimitiveId, BuiltIn::Layer, BuiltIn::ViewportIndex,
                                     BuiltIn::CullPrimitiveEXT};

const Type& ArrayOf(const Module& module, uint32_t variable) {
  return module.type(module.TypeOf(variable).element);
}

Ids FindArrays(const Module& module, std::span<const BuiltIn> wanted) {
  Ids found;
  for (const Instruction* global : module.globals()) {
    const uint32_t id = global->result_id();
    if (global->opcode() == OpVariable && module.TypeOf(id).storage == StorageClass::Output &&
        module.FindDecoration(id, Decoration::BuiltIn) != nullptr &&
        std::ranges::count(wanted, BuiltIn(module.DecorationValue(id, Decoration::BuiltIn))) != 0 &&
        ArrayOf(module, id).is_array()) {
      found.push_back(id);
    }
  }
  return found;
}

uint32_t DeclareBlocks(Module& module, const Ids& arrays, bool is_per_primitive) {
  Ids members;
  for (const uint32_t array : arrays) members.push_back(ArrayOf(module, array).element);
  const uint32_t block = module.Declare(OpTypeStruct, 0, members);
  module.Decorate(block, Decoration::Block);
  for (uint32_t member = 0; member < arrays.size(); ++member) {
    const uint32_t built_in = module.DecorationValue(arrays[member], Decoration::BuiltIn);
    module.Decorate(block, Decoration::BuiltIn, built_in, member);
    if (is_per_primitive) module.Decorate(block, Decoration::PerPrimitiveEXT, {}, member);
    if (module.FindDecoration(arrays[member], Decoration::Invariant) != nullptr) {
      module.Decorate(block, Decoration::Invariant, {}, member);
    }
  }
  const uint32_t type = module.Declare(OpTypeArray, 0, {block, ArrayOf(module, arrays[0]).length});
  const uint32_t blocks = module.Declare(OpVariable, module.PointerType(StorageClass::Output, type),
                                         {static_cast<uint32_t>(StorageClass::Output)});
  module.entry_points().front()->AddOperand({SPV_OPERAND_TYPE_ID, {blocks}});
  return blocks;
}

void Gather(Module& module, std::span<const BuiltIn> built_ins, bool is_per_primitive) {
  const Ids arrays = FindArrays(module, built_ins);
  if (arrays.empty()) return;
  const uint32_t blocks = DeclareBlocks(module, arrays, is_per_primitive);
  Uses uses(module);
  for (uint32_t member = 0; member < arrays.size(); ++member) {
    Instruction& array = module.definition(arrays[member]);
    const auto refusal = [&] {
      return std::runtime_error("the mesh output " + module.Describe(arrays[member]) +
                                " is used or initialized whole; write it element by element");
    };
    if (array.NumInOperands() > 1) throw refusal();
    for (Instruction* user : uses.Of(arrays[member])) {
      if (!IsAccessChain(*user) || user->NumInOperands() < 2) throw refusal();
      Ids path = OperandsOf(*user);
      path[0] = blocks;
      path.insert(path.begin() + 2, module.WordConstant(member));
      user->SetInOperands(IdOperands(path));
    }
    uses.Remove(array);
  }
  uses.Finish();
}

}  // namespace

void GatherMeshOutputs(Module& module) {
  if (!module.HasStage(spv::ExecutionModel::MeshEXT)) return;
  Gather(module, kPerVertex, /*is_per_primitive=*/false);
  Gather(module, kPerPrimitive, /*is_per_primitive=*/true);
}

}  // namespace spirv_fix_f64
