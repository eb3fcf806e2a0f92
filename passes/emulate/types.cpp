#include "passes/emulate/types.h"

#include <map>
#include <memory>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "source/opcode.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64::emulate {
namespace {

std::vector<Instruction*> Globals(ModuleEditor& module) {
  std::vector<Instruction*> globals;
  for (Instruction& global : module.context().types_values()) globals.push_back(&global);
  return globals;
}

void Become(Instruction& type, const Instruction& model) {
  type.SetOpcode(model.opcode());
  type.SetInOperands({model.begin() + 1, model.end()});
}

// Keeps the order, but for what has to come earlier.
void SortByUse(ModuleEditor& module) {
  const std::vector<Instruction*> globals = Globals(module);
  std::unordered_map<uint32_t, Instruction*> waiting;
  for (Instruction* global : globals) waiting[global->result_id()] = global;
  std::unordered_set<uint32_t> forward_pointers;

  const auto place = [&](const auto& self, Instruction* global) -> void {
    waiting.erase(global->result_id());
    const auto place_operand = [&](const uint32_t* id) {
      const auto found = waiting.find(*id);
      if (found != waiting.end() && !forward_pointers.contains(*id)) self(self, found->second);
    };
    if (global->opcode() == OpTypeForwardPointer) {
      forward_pointers.insert(global->GetSingleWordInOperand(0));
    } else if (global->opcode() != OpExtInstWithForwardRefsKHR) {
      global->ForEachId(place_operand);
    }
    global->RemoveFromList();
    module.context().module()->AddGlobalValue(std::unique_ptr<Instruction>(global));
  };
  for (Instruction* global : globals) {
    if (global->result_id() == 0 || waiting.contains(global->result_id())) place(place, global);
  }
}

// SPIR-V allows no two equal types of these kinds.
void MergeEqualTypes(ModuleEditor& module) {
  std::map<Ids, uint32_t> first_of_kind;
  for (Instruction& type : module.context().types_values()) {
    const spv::Op opcode = type.opcode();
    if (opcode != OpTypeInt && opcode != OpTypeFloat && opcode != OpTypeVector &&
        opcode != OpTypeFunction)
      continue;
    type.ForEachInId([&](uint32_t* id) { *id = module.ReplacementOf(*id); });
    Ids key = {static_cast<uint32_t>(opcode)};
    for (uint32_t i = 0; i < type.NumInOperands(); ++i)
      key.push_back(type.GetSingleWordInOperand(i));
    const auto [first, is_first] = first_of_kind.emplace(std::move(key), type.result_id());
    if (!is_first) module.Replace(type, first->second);
  }
  module.ApplyEdits();
}

// An unused type can be invalid: a block that lost its layout to a memory type, say.
void RemoveUnused(ModuleEditor& module) {
  std::vector<uint32_t> uses(module.context().module()->IdBound());
  const auto count = [&](const Instruction& instruction, uint32_t change) {
    instruction.ForEachId([&](const uint32_t* id) { uses[*id] += change; });
    uses[instruction.result_id()] -= change;
  };
  module.context().module()->ForEachInst(
      [&](const Instruction* instruction) {
        count(*instruction, 1);
        if (instruction->opcode() == OpName || instruction->opcode() == OpMemberName ||
            ModuleEditor::DecorationOf(*instruction)) {
          --uses[instruction->GetSingleWordInOperand(0)];
        }
      },
      /*run_on_debug_line_insts=*/true);

  const auto holds_doubles = [&](uint32_t id) {
    return module.type(id).holds_doubles || module.type(module.type(id).element).holds_doubles;
  };
  const std::vector<Instruction*> globals = Globals(module);
  for (Instruction* global : globals | std::views::reverse) {
    const uint32_t id = global->result_id();
    const spv::Op opcode = global->opcode();
    // Hosts find specialization constants by reflection, used or not.
    const bool is_removable = spvOpcodeGeneratesType(opcode) ||
                              (spvOpcodeIsConstant(opcode) && !spvOpcodeIsSpecConstant(opcode));
    if (!is_removable || uses[id] != 0 ||
        (module.IsFromInput(id) && !holds_doubles(id) && !holds_doubles(global->type_id()))) {
      continue;
    }
    count(*global, ~0U);
    module.Remove(*global);
  }
  module.ApplyEdits();
}

}  // namespace

void ReplaceTypes(ModuleEditor& module, Layouts& layouts) {
  const std::vector<Instruction*> globals = Globals(module);
  for (Instruction* global : globals) {
    const Type& type = module.type(global->result_id());
    if (type.opcode != OpTypePointer || !module.IsFromInput(global->result_id())) continue;
    if (const Form* form = layouts.DefaultForm(type.storage, type.element)) {
      global->SetInOperand(1, {form->type});
    }
  }
  for (Instruction* global : globals) {
    const Type& type = module.type(global->result_id());
    if (!type.holds_doubles || !module.IsFromInput(global->result_id())) continue;
    if (type.opcode == OpTypeFloat) {
      Become(*global, *module.definition(module.doubles_are_int64() ? module.Int64Type()
                                                                    : module.WordsType(2)));
    } else if (type.is_double()) {
      const uint32_t length = module.WordConstant(global->GetSingleWordInOperand(1));
      global->SetOpcode(OpTypeArray);
      global->SetInOperands(IdOperands({type.element, length}));
    } else if (type.holds_double_vectors) {
      // Its memory types have taken over its layout.
      for (Instruction* annotation : module.annotations(global->result_id())) {
        if (ModuleEditor::DecorationOf(*annotation)) module.Remove(*annotation);
      }
    }
  }
}

void TidyDeclarations(ModuleEditor& module) {
  SortByUse(module);
  MergeEqualTypes(module);
  RemoveUnused(module);
}

}  // namespace spirv_fix_f64::emulate
