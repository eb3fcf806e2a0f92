#include "passes/tripwire.h"

#include <algorithm>

namespace spirv_fix_f64 {

void AddTripwireForNaga(Module& module) {
  using enum spv::Op;
  if (std::ranges::count(module.globals(), OpSpecConstantOp, &Instruction::opcode) != 0) return;
  const uint32_t zero = module.WordConstant(0);
  Operands operands = IdOperands({static_cast<uint32_t>(OpIAdd), zero, zero});
  operands[0].type = SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER;
  module.functions().AddGlobalValue(module.Make(OpSpecConstantOp, module.WordType(), operands));
}

}  // namespace spirv_fix_f64
