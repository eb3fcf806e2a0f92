#include "passes/widen.h"

#include <unordered_map>

#include "ir/emitter.h"
#include "passes/recognise/calls.h"
#include "passes/recognise/narrowed_values.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// The double that stands for each float.
using Twins = std::unordered_map<uint32_t, uint32_t>;

uint32_t EmitTwin(const Instruction& narrow, const Twins& twins) {
  if (narrow.opcode() == OpFConvert) return WordOf(narrow, 0);
  Emitter& emitter = Emitter::Current();
  Module& module = emitter.module();
  const auto wide_type = [&](uint32_t value) {
    return module.TypeLike(module.TypeOf(value), module.ScalarType(Scalar::kDouble));
  };
  Ids operands;
  for (uint32_t i = 0; i < narrow.NumInOperands(); ++i) {
    uint32_t word = WordOf(narrow, i);
    if (spvIsInIdType(narrow.GetInOperand(i).type) && module.TypeOf(word).IsFloat(32)) {
      const auto twin = twins.find(word);
      word = twin != twins.end() ? twin->second : emitter.Emit(OpFConvert, wide_type(word), {word});
    }
    operands.push_back(word);
  }
  return emitter.Emit(narrow.opcode(), wide_type(narrow.result_id()), operands);
}

}  // namespace

bool Widen(Module& module, const Request& request) {
  std::vector<CallSite> calls = SelectCalls(module, request);
  std::erase_if(calls, [](const CallSite& call) { return call.reason != Reason::kNarrowed; });
  if (calls.empty()) return false;

  const NarrowedValues narrowed = FindNarrowedValues(module);
  // The emitter removes the twins that no call needs.
  Emitter emitter(module);
  Twins twins;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& narrow : block) {
        if (!narrowed.contains(narrow.result_id())) continue;
        emitter.InsertBefore(block, narrow,
                             [&] { twins[narrow.result_id()] = EmitTwin(narrow, twins); });
      }
    }
  }
  for (const CallSite& call : calls) TurnIntoCopy(*call.result, twins.at(call.operands[0]));
  emitter.Finish();
  return true;
}

}  // namespace spirv_fix_f64
