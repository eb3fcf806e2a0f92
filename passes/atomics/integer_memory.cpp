#include "passes/atomics/integer_memory.h"

#include <algorithm>

#include "ir/unused.h"
#include "passes/atomics/pointers.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64::atomics {
namespace {

using enum spv::Op;
using spv::StorageClass;

// One load or store of the input becomes at most this many.
constexpr uint32_t kMaxParts = 32768;

bool IsLogicalPointerToDoubles(const Module& module, uint32_t id) {
  const Type& type = module.TypeOf(id);
  return type.opcode == OpTypePointer && type.storage != StorageClass::PhysicalStorageBuffer &&
         module.type(type.element).holds_doubles;
}

// Its result, if that is a pointer, and the pointers among its operands have one type.
bool JoinsPointers(const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  return opcode == OpCopyObject || opcode == OpPhi || opcode == OpSelect || opcode == OpPtrEqual ||
         opcode == OpPtrNotEqual || opcode == OpPtrDiff;
}

// Lists of ids, of which the pointers must all change their types if one does.
struct Link {
  const Instruction* user;
  Ids ids;
};

std::vector<Link> FindLinks(const Module& module) {
  std::map<uint32_t, Ids> parameters;
  for (const Function& function : module.functions()) {
    function.ForEachParam([&](const Instruction* parameter) {
      parameters[function.result_id()].push_back(parameter->result_id());
    });
  }
  std::vector<Link> links;
  const auto add = [&](const Instruction* user, Ids ids) {
    std::erase_if(ids, [&](uint32_t id) { return !IsLogicalPointerToDoubles(module, id); });
    if (ids.size() > 1) links.push_back({user, std::move(ids)});
  };
  for (const Instruction* user : module.instructions()) {
    if (IsTypedChain(*user) || JoinsPointers(*user)) {
      Ids ids = OperandsOf(*user);
      ids.push_back(user->result_id());
      add(user, std::move(ids));
    } else if (user->opcode() == OpFunctionCall) {
      uint32_t operand = 0;
      for (const uint32_t id : parameters[WordOf(*user, 0)])
        add(user, {id, WordOf(*user, ++operand)});
    }
  }
  return links;
}

// The pointers that are linked to those of the sites.
std::map<uint32_t, Cell> FindPointers(const Module& module, const std::vector<Link>& links,
                                      const std::vector<Site>& sites) {
  std::map<uint32_t, std::vector<const Link*>> links_of;
  for (const Link& link : links) {
    for (const uint32_t id : link.ids) links_of[id].push_back(&link);
  }
  std::map<uint32_t, Cell> found;
  for (const Site& site : sites) {
    for (Ids open = {WordOf(*site.atomic, 0)}; !open.empty();) {
      const uint32_t id = open.back();
      open.pop_back();
      if (!IsLogicalPointerToDoubles(module, id) || !found.emplace(id, site.cell).second) continue;
      for (const Link* link : links_of[id])
        open.insert(open.end(), link->ids.begin(), link->ids.end());
    }
  }
  return found;
}

bool CanCastAddressesToWords(const Module& module) {
  return module.version() >= SPV_SPIRV_VERSION_WORD(1, 5) ||
         std::ranges::any_of(module.Preamble({OpExtension}), [](const Instruction* extension) {
           return TextOf(*extension, 0) == "SPV_KHR_physical_storage_buffer";
         });
}

Operands With(const Ids& ids, const Operands& rest) {
  Operands operands = IdOperands(ids);
  operands.insert(operands.end(), rest.begin(), rest.end());
  return operands;
}

Operands OperandsFrom(const Instruction& instruction, uint32_t first) {
  return {instruction.end() - (instruction.NumInOperands() - first), instruction.end()};
}

}  // namespace

IntegerMemory::IntegerMemory(Emitter& emitter, const std::vector<Site>& sites)
    : emitter_(emitter), module_(emitter.module()) {
  if (!module_.Preamble({OpDecorationGroup}).empty()) {
    Refuse(module_, *sites.front().atomic,
           "the module has decoration groups; add --flatten-decorations");
  }
  workgroup_has_layout_ = std::ranges::any_of(module_.globals(), [&](const Instruction* global) {
    const Type& pointer = module_.type(global->type_id());
    return pointer.storage == StorageClass::Workgroup &&
           (global->opcode() == OpUntypedVariableKHR ||
            module_.FindDecoration(pointer.element, spv::Decoration::Block));
  });
  const std::vector<Link> links = FindLinks(module_);
  const std::map<uint32_t, Cell> pointers = FindPointers(module_, links, sites);
  for (Instruction* pointer : module_.instructions()) {
    const auto found = pointers.find(pointer->result_id());
    if (found == pointers.end()) continue;
    Retype(*pointer, TypesFor(found->second, module_.type(pointer->type_id()).storage));
  }
  for (const Link& link : links) {
    if (!IsTypedChain(*link.user) && pointers.contains(link.ids[0])) {
      RequireSameType(*link.user, link.ids);
    }
  }
  RetypeFunctions();
}

