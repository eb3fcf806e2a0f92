#include "passes/emulate/subject.h"

namespace spirv_fix_f64::emulate {

using enum spv::Op;

Subject::Subject(const Module& module, Kind kind) : kind_(kind) {
  for (const Instruction* global : module.globals()) {
    const uint32_t id = global->result_id();
    const Type& type = module.type(id);
    if (Is(type)) {
      holders_.insert(id);
      if (!type.is_scalar()) vector_holders_.insert(id);
      if (scalar_type_ == 0) scalar_type_ = type.scalar;
    } else if (type.is_array() || type.opcode == OpTypeStruct || type.is_opaque) {
      for (const Ids& parts : {OperandsOf(*global), UnknownWordsOf(*global)}) {
        for (const uint32_t part : parts) {
          if (IsIn(part)) holders_.insert(id);
          if (HasVectorsIn(part)) vector_holders_.insert(id);
        }
      }
    }
  }
}

}  // namespace spirv_fix_f64::emulate
