#include "metal/memory_order.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "ir/uses.h"
#include "metal/buffer_values.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using enum spv::MemorySemanticsMask;
using Semantics = spv::MemorySemanticsMask;

constexpr Semantics kAcquires = Acquire | AcquireRelease | SequentiallyConsistent;
constexpr Semantics kReleases = Release | AcquireRelease | SequentiallyConsistent;
constexpr Semantics kBuffers = UniformMemory | CrossWorkgroupMemory;

constexpr const char* kNeedsFences = "; Metal can do that from version 3.2: use --msl-version 3.2";

bool IsBarrier(const Instruction& instruction) {
  return instruction.opcode() == OpMemoryBarrier || instruction.opcode() == OpControlBarrier;
}

bool IsAtomic(const Instruction& instruction) { return spvOpcodeIsAtomicOp(instruction.opcode()); }

// The operand that holds the memory scope. The semantics follow it.
uint32_t ScopeOperand(const Instruction& instruction) {
  return instruction.opcode() == OpMemoryBarrier ? 0 : 1;
}

bool Has(Semantics semantics, Semantics any) { return (semantics & any) != MaskNone; }

bool SaysCoherent(const Instruction* annotation) {
  return DecorationOf(*annotation) == spv::Decoration::Coherent ||
         DecorationOf(*annotation) == spv::Decoration::Volatile;
}

// The kinds of memory in which plain writes can reach another workgroup. Under the Vulkan memory
// model that takes no decoration.
Semantics CoherentlyWritten(const Module& module) {
  const bool is_all_coherent = module.Has(spv::Capability::VulkanMemoryModel);
  if (!is_all_coherent && std::ranges::none_of(module.decorations(), SaysCoherent)) return MaskNone;
  const auto may_be_coherent = [&](uint32_t pointer) {
    const uint32_t root = PathOf(module, pointer).root;
    const uint32_t block = module.WithoutArrays(module.TypeOf(root).element);
    return is_all_coherent || !IsVariable(module.definition(root)) ||
           std::ranges::any_of(module.annotations(root), SaysCoherent) ||
           std::ranges::any_of(module.annotations(block), SaysCoherent);
  };
  Semantics written = MaskNone;
  for (const Instruction* write : module.instructions()) {
    if (write->opcode() == OpImageWrite) {
      const Instruction& image = module.definition(WordOf(*write, 0));
      if (image.opcode() != OpLoad || may_be_coherent(WordOf(image, 0))) {
        written = written | ImageMemory;
      }
    } else if (write->opcode() == OpStore || write->opcode() == OpCopyMemory) {
      const uint32_t target = WordOf(*write, 0);
      if (PointsIntoBuffer(module.TypeOf(target)) && may_be_coherent(target)) {
        written = written | kBuffers;
      }
    }
  }
  return written;
}

class Orderer {
 public:
  Orderer(Module& module, bool has_fences)
      : module_(module),
        has_fences_(has_fences),
        barriers_(FindSites(module, IsBarrier)),
        published_(CoherentlyWritten(module)) {
    const Uses uses(module);
    for (const auto& [function, atomic] : FindSites(module, IsAtomic)) {
      if (!atomic->HasResultId() || uses.Of(atomic->result_id()).empty()) continue;
      reads_atomics_ = true;
      reads_device_atomics_ |= MemoryOf(*atomic) != WorkgroupMemory;
    }
  }

  bool Run() {
    for (const Site& barrier : barriers_) {
      if (barrier.instruction->opcode() == OpControlBarrier) KeepControlBarrier(barrier);
    }
    for (const Site& barrier : barriers_) {
      if (barrier.instruction->opcode() == OpMemoryBarrier) KeepMemoryBarrier(barrier);
    }
    for (const Site& atomic : FindSites(module_, IsAtomic)) KeepAtomic(atomic);
    module_.ApplyEdits();
    return needs_coherence_;
  }

 private:
  uint32_t ValueOf(const Instruction& instruction, uint32_t operand) const {
    if (const auto value = module_.ConstantValue(WordOf(instruction, operand))) return *value;
    throw std::runtime_error("the scope and semantics of " + module_.NameOf(instruction) +
                             " must be constants that cannot be specialized");
  }
  spv::Scope ScopeOf(const Instruction& instruction) const {
    return spv::Scope(ValueOf(instruction, ScopeOperand(instruction)));
  }
  Semantics SemanticsOf(const Instruction& instruction) const {
    return Semantics(ValueOf(instruction, ScopeOperand(instruction) + 1));
  }
  uint32_t Constant(Semantics semantics) {
    return module_.WordConstant(static_cast<uint32_t>(semantics));
  }

  bool SpansWorkgroups(const Instruction& instruction) const {
    const spv::Scope scope = ScopeOf(instruction);
    return scope < spv::Scope::Workgroup || scope == spv::Scope::QueueFamily;
  }
  bool WaitsForWorkgroup(const Instruction& instruction) const {
    return instruction.opcode() == OpControlBarrier &&
           spv::Scope(ValueOf(instruction, 0)) == spv::Scope::Workgroup;
  }

  Semantics MemoryOf(const Instruction& atomic) const {
    const spv::StorageClass storage = module_.TypeOf(WordOf(atomic, 0)).storage;
    if (storage == spv::StorageClass::Image) return ImageMemory;
    return PointsIntoBuffer(module_.TypeOf(WordOf(atomic, 0))) ? UniformMemory : WorkgroupMemory;
  }