IntegerTypes& IntegerMemory::TypesFor(Cell cell, StorageClass storage) {
  const bool has_layout = storage != StorageClass::Workgroup || workgroup_has_layout_;
  return types_.try_emplace({cell, has_layout}, module_, cell, has_layout).first->second;
}

void IntegerMemory::Retype(Instruction& pointer, IntegerTypes& types) {
  const spv::Op opcode = pointer.opcode();
  const uint32_t old_pointee = module_.type(pointer.type_id()).element;
  uint32_t pointee = 0;
  if (IsTypedChain(pointer) || opcode == OpCopyObject) {
    pointee = module_.TypeOf(WordOf(pointer, 0)).element;
    for (const uint32_t index : IndicesOf(pointer)) {
      pointee = module_.PartType(pointee, module_.ConstantValue(index).value_or(0));
    }
  } else if (opcode == OpVariable || opcode == OpFunctionParameter || opcode == OpConstantNull ||
             opcode == OpUndef || JoinsPointers(pointer)) {
    pointee = types.Of(old_pointee);
  } else {
    Refuse(module_, pointer,
           "the variable that it points into is not known; run --inline-entry-points-exhaustive "
           "and --ssa-rewrite first");
  }
  if (pointee == old_pointee) return;
  if (module_.IsPinned(pointer.result_id())) {
    Refuse(module_, pointer, "an unknown instruction may use it; " + std::string(kRebuildAdvice));
  }
  retyped_[pointer.result_id()] = old_pointee;
  pointer.SetResultType(types.PointerLike(pointer.type_id(), pointee));
  // Workgroup memory can only start as zeros.
  if (opcode == OpVariable && pointer.NumInOperands() > 1) {
    pointer.SetInOperand(1, {module_.DeclareOnce(OpConstantNull, pointee, {})});
  }
}

void IntegerMemory::RequireSameType(const Instruction& user, const Ids& pointers) const {
  for (const uint32_t pointer : pointers) {
    if (module_.TypeOf(pointer).element == module_.TypeOf(pointers[0]).element) continue;
    Refuse(module_, user,
           "it takes a pointer to a laid-out matrix, or into a row-major one; use a pointer to the "
           "enclosing struct");
  }
}

void IntegerMemory::RetypeFunctions() {
  for (Function& function : module_.functions()) {
    Ids signature = {function.type_id()};
    bool has_changed = false;
    function.ForEachParam([&](const Instruction* parameter) {
      signature.push_back(parameter->type_id());
      has_changed |= retyped_.contains(parameter->result_id());
    });
    if (!has_changed) continue;
    function.DefInst().SetInOperand(1, {module_.DeclareOnce(OpTypeFunction, 0, signature)});
  }
}

uint32_t IntegerMemory::PointerToCell(const Site& site) {
  const uint32_t pointer = WordOf(*site.atomic, 0);
  if (retyped_.contains(pointer)) return pointer;
  if (IsLogicalPointerToDoubles(module_, pointer)) {
    Refuse(module_, *site.atomic, "its double is in a row-major matrix; use an array of vectors");
  }
  const Type& type = module_.TypeOf(pointer);
  const bool is_untyped = type.opcode == OpTypeUntypedPointerKHR;
  if (is_untyped && site.cell == Cell::kInteger) return pointer;
  const uint32_t cell = TypesFor(site.cell, type.storage).Of(module_.ScalarType(Scalar::kDouble));
  if (is_untyped)
    return emitter_.Emit(OpUntypedAccessChainKHR, module_.TypeIdOf(pointer), {cell, pointer});
  // SwiftShader crashes on a cast from one pointer to another.
  const uint32_t address = CanCastAddressesToWords(module_)
                               ? emitter_.Emit(OpBitcast, module_.WordsType(2), {pointer})
                               : pointer;
  return emitter_.Emit(OpBitcast, module_.PointerType(type.storage, cell), {address});
}

