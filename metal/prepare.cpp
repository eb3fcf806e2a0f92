#include "metal/prepare.h"

#include <set>
#include <stdexcept>
#include <string>

#include "ir/call_results.h"
#include "ir/code.h"
#include "ir/decoration_groups.h"
#include "ir/loaded_module.h"
#include "ir/module.h"
#include "ir/unused.h"
#include "metal/addresses.h"
#include "metal/array_lengths.h"
#include "metal/buffer_values.h"
#include "metal/built_in_inputs.h"
#include "metal/elements.h"
#include "metal/memory_order.h"
#include "metal/mesh_outputs.h"
#include "metal/stage_variables.h"
#include "metal/steps.h"
#include "metal/strides.h"
#include "metal/tables.h"
#include "metal/workgroup.h"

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

void RefuseCopiesOfResources(const Module& module) {
  for (const Instruction* copy : module.instructions()) {
    if (PointerCount(*copy) == 0 || copy->opcode() == OpLoad) continue;
    const uint32_t type = module.TypeOf(WordOf(*copy, 0)).element;
    if (module.type(type).is_array() && module.type(module.WithoutArrays(type)).is_opaque) {
      throw std::runtime_error(
          "SPIRV-Cross cannot copy an array of images or samplers, which Vulkan forbids too; add "
          "--legalize-hlsl");
    }
  }
}

std::string UnusualTypes(const Module& module) {
  constexpr spv::Op kUsual[] = {OpTypeImage, OpTypeSampler, OpTypeSampledImage, OpTypeRayQueryKHR,
                                OpTypeAccelerationStructureKHR};
  std::set<spv::Op> seen(std::begin(kUsual), std::end(kUsual));
  std::string names;
  for (const Instruction* global : module.globals()) {
    if (module.type(global->result_id()).is_opaque && seen.insert(global->opcode()).second) {
      names.append(names.empty() ? "" : ", ").append(module.NameOf(*global));
    }
  }
  return names;
}

// What only other entry points need must not get this one refused, or be printed.
void RemoveLeftovers(Module& module) {
  RemoveUnused(module, [&](const Instruction& instruction) {
    return instruction.opcode() == OpFunction || instruction.opcode() == OpConstantNull ||
           instruction.opcode() == OpSpecConstantOp ||
           module.type(instruction.result_id()).opcode != OpNop;
  });
}

}  // namespace

PreparedModule PrepareForMsl(std::span<const uint32_t> words, std::string_view entry,
                             bool has_fences) {
  LoadedModule loaded(words);
  PreparedModule prepared;
  // A Module remembers types as it first saw them, so a step that changes them needs its own.
  const auto step = [&](const auto& edit) {
    Module module(loaded.context());
    edit(module);
  };
  FlattenDecorationGroups(loaded.context());
  step([&](Module& module) {
    KeepOneEntryPoint(module, entry);
    // Metal has no debugPrintfEXT, and SPIRV-Cross would paste its format into the source
    // unescaped.
    module.RemoveNonSemantic();
    RemoveLeftovers(module);
  });
  step([](Module& module) {
    RefuseNewerTypes(module);
    RefuseCopiesOfResources(module);
    ExposeArrayLengths(module);
    SplitBuiltInInputs(module);
    GatherMeshOutputs(module);
    DeclareSizeOfMeshWorkgroup(module);
    UnqualifyAddresses(module);
    PassAddressesInVariables(module);
  });
  step(WrapPointersInArrays);
  step([](Module& module) {
    StepByStrides(module);
    CastReferences(module);
    MakePointersVisible(module);
    WrapAddressedArrays(module);
  });
  step([&](Module& module) {
    RefuseOverlappingWorkgroupBlocks(module);
    prepared.unusual_types = UnusualTypes(module);
    prepared.needs_coherent_buffers = KeepMemoryOrder(module, has_fences);
    ZeroWorkgroupVariables(module);
    StoreInitialSampleMask(module);
    FlattenStageVariables(module);
    SplitCopies(module);
    SeparateValueTypes(module);
  });
  step(RemoveLeftovers);
  step([&](Module& module) { prepared.has_short_arrays = FitArraysToStrides(module); });
  step(HoistConstantTables);
  step(KeepCallsInPlace);
  prepared.words = loaded.Write();
  return prepared;
}

std::string NameOfOpcode(uint32_t opcode) { return OpcodeName(spv::Op(opcode)); }

}  // namespace spirv_fix_f64