  [[noreturn]] void Refuse(const Site& site, const std::string& reason) const {
    const Instruction& instruction = *site.instruction;
    throw std::runtime_error(module_.NameOf(instruction) + " in function " +
                             module_.Describe(site.function->result_id()) + " " + reason);
  }

  void OrderAcrossWorkgroups(const Site& site, Semantics semantics) {
    const std::string action = "orders memory between workgroups";
    if (Has(semantics & published_, ImageMemory)) {
      Refuse(site, action + ", which SPIRV-Cross cannot do for images; pass the data in a buffer");
    }
    if (module_.HasStage(spv::ExecutionModel::TessellationControl)) {
      Refuse(site, action + ", which is not supported in tessellation control; use another stage");
    }
    if (!has_fences_) Refuse(site, action + kNeedsFences);
    needs_coherence_ = true;
  }

  // A barrier reaches another workgroup only by way of an atomic that one of them reads.
  bool Publishes(const Instruction& barrier) const {
    return reads_device_atomics_ && SpansWorkgroups(barrier) &&
           Has(SemanticsOf(barrier), published_);
  }

  void AddFence(const Site& site, Instruction* before, Semantics semantics) {
    const uint32_t scope = WordOf(*site.instruction, ScopeOperand(*site.instruction));
    Code(module_, {site.function, before})
        .Add(OpMemoryBarrier, 0,
             {scope, Constant((semantics & ~(kAcquires | kReleases)) | AcquireRelease)});
  }

  // A release is a fence before the relaxed instruction, and an acquire is one after it.
  void Surround(const Site& site, Semantics semantics) {
    if (Has(semantics, kReleases)) AddFence(site, site.instruction, semantics);
    if (Has(semantics, kAcquires)) AddFence(site, site.instruction->NextNode(), semantics);
  }

  void KeepAtomic(const Site& site) {
    const Instruction& atomic = *site.instruction;
    const Semantics semantics = SemanticsOf(atomic) | MemoryOf(atomic);
    if (!Has(semantics, kAcquires | kReleases) || ScopeOf(atomic) == spv::Scope::Invocation) return;
    if (!has_fences_) {
      Refuse(site, std::string("acquires or releases memory") + kNeedsFences + ", or relax it");
    }
    if (SpansWorkgroups(atomic) && Has(semantics, kBuffers | ImageMemory)) {
      OrderAcrossWorkgroups(site, semantics);
    }
    Surround(site, semantics);
  }

  void KeepControlBarrier(const Site& site) {
    if (!Publishes(*site.instruction)) return;
    OrderAcrossWorkgroups(site, SemanticsOf(*site.instruction));
    Surround(site, SemanticsOf(*site.instruction));
  }

  // The control barrier that only other barriers and line numbers keep from `fence`, or null.
  Instruction* NeighbourOf(Instruction& fence) const {
    for (const bool forwards : {true, false}) {
      Instruction* other = &fence;
      while (other != nullptr && (other->opcode() == OpMemoryBarrier || other->IsLineInst())) {
        other = forwards ? other->NextNode() : other->PreviousNode();
      }
      if (other != nullptr && other->opcode() == OpControlBarrier) return other;
    }
    return nullptr;
  }

  // SPIRV-Cross writes a barrier in place of a fence, which all threads must then reach.
  bool AllThreadsReach(const Site& site) const {
    using enum spv::ExecutionModel;
    if (!module_.HasStage(GLCompute) && !module_.HasStage(TaskEXT) && !module_.HasStage(MeshEXT)) {
      return false;
    }
    const bool is_entry = site.function->result_id() == WordOf(*module_.entry_points().front(), 1);
    for (BasicBlock& block : *site.function) {
      bool holds_site = false;
      bool is_reached = is_entry && &block == &*site.function->begin();
      for (const Instruction& instruction : block) {
        holds_site |= &instruction == site.instruction;
        is_reached |= WaitsForWorkgroup(instruction);
      }
      if (holds_site) return is_reached;
    }
    return false;
  }

  // A fence takes effect through a control barrier or through an atomic. The barriers take over the
  // first, so it stays only for the second.
  void KeepMemoryBarrier(const Site& site) {
    Instruction& fence = *site.instruction;
    const Semantics memory = SemanticsOf(fence) & ~(kAcquires | kReleases);
    Instruction* neighbour = NeighbourOf(fence);
    const bool is_merged = neighbour != nullptr && WaitsForWorkgroup(*neighbour);
    for (const auto& [function, barrier] : barriers_) {
      if (barrier->opcode() != OpControlBarrier || (is_merged && barrier != neighbour)) continue;
      barrier->SetInOperand(2, {Constant(SemanticsOf(*barrier) | memory)});
    }
    if (Publishes(fence)) return OrderAcrossWorkgroups(site, memory);
    if (!reads_atomics_ || neighbour != nullptr || ScopeOf(fence) == spv::Scope::Invocation) {
      return module_.Remove(fence);
    }
    if (has_fences_ || ScopeOf(fence) == spv::Scope::Subgroup || AllThreadsReach(site)) return;
    Refuse(site,
           std::string("orders memory around atomics, without a control barrier") + kNeedsFences);
  }

  Module& module_;
  const bool has_fences_;
  // Those of the input.
  const std::vector<Site> barriers_;
  const Semantics published_;
  // Whether the result of any atomic is used.
  bool reads_atomics_ = false;
  bool reads_device_atomics_ = false;
  bool needs_coherence_ = false;
};

}  // namespace

bool KeepMemoryOrder(Module& module, bool has_fences) { return Orderer(module, has_fences).Run(); }

}  // namespace spirv_fix_f64