void IntegerMemory::Rewrite(Instruction& instruction) {
  const Ids operands = OperandsOf(instruction);
  const auto is_retyped = [&](uint32_t id) { return retyped_.contains(id); };
  const spv::Op opcode = instruction.opcode();
  if (std::ranges::none_of(operands, is_retyped) || IsTypedChain(instruction) ||
      JoinsPointers(instruction) || opcode == OpFunctionCall || opcode == OpArrayLength ||
      module_.IsNonSemantic(instruction)) {
    return;
  }
  parts_left_ = kMaxParts;
  if (opcode == OpLoad) {
    const Operands access = OperandsFrom(instruction, 1);
    module_.Replace(instruction, Load(instruction, operands[0], instruction.type_id(), access));
  } else if (opcode == OpStore && !is_retyped(operands[1])) {
    Store(instruction, operands[0], operands[1], OperandsFrom(instruction, 2));
    module_.Remove(instruction);
  } else if (opcode == OpCopyMemory && instruction.NumInOperands() == 2) {
    const uint32_t type = retyped_.at(*std::ranges::find_if(operands, is_retyped));
    Store(instruction, operands[0], Load(instruction, operands[1], type, {}), {});
    module_.Remove(instruction);
  } else {
    Refuse(module_, instruction,
           "it needs a pointer to doubles in a variable that has atomics on them; load or store "
           "the value, or give the atomics a variable of their own");
  }
}

uint32_t IntegerMemory::PartCount(const Instruction& access, uint32_t id) {
  const Type& type = module_.type(id);
  const uint32_t count = type.opcode == OpTypeStruct ? module_.definition(id).NumInOperands()
                         : type.is_array() ? module_.ConstantValue(type.length).value_or(UINT32_MAX)
                         : type.is_matrix() ? type.columns
                                            : type.rows;
  if (count > parts_left_) {
    Refuse(module_, access,
           "it copies a whole array that has a specialized length or over " +
               std::to_string(kMaxParts) + " parts; copy the elements in a loop");
  }
  parts_left_ -= count;
  return count;
}

// Word by word, since WGSL can neither load nor store a struct that holds atomics.
uint32_t IntegerMemory::Load(const Instruction& access, uint32_t pointer, uint32_t type,
                             const Operands& rest) {
  const uint32_t held = module_.TypeOf(pointer).element;
  if (held == type || held == 0) return emitter_.Execute(OpLoad, type, With({pointer}, rest));
  const bool is_cell = module_.type(type).is_scalar();
  if (is_cell && module_.type(held).is_scalar()) {
    return emitter_.Emit(OpBitcast, type, {Load(access, pointer, held, rest)});
  }
  const uint32_t whole = is_cell ? module_.WordsType(2) : type;
  Ids parts(PartCount(access, whole));
  for (uint32_t i = 0; i < parts.size(); ++i) {
    const uint32_t part = PointerToPart(emitter_, pointer, i, module_.PartType(held, i));
    parts[i] = Load(access, part, module_.PartType(whole, i), rest);
  }
  const uint32_t value = emitter_.Emit(OpCompositeConstruct, whole, parts);
  return is_cell ? emitter_.Emit(OpBitcast, type, {value}) : value;
}

void IntegerMemory::Store(const Instruction& access, uint32_t pointer, uint32_t value,
                          const Operands& rest) {
  const uint32_t held = module_.TypeOf(pointer).element;
  if (held != module_.TypeIdOf(value) && held != 0 && module_.TypeOf(value).is_scalar()) {
    const uint32_t bits = module_.type(held).is_scalar() ? held : module_.WordsType(2);
    value = emitter_.Emit(OpBitcast, bits, {value});
  }
  const uint32_t type = module_.TypeIdOf(value);
  if (held == type || held == 0) {
    emitter_.Execute(OpStore, 0, With({pointer, value}, rest));
    return;
  }
  const uint32_t count = PartCount(access, type);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t part = emitter_.Emit(OpCompositeExtract, module_.PartType(type, i), {value, i});
    Store(access, PointerToPart(emitter_, pointer, i, module_.PartType(held, i)), part, rest);
  }
}

void IntegerMemory::Finish() {
  // Their new types stand after them, and debug information names them.
  for (Instruction* global : module_.globals()) {
    if (retyped_.contains(global->result_id()) || module_.IsNonSemantic(*global)) {
      module_.MoveAfterGlobals(*global);
    }
  }
  RemoveUnused(module_, [&](const Instruction& global) {
    const bool is_null = global.opcode() == OpConstantNull;
    const Type& type = module_.type(is_null ? global.type_id() : global.result_id());
    return type.opcode == OpTypeFunction || type.holds_doubles ||
           module_.type(type.element).holds_doubles;
  });
}

}  // namespace spirv_fix_f64::atomics
