#include "passes/emulate/types.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "ir/unused.h"

namespace spirv_fix_f64::emulate {
namespace {

void Become(Instruction& type, const Instruction& model) {
  type.SetOpcode(model.opcode());
  type.SetInOperands({model.begin() + 1, model.end()});
}

// Keeps the order, but for what has to come earlier.
void SortByUse(EmulatedModule& module) {
  const std::vector<Instruction*> globals = module.globals();
  std::unordered_map<uint32_t, Instruction*> waiting;
  for (Instruction* global : globals) {
    // Debug information may refer forward, and stays in its order.
    if (!module.IsNonSemantic(*global)) waiting[global->result_id()] = global;
  }
  std::unordered_set<uint32_t> forward_pointers;

  const auto place = [&](const auto& self, Instruction* global) -> void {
    waiting.erase(global->result_id());
    const auto place_operand = [&](const uint32_t* id) {
      const auto found = waiting.find(*id);
      if (found != waiting.end() && !forward_pointers.contains(*id)) self(self, found->second);
    };
    if (global->opcode() == OpTypeForwardPointer) {
      forward_pointers.insert(WordOf(*global, 0));
    } else {
      global->ForEachId(place_operand);
    }
    module.MoveAfterGlobals(*global);
  };
  // Of equal types the first stays, and a pinned one must.
  for (Instruction* global : globals) {
    const uint32_t id = global->result_id();
    if (module.IsPinned(id) && module.type(id).scalar != 0 && waiting.contains(id))
      place(place, global);
  }
  for (Instruction* global : globals) {
    const uint32_t id = global->result_id();
    if (id == 0 || module.IsNonSemantic(*global) || waiting.contains(id)) place(place, global);
  }
}

// SPIR-V allows no two equal types of these kinds.
void MergeEqualTypes(EmulatedModule& module) {
  std::map<Ids, uint32_t> first_of_kind;
  for (Instruction* global : module.globals()) {
    Instruction& type = *global;
    const spv::Op opcode = type.opcode();
    if (opcode != OpTypeInt && opcode != OpTypeFloat && opcode != OpTypeVector &&
        opcode != OpTypeFunction)
      continue;
    type.ForEachInId([&](uint32_t* id) { *id = module.ReplacementOf(*id); });
    Ids key = {static_cast<uint32_t>(opcode)};
    for (uint32_t i = 0; i < type.NumInOperands(); ++i) key.push_back(WordOf(type, i));
    const auto [first, is_first] = first_of_kind.emplace(std::move(key), type.result_id());
    if (!is_first) module.Replace(type, first->second);
  }
  module.ApplyEdits();
}

// An unused type can be invalid: a block that lost its layout to a memory type, say.
void RemoveUnusedDeclarations(EmulatedModule& module) {
  const auto is_emulated = [&](uint32_t id) {
    return module.subject().IsIn(id) || module.subject().IsIn(module.type(id).element);
  };
  RemoveUnused(module, [&](const Instruction& global) {
    const uint32_t id = global.result_id();
    // Hosts find specialization constants by reflection, used or not.
    if (module.type(id).opcode == OpNop && !IsFixedConstant(global)) return false;
    return !module.IsFromInput(id) || is_emulated(id) || is_emulated(global.type_id());
  });
}

}  // namespace

void ReplaceTypes(EmulatedModule& module, Layouts& layouts) {
  const std::vector<Instruction*> globals = module.globals();
  for (Instruction* global : globals) {
    const Type& type = module.type(global->result_id());
    if (global->opcode() == OpUntypedVariableKHR && global->NumInOperands() > 1) {
      const auto storage = spv::StorageClass(WordOf(*global, 0));
      const Form* form = layouts.UntypedForm(storage, WordOf(*global, 1));
      if (form != nullptr && form->type != 0) global->SetInOperand(1, {form->type});
    }
    if (type.opcode != OpTypePointer || !module.IsFromInput(global->result_id())) continue;
    if (const Form* form = layouts.DefaultForm(type.storage, type.element)) {
      global->SetInOperand(1, {form->type});
    }
  }
  for (Instruction* global : globals) {
    const Type& type = module.type(global->result_id());
    if (!module.subject().IsIn(global->result_id())) continue;
    if (type.is_scalar()) {
      Become(*global, module.definition(module.WordsType(2)));
    } else if (module.subject().Is(type)) {
      const uint32_t length = module.WordConstant(type.is_matrix() ? type.columns : type.rows);
      global->SetOpcode(OpTypeArray);
      global->SetInOperands(IdOperands({type.element, length}));
    } else if (module.subject().HasVectorsIn(global->result_id())) {
      // Its memory types have taken over its layout.
      for (Instruction* annotation : module.annotations(global->result_id())) {
        if (DecorationOf(*annotation)) module.Remove(*annotation);
      }
    }
  }
}

void TidyDeclarations(EmulatedModule& module) {
  SortByUse(module);
  MergeEqualTypes(module);
  RemoveUnusedDeclarations(module);
}

}  // namespace spirv_fix_f64::emulate
