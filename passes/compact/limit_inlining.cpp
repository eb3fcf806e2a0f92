#include "passes/compact/limit_inlining.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "passes/compact/call_graph.h"
#include "passes/compact/compact.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using compact::CallGraph;
using compact::Totals;

// All sizes are in instructions after inlining.

// NVIDIA's compiler takes about a second for this many.
constexpr double kLargestFullyInlined = 16'000;
// A call of anything smaller would cost much of the time that its body takes.
constexpr double kLargestInlinedFunction = 150;

// SwiftShader takes 5 s for the first, and crashes at twice that. Doubles come only with drivers
// that can take more, and beside their speed a loop costs more.
double LargestWithoutLoop(const Target& target) { return target.has_doubles ? 150'000 : 30'000; }

// Roughly, in emulated sums and products.
double OperationsIn(const Module& module, const Instruction& instruction) {
  const Ids operands = OperandsOf(instruction);
  if (operands.empty() || !module.TypeOf(operands[0]).is_double()) return 0;
  const Type& first = module.TypeOf(operands[0]);
  switch (instruction.opcode()) {
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar:
      return first.size();
    case OpDot:
    case OpMatrixTimesVector:
      return 2 * first.size();
    case OpVectorTimesMatrix:
    case OpMatrixTimesMatrix:
    case OpOuterProduct:
      return 2 * first.size() * module.type(instruction.type_id()).rows;
    case OpExtInst: {
      const uint32_t number = module.GlslNumber(instruction);
      if (first.is_matrix()) return 3 * first.size() * first.rows;
      const bool is_light =
          number < GLSLstd450Radians || (number >= GLSLstd450Modf && number <= GLSLstd450SClamp);
      return is_light ? 0 : 2 * first.size();
    }
    default:
      return 0;
  }
}

void KeepLargeFunctions(Module& module, uint32_t first_own_id) {
  const CallGraph graph(module);
  const Totals sizes = graph.Sizes();
  if (compact::Largest(sizes) <= kLargestFullyInlined) return;
  Totals copies;
  for (const Instruction* entry_point : module.entry_points()) {
    for (const auto& [id, count] : graph.Copies(WordOf(*entry_point, 1))) {
      copies[id] = std::max(copies[id], count);
    }
  }
  for (const auto& [id, size] : sizes) {
    if (id < first_own_id || size <= kLargestInlinedFunction || copies[id] < 2) continue;
    Instruction& head = module.definition(id);
    const uint32_t others =
        WordOf(head, 0) & ~static_cast<uint32_t>(spv::FunctionControlMask::Inline);
    head.SetInOperand(0, {others | static_cast<uint32_t>(spv::FunctionControlMask::DontInline)});
  }
}

}  // namespace

bool WillBeCompacted(const Module& module, const Target& target) {
  constexpr double kSizeOfOperation = 300;
  if (target.has_doubles || target.keeps_functions || target.cuts_loops_short) return false;
  const Totals operations = CallGraph(module).Sum(
      [&](const Instruction& instruction) { return OperationsIn(module, instruction); });
  return compact::Largest(operations) * kSizeOfOperation > LargestWithoutLoop(target);
}

void LimitInlining(spvtools::opt::IRContext& context, const Target& target, uint32_t first_own_id) {
  Totals sizes;
  size_t entry_points = 0;
  {
    const Module module(context);
    sizes = CallGraph(module).Sizes();
    entry_points = module.entry_points().size();
  }
  if (compact::Largest(sizes) <= kLargestFullyInlined) return;
  for (size_t i = 0; i < entry_points && !target.keeps_functions && !target.cuts_loops_short; ++i) {
    Module module(context);
    const Instruction& entry_point = *module.entry_points()[i];
    if (sizes[WordOf(entry_point, 1)] <= LargestWithoutLoop(target)) continue;
    compact::Compact(module, entry_point, first_own_id);
    module.RenumberNewIds();
  }
  Module module(context);
  KeepLargeFunctions(module, first_own_id);
}

}  // namespace spirv_fix_f64
