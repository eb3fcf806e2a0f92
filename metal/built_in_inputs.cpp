// Replaces
//   %pointer = OpAccessChain %type %block %member %axis
// with
//   %pointer = OpAccessChain %type %variable %axis
#include "metal/built_in_inputs.h"

#include <stdexcept>

#include "ir/uses.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::Decoration;

constexpr auto kInput = spv::StorageClass::Input;

// A tessellation stage has an array of such blocks, which SPIRV-Cross knows.
bool IsBlockOfBuiltIns(const Module& module, const Instruction& global) {
  const Type& pointer = module.type(global.type_id());
  return global.opcode() == OpVariable && pointer.storage == kInput &&
         module.FindDecoration(pointer.element, Decoration::BuiltIn, 0) != nullptr;
}

uint32_t DeclareMember(Module& module, uint32_t block, uint32_t member) {
  const uint32_t pointer = module.PointerType(kInput, module.PartType(block, member));
  const uint32_t variable = module.Declare(OpVariable, pointer, {static_cast<uint32_t>(kInput)});
  module.Decorate(variable, Decoration::BuiltIn,
                  module.DecorationValue(block, Decoration::BuiltIn, member));
  module.entry_points().front()->AddOperand({SPV_OPERAND_TYPE_ID, {variable}});
  return variable;
}

void Split(Module& module, Instruction& input) {
  const uint32_t block = module.type(input.type_id()).element;
  Ids variables(module.definition(block).NumInOperands());
  Uses uses(module);
  for (Instruction* user : uses.Of(input.result_id())) {
    if (!IsAccessChain(*user) || user->NumInOperands() < 2) {
      throw std::runtime_error("the block of built-ins " + module.Describe(input.result_id()) +
                               " is used whole; read it member by member");
    }
    const uint32_t member = module.ConstantValue(WordOf(*user, 1)).value_or(0);
    uint32_t& variable = variables.at(member);
    if (variable == 0) variable = DeclareMember(module, block, member);
    if (user->NumInOperands() == 2) {
      uses.Replace(*user, variable);
    } else {
      user->RemoveInOperand(1);
      user->SetInOperand(0, {variable});
    }
  }
  uses.Remove(input);
  uses.Finish();
}

}  // namespace

void SplitBuiltInInputs(Module& module) {
  for (Instruction* global : module.globals()) {
    if (IsBlockOfBuiltIns(module, *global)) Split(module, *global);
  }
}

}  // namespace spirv_fix_f64
