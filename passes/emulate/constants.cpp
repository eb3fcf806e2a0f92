#include "passes/emulate/constants.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "ir/constant_code.h"

namespace spirv_fix_f64::emulate {
namespace {

using spv::Decoration;

// Far from the ids that programs use, and within the 65,536 function constants of Metal.
constexpr uint32_t kHighWordIdOffset = 32768;

void MoveDecoration(EmulatedModule& module, Instruction* decoration, uint32_t target) {
  if (decoration == nullptr) return;
  module.Annotate(
      OpDecorate,
      {{SPV_OPERAND_TYPE_ID, {target}}, decoration->GetInOperand(1), decoration->GetInOperand(2)});
  module.Remove(*decoration);
}

bool ComputesOnNumbers(const EmulatedModule& module, const Instruction& constant) {
  if (constant.opcode() != OpSpecConstantOp) return false;
  const auto opcode = static_cast<spv::Op>(WordOf(constant, 0));
  if (opcode == OpCompositeExtract || opcode == OpCompositeInsert) return false;
  return module.subject().IsIn(constant.type_id()) ||
         std::ranges::any_of(OperandsOf(constant), [&](uint32_t id) {
           return module.subject().IsIn(module.TypeIdOf(id));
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
  ConstantCode code(
      module, [&](const Instruction& constant) { return ComputesOnNumbers(module, constant); });
  code.MoveInitializers([&](Instruction& variable) {
    const Type& pointer = module.type(variable.type_id());
    const Form* form = layouts.DefaultForm(pointer.storage, pointer.element);
    if (form == nullptr) return false;
    if (module.definition(WordOf(variable, 1)).opcode() != OpConstantNull) return true;
    variable.SetInOperand(1, {module.DeclareOnce(OpConstantNull, form->type, {})});
    return false;
  });
  const Instruction* user = code.MoveConstants();
  if (user == nullptr) return;
  const Ids operands = OperandsOf(*user);
  const uint32_t id =
      *std::ranges::find_if(operands, [&](uint32_t one) { return code.Takes(one); });
  module.Refuse(
      *user, "it needs the constant " + module.Describe(id) + ", which is computed from " +
                 module.subject().plural() +
                 "; set the specialization constants first, with --set-spec-const-default-value, "
                 "--freeze-spec-const and --fold-spec-const-op-composite");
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
