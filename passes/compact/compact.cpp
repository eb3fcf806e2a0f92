#include "passes/compact/compact.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "ir/unused.h"
#include "passes/compact/interpreter.h"
#include "passes/compact/translate.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

// In instructions after inlining: sums, differences and products.
constexpr double kLargestLightRoutine = 400;
constexpr size_t kMostLightRoutines = 3;
constexpr double kMostStates = 300;
constexpr double kShortestQueue = 8;
constexpr double kLongestQueue = 32;
// Of the kernel's own code. No driver builds more, and its copies would use up the ids.
constexpr double kLargestKernel = 1'000'000;

// The other stages, and interlocks, have instructions that may stand only once or in one place.
bool CanLoop(const Module& module, const Instruction& entry_point) {
  using enum spv::Capability;
  const auto stage = spv::ExecutionModel(WordOf(entry_point, 0));
  return (stage == spv::ExecutionModel::GLCompute || stage == spv::ExecutionModel::Vertex ||
          stage == spv::ExecutionModel::Fragment) &&
         !module.Has(FragmentShaderPixelInterlockEXT) &&
         !module.Has(FragmentShaderSampleInterlockEXT) &&
         !module.Has(FragmentShaderShadingRateInterlockEXT) &&
         module.Preamble({OpDecorationGroup}).empty();
}

// It has no routines if they would save little.
Program Plan(const Module& module, const CallGraph& graph, uint32_t root,
             const Functions& can_be_routine) {
  const Totals sizes = graph.Sizes();
  const Totals copies = graph.Copies(root, can_be_routine);
  Ids routines;
  double calls = 0;
  double saving = 0;
  for (const auto& [id, count] : copies) {
    if (!can_be_routine(id) || count == 1) continue;
    routines.push_back(id);
    calls += count;
    saving += (count - 1) * sizes.at(id);
  }
  if (saving < sizes.at(root) / 2 || sizes.at(root) - saving + calls > kLargestKernel) return {};

  const auto is_heavy = [&](uint32_t id) { return sizes.at(id) > kLargestLightRoutine; };
  std::ranges::sort(routines, {},
                    [&](uint32_t id) { return std::tuple(is_heavy(id), -copies.at(id), id); });
  Program program;
  for (const uint32_t id : routines) {
    const Ids types = OperandsOf(module.definition(WordOf(module.definition(id), 1)));
    program.routines.push_back({id, {types.begin() + 1, types.end()}, types[0]});
    if (!is_heavy(id) && program.light_routines < kMostLightRoutines) ++program.light_routines;
  }
  // A state's calls are a queue in registers, which moves up after each, so a short one is faster.
  // But drivers on a CPU take quadratic time beyond some hundreds of states.
  program.most_calls_of_state =
      static_cast<size_t>(std::clamp(calls / kMostStates, kShortestQueue, kLongestQueue));
  return program;
}

void CopyAnnotations(Module& module, const Program& program) {
  for (const auto& [copy, original] : program.annotated_copies) {
    for (const Instruction* annotation : Instructions(module.annotations(original))) {
      Operands operands(annotation->begin(), annotation->end());
      operands[0].words[0] = copy;
      module.Annotate(annotation->opcode(), operands);
    }
  }
  for (const uint32_t variable : program.pointer_variables) {
    module.Decorate(variable, spv::Decoration::AliasedPointer);
  }
}

// In a function of their own, which takes their names and decorations with it.
void Discard(Module& module, const Instruction& head,
             std::vector<std::unique_ptr<BasicBlock>> blocks) {
  auto function = std::make_unique<Function>(
      module.Make(OpFunction, head.type_id(), {head.GetInOperand(0), head.GetInOperand(1)}));
  for (auto& block : blocks) function->AddBasicBlock(std::move(block));
  function->SetFunctionEnd(module.Make(OpFunctionEnd, 0, {}));
  module.Remove(function->DefInst());
  module.AddFunction(std::move(function));
  module.ApplyEdits();
}

// Reflection may follow a function, and would go with it.
bool HasTrailer(const Function& function) {
  const Instruction* last = nullptr;
  function.ForEachInst([&](const Instruction* instruction) { last = instruction; }, false, true);
  return last->opcode() != OpFunctionEnd;
}

}  // namespace

bool Compact(Module& module, const CallGraph& graph, Instruction& entry_point,
             const Functions& can_be_routine, const Target& target) {
  if (!CanLoop(module, entry_point)) return false;
  const uint32_t root = WordOf(entry_point, 1);
  Program program = Plan(module, graph, root, can_be_routine);
  if (program.routines.empty()) return false;
  program.needs_uniform_barriers = target.is_webgpu;

  const uint32_t first_new_id = module.id_bound();
  Leaves leaves(module);
  Builder builder(module);
  try {
    Translate(module, graph, leaves, root, program);
    WriteInterpreter(module, leaves, program, builder);
  } catch (const CannotCompact&) {
    return false;
  } catch (const std::out_of_range&) {
    // Only a module that was not validated gets here.
    return false;
  }
  CopyAnnotations(module, program);
  if (program.shared_variable != 0 && module.version() >= SPV_SPIRV_VERSION_WORD(1, 4)) {
    entry_point.AddOperand({SPV_OPERAND_TYPE_ID, {program.shared_variable}});
  }
  Discard(module, module.definition(root), builder.Install(*graph.Find(root)));
  const Totals copies = graph.Copies(root);
  RemoveUnused(module, [&](const Instruction& instruction) {
    const uint32_t id = instruction.result_id();
    if (instruction.opcode() != OpFunction) {
      return id >= first_new_id && instruction.opcode() == OpCompositeExtract;
    }
    return id != root && copies.contains(id) && !module.Has(spv::Capability::Linkage) &&
           !HasTrailer(*graph.Find(id));
  });
  return true;
}

}  // namespace spirv_fix_f64::compact
