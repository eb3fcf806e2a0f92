#include "passes/compact/limit_inlining.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <optional>

#include "ir/purity.h"
#include "passes/compact/call_graph.h"
#include "passes/compact/compact.h"
#include "passes/compact/heat.h"
#include "passes/recognise/restricted.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using compact::CallGraph;
using compact::Totals;

// All sizes are in instructions after inlining.

// NVIDIA's compiler takes 2 to 5 s for this many. Below it, inlined code is worth the wait.
constexpr double kLargestSmallKernel = 20'000;
// SwiftShader takes 5 s for this many, and crashes at twice as many.
constexpr double kLargestInlinedWithoutDoubles = 30'000;
// Lavapipe and NVIDIA's compiler take 20 s for this many.
constexpr double kLargestInlined = 150'000;
// Anything smaller is less code than a state of the loop.
constexpr double kSmallestRoutine = 80;
// With calls of acos too, orbit.comp overflows NVIDIA's registers, and runs three times slower.
constexpr double kSmallestKeptFunction = 155;

enum class Form { kInlined, kCalls, kLoop };

// Emulated, the loop runs about as fast as inlined code. On a driver's own doubles it is slower
// than calls. But a single call makes NVIDIA's driver keep track of every branch in memory, which
// costs a small loop up to five times its time.
Form ChooseForm(const Module& module, const CallGraph& graph, uint32_t root,
                const compact::Weight& weight, const Target& target, uint32_t first_own_id) {
  const Totals sizes = graph.Sum(weight);
  const double size = sizes.contains(root) ? sizes.at(root) : 0;
  if (size <= kLargestSmallKernel) return Form::kInlined;
  if (!target.has_doubles && !target.cuts_loops_short) {
    return size > kLargestInlinedWithoutDoubles ? Form::kLoop : Form::kInlined;
  }
  if (size > kLargestInlined) {
    return target.keeps_functions || target.cuts_loops_short ? Form::kCalls : Form::kLoop;
  }
  return compact::DwellsInSmallLoops(module, graph, root, weight, kLargestSmallKernel, first_own_id)
             ? Form::kInlined
             : Form::kCalls;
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
  if (number >= kFirstOwnNumber) return size;
  if (number == GLSLstd450Determinant) return per_step * size * first.rows;
  if (number == GLSLstd450MatrixInverse) return size + per_step * 3 * size * first.rows;
  if (number >= GLSLstd450Length && number <= GLSLstd450Refract) return 1 + per_step * 2 * size;
  return number == GLSLstd450Fma || number == GLSLstd450FMix ? per_step * 2 * size : 0;
}

// WebGPU's last step writes wide arithmetic with plain instructions.
double SizeOf(const Instruction& instruction, const Target& target) {
  const spv::Op opcode = instruction.opcode();
  if (!target.is_webgpu) return 1;
  return opcode == OpUMulExtended ? 18 : opcode == OpIAddCarry || opcode == OpISubBorrow ? 2 : 1;
}

// Returns whether any code has moved.
bool Limit(Module& module, Instruction& entry_point, const Target& target, uint32_t first_own_id) {
  const uint32_t root = WordOf(entry_point, 1);
  const CallGraph graph(module);
  const auto weight = [&](const Instruction& instruction) { return SizeOf(instruction, target); };
  const Form form = ChooseForm(module, graph, root, weight, target, first_own_id);
  if (form == Form::kInlined) return false;
  const Totals sizes = graph.Sizes();
  const Purity purity(module);
  const auto is_routine = [&](uint32_t id) {
    return id >= first_own_id && sizes.at(id) >= kSmallestRoutine &&
           purity.IsPure(module.definition(id));
  };
  if (form == Form::kLoop && compact::Compact(module, graph, entry_point, is_routine, target))
    return true;
  // NVIDIA's driver honours this, and the others lose nothing by it.
  for (const auto& [id, copies] : graph.Copies(root)) {
    if (!is_routine(id) || sizes.at(id) < kSmallestKeptFunction || copies == 1) continue;
    module.definition(id).SetInOperand(
        0, {static_cast<uint32_t>(spv::FunctionControlMask::DontInline)});
  }
  return false;
}

}  // namespace

bool WillBeLarge(const Module& module, const Target& target) {
  const double size_of_call = target.is_webgpu ? 500 : 350;
  const auto weight = [&](const Instruction& instruction) {
    return 1 + size_of_call * CallsFor(module, instruction, target);
  };
  const CallGraph graph(module);
  return std::ranges::any_of(module.entry_points(), [&](const Instruction* entry_point) {
    const Form form =
        ChooseForm(module, graph, WordOf(*entry_point, 1), weight, target, module.id_bound());
    return form == Form::kLoop || (form == Form::kCalls && target.has_doubles);
  });
}

bool LimitInlining(spvtools::opt::IRContext& context, const Target& target, uint32_t first_own_id) {
  std::optional<Module> module(std::in_place, context);
  bool has_moved = false;
  for (Instruction* entry_point : module->entry_points()) {
    const uint32_t bound = module->id_bound();
    has_moved |= Limit(*module, *entry_point, target, first_own_id);
    if (module->id_bound() == bound) continue;
    module->RenumberNewIds();
    module.emplace(context);
  }
  return has_moved;
}

}  // namespace spirv_fix_f64
