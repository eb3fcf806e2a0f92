// The built-in itself will not do: other stages may share a function, and it misses demotions.
#include "passes/atomics/helper_invocations.h"

#include <algorithm>
#include <set>

#include "ir/variables.h"
#include "passes/atomics/site.h"
#include "passes/compact/call_graph.h"

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using spv::StorageClass;

constexpr uint32_t kFirstInterfaceOperand = 3;
constexpr auto kBuiltIn = static_cast<uint32_t>(spv::BuiltIn::HelperInvocation);

uint32_t BuiltInOf(Module& module, Instruction& entry_point) {
  for (uint32_t i = kFirstInterfaceOperand; i < entry_point.NumInOperands(); ++i) {
    const uint32_t variable = WordOf(entry_point, i);
    if (module.DecorationValue(variable, spv::Decoration::BuiltIn) == kBuiltIn) return variable;
  }
  const uint32_t type = module.PointerType(StorageClass::Input, module.ScalarType(Scalar::kBool));
  const uint32_t variable =
      module.Declare(OpVariable, type, {static_cast<uint32_t>(StorageClass::Input)});
  module.Decorate(variable, spv::Decoration::BuiltIn, kBuiltIn);
  entry_point.AddOperand({SPV_OPERAND_TYPE_ID, {variable}});
  return variable;
}

void StoreBefore(Module& module, Instruction& site, uint32_t variable, uint32_t value) {
  site.InsertBefore(module.Make(OpStore, 0, IdOperands({variable, value})));
}

}  // namespace

uint32_t TrackHelperInvocations(Module& module, const Instructions& atomics, const Target& target) {
  const compact::CallGraph graph(module);
  const std::set<const Instruction*> wanted(atomics.begin(), atomics.end());
  const compact::Totals counts =
      graph.Sum([&](const Instruction& instruction) { return wanted.contains(&instruction); });
  Instructions shaders = module.entry_points();
  std::erase_if(shaders, [&](const Instruction* entry_point) {
    const auto count = counts.find(WordOf(*entry_point, 1));
    return spv::ExecutionModel(WordOf(*entry_point, 0)) != spv::ExecutionModel::Fragment ||
           count == counts.end() || count->second == 0;
  });
  if (shaders.empty()) return 0;
  if (target.is_webgpu) {
    Refuse(module, *shaders.front(),
           "a fragment shader on WebGPU cannot tell whether it is a helper invocation, which must "
           "not wait for a lock; use a compute shader");
  }

  const uint32_t flag = DeclarePrivateFlag(module);
  for (Instruction* shader : shaders) {
    const uint32_t built_in = BuiltInOf(module, *shader);
    Instruction& first = FirstAfterVariables(*graph.Find(WordOf(*shader, 1)));
    const Instruction* load = first.InsertBefore(
        module.Make(OpLoad, module.ScalarType(Scalar::kBool), IdOperands({built_in})));
    StoreBefore(module, first, flag, load->result_id());
  }
  // In Metal an invocation goes on after any of these.
  for (Instruction* instruction : module.instructions()) {
    const spv::Op opcode = instruction->opcode();
    if (opcode == OpDemoteToHelperInvocation || opcode == OpKill ||
        opcode == OpTerminateInvocation) {
      StoreBefore(module, *instruction, flag, module.Constant(Scalar::kBool, 1));
    }
  }
  return flag;
}

}  // namespace spirv_fix_f64::atomics
