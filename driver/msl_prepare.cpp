#include "driver/msl_prepare.h"

#include <stdexcept>
#include <string>

#include "driver/debug_scopes.h"
#include "driver/msl_tables.h"
#include "source/opt/build_module.h"
#include "source/opt/ir_context.h"
#include "source/opt/strip_nonsemantic_info_pass.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using spvtools::opt::IRContext;

// Empty for a stage that Metal lacks.
std::string_view MetalStage(const Instruction& entry_point) {
  using enum spv::ExecutionModel;
  switch (spv::ExecutionModel(entry_point.GetSingleWordInOperand(0))) {
    case GLCompute:
      return "comp";
    case Vertex:
      return "vert";
    case Fragment:
      return "frag";
    case TessellationControl:
      return "tesc";
    case TessellationEvaluation:
      return "tese";
    case TaskEXT:
      return "task";
    case MeshEXT:
      return "mesh";
    default:
      return "";
  }
}

std::string Name(const Instruction& entry_point) { return entry_point.GetInOperand(2).AsString(); }

std::string NameAndStage(const Instruction& entry_point) {
  const std::string_view stage = MetalStage(entry_point);
  return stage.empty() ? Name(entry_point) : Name(entry_point).append(":").append(stage);
}

void KeepOneEntryPoint(IRContext& context, std::string_view wanted) {
  std::vector<Instruction*> matches;
  std::vector<Instruction*> others;
  std::string choices;
  for (Instruction& entry_point : context.module()->entry_points()) {
    const bool is_match =
        wanted.empty() || wanted == Name(entry_point) || wanted == NameAndStage(entry_point);
    (is_match ? matches : others).push_back(&entry_point);
    choices.append(choices.empty() ? "" : ", ").append(NameAndStage(entry_point));
  }
  if (choices.empty()) throw std::runtime_error("the module has no entry point");
  if (matches.empty()) {
    throw std::runtime_error("no entry point is named '" + std::string(wanted) +
                             "'; the module has " + choices);
  }
  if (matches.size() > 1) {
    throw std::runtime_error("the module has several entry points; choose one with --entry: " +
                             choices);
  }
  const Instruction& kept = *matches.front();
  if (MetalStage(kept).empty()) {
    throw std::runtime_error("entry point '" + Name(kept) +
                             "' is of a stage that Metal lacks, such as geometry or ray tracing");
  }

  // SPIRV-Cross takes the target of any execution mode for an entry point.
  for (Instruction& mode : context.module()->execution_modes()) {
    if (mode.GetSingleWordInOperand(0) != kept.GetSingleWordInOperand(1)) others.push_back(&mode);
  }
  for (Instruction* other : others) context.KillInst(other);
}

// SPIRV-Cross flattens a control point's struct and one level below. Past that it reads the wrong
// member, or crashes. An emulated dvec3 or dvec4 is a struct.
void RefuseNestedControlPoints(IRContext& context) {
  using enum spv::Op;
  if (!MetalStage(*context.module()->entry_points().begin()).starts_with("tes")) return;
  const auto operand = [&](const Instruction* instruction, uint32_t index) {
    return context.get_def_use_mgr()->GetDef(instruction->GetSingleWordInOperand(index));
  };
  context.module()->ForEachInst([&](const Instruction* chain) {
    if (chain->opcode() != OpAccessChain && chain->opcode() != OpInBoundsAccessChain) return;
    const Instruction* variable = operand(chain, 0);
    if (variable->opcode() != OpVariable ||
        spv::StorageClass(variable->GetSingleWordInOperand(0)) != spv::StorageClass::Input ||
        context.get_decoration_mgr()->HasDecoration(variable->result_id(),
                                                    spv::Decoration::Patch)) {
      return;
    }
    const Instruction* type = operand(context.get_def_use_mgr()->GetDef(variable->type_id()), 1);
    if (type->opcode() != OpTypeArray) return;
    type = operand(type, 0);
    int levels = type->opcode() == OpTypeStruct ? -1 : 0;
    for (uint32_t i = 2; i < chain->NumInOperands() && type->opcode() != OpTypeVector; ++i) {
      if (++levels > 1) {
        throw std::runtime_error(
            "a control point input nests arrays, structs or matrices too deeply for SPIRV-Cross "
            "(an emulated dvec3 or dvec4 is a struct); pass its parts as inputs of their own");
      }
      const bool is_struct = type->opcode() == OpTypeStruct;
      type = operand(type, is_struct && operand(chain, i)->opcode() == OpConstant
                               ? operand(chain, i)->GetInOperand(0).words[0]
                               : 0);
    }
  });
}

}  // namespace

std::vector<uint32_t> PrepareForMsl(std::span<const uint32_t> module, std::string_view entry) {
  std::string error;
  const auto context = spvtools::BuildModule(
      SPV_ENV_UNIVERSAL_1_6,
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR) error = message;
      },
      module.data(), module.size());
  if (!context) throw std::runtime_error(error);

  KeepOneEntryPoint(*context, entry);
  // Metal has no debugPrintfEXT, and SPIRV-Cross would paste its format into the source unescaped.
  spvtools::opt::StripNonSemanticInfoPass().Run(context.get());
  ForgetDebugScopesPass().Run(context.get());
  RefuseNestedControlPoints(*context);
  HoistConstantTables(*context);

  std::vector<uint32_t> words;
  context->module()->ToBinary(&words, /*skip_nop=*/true);
  return words;
}

}  // namespace spirv_fix_f64
