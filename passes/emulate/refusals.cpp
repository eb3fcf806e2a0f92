#include "passes/emulate/refusals.h"

#include <string>

#include "source/opcode.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64::emulate {
namespace {

// SPIR-V's limit for structs. It bounds the recursion over types.
constexpr uint32_t kMaxTypeDepth = 255;

bool CanHoldDoubles(spv::Op opcode) {
  return opcode == OpTypeVector || opcode == OpTypeMatrix || opcode == OpTypeArray ||
         opcode == OpTypeRuntimeArray || opcode == OpTypeStruct || opcode == OpTypePointer ||
         opcode == OpTypeFunction;
}

}  // namespace

void CheckDeclarations(ModuleEditor& module) {
  if (module.Has(spv::Capability::Kernel)) {
    return module.Refuse("an OpenCL (Kernel) module", "clspv makes a Vulkan module of it");
  }
  for (const Instruction& global : module.context().types_values()) {
    const Type& declared = module.type(global.result_id());
    if (declared.holds_doubles && declared.depth > kMaxTypeDepth) {
      module.Refuse(global, "it is nested over " + std::to_string(kMaxTypeDepth) + " deep");
    }
    if (declared.is_double() && declared.rows > 4) {
      module.Refuse(global, "it has more than four doubles");
    }
    if (spvOpcodeGeneratesType(global.opcode()) && !CanHoldDoubles(global.opcode())) {
      global.ForEachInId([&](const uint32_t* id) {
        if (module.type(*id).holds_doubles)
          module.Refuse(global, "it cannot hold emulated doubles");
      });
    }
    const Type& pointer = module.type(global.type_id());
    if (global.opcode() == OpVariable && pointer.storage == spv::StorageClass::UniformConstant &&
        module.type(pointer.element).holds_doubles) {
      module.Refuse(global, "OpenGL sets it with glUniform*d; move it into a uniform block");
    }
    CheckUntypedAccess(module, global);
  }
}

void CheckUntypedAccess(ModuleEditor& module, const Instruction& instruction) {
  const auto is_untyped = [&](uint32_t type) {
    return module.type(type).opcode == OpTypeUntypedPointerKHR;
  };
  if (!module.Has(spv::Capability::UntypedPointersKHR)) return;
  bool has_untyped = is_untyped(instruction.type_id());
  bool has_vectors = module.type(instruction.type_id()).holds_double_vectors;
  instruction.ForEachInId([&](const uint32_t* id) {
    has_untyped |= is_untyped(module.TypeIdOf(*id));
    has_vectors |= module.type(*id).holds_double_vectors || module.TypeOf(*id).holds_double_vectors;
  });
  if (has_untyped && has_vectors) {
    module.Refuse(instruction, "it reaches vectors of doubles through an untyped pointer");
  }
}

}  // namespace spirv_fix_f64::emulate
