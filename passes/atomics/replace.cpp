//   %old = OpAtomicFAddEXT %double %pointer %scope %semantics %x
//
// becomes
//
//   %old = OpFunctionCall %double %add_in_a_loop %x %index
#include "passes/atomics/replace.h"

#include <algorithm>
#include <map>
#include <set>

#include "ir/features.h"
#include "passes/atomics/helper_invocations.h"
#include "passes/atomics/integer_memory.h"
#include "passes/atomics/pointers.h"
#include "passes/atomics/update.h"

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using Feature = bool MemoryAtomics::*;
using Memory = MemoryAtomics DeviceAtomics::*;

constexpr Memory kMemories[] = {&DeviceAtomics::buffers, &DeviceAtomics::workgroup};

DeviceAtomics AtomicsOf(const Request& request, bool module_has_integers) {
  const Target& target = request.target;
  // To allow the integers is to say that the device may lack the others.
  const bool is_native = !target.may_use_int64_atomics;
  const MemoryAtomics guess = {!is_native || module_has_integers, is_native, is_native, is_native};
  DeviceAtomics device = request.options.atomics.value_or(DeviceAtomics{guess, guess});
  for (const Memory memory : kMemories) {
    MemoryAtomics& has = device.*memory;
    if (!target.has_doubles) has = {.integers = has.integers};
    has.integers &= target.has_int64;
  }
  return device;
}

// Null unless it is an atomic on doubles.
Feature FeatureOf(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  const Type& type = opcode == OpAtomicStore ? module.TypeOf(WordOf(instruction, 3))
                                             : module.type(instruction.type_id());
  if (!type.is_double()) return nullptr;
  switch (opcode) {
    case OpAtomicLoad:
    case OpAtomicStore:
    case OpAtomicExchange:
      return &MemoryAtomics::exchange;
    case OpAtomicFAddEXT:
      return &MemoryAtomics::add;
    case OpAtomicFMinEXT:
    case OpAtomicFMaxEXT:
      return &MemoryAtomics::min_max;
    default:
      return nullptr;
  }
}

spv::StorageClass StorageOf(const Module& module, const Instruction& atomic) {
  return module.TypeOf(WordOf(atomic, 0)).storage;
}

bool IsInWorkgroup(const Module& module, const Instruction& atomic) {
  return StorageOf(module, atomic) == spv::StorageClass::Workgroup;
}

Memory MemoryOf(const Module& module, const Instruction& atomic) {
  return IsInWorkgroup(module, atomic) ? &DeviceAtomics::workgroup : &DeviceAtomics::buffers;
}

void CheckSite(const Module& module, const Instruction& atomic, Cell cell) {
  using enum spv::StorageClass;
  const spv::StorageClass storage = StorageOf(module, atomic);
  if (storage != StorageBuffer && storage != Uniform && storage != PhysicalStorageBuffer &&
      storage != Workgroup) {
    Refuse(module, atomic, "its double is neither in a buffer nor in workgroup memory");
  }
  if (module.type(atomic.type_id()).size() != 1) Refuse(module, atomic, "it is on a vector");
  if (cell == Cell::kWords && IsReadOnly(module, WordOf(atomic, 0))) {
    Refuse(module, atomic,
           "it has to take a lock, but its memory is NonWritable; use a plain load, or make the "
           "buffer writable");
  }
}

// In the module's order.
std::vector<Site> ChooseSites(const Module& module, const DeviceAtomics& device) {
  Instructions all = module.instructions();
  std::erase_if(all, [&](const Instruction* one) { return FeatureOf(module, *one) == nullptr; });
  std::vector<Memory> lacking;
  for (const Instruction* atomic : all) {
    const Memory memory = MemoryOf(module, *atomic);
    if (!(device.*memory.*FeatureOf(module, *atomic))) lacking.push_back(memory);
  }
  std::vector<Site> sites;
  for (Instruction* atomic : all) {
    const Memory memory = MemoryOf(module, *atomic);
    if (std::ranges::find(lacking, memory) == lacking.end()) continue;
    sites.push_back({atomic, (device.*memory).integers ? Cell::kInteger : Cell::kWords});
    CheckSite(module, *atomic, sites.back().cell);
  }
  return sites;
}

