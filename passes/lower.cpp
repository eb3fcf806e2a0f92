// Replaces
//   %result = OpExtInst %double %glsl Exp %x
// with
//   ...straight-line arithmetic for ordinary arguments, giving %usual...
//   %value  = OpFunctionCall %double %shared %is_rare %usual %x ...
//   %result = OpCopyObject %double %value
// The result keeps its id, and so its uses, name and decorations. In the end it becomes the site's
// record. The branch to the rare path stands in the shared function, so the module's own control
// flow does not change.
#include "passes/lower.h"

#include <bit>

#include "ir/components.h"
#include "passes/emit/bits.h"
#include "passes/emit/math.h"
#include "passes/pin_loads.h"
#include "passes/records.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsMath(const CallSite& call) { return std::holds_alternative<MathFunction>(call.function); }

// As a constant where the module spells one.
TracedDouble DoubleOf(const Module& module, const FormChooser& chooser, uint32_t id) {
  if (!chooser.MayFold()) return ValueOf<TracedDouble>(id);
  const Instruction& definition = module.definition(id);
  if (definition.opcode() == OpConstantNull) return 0.0;
  if (definition.opcode() == OpConstant && definition.GetInOperand(0).words.size() == 2) {
    return std::bit_cast<double>(definition.GetInOperand(0).AsLiteralUint64());
  }
  return ValueOf<TracedDouble>(id);
}

uint32_t EmitCall(const Module& module, const FormChooser& chooser, const CallSite& call) {
  const uint32_t type = call.result->type_id();
  // The instruction tells the function, and every form of that gives a right result.
  const Ids key = {static_cast<uint32_t>(call.result->opcode()), module.GlslNumber(*call.result)};
  if (const auto* function = std::get_if<BitFunction>(&call.function)) {
    return EmitForEachComponent(type, call.operands, key, [&](const Ids& ids) {
      return EmitBits(*function, module.type(type).scalar, ids);
    });
  }
  return EmitForEachComponent(type, chooser.Operands(call), key, [&](const Ids& ids) {
    return IdOf(EmitMath(chooser, call,
                         MathOperands<TracedDouble>{DoubleOf(module, chooser, ids[0]),
                                                    DoubleOf(module, chooser, ids[1]),
                                                    DoubleOf(module, chooser, ids[2])}));
  });
}

}  // namespace

bool Lower(Module& module, const Request& request) {
  std::vector<CallSite> calls = SelectCalls(module, request);
  std::erase_if(calls, [&](const CallSite& call) {
    return call.reason == Reason::kNarrowed || call.reason == Reason::kExpanded ||
           std::holds_alternative<Fault>(call.function) ||
           (IsMath(call) && !request.target.serves_math());
  });
  if (calls.empty()) return false;
  for (const CallSite& call : calls) RequireComputable(module, call);

  const FormChooser chooser(module, calls, request);
  Emitter emitter(module);
  emitter.set_promises(PromisesOf(request.target, module));
  for (const CallSite& call : calls) {
    RepairWithRecord(module, request, call, [&] {
      emitter.InsertBefore(*call.block, *call.result,
                           [&] { TurnIntoCopy(*call.result, EmitCall(module, chooser, call)); });
    });
  }
  emitter.Finish();
  if (request.target.sinks_loads) PinLoads(module);
  return true;
}

}  // namespace spirv_fix_f64
