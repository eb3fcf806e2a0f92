#include "passes/emulate/interface.h"

#include <string>

namespace spirv_fix_f64::emulate {
namespace {

using spv::Decoration;
using spv::StorageClass;

bool HasInterpolatedNumbers(const EmulatedModule& module, uint32_t type) {
  if (!module.subject().IsIn(type)) return false;
  type = module.WithoutArrays(type);
  if (module.type(type).opcode != OpTypeStruct) return true;
  for (uint32_t i = 0; i < module.definition(type).NumInOperands(); ++i) {
    if (module.FindDecoration(type, Decoration::Flat, i) == nullptr &&
        module.subject().IsIn(module.PartType(type, i))) {
      return true;
    }
  }
  return false;
}

// Only spirv-val's Vulkan rules check these, and SPIRV-Cross crashes on modules that break them.
void CheckDecorations(EmulatedModule& module) {
  for (const Instruction* annotation : module.decorations()) {
    const auto decoration = DecorationOf(*annotation);
    if (decoration != Decoration::Component && decoration != Decoration::BuiltIn) continue;
    const uint32_t type = module.WithoutArrays(module.TypeDescribedBy(*annotation));
    if (!module.subject().IsIn(type)) continue;
    const std::string target = module.Describe(WordOf(*annotation, 0));
    if (decoration == Decoration::BuiltIn) {
      module.Refuse("built-in variable " + target,
                    "no built-in holds " + module.subject().plural());
    }
    const uint32_t component = WordOf(*annotation, annotation->NumInOperands() - 1);
    if (component != 0 && (component != 2 || !module.type(type).is_scalar())) {
      module.Refuse(
          "Component " + std::to_string(component) + " of " + target,
          module.subject().singular() + " starts at component 0 or 2, and a vector of them at 0");
    }
  }
}

void CheckFragmentVariable(EmulatedModule& module, const Instruction& variable,
                           const Type& pointer) {
  const uint32_t id = variable.result_id();
  if (pointer.storage == StorageClass::Output) {
    module.Refuse("fragment output " + module.Describe(id),
                  "no attachment can hold emulated " + module.subject().plural());
  } else if (module.FindDecoration(id, Decoration::Flat) == nullptr &&
             module.FindDecoration(id, Decoration::PerVertexKHR) == nullptr &&
             module.FindDecoration(id, Decoration::ExplicitInterpAMD) == nullptr &&
             HasInterpolatedNumbers(module, pointer.element)) {
    module.Refuse("fragment input " + module.Describe(id),
                  module.subject().plural() + " cannot be interpolated; decorate it Flat");
  }
}

}  // namespace

void AssignInterfaceLayouts(EmulatedModule& module, Memory& memory) {
  CheckDecorations(module);
  std::set<uint32_t> vertex_inputs;
  for (const Instruction* entry_point : module.entry_points()) {
    const auto stage = static_cast<spv::ExecutionModel>(WordOf(*entry_point, 0));
    for (uint32_t i = 3; i < entry_point->NumInOperands(); ++i) {
      const Instruction& variable = module.definition(WordOf(*entry_point, i));
      const Type& pointer = module.type(variable.type_id());
      if ((pointer.storage != StorageClass::Input && pointer.storage != StorageClass::Output) ||
          !module.subject().IsIn(pointer.element)) {
        continue;
      }
      if (stage == spv::ExecutionModel::Fragment) {
        CheckFragmentVariable(module, variable, pointer);
      } else if (stage == spv::ExecutionModel::Vertex && pointer.storage == StorageClass::Input) {
        vertex_inputs.insert(variable.result_id());
      }
    }
  }

  for (const uint32_t id : vertex_inputs) {
    memory.Assign(module.definition(id), Layout::kVertexInput);
    module.TellHost(
        "vertex input " + module.Describe(id) + " at location " +
        std::to_string(module.DecorationValue(id, Decoration::Location)) +
        " now reads words: describe each location that it takes as an attribute of its own, 16 "
        "bytes after the one before, with VK_FORMAT_R32G32B32A32_UINT for two " +
        module.subject().plural() + " or VK_FORMAT_R32G32_UINT for one");
  }
  for (Instruction* global : module.globals()) {
    if (global->opcode() == OpVariable) memory.AssignIfUniformBlock(*global);
  }
}

}  // namespace spirv_fix_f64::emulate