// That driver gives up on a lock whose holder's thread is paused for some milliseconds.
void RefuseLocksOnLavapipe(const Module& module, const std::vector<Site>& sites) {
  for (const auto& [atomic, cell] : sites) {
    if (cell == Cell::kInteger || IsInWorkgroup(module, *atomic)) continue;
    Refuse(module, *atomic,
           "older lavapipes cannot wait for a lock in a buffer; add --allow-int64-atomics");
  }
}

// The same instruction serves on the integer.
void Reinterpret(Emitter& emitter, Instruction& atomic, uint32_t pointer) {
  Module& module = emitter.module();
  const uint32_t integer = module.ScalarType(Scalar::kLong);
  Ids operands = OperandsOf(atomic);
  operands[0] = pointer;
  if (operands.size() > 3) operands[3] = emitter.Emit(OpBitcast, integer, {operands[3]});
  if (atomic.opcode() == OpAtomicStore) return atomic.SetInOperands(IdOperands(operands));
  const uint32_t old = emitter.Execute(atomic.opcode(), integer, IdOperands(operands));
  atomic.SetOpcode(OpBitcast);
  atomic.SetInOperands(IdOperands({old}));
}

// The user's blocks are never split, so the loop stands in a function.
void CallLoop(Emitter& emitter, const Site& site, const Recipe& recipe, uint32_t is_helper,
              const Target& target) {
  using enum spv::MemorySemanticsMask;
  Module& module = emitter.module();
  Instruction& atomic = *site.atomic;
  const uint32_t double_type = module.ScalarType(Scalar::kDouble);
  Ids arguments = recipe.arguments();
  if (atomic.opcode() != OpAtomicLoad) arguments.push_back(WordOf(atomic, 3));
  Ids types;
  for (const uint32_t argument : arguments) types.push_back(module.TypeIdOf(argument));
  Ids key = {static_cast<uint32_t>(atomic.opcode()), WordOf(atomic, 1), WordOf(atomic, 2)};
  key.insert(key.end(), recipe.description().begin(), recipe.description().end());

  const uint32_t function = emitter.SharedFunction(
      emitter.FunctionKey(key), types, double_type, [&](const Ids& parameters) {
        return Ids{UpdateInLoop(
            {.opcode = atomic.opcode(),
             .cell = site.cell,
             .make_pointer = [&] { return recipe.Make(emitter, parameters); },
             .scope = WordOf(atomic, 1),
             .semantics = WordOf(atomic, 2),
             .own_memory = IsInWorkgroup(module, atomic) ? WorkgroupMemory : UniformMemory,
             .operand = atomic.opcode() == OpAtomicLoad ? 0 : parameters.back(),
             .is_helper = is_helper,
             .backs_off = !target.cuts_loops_short && !IsInWorkgroup(module, atomic)})};
      });
  arguments.insert(arguments.begin(), function);
  if (atomic.opcode() == OpAtomicStore) {
    emitter.Execute(OpFunctionCall, double_type, IdOperands(arguments));
    return module.Remove(atomic);
  }
  atomic.SetOpcode(OpFunctionCall);
  atomic.SetInOperands(IdOperands(arguments));
}

bool NeedsLoop(const Module& module, const Site& site) {
  return site.cell == Cell::kWords || FeatureOf(module, *site.atomic) != &MemoryAtomics::exchange;
}

