#include "passes/lower/widen.h"

#include <unordered_map>

#include "passes/emit/emitter.h"
#include "passes/narrowed_values.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;

// The double that stands for each float.
using Twins = std::unordered_map<uint32_t, uint32_t>;

uint32_t EmitTwin(const Instruction& narrow, const Twins& twins, const Definitions& definitions) {
  if (narrow.opcode() == OpFConvert) return narrow.GetSingleWordInOperand(0);
  Emitter& emitter = Emitter::Current();
  const auto wide_type = [&](uint32_t value) {
    const uint32_t size = definitions.ShapeOf(value).size;
    return size > 1 ? emitter.declarations().VectorType(Scalar::kDouble, size)
                    : emitter.declarations().Type(Scalar::kDouble);
  };
  Ids operands;
  for (uint32_t i = 0; i < narrow.NumInOperands(); ++i) {
    uint32_t word = narrow.GetSingleWordInOperand(i);
    if (spvIsInIdType(narrow.GetInOperand(i).type) && definitions.ShapeOf(word).IsFloat(32)) {
      const auto twin = twins.find(word);
      word = twin != twins.end() ? twin->second : emitter.Emit(OpFConvert, wide_type(word), {word});
    }
    operands.push_back(word);
  }
  return emitter.Emit(narrow.opcode(), wide_type(narrow.result_id()), operands);
}

}  // namespace

bool WidenSites(spvtools::opt::IRContext& context, std::span<const Site> sites,
                const Definitions& definitions) {
  const NarrowedValues narrowed = FindNarrowedValues(context, definitions);
  // The emitter removes the twins that no site needs.
  Emitter emitter(context);
  Twins twins;
  for (spvtools::opt::Function& function : *context.module()) {
    for (spvtools::opt::BasicBlock& block : function) {
      for (Instruction& narrow : block) {
        if (!narrowed.contains(narrow.result_id())) continue;
        emitter.InsertBefore(block, narrow, [&] {
          twins[narrow.result_id()] = EmitTwin(narrow, twins, definitions);
        });
      }
    }
  }
  for (const Site& site : sites) {
    Instruction& conversion = *site.instruction;
    conversion.SetOpcode(OpCopyObject);
    conversion.SetInOperand(0, {twins.at(conversion.GetSingleWordInOperand(0))});
  }
  return emitter.Finish();
}

}  // namespace spirv_fix_f64
