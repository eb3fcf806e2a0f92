#include "passes/emulate/refusals.h"

#include <string>

namespace spirv_fix_f64::emulate {
namespace {

// SPIR-V's limit for structs. It bounds the recursion over types.
constexpr uint32_t kMaxTypeDepth = 255;

void CheckType(const EmulatedModule& module, const Instruction& declaration) {
  const Type& type = module.type(declaration.result_id());
  const Subject& subject = module.subject();
  if (!subject.IsIn(declaration.result_id())) return;
  if (type.is_opaque) module.Refuse(declaration, "it cannot hold emulated " + subject.plural());
  if (type.depth > kMaxTypeDepth) {
    module.Refuse(declaration, "it is nested over " + std::to_string(kMaxTypeDepth) + " deep");
  }
  if (subject.Is(type) && type.rows == 0) {
    module.Refuse(declaration,
                  "its length is a specialization constant; set that first, with "
                  "--set-spec-const-default-value and --freeze-spec-const");
  }
  if (subject.Is(type) && (type.rows > kMaxComponents || type.columns == 0 || type.columns > 4)) {
    module.Refuse(declaration,
                  "it has more than " + std::to_string(kMaxComponents) + " " + subject.plural());
  }
}

// Whether the id is a type, a value or a pointer that emulation changes.
bool IsChanged(const EmulatedModule& module, uint32_t id) {
  if (module.type(id).opcode == OpNop) id = module.TypeIdOf(id);
  const Type& type = module.type(id);
  return module.subject().IsIn(type.is_pointer() ? type.element : id);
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
        module.subject().IsIn(pointer.element)) {
      module.Refuse(
          *global,
          "OpenGL sets it with a glUniform call for 64 bits; move it into a uniform block");
    }
  }
}

void CheckUnknownInstructions(const EmulatedModule& module) {
  for (const Instruction* instruction : module.instructions()) {
    for (const uint32_t word : UnknownWordsOf(*instruction)) {
      if (!IsChanged(module, word)) continue;
      module.Refuse(*instruction, "this build does not know its operands, and one may be " +
                                      module.Describe(word) + ", which holds " +
                                      module.subject().plural() + "; " +
                                      std::string(kRebuildAdvice));
    }
  }
}

}  // namespace spirv_fix_f64::emulate
