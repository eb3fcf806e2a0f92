#include "passes/emulate/refusals.h"

#include <string>

namespace spirv_fix_f64::emulate {
namespace {

// SPIR-V's limit for structs. It bounds the recursion over types.
constexpr uint32_t kMaxTypeDepth = 255;

void CheckType(const EmulatedModule& module, const Instruction& declaration) {
  const Type& type = module.type(declaration.result_id());
  if (!type.holds_doubles) return;
  if (type.is_opaque) module.Refuse(declaration, "it cannot hold emulated doubles");
  if (type.depth > kMaxTypeDepth) {
    module.Refuse(declaration, "it is nested over " + std::to_string(kMaxTypeDepth) + " deep");
  }
  if (type.is_double() && type.rows == 0) {
    module.Refuse(declaration,
                  "its length is a specialization constant; set that first, with "
                  "--set-spec-const-default-value and --freeze-spec-const");
  }
  if (type.is_double() && (type.rows > kMaxComponents || type.columns == 0 || type.columns > 4)) {
    module.Refuse(declaration, "it has more than " + std::to_string(kMaxComponents) + " doubles");
  }
}

// Whether the id is a type, a value or a pointer that emulation changes.
bool IsOfDoubles(const Module& module, uint32_t id) {
  const Type& type = module.type(id).opcode != OpNop ? module.type(id) : module.TypeOf(id);
  return type.holds_doubles || (type.is_pointer() && module.type(type.element).holds_doubles);
}

}  // namespace

void CheckDeclarations(const EmulatedModule& module) {
  if (module.Has(spv::Capability::Kernel)) {
    module.Refuse("an OpenCL (Kernel) module", "clspv makes a Vulkan module of it");
  }
  for (const Instruction* global : module.globals()) {
    CheckType(module, *global);
    const Type& pointer = module.type(global->type_id());
    if (global->opcode() == OpVariable && pointer.storage == spv::StorageClass::UniformConstant &&
        module.type(pointer.element).holds_doubles) {
      module.Refuse(*global, "OpenGL sets it with glUniform*d; move it into a uniform block");
    }
  }
}

void CheckUnknownInstructions(const EmulatedModule& module) {
  for (const Instruction* instruction : module.instructions()) {
    for (const uint32_t word : UnknownWordsOf(*instruction)) {
      if (!IsOfDoubles(module, word)) continue;
      module.Refuse(*instruction, "this build does not know its operands, and one may be " +
                                      module.Describe(word) + ", which holds doubles; " +
                                      std::string(kRebuildAdvice));
    }
  }
}

}  // namespace spirv_fix_f64::emulate
