#include "passes/recognise/not_equal.h"

namespace spirv_fix_f64 {

std::vector<CallSite> FindOrderedNotEquals(const Module& module, Producer producer) {
  if (producer != Producer::kCubeCl && producer != Producer::kDxc && producer != Producer::kNaga)
    return {};
  std::vector<CallSite> calls;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& site : block) {
        if (site.opcode() == spv::Op::OpFOrdNotEqual &&
            module.TypeOf(WordOf(site, 0)).is_double()) {
          calls.push_back(Note(Reason::kExpanded, "!=", site, block));
        }
      }
    }
  }
  return calls;
}

}  // namespace spirv_fix_f64
