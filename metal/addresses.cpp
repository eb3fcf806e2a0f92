#include "metal/addresses.h"

#include <algorithm>
#include <set>

#include "ir/code.h"
#include "ir/uses.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr auto kAddress = spv::StorageClass::PhysicalStorageBuffer;

// How many of the first operands are pointers that the instruction goes through.
uint32_t DereferencedCount(const Instruction& instruction) {
  return FirstIndexOf(instruction) != 0 ? 1 : PointerCount(instruction);
}

bool EntersPointee(const Instruction& instruction) {
  return FirstIndexOf(instruction) != 0 && instruction.NumInOperands() > FirstIndexOf(instruction);
}

// Whether the pointer is only ever a step on the way to a load or a store.
bool IsOnlyDereferenced(const Instruction& pointer, const Uses& uses) {
  return std::ranges::all_of(uses.Of(pointer.result_id()), [&](const Instruction* user) {
    if (user->opcode() == OpStore) return WordOf(*user, 1) != pointer.result_id();
    return PointerCount(*user) != 0 || (IsAccessChain(*user) && EntersPointee(*user));
  });
}

// A chain that ends at an array within something else gets a pointer type that stays as it is.
void RetypeChains(Module& module, const std::set<uint32_t>& addresses) {
  const Uses uses(module);
  const auto ends_at_array = [&](const Instruction& chain) {
    return EntersPointee(chain) && addresses.contains(chain.type_id());
  };
  for (const Site& site : FindSites(module, ends_at_array)) {
    Instruction& chain = *site.instruction;
    const uint32_t plain = module.PointerType(kAddress, module.type(chain.type_id()).element);
    if (IsOnlyDereferenced(chain, uses)) {
      chain.SetResultType(plain);
      continue;
    }
    const uint32_t inner = Code(module, site).Add(chain.opcode(), plain, OperandsOf(chain));
    chain.SetOpcode(OpBitcast);
    chain.SetInOperands(IdOperands({inner}));
  }
}

void EnterHolders(Module& module, const std::set<uint32_t>& addresses) {
  const auto is_access = [](const Instruction& other) { return DereferencedCount(other) != 0; };
  for (const Site& site : FindSites(module, is_access)) {
    Instruction& access = *site.instruction;
    for (uint32_t i = 0; i < DereferencedCount(access); ++i) {
      const uint32_t pointer = WordOf(access, i);
      if (!addresses.contains(module.TypeIdOf(pointer))) continue;
      if (EntersPointee(access)) {
        Ids operands = OperandsOf(access);
        operands.insert(operands.begin() + FirstIndexOf(access), module.WordConstant(0));
        access.SetInOperands(IdOperands(operands));
      } else if (FirstIndexOf(access) == 0) {
        const Path array = {pointer, {module.WordConstant(0)}};
        access.SetInOperand(i, {Code(module, site).Address(array, module.TypeOf(pointer).element)});
      }
    }
  }
}

}  // namespace

void CastSteppedAddresses(Module& module) {
  const auto steps_from_reference = [&](const Instruction& chain) {
    if (FirstIndexOf(chain) != 2) return false;
    const Instruction& base = module.definition(WordOf(chain, 0));
    return module.type(base.type_id()).storage == kAddress &&
           (base.opcode() == OpFunctionParameter || FirstIndexOf(base) != 0);
  };
  for (const Site& site : FindSites(module, steps_from_reference)) {
    const uint32_t base = WordOf(*site.instruction, 0);
    site.instruction->SetInOperand(
        0, {Code(module, site).Add(OpBitcast, module.TypeIdOf(base), {base})});
  }
}

void WrapAddressedArrays(Module& module) {
  std::set<uint32_t> addresses;
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    // A matrix of floats would lose its layout, which only a struct's member can give it.
    if (type.storage == kAddress && module.type(type.element).is_array() &&
        !module.type(module.WithoutArrays(type.element)).is_matrix()) {
      addresses.insert(global->result_id());
    }
  }
  if (addresses.empty()) return;
  RetypeChains(module, addresses);
  EnterHolders(module, addresses);
  for (const uint32_t address : addresses) {
    Instruction& declaration = module.definition(address);
    const uint32_t holder = module.NewId();
    declaration.InsertBefore(
        module.Make(OpTypeStruct, 0, holder, IdOperands({WordOf(declaration, 1)})));
    module.Decorate(holder, spv::Decoration::Offset, 0, 0);
    declaration.SetInOperand(1, {holder});
  }
}

}  // namespace spirv_fix_f64
