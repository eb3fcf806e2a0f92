#include "metal/addresses.h"

#include <algorithm>
#include <set>

#include "ir/code.h"
#include "ir/uses.h"
#include "ir/variables.h"
#include "source/opcode.h"
#include "source/operand.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr auto kAddress = spv::StorageClass::PhysicalStorageBuffer;

// With variable pointers, one to a part of a buffer can do most of what an address can.
bool IsAddress(const Module& module, const Type& type) {
  using enum spv::Capability;
  return type.storage == kAddress ||
         (type.storage == spv::StorageClass::StorageBuffer &&
          (module.Has(VariablePointersStorageBuffer) || module.Has(VariablePointers)) &&
          module.FindDecoration(module.WithoutArrays(type.element), spv::Decoration::Block) ==
              nullptr);
}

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
    const Type& address = module.type(chain.type_id());
    const uint32_t plain = module.PointerType(address.storage, address.element);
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

// `operand` counts from the first after the result.
bool TakesPointerAsValue(const Instruction& instruction, uint32_t operand) {
  constexpr spv::Op kOpcodes[] = {OpReturnValue,        OpSelect,          OpCopyObject,
                                  OpCompositeConstruct, OpCompositeInsert, OpPhi};
  if (instruction.opcode() == OpStore) return operand == 1;
  return spvIsIdType(instruction.GetInOperand(operand).type) &&
         (FirstIndexOf(instruction) == 2 ||
          std::ranges::count(kOpcodes, instruction.opcode()) != 0);
}

bool IsReference(const Module& module, const Instruction& definition) {
  const Type& type = module.type(definition.type_id());
  return IsAddress(module, type)
             ? FirstIndexOf(definition) != 0
             : type.is_pointer() && definition.opcode() == OpFunctionParameter &&
                   type.storage != spv::StorageClass::UniformConstant &&
                   type.storage != spv::StorageClass::Function;
}

// The load takes over the parameter's id, so its uses stay as they are.
void LoadAddressParameters(Module& module, Function& function) {
  Ids types = {function.type_id()};
  bool has_addresses = false;
  function.ForEachParam([&](Instruction* parameter) {
    const uint32_t type = parameter->type_id();
    if (IsAddress(module, module.type(type))) {
      has_addresses = true;
      const uint32_t variable = module.NewId();
      FirstAfterVariables(function).InsertBefore(
          module.Make(OpLoad, type, parameter->result_id(), IdOperands({variable})));
      parameter->SetResultId(variable);
      parameter->SetResultType(module.PointerType(spv::StorageClass::Function, type));
    }
    types.push_back(parameter->type_id());
  });
  if (has_addresses) {
    function.DefInst().SetInOperand(1, {module.DeclareOnce(OpTypeFunction, 0, types)});
  }
}

}  // namespace

void PassAddressesInVariables(Module& module) {
  const auto is_call = [](const Instruction& other) { return other.opcode() == OpFunctionCall; };
  for (const Site& site : FindSites(module, is_call)) {
    for (uint32_t i = 1; i < site.instruction->NumInOperands(); ++i) {
      const uint32_t argument = WordOf(*site.instruction, i);
      if (!IsAddress(module, module.TypeOf(argument))) continue;
      Code code(module, site);
      const uint32_t variable = code.Variable(module.TypeIdOf(argument));
      code.Store({variable}, argument);
      site.instruction->SetInOperand(i, {variable});
    }
  }
  for (Function& function : module.functions()) LoadAddressParameters(module, function);
}

void CastReferences(Module& module) {
  for (const auto& [function, user] : FindSites(module, [](const Instruction&) { return true; })) {
    for (uint32_t i = 0; i < user->NumInOperands(); ++i) {
      if (!TakesPointerAsValue(*user, i)) continue;
      Instruction& reference = module.definition(WordOf(*user, i));
      if (!IsReference(module, reference)) continue;
      // Nothing can stand before a phi.
      Instruction* place = user->opcode() != OpPhi        ? user
                           : FirstIndexOf(reference) != 0 ? reference.NextNode()
                                                          : &FirstAfterVariables(*function);
      user->SetInOperand(i, {Code(module, {function, place})
                                 .Add(OpBitcast, reference.type_id(), {reference.result_id()})});
    }
  }
}

void MakePointersVisible(Module& module) {
  const auto is_access = [](const Instruction& other) {
    return other.opcode() == OpStore || spvOpcodeIsAtomicOp(other.opcode());
  };
  for (const Site& site : FindSites(module, is_access)) {
    const bool is_store = site.instruction->opcode() == OpStore;
    const uint32_t operand = is_store ? 1 : 0;
    const Instruction& pointer = module.definition(WordOf(*site.instruction, operand));
    const uint32_t id = pointer.result_id();
    const uint32_t type = pointer.type_id();
    Code code(module, site);
    if (is_store && pointer.opcode() == OpVariable) {
      const uint32_t yes = module.Constant(Scalar::kBool, 1);
      // The cast drops the const of a buffer that is only read.
      const uint32_t same = code.Add(OpBitcast, type, {code.Add(OpSelect, type, {yes, id, id})});
      site.instruction->SetInOperand(operand, {same});
    } else if (!is_store && IsAddress(module, module.type(type)) && FirstIndexOf(pointer) == 0) {
      const uint32_t same = code.Add(OpPtrAccessChain, type, {id, module.WordConstant(0)});
      site.instruction->SetInOperand(operand, {same});
    }
  }
}

void UnqualifyAddresses(Module& module) {
  using spv::Decoration;
  std::set<uint32_t> volatile_blocks;
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    if (type.storage != kAddress) continue;
    for (Instruction* annotation : module.annotations(type.element)) {
      const auto decoration = DecorationOf(*annotation);
      const bool is_volatile =
          decoration == Decoration::Volatile || decoration == Decoration::Coherent;
      if (is_volatile) volatile_blocks.insert(type.element);
      if (is_volatile || decoration == Decoration::NonWritable) module.Remove(*annotation);
    }
  }
  for (const Site& site : FindSites(module, IsAccessChain)) {
    const uint32_t base = WordOf(*site.instruction, 0);
    const Type& type = module.TypeOf(base);
    if (type.storage != kAddress || !volatile_blocks.contains(type.element)) continue;
    const uint32_t cast = Code(module, site).Add(OpBitcast, module.TypeIdOf(base), {base});
    module.Decorate(cast, Decoration::Volatile);
    site.instruction->SetInOperand(0, {cast});
  }
  module.ApplyEdits();
}

void WrapAddressedArrays(Module& module) {
  std::set<uint32_t> addresses;
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    // A matrix of floats would lose its layout, which only a struct's member can give it.
    if (IsAddress(module, type) && module.type(type.element).is_array() &&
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
