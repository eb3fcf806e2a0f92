#include "passes/emulate/constants.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "source/spirv_constant.h"

namespace spirv_fix_f64::emulate {
namespace {

using spv::Decoration;

// Far from the ids that programs use, and within the 65,536 function constants of Metal.
constexpr uint32_t kHighWordIdOffset = 32768;

// The constant expressions that have to become code, each with its rank in the module.
using Expressions = std::unordered_map<uint32_t, size_t>;

void MoveDecoration(EmulatedModule& module, Instruction* decoration, uint32_t target) {
  if (decoration == nullptr) return;
  module.Annotate(
      OpDecorate,
      {{SPV_OPERAND_TYPE_ID, {target}}, decoration->GetInOperand(1), decoration->GetInOperand(2)});
  module.Remove(*decoration);
}

Expressions FindExpressions(EmulatedModule& module) {
  Expressions expressions;
  for (const Instruction* global : module.globals()) {
    if (!spvOpcodeIsSpecConstant(global->opcode())) continue;
    bool has_numbers = module.subject().IsIn(global->type_id());
    bool has_expression = false;
    global->ForEachInId([&](const uint32_t* id) {
      has_numbers |= module.subject().IsIn(module.TypeIdOf(*id));
      has_expression |= expressions.contains(*id);
    });
    bool computes = false;
    if (global->opcode() == OpSpecConstantOp) {
      const auto opcode = static_cast<spv::Op>(WordOf(*global, 0));
      computes = opcode != OpCompositeExtract && opcode != OpCompositeInsert;
    }
    if (has_expression || (has_numbers && computes)) {
      expressions.emplace(global->result_id(), expressions.size());
    }
  }
  return expressions;
}

Instruction& FirstAfterVariables(Function& function) {
  if (function.begin() == function.end() || function.begin()->begin() == function.begin()->end()) {
    EmulatedModule::Refuse("a function", "it has no instructions");
  }
  Instruction* first = &*function.begin()->begin();
  for (Instruction& instruction : *function.begin()) {
    if (IsVariable(instruction)) {
      first = instruction.NextNode();
    }
  }
  if (first == nullptr) EmulatedModule::Refuse("a function", "its first block has no end");
  return *first;
}

bool HasInitializer(const Instruction& instruction) {
  return instruction.opcode() == OpVariable && instruction.NumInOperands() > 1;
}

void StoreInitializers(EmulatedModule& module, Function& function,
                       const std::vector<Instruction*>& variables) {
  if (variables.empty()) return;
  Instruction& start = FirstAfterVariables(function);
  for (const Instruction* variable : variables) {
    start.InsertBefore(
        module.Make(OpStore, 0, IdOperands({variable->result_id(), WordOf(*variable, 1)})));
  }
}

// Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
bool MayUse(EmulatedModule& module, const Instruction& entry_point, const Instruction& variable) {
  if (module.version() < SPV_SPIRV_VERSION_WORD(1, 4) &&
      module.type(variable.type_id()).storage == spv::StorageClass::Private) {
    return true;
  }
  return !entry_point.WhileEachInId(
      [&](const uint32_t* id) { return *id != variable.result_id(); });
}

void MoveGlobalInitializers(EmulatedModule& module, Layouts& layouts,
                            const Expressions& expressions) {
  std::vector<Instruction*> variables;
  for (Instruction* global : module.globals()) {
    if (!HasInitializer(*global)) continue;
    const Type& pointer = module.type(global->type_id());
    const uint32_t initializer = WordOf(*global, 1);
    const Form* form = layouts.DefaultForm(pointer.storage, pointer.element);
    if (form != nullptr && module.definition(initializer).opcode() == OpConstantNull) {
      global->SetInOperand(1, {module.DeclareOnce(OpConstantNull, form->type, {})});
    } else if (form != nullptr || expressions.contains(initializer)) {
      variables.push_back(global);
    }
  }
  if (variables.empty()) return;

  for (Function& function : module.functions()) {
    std::vector<Instruction*> used;
    for (const Instruction* entry_point : module.entry_points()) {
      if (WordOf(*entry_point, 1) != function.result_id()) continue;
      std::ranges::copy_if(variables, std::back_inserter(used), [&](const Instruction* variable) {
        return MayUse(module, *entry_point, *variable);
      });
    }
    StoreInitializers(module, function, used);
  }
  for (Instruction* variable : variables) variable->RemoveInOperand(1);
}

std::unique_ptr<Instruction> AsCode(EmulatedModule& module, const Instruction& expression) {
  if (expression.opcode() == OpSpecConstantOp) {
    return module.Make(static_cast<spv::Op>(WordOf(expression, 0)), expression.type_id(),
                       {expression.begin() + 3, expression.end()});
  }
  return module.Make(expression.opcode() == OpSpecConstantComposite
                         ? OpCompositeConstruct
                         : OpCompositeConstructReplicateEXT,
                     expression.type_id(), {expression.begin() + 2, expression.end()});
}

void ComputeInFunction(EmulatedModule& module, Function& function, const Expressions& expressions) {
  std::vector<Instruction*> variables;
  for (Instruction& instruction : *function.begin()) {
    if (HasInitializer(instruction) && expressions.contains(WordOf(instruction, 1))) {
      variables.push_back(&instruction);
    }
  }
  StoreInitializers(module, function, variables);
  for (Instruction* variable : variables) variable->RemoveInOperand(1);

  std::map<size_t, const Instruction*> needed;
  std::vector<const Instruction*> users;
  function.ForEachInst([&](const Instruction* instruction) { users.push_back(instruction); });
  for (size_t i = 0; i < users.size(); ++i) {
    users[i]->ForEachInId([&](const uint32_t* id) {
      const auto found = expressions.find(*id);
      if (found != expressions.end() &&
          needed.emplace(found->second, &module.definition(*id)).second) {
        users.push_back(&module.definition(*id));
      }
    });
  }

  Instruction& start = FirstAfterVariables(function);
  std::unordered_map<uint32_t, uint32_t> copies;
  for (const auto& [rank, expression] : needed) {
    copies[expression->result_id()] = start.InsertBefore(AsCode(module, *expression))->result_id();
  }
  function.ForEachInst([&](Instruction* instruction) {
    instruction->ForEachInId([&](uint32_t* id) {
      if (const auto copy = copies.find(*id); copy != copies.end()) *id = copy->second;
    });
  });
}

// DebugGlobalVariable can describe only a variable or a literal, which two words are not.
void ForgetDebugValues(EmulatedModule& module) {
  constexpr uint32_t kValueOperand = 9;
  for (Instruction* variable : module.instructions()) {
    Instruction& debug = *variable;
    if (!module.IsDebug(debug, Debug::kGlobalVariable) || debug.NumInOperands() <= kValueOperand) {
      continue;
    }
    const Instruction& value = module.definition(WordOf(debug, kValueOperand));
    if (value.opcode() != OpSpecConstantOp && !module.subject().IsIn(value.type_id())) continue;
    const Instruction* none =
        debug.InsertBefore(module.Make(OpExtInst, debug.type_id(),
                                       {debug.GetInOperand(0),
                                        {SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER,
                                         {static_cast<uint32_t>(Debug::kInfoNone)}}}));
    debug.SetInOperand(kValueOperand, {none->result_id()});
  }
}

}  // namespace

std::vector<SplitConstant> ReplaceSpecConstants(EmulatedModule& module) {
  std::set<uint32_t> taken_ids;
  for (const Instruction* annotation : module.decorations()) {
    if (DecorationOf(*annotation) == Decoration::SpecId) {
      taken_ids.insert(WordOf(*annotation, 2));
    }
  }
  // Several constants may share an id.
  std::map<uint32_t, uint32_t> high_ids;
  const auto high_id_for = [&](uint32_t id) {
    const auto [entry, is_new] = high_ids.try_emplace(id, id + kHighWordIdOffset);
    while (is_new && !taken_ids.insert(entry->second).second) ++entry->second;
    return entry->second;
  };

  for (Instruction* constant : module.globals()) {
    if (constant->opcode() != OpSpecConstant || !module.subject().IsIn(constant->type_id()))
      continue;
    Instruction* spec_id = module.FindDecoration(constant->result_id(), Decoration::SpecId);
    const auto literal = constant->GetInOperand(0);
    // Where those integers are emulated too, that run splits it, so each id is split only once.
    if (module.subject().is_doubles() &&
        (module.Has(spv::Capability::Int64) || module.Has(spv::Capability::Int64Atomics))) {
      const uint32_t bits = module.Declare(OpSpecConstant, module.Int64Type(),
                                           {literal.words.begin(), literal.words.end()});
      MoveDecoration(module, spec_id, bits);
      constant->SetOpcode(OpSpecConstantOp);
      constant->SetInOperands(
          {{SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER, {static_cast<uint32_t>(OpBitcast)}},
           {SPV_OPERAND_TYPE_ID, {bits}}});
      continue;
    }
    Ids words;
    for (const uint32_t word : literal.words) {
      words.push_back(module.Declare(OpSpecConstant, module.WordType(), {word}));
    }
    constant->SetOpcode(OpSpecConstantComposite);
    constant->SetInOperands(IdOperands(words));
    if (spec_id == nullptr) continue;
    module.Decorate(words[1], Decoration::SpecId, high_id_for(WordOf(*spec_id, 2)));
    MoveDecoration(module, spec_id, words[0]);
  }

  std::vector<SplitConstant> split;
  for (const auto& [id, high_id] : high_ids) {
    split.push_back({id, high_id});
    module.TellHost("specialization constant " + std::to_string(id) +
                    " has 64 bits, and is now two 32-bit constants: to set it, give its " +
                    "VkSpecializationMapEntry a size of 4, and add one with constantID " +
                    std::to_string(high_id) + ", an offset 4 higher and a size of 4");
  }
  return split;
}

void MoveConstantsIntoCode(EmulatedModule& module, Layouts& layouts) {
  ForgetDebugValues(module);
  const Expressions expressions = FindExpressions(module);
  MoveGlobalInitializers(module, layouts, expressions);
  if (expressions.empty()) return;
  for (Function& function : module.functions()) {
    if (!function.IsDeclaration()) ComputeInFunction(module, function, expressions);
  }
  for (Instruction* global : module.globals()) {
    if (expressions.contains(global->result_id())) {
      module.Remove(*global);
      continue;
    }
    global->ForEachInId([&](const uint32_t* id) {
      if (!expressions.contains(*id)) return;
      module.Refuse(
          *global,
          "it needs the constant " + module.Describe(*id) + ", which is computed from " +
              module.subject().plural() +
              "; set the specialization constants first, with --set-spec-const-default-value, "
              "--freeze-spec-const and --fold-spec-const-op-composite");
    });
  }
}

void CutLengthsToWords(EmulatedModule& module) {
  for (Instruction* array : module.globals()) {
    if (array->opcode() != OpTypeArray) continue;
    const Instruction& length = module.definition(WordOf(*array, 1));
    if (!module.subject().IsIn(length.type_id())) continue;
    if (length.opcode() == OpSpecConstantComposite) {
      array->SetInOperand(1, {WordOf(length, 0)});
    } else if (length.opcode() == OpConstant &&
               length.GetInOperand(0).AsLiteralUint64() >> 32 == 0) {
      array->SetInOperand(1, {module.WordConstant(WordOf(length, 0))});
    } else {
      module.Refuse(*array,
                    "its length is computed from 64-bit integers, or needs more than a word");
    }
  }
}

void ReplaceLiterals(EmulatedModule& module) {
  for (Instruction* constant : module.globals()) {
    if (constant->opcode() != OpConstant || !module.subject().IsIn(constant->type_id())) continue;
    const auto words = constant->GetInOperand(0).words;
    constant->SetOpcode(OpConstantComposite);
    constant->SetInOperands(
        IdOperands({module.WordConstant(words[0]), module.WordConstant(words[1])}));
  }
}

}  // namespace spirv_fix_f64::emulate
