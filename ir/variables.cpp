#include "ir/variables.h"

#include <stdexcept>

#include "source/spirv_constant.h"

namespace spirv_fix_f64 {

Instruction& FirstAfterVariables(Function& function) {
  Instruction* first = nullptr;
  if (function.begin() != function.end() && function.begin()->begin() != function.begin()->end()) {
    first = &*function.begin()->begin();
    for (Instruction& instruction : *function.begin()) {
      if (IsVariable(instruction)) first = instruction.NextNode();
    }
  }
  if (first == nullptr)
    throw std::runtime_error("invalid SPIR-V: a function's first block has no end");
  return *first;
}

uint32_t DeclarePrivateFlag(Module& module) {
  constexpr auto kStorage = spv::StorageClass::Private;
  const uint32_t type = module.PointerType(kStorage, module.ScalarType(Scalar::kBool));
  const uint32_t flag =
      module.Declare(spv::Op::OpVariable, type,
                     {static_cast<uint32_t>(kStorage), module.Constant(Scalar::kBool, 0)});
  if (module.version() < SPV_SPIRV_VERSION_WORD(1, 4)) return flag;
  for (Instruction* entry_point : module.entry_points()) {
    entry_point->AddOperand({SPV_OPERAND_TYPE_ID, {flag}});
  }
  return flag;
}

}  // namespace spirv_fix_f64
