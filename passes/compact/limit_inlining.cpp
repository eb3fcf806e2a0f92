#include "passes/compact/limit_inlining.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <optional>

#include "passes/compact/call_graph.h"
#include "passes/compact/compact.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using compact::CallGraph;
using compact::Largest;
using compact::Totals;

// All sizes are in instructions after inlining.

// NVIDIA's compiler takes 2 to 5 s for this many. Below it, inlined code is worth the wait.
constexpr double kLargestFullyInlined = 20'000;
// A call of anything smaller would cost much of the time that its body takes. A branch costs the
// compiler so much that half of this is enough.
constexpr double kLargestInlinedFunction = 160;

double LargestWithoutLoop(const Target& target) {
  if (getenv("LOOP")) return 0;
  if (target.cuts_loops_short) return HUGE_VAL;
  // SwiftShader takes 5 s for this many, and crashes at twice as many.
  if (!target.has_doubles) return 30'000;
  // Beside a driver's own doubles the loop is slow, and lavapipe can build this many in 20 s.
  return target.keeps_functions ? HUGE_VAL : 150'000;
}

// Roughly, in routines that its repair calls.
double CallsFor(const Module& module, const Instruction& instruction, const Target& target) {
  const Ids operands = OperandsOf(instruction);
  if (operands.empty() || !module.TypeOf(operands[0]).is_double()) return 0;
  const Type& first = module.TypeOf(operands[0]);
  const double size = first.size();
  const double per_step = target.has_doubles ? 0 : 1;
  switch (instruction.opcode()) {
    case OpFDiv:
    case OpFRem:
    case OpFMod:
      return size;
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar:
      return per_step * size;
    case OpDot:
    case OpMatrixTimesVector:
      return per_step * 2 * size;
    case OpVectorTimesMatrix:
    case OpMatrixTimesMatrix:
    case OpOuterProduct:
      return per_step * 2 * size * module.type(instruction.type_id()).rows;
    case OpExtInst:
      break;
    default:
      return 0;
  }
  const uint32_t number = module.GlslNumber(instruction);
  if (number >= GLSLstd450Sin && number <= GLSLstd450InverseSqrt) return size;
  if (number == GLSLstd450Determinant) return per_step * size * first.rows;
  if (number == GLSLstd450MatrixInverse) return size + per_step * 3 * size * first.rows;
  if (number >= GLSLstd450Length && number <= GLSLstd450Refract) return 1 + per_step * 2 * size;
  return number == GLSLstd450Fma || number == GLSLstd450FMix ? per_step * 2 * size : 0;
}

bool Branches(const Function& function) { return function.end() - function.begin() > 1; }

// NVIDIA's driver honours DontInline, and the others lose nothing by it.
void KeepLargeFunctions(Module& module, uint32_t first_own_id) {
  using enum spv::FunctionControlMask;
  const CallGraph graph(module);
  const Totals sizes = graph.Sizes();
  for (const Instruction* entry_point : module.entry_points()) {
    const uint32_t root = WordOf(*entry_point, 1);
    if (!sizes.contains(root) || sizes.at(root) <= kLargestFullyInlined) continue;
    for (const auto& [id, copies] : graph.Copies(root)) {
      if (id < first_own_id || copies == 1) continue;
      Function& function = *graph.Find(id);
      if (sizes.at(id) * (Branches(function) ? 2 : 1) <= kLargestInlinedFunction) continue;
      const auto control = spv::FunctionControlMask(WordOf(function.DefInst(), 0));
      function.DefInst().SetInOperand(0, {static_cast<uint32_t>((control & Const) | DontInline)});
    }
  }
}

}  // namespace

bool WillBeLarge(const Module& module, const Target& target) {
  constexpr double kSizeOfCall = 350;
  if (getenv("PLAIN")) return true;
  const Totals calls = CallGraph(module).Sum(
      [&](const Instruction& instruction) { return CallsFor(module, instruction, target); });
  return Largest(calls) * kSizeOfCall >
         (target.has_doubles ? kLargestFullyInlined : LargestWithoutLoop(target));
}

bool LimitInlining(spvtools::opt::IRContext& context, const Target& target, uint32_t first_own_id) {
  std::optional<Module> module(std::in_place, context);
  const Totals sizes = CallGraph(*module).Sizes();
  if (Largest(sizes) <= kLargestFullyInlined && !getenv("LOOP")) return false;
  bool has_moved = false;
  for (const Instruction* entry_point : module->entry_points()) {
    const auto size = sizes.find(WordOf(*entry_point, 1));
    if (size == sizes.end() || size->second <= LargestWithoutLoop(target)) continue;
    has_moved |= compact::Compact(*module, *entry_point, first_own_id);
    module->RenumberNewIds();
    module.emplace(context);
  }
  KeepLargeFunctions(*module, first_own_id);
  return has_moved;
}

}  // namespace spirv_fix_f64
