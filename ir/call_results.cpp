#include "ir/call_results.h"

namespace spirv_fix_f64 {

void KeepCallsInPlace(Module& module) {
  using enum spv::Op;
  for (Instruction* call : module.instructions()) {
    if (call->opcode() != OpFunctionCall) continue;
    const Type& type = module.type(call->type_id());
    if (type.opcode == OpTypeVoid || type.is_pointer() || type.is_opaque) continue;
    call->NextNode()->InsertBefore(
        module.Make(OpCopyObject, call->type_id(), IdOperands({call->result_id()})));
  }
}

}  // namespace spirv_fix_f64
