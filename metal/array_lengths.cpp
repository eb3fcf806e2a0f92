#include "metal/array_lengths.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsExtraction(const Instruction& constant) {
  return constant.opcode() == OpSpecConstantOp &&
         spv::Op(WordOf(constant, 0)) == OpCompositeExtract;
}

// Or 0, if a composite on the way is computed.
uint32_t ExtractedPart(const Module& module, const Instruction& extraction) {
  uint32_t part = module.ReplacementOf(WordOf(extraction, 1));
  for (uint32_t i = 2; i < extraction.NumInOperands(); ++i) {
    const Instruction& whole = module.definition(part);
    if (whole.opcode() != OpSpecConstantComposite && whole.opcode() != OpConstantComposite)
      return 0;
    part = module.ReplacementOf(WordOf(whole, WordOf(extraction, i)));
  }
  return part;
}

}  // namespace

void ExposeArrayLengths(Module& module) {
  std::set<uint32_t> hidden;
  const auto is_hidden = [&](uint32_t id) { return hidden.contains(module.ReplacementOf(id)); };
  for (Instruction* global : module.globals()) {
    const uint32_t id = global->result_id();
    if (IsExtraction(*global)) {
      const uint32_t part = ExtractedPart(module, *global);
      if (part != 0) module.Replace(*global, part);
      if (part == 0) hidden.insert(id);
    } else if (global->opcode() == OpSpecConstantOp) {
      if (std::ranges::any_of(OperandsOf(*global), is_hidden)) hidden.insert(id);
    } else if (global->opcode() == OpTypeArray && is_hidden(WordOf(*global, 1))) {
      throw std::runtime_error("the length of the array " + module.Describe(id) +
                               " is computed from a vector of specialization constants; compute "
                               "it from scalars");
    }
  }
  module.ApplyEdits();
}

}  // namespace spirv_fix_f64