void ReplaceSites(Module& module, const std::vector<Site>& sites, const Target& target) {
  Instructions loops;
  std::map<const Instruction*, Site> site_of;
  for (const Site& site : sites) {
    site_of.emplace(site.atomic, site);
    if (NeedsLoop(module, site)) loops.push_back(site.atomic);
  }
  const uint32_t is_helper = TrackHelperInvocations(module, loops, target);

  Emitter emitter(module);
  IntegerMemory memory(emitter, sites);
  const std::set<uint32_t> globals = GlobalIds(module);
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& instruction : block) {
        emitter.InsertBefore(block, instruction, [&] {
          const auto found = site_of.find(&instruction);
          if (found == site_of.end()) return memory.Rewrite(instruction);
          const Site& site = found->second;
          const uint32_t pointer = memory.PointerToCell(site);
          if (!NeedsLoop(module, site)) return Reinterpret(emitter, instruction, pointer);
          CallLoop(emitter, site, Recipe(module, globals, pointer), is_helper, target);
        });
      }
    }
  }
  module.ApplyEdits();
  emitter.Finish();
  memory.Finish();
}

// Returns whether there were any. A device that lacks one refuses the module, used or not.
bool RemoveUnusedCapabilities(Module& module, const DeviceAtomics& device) {
  std::set<spv::Capability> unused;
  const Instructions all = module.instructions();
  for (const auto& [capability, feature] :
       {std::pair(spv::Capability::AtomicFloat64AddEXT, &MemoryAtomics::add),
        std::pair(spv::Capability::AtomicFloat64MinMaxEXT, &MemoryAtomics::min_max)}) {
    if (!module.Has(capability) || (device.buffers.*feature && device.workgroup.*feature)) continue;
    const auto needs_it = [&, wanted = feature](const Instruction* instruction) {
      return FeatureOf(module, *instruction) == wanted;
    };
    if (std::ranges::none_of(all, needs_it)) unused.insert(capability);
  }
  if (unused.empty()) return false;
  RemoveCapabilities(module, unused);
  return true;
}

}  // namespace

bool LacksAny(const Request& request, const MemoryAtomics& used) {
  const DeviceAtomics device = AtomicsOf(request, /*module_has_integers=*/false);
  return std::ranges::any_of(kMemories, [&](Memory memory) {
    const MemoryAtomics& has = device.*memory;
    return (used.exchange && !has.exchange) || (used.add && !has.add) ||
           (used.min_max && !has.min_max);
  });
}

bool Replace(spvtools::opt::IRContext& context, const Request& request) {
  if (!LacksAny(request, {.exchange = true, .add = true, .min_max = true})) return false;
  Module module(context);
  if (module.Has(spv::Capability::Kernel)) return false;
  const DeviceAtomics device = AtomicsOf(request, module.Has(spv::Capability::Int64Atomics));
  const std::vector<Site> sites = ChooseSites(module, device);
  if (sites.empty()) return RemoveUnusedCapabilities(module, device);
  if (request.target.cuts_loops_short && !request.options.atomics)
    RefuseLocksOnLavapipe(module, sites);

  ReplaceSites(module, sites, request.target);
  RemoveUnusedCapabilities(module, device);
  const auto tell_host = [&](const char* rest) {
    const std::string note = std::string(kNote) + rest;
    if (context.consumer()) context.consumer()(SPV_MSG_WARNING, "", {}, note.c_str());
  };
  if (std::ranges::count(sites, Cell::kInteger, &Site::cell) != 0) {
    module.AddCapability(spv::Capability::Int64);
    module.AddCapability(spv::Capability::Int64Atomics);
    tell_host(
        "use 64-bit integer atomics: enable shaderInt64, and "
        "shaderBufferInt64Atomics or shaderSharedInt64Atomics for the memory that they are in");
  }
  if (std::ranges::count(sites, Cell::kWords, &Site::cell) != 0) {
    tell_host("lock the double's high word, so a plain load that races with one may see a NaN");
  }
  module.RenumberNewIds();
  return true;
}

}  // namespace spirv_fix_f64::atomics
