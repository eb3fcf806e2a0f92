// WGSL has relaxed atomics, and barriers for the whole workgroup. naga prints any other fence as
// such a barrier, and one that names no memory as nothing.
#include <utility>

#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

using Semantics = spv::MemorySemanticsMask;

constexpr auto kOrder =
    static_cast<uint32_t>(Semantics::Acquire | Semantics::Release | Semantics::AcquireRelease |
                          Semantics::SequentiallyConsistent);
constexpr auto kMemory = static_cast<uint32_t>(Semantics::UniformMemory |
                                               Semantics::WorkgroupMemory | Semantics::ImageMemory);

uint32_t ValueAt(const Module& module, const Instruction& instruction, uint32_t index) {
  const auto value = module.ConstantValue(WordOf(instruction, index));
  if (!value) Refuse("an " + module.NameOf(instruction) + " whose scope or order is not constant");
  return *value;
}

void SetValue(Module& module, Instruction& instruction, uint32_t index, auto value) {
  instruction.SetInOperand(index, {module.WordConstant(static_cast<uint32_t>(value))});
}

void RelaxAtomic(Module& module, Instruction& atomic) {
  const uint32_t semantics = ValueAt(module, atomic, 2);
  if ((semantics & kOrder) != 0 && (semantics & kMemory) != 0) {
    Refuse("an " + module.NameOf(atomic) + " that orders memory", "its atomics are relaxed");
  }
  const bool is_in_workgroup =
      module.TypeOf(WordOf(atomic, 0)).storage == spv::StorageClass::Workgroup;
  SetValue(module, atomic, 1, is_in_workgroup ? spv::Scope::Workgroup : spv::Scope::Device);
  SetValue(module, atomic, 2, 0);
  if (atomic.opcode() == OpAtomicCompareExchange) SetValue(module, atomic, 3, 0);
}

// Fences and barriers in a row become one barrier.
void Merge(Module& module, const Instructions& row, bool has_images) {
  Instruction* kept = nullptr;
  uint32_t memory = 0;
  for (Instruction* barrier : row) {
    memory |= ValueAt(module, *barrier, barrier->NumInOperands() - 1) & kMemory;
    if (barrier->opcode() == OpMemoryBarrier) continue;
    if (spv::Scope(ValueAt(module, *barrier, 0)) != spv::Scope::Workgroup) {
      Refuse("an OpControlBarrier for a subgroup");
    }
    kept = barrier;
  }
  if (kept == nullptr) Refuse("an OpMemoryBarrier with no OpControlBarrier beside it");
  for (Instruction* barrier : row) {
    if (barrier != kept) module.Remove(*barrier);
  }
  // Not every browser has a barrier for images.
  if (!has_images) memory &= ~static_cast<uint32_t>(Semantics::ImageMemory);
  if (memory == 0) memory = static_cast<uint32_t>(Semantics::WorkgroupMemory);
  SetValue(module, *kept, 1, spv::Scope::Workgroup);
  SetValue(module, *kept, 2, Semantics(memory) | Semantics::AcquireRelease);
}

}  // namespace

void SimplifySynchronization(Module& module) {
  Instructions row;
  bool has_images = false;
  for (Instruction* instruction : module.instructions()) {
    const spv::Op opcode = instruction->opcode();
    has_images |= opcode == OpTypeImage;
    if (opcode == OpControlBarrier || opcode == OpMemoryBarrier) {
      row.push_back(instruction);
      continue;
    }
    if (!row.empty()) Merge(module, std::exchange(row, {}), has_images);
    if (spvOpcodeIsAtomicOp(opcode)) RelaxAtomic(module, *instruction);
    // Alignments, and the availability of Vulkan's memory model, which barriers imply here.
    const uint32_t operands = opcode == OpLoad ? 1 : 2;
    while ((opcode == OpLoad || opcode == OpStore) && instruction->NumInOperands() > operands) {
      instruction->RemoveInOperand(operands);
    }
  }
}

}  // namespace spirv_fix_f64::webgpu
