#include "passes/emulate/math_calls.h"

#include "passes/emit/math.h"

namespace spirv_fix_f64::emulate {
namespace {

std::vector<CallSite> FindMathCalls(const EmulatedModule& module, const Request& request) {
  if (!module.subject().is_doubles()) return {};
  std::vector<CallSite> calls = SelectCalls(module, request);
  std::erase_if(calls, [](const CallSite& call) {
    return call.reason != Reason::kIllegal || !std::holds_alternative<MathFunction>(call.function);
  });
  for (const CallSite& call : calls) RequireComputable(module, call);
  return calls;
}

}  // namespace

MathCalls::MathCalls(const EmulatedModule& module, const Request& request)
    : calls_(FindMathCalls(module, request)), chooser_(module, calls_, request) {
  for (const CallSite& call : calls_) by_result_[call.result->result_id()] = &call;
}

Doubles MathCalls::Emit(const Instruction& site, Values& values) const {
  const CallSite& call = *by_result_.at(site.result_id());
  const Ids& ids = chooser_.Operands(call);
  Doubles x = values.Unpack(ids[0]);
  const Doubles y = values.Unpack(ids[1]);
  const Doubles x_up_to_sign = values.Unpack(ids[2]);
  for (size_t i = 0; i < x.size(); ++i) {
    x[i] = EmitMath(chooser_, call, MathOperands<SoftDouble<Traced>>{x[i], y[i], x_up_to_sign[i]});
  }
  return x;
}

}  // namespace spirv_fix_f64::emulate
