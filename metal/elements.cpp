#include "metal/elements.h"

#include "ir/code.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Adds an index of 0 after each one that goes into one of `arrays`.
void EnterElement(Module& module, Instruction& access, const std::set<uint32_t>& arrays) {
  const bool is_chain = FirstIndexOf(access) != 0;
  const bool is_insert = access.opcode() == OpCompositeInsert;
  const uint32_t whole = WordOf(access, is_insert ? 1 : 0);
  uint32_t type = is_chain ? module.TypeOf(whole).element : module.TypeIdOf(whole);
  const uint32_t first = is_chain ? FirstIndexOf(access) : is_insert ? 2 : 1;
  for (uint32_t i = first; i < access.NumInOperands(); ++i) {
    const uint32_t index = WordOf(access, i);
    if (arrays.contains(type)) {
      const spv_operand_type_t kind = access.GetInOperand(i++).type;
      // This counts the type and the result too.
      access.InsertOperand(2 + i, {kind, {is_chain ? module.WordConstant(0) : 0}});
    }
    type = module.PartType(type, is_chain ? module.ConstantValue(index).value_or(0) : index);
  }
}

void DeclareHolder(Module& module, uint32_t array) {
  Instruction& declaration = module.definition(array);
  const uint32_t holder = module.NewId();
  declaration.InsertBefore(
      module.Make(OpTypeStruct, 0, holder, IdOperands({WordOf(declaration, 0)})));
  module.Decorate(holder, spv::Decoration::Offset, 0, 0);
  declaration.SetInOperand(0, {holder});
}

}  // namespace

void WrapElements(Module& module, const std::set<uint32_t>& arrays) {
  if (arrays.empty()) return;
  const auto is_access = [](const Instruction& other) {
    return FirstIndexOf(other) != 0 || other.opcode() == OpCompositeExtract ||
           other.opcode() == OpCompositeInsert;
  };
  for (const Site& site : FindSites(module, is_access))
    EnterElement(module, *site.instruction, arrays);

  for (const uint32_t array : arrays) DeclareHolder(module, array);
  const auto builds_array = [&](const Instruction& other) {
    return other.opcode() == OpCompositeConstruct && arrays.contains(other.type_id());
  };
  for (const Site& site : FindSites(module, builds_array)) {
    const uint32_t holder = WordOf(module.definition(site.instruction->type_id()), 0);
    site.instruction->ForEachInId([&](uint32_t* element) {
      *element = Code(module, site).Add(OpCompositeConstruct, holder, {*element});
    });
  }
}

void WrapPointersInArrays(Module& module) {
  std::set<uint32_t> arrays;
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    if (type.is_array() && module.type(type.element).is_pointer())
      arrays.insert(global->result_id());
  }
  WrapElements(module, arrays);
}

}  // namespace spirv_fix_f64
