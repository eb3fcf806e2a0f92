#include "metal/prepare.h"

#include <stdexcept>
#include <string>

#include "ir/loaded_module.h"
#include "ir/module.h"
#include "metal/tables.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Empty for a stage that Metal lacks.
std::string_view MetalStage(const Instruction& entry_point) {
  using enum spv::ExecutionModel;
  switch (spv::ExecutionModel(WordOf(entry_point, 0))) {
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

std::string Name(const Instruction& entry_point) { return TextOf(entry_point, 2); }

std::string NameAndStage(const Instruction& entry_point) {
  const std::string_view stage = MetalStage(entry_point);
  return stage.empty() ? Name(entry_point) : Name(entry_point).append(":").append(stage);
}

void KeepOneEntryPoint(Module& module, std::string_view wanted) {
  Instructions matches;
  Instructions others;
  std::string choices;
  for (Instruction* candidate : module.entry_points()) {
    Instruction& entry_point = *candidate;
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
  for (Instruction* mode : module.modes()) {
    if (WordOf(*mode, 0) != WordOf(kept, 1)) others.push_back(mode);
  }
  for (Instruction* other : others) module.Remove(*other);
}

// SPIRV-Cross would print types that Metal lacks, or fail without saying why.
void RefuseNewerTypes(const Module& module) {
  if (module.Has(kCapabilityDescriptorHeapEXT)) {
    throw std::runtime_error("SPIRV-Cross cannot translate descriptor heaps; use descriptor sets");
  }
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    if (type.opcode == OpTypeUntypedPointerKHR) {
      throw std::runtime_error("SPIRV-Cross cannot translate untyped pointers; use typed ones");
    }
    if (type.is_long_vector()) {
      throw std::runtime_error(
          "Metal has no long vectors, and only those of doubles become arrays");
    }
    if (type.is_float && type.width < 16) {
      throw std::runtime_error("Metal has no " + std::to_string(type.width) + "-bit floats");
    }
  }
}

// SPIRV-Cross flattens a control point's struct and one level below. Past that it reads the wrong
// member, or crashes. An emulated dvec3 or dvec4 is a struct.
void RefuseNestedControlPoints(const Module& module) {
  if (!MetalStage(*module.entry_points().front()).starts_with("tes")) return;
  for (const Instruction* chain : module.instructions()) {
    if (!IsAccessChain(*chain)) continue;
    const uint32_t base = WordOf(*chain, 0);
    const Type& pointer = module.TypeOf(base);
    if (module.definition(base).opcode() != OpVariable ||
        pointer.storage != spv::StorageClass::Input ||
        module.FindDecoration(base, spv::Decoration::Patch) != nullptr ||
        module.type(pointer.element).opcode != OpTypeArray) {
      continue;
    }
    uint32_t type = module.type(pointer.element).element;
    int levels = module.type(type).opcode == OpTypeStruct ? -1 : 0;
    for (uint32_t i = 2; i < chain->NumInOperands() && !module.type(type).is_vector(); ++i) {
      if (++levels > 1) {
        throw std::runtime_error(
            "a control point input nests arrays, structs or matrices too deeply for SPIRV-Cross "
            "(an emulated dvec3 or dvec4 is a struct); pass its parts as inputs of their own");
      }
      type = module.PartType(type, module.ConstantValue(WordOf(*chain, i)).value_or(0));
    }
  }
}

}  // namespace

std::vector<uint32_t> PrepareForMsl(std::span<const uint32_t> words, std::string_view entry) {
  LoadedModule loaded(words);
  Module module(loaded.context());
  KeepOneEntryPoint(module, entry);
  // Metal has no debugPrintfEXT, and SPIRV-Cross would paste its format into the source unescaped.
  module.RemoveNonSemantic();
  RefuseNewerTypes(module);
  RefuseNestedControlPoints(module);
  HoistConstantTables(module);
  return loaded.Write();
}

}  // namespace spirv_fix_f64
