#include "driver/msl_prepare.h"

#include <stdexcept>
#include <string>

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
  HoistConstantTables(*context);

  std::vector<uint32_t> words;
  context->module()->ToBinary(&words, /*skip_nop=*/true);
  return words;
}

}  // namespace spirv_fix_f64
