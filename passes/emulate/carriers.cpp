#include "passes/emulate/carriers.h"

#include <algorithm>

#include "passes/emulate/subject.h"

namespace spirv_fix_f64::emulate {
namespace {

using enum spv::Op;

// These only move bits.
constexpr spv::Op kCarrying[] = {OpConstant,
                                 OpConstantComposite,
                                 OpConstantNull,
                                 OpUndef,
                                 OpLoad,
                                 OpStore,
                                 OpCopyObject,
                                 OpPhi,
                                 OpSelect,
                                 OpFunction,
                                 OpFunctionParameter,
                                 OpFunctionCall,
                                 OpReturnValue,
                                 OpCompositeConstruct,
                                 OpCompositeExtract,
                                 OpCompositeInsert,
                                 OpVectorShuffle,
                                 OpBitcast,
                                 OpUConvert,
                                 OpSConvert,
                                 OpShiftLeftLogical,
                                 OpShiftRightLogical,
                                 OpShiftRightArithmetic,
                                 OpBitwiseAnd,
                                 OpBitwiseOr,
                                 OpBitwiseXor,
                                 OpNot};

// Other stages, images and the host's vertex formats would have to change with these.
bool IsSeenOutside(const Type& type) {
  using enum spv::StorageClass;
  return type.is_opaque || type.storage == Input || type.storage == Output ||
         type.storage == UniformConstant;
}

}  // namespace

bool IntegersOnlyCarryDoubles(const Module& module) {
  if (!module.Has(spv::Capability::Int64) || module.Has(spv::Capability::Int64Atomics))
    return false;
  const Subject integers(module, Subject::Kind::kIntegers);
  bool casts_doubles = false;
  for (const Instruction* instruction : module.instructions()) {
    const Type& declared = module.type(instruction->result_id());
    if (IsSeenOutside(declared) && integers.IsIn(declared.element)) return false;
    if (IsAnnotation(*instruction) || module.IsNonSemantic(*instruction)) continue;
    Ids types = {instruction->type_id()};
    for (const Ids& ids : {OperandsOf(*instruction), UnknownWordsOf(*instruction)}) {
      for (const uint32_t id : ids) types.push_back(module.TypeIdOf(id));
    }
    const auto has = [&](auto is) {
      return std::ranges::any_of(types, [&](uint32_t id) { return is(module.type(id)); });
    };
    if (!has([&](const Type& type) { return integers.Is(type); })) continue;
    if (std::ranges::count(kCarrying, instruction->opcode()) == 0) return false;
    if (instruction->opcode() != OpBitcast) continue;
    if (has([](const Type& type) { return type.is_pointer(); })) return false;
    casts_doubles |= has([](const Type& type) { return type.is_double(); });
  }
  return casts_doubles;
}

}  // namespace spirv_fix_f64::emulate
