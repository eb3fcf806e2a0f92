#include "passes/atomics/pointers.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using spv::Decoration;

bool HasElement(const Instruction& chain) {
  return chain.opcode() == OpPtrAccessChain || chain.opcode() == OpInBoundsPtrAccessChain;
}

// The pointer or address from which this one is derived, or 0.
uint32_t BaseOf(const Instruction& pointer) {
  if (IsAccessChain(pointer) || pointer.opcode() == OpCopyObject || pointer.opcode() == OpBitcast) {
    return WordOf(pointer, 0);
  }
  const bool is_untyped = pointer.opcode() == OpUntypedAccessChainKHR ||
                          pointer.opcode() == OpUntypedInBoundsAccessChainKHR;
  return is_untyped ? WordOf(pointer, 1) : 0;
}

// The pointer, its base, and so on to one that has none.
Ids AncestryOf(const Module& module, uint32_t pointer) {
  Ids ancestry = {pointer};
  while (module.TypeOf(pointer).is_pointer() && BaseOf(module.definition(pointer)) != 0) {
    ancestry.push_back(pointer = BaseOf(module.definition(pointer)));
    // Only a module that could not be validated has a cycle.
    if (ancestry.size() > module.id_bound()) {
      throw std::runtime_error("invalid SPIR-V: " + module.Describe(pointer) + " uses itself");
    }
  }
  return ancestry;
}

bool IsNonUniform(const Module& module, uint32_t id) {
  return module.FindDecoration(id, Decoration::NonUniform) != nullptr;
}

bool IsAddress(const Module& module, uint32_t id) {
  return module.TypeOf(id).storage == spv::StorageClass::PhysicalStorageBuffer;
}

}  // namespace

bool IsTypedChain(const Instruction& instruction) {
  return IsAccessChain(instruction) || HasElement(instruction);
}

Ids IndicesOf(const Instruction& chain) {
  const Ids operands = OperandsOf(chain);
  return {operands.begin() + std::min<ptrdiff_t>(HasElement(chain) ? 2 : 1, std::ssize(operands)),
          operands.end()};
}

bool IsReadOnly(const Module& module, uint32_t pointer) {
  for (const uint32_t id : AncestryOf(module, pointer)) {
    if (module.FindDecoration(id, Decoration::NonWritable)) return true;
    const Instruction& chain = module.definition(id);
    if (!IsTypedChain(chain)) continue;
    uint32_t type = module.TypeOf(WordOf(chain, 0)).element;
    for (const uint32_t index : IndicesOf(chain)) {
      const uint32_t member = module.ConstantValue(index).value_or(0);
      if (module.FindDecoration(type, Decoration::NonWritable, member)) return true;
      type = module.PartType(type, member);
    }
  }
  return false;
}

uint32_t PointerToPart(Emitter& emitter, uint32_t pointer, uint32_t index, uint32_t type) {
  Module& module = emitter.module();
  const uint32_t constant = module.WordConstant(index);
  const Type& base = module.TypeOf(pointer);
  const uint32_t part =
      base.opcode == OpTypePointer
          ? emitter.Execute(OpAccessChain, module.PointerType(base.storage, type),
                            IdOperands({pointer, constant}))
          : emitter.Execute(OpUntypedAccessChainKHR, module.TypeIdOf(pointer),
                            IdOperands({WordOf(module.definition(pointer), 0), pointer, constant}));
  if (IsNonUniform(module, pointer)) module.Decorate(part, Decoration::NonUniform);
  return part;
}

std::set<uint32_t> GlobalIds(const Module& module) {
  std::set<uint32_t> ids;
  for (const Instruction* global : module.globals()) ids.insert(global->result_id());
  return ids;
}

Recipe::Recipe(const Module& module, const std::set<uint32_t>& globals, uint32_t pointer)
    : pointer_(pointer) {
  // 0 stands for an argument.
  const auto take = [&](uint32_t id) {
    const bool is_global = globals.contains(id) || module.type(id).opcode != OpNop;
    description_.insert(description_.end(), {is_global ? id : 0, module.TypeIdOf(id)});
    if (!is_global) arguments_.push_back(id);
  };
  const uint32_t root = AncestryOf(module, pointer).back();
  while (pointer != root) {
    const Instruction& step = module.definition(pointer);
    steps_.insert(steps_.begin(), &step);
    description_.insert(description_.end(), {static_cast<uint32_t>(step.opcode()), step.type_id(),
                                             step.NumInOperands(), IsNonUniform(module, pointer)});
    pointer = BaseOf(step);
    for (const uint32_t operand : OperandsOf(step)) {
      if (operand != pointer) take(operand);
    }
  }
  take(pointer);
  // Two sites share a function only if the same operands are equal in both.
  for (const uint32_t argument : arguments_) {
    description_.push_back(std::ranges::find(arguments_, argument) - arguments_.begin());
  }
}

uint32_t Recipe::Make(Emitter& emitter, const Ids& parameters) const {
  Module& module = emitter.module();
  std::map<uint32_t, uint32_t> copies;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    copies[arguments_[i]] = parameters[i];
    if (module.IsDecorated(parameters[i])) continue;
    if (IsAddress(module, parameters[i])) module.Decorate(parameters[i], Decoration::Aliased);
    if (IsNonUniform(module, arguments_[i])) module.Decorate(parameters[i], Decoration::NonUniform);
  }
  const auto copy_of = [&](uint32_t id) { return copies.contains(id) ? copies.at(id) : id; };
  for (const Instruction* step : steps_) {
    Ids operands = OperandsOf(*step);
    std::ranges::transform(operands, operands.begin(), copy_of);
    const uint32_t copy = emitter.Execute(step->opcode(), step->type_id(), IdOperands(operands));
    if (IsNonUniform(module, step->result_id())) module.Decorate(copy, Decoration::NonUniform);
    copies[step->result_id()] = copy;
  }
  return copy_of(pointer_);
}

}  // namespace spirv_fix_f64::atomics
