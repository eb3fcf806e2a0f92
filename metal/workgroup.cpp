#include "metal/workgroup.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "metal/strides.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::Decoration;

Instructions WorkgroupVariables(const Module& module) {
  Instructions variables = module.globals();
  std::erase_if(variables, [&](const Instruction* global) {
    return global->opcode() != OpVariable ||
           module.type(global->type_id()).storage != spv::StorageClass::Workgroup;
  });
  return variables;
}

uint32_t FindBuiltIn(const Module& module, spv::BuiltIn built_in) {
  for (const Instruction* decoration : module.decorations()) {
    if (decoration->opcode() == OpDecorate && DecorationOf(*decoration) == Decoration::BuiltIn &&
        spv::BuiltIn(WordOf(*decoration, 2)) == built_in) {
      return WordOf(*decoration, 0);
    }
  }
  return 0;
}

uint32_t ThreadIndex(Module& module, Code& code) {
  constexpr auto kBuiltIn = spv::BuiltIn::LocalInvocationIndex;
  constexpr auto kInput = spv::StorageClass::Input;
  const uint32_t word = module.WordType();
  uint32_t variable = FindBuiltIn(module, kBuiltIn);
  if (variable == 0) {
    variable = module.Declare(OpVariable, module.PointerType(kInput, word),
                              {static_cast<uint32_t>(kInput)});
    module.Decorate(variable, Decoration::BuiltIn, static_cast<uint32_t>(kBuiltIn));
    module.entry_points().front()->AddOperand({SPV_OPERAND_TYPE_ID, {variable}});
  }
  const uint32_t type = module.TypeOf(variable).element;
  const uint32_t index = code.Load({variable}, type);
  return type == word ? index : code.Add(OpBitcast, word, {index});
}

Ids SidesInModes(Module& module) {
  Ids sides;
  for (const Instruction* mode : module.modes()) {
    const auto kind = spv::ExecutionMode(WordOf(*mode, 1));
    for (uint32_t i = 2; i < mode->NumInOperands(); ++i) {
      const uint32_t side = WordOf(*mode, i);
      if (kind == spv::ExecutionMode::LocalSize) sides.push_back(module.WordConstant(side));
      if (kind == spv::ExecutionMode::LocalSizeId) sides.push_back(side);
    }
  }
  return sides;
}

// The built-in constant overrides the execution mode.
Ids WorkgroupSides(Module& module, Code& code) {
  const uint32_t size = FindBuiltIn(module, spv::BuiltIn::WorkgroupSize);
  if (size == 0) return SidesInModes(module);
  Ids sides;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    sides.push_back(code.Add(OpCompositeExtract, module.TypeOf(size).element, {size, axis}));
  }
  return sides;
}

uint32_t ThreadCount(Module& module, Code& code) {
  uint32_t count = module.WordConstant(1);
  for (const uint32_t side : WorkgroupSides(module, code)) {
    if (module.ConstantValue(side) == 1) continue;
    const bool is_first = module.ConstantValue(count) == 1;
    count = is_first ? side : code.Add(OpIMul, module.WordType(), {count, side});
  }
  return count;
}

class Zeroer {
 public:
  Zeroer(Module& module, Code& code)
      : module_(module),
        code_(code),
        thread_(ThreadIndex(module, code)),
        thread_count_(ThreadCount(module, code)) {}

  // The threads take the elements of an array in turn. A leaf counts as an array of one.
  void Zero(const Path& path, uint32_t id) {
    const Type& type = module_.type(id);
    if (type.opcode == OpTypeStruct) {
      const Ids members = OperandsOf(module_.definition(id));
      for (uint32_t i = 0; i < members.size(); ++i) {
        Zero(path + Ids{module_.WordConstant(i)}, members[i]);
      }
      return;
    }
    const auto store = [&](Code& code, const Ids& indices, uint32_t leaf) {
      code.Store(path + indices, module_.DeclareOnce(OpConstantNull, leaf, {}));
    };
    const uint32_t length = type.is_array() ? type.length : module_.WordConstant(1);
    code_.Loop({thread_, length, thread_count_}, [&](Code& code, uint32_t index) {
      if (!type.is_array()) return store(code, {}, id);
      code.ForEachLeaf(type.element, {index}, store);
    });
  }

 private:
  Module& module_;
  Code& code_;
  uint32_t thread_;
  uint32_t thread_count_;
};

}  // namespace

void RefuseOverlappingWorkgroupBlocks(const Module& module) {
  const std::string blocks = FindOverlappingWorkgroupBlocks(
      module, [&](uint32_t type) { return SizeInMemory(module, type).value_or(UINT64_MAX); });
  if (blocks.empty()) return;
  throw std::runtime_error("SPIRV-Cross cannot make workgroup blocks overlap, as " + blocks +
                           " do; give their members offsets that lie apart");
}

void DeclareSizeOfMeshWorkgroup(Module& module) {
  constexpr auto kBuiltIn = spv::BuiltIn::WorkgroupSize;
  if (!module.HasStage(spv::ExecutionModel::MeshEXT) || FindBuiltIn(module, kBuiltIn) != 0) return;
  const Ids sides = SidesInModes(module);
  if (sides.size() != 3) throw std::runtime_error("the mesh shader must give one workgroup size");
  const bool is_fixed = std::ranges::all_of(
      sides, [&](uint32_t side) { return module.ConstantValue(side).has_value(); });
  const uint32_t size = module.Declare(is_fixed ? OpConstantComposite : OpSpecConstantComposite,
                                       module.WordsType(3), sides);
  module.Decorate(size, Decoration::BuiltIn, static_cast<uint32_t>(kBuiltIn));
}

void ZeroWorkgroupVariables(Module& module) {
  Instructions variables = WorkgroupVariables(module);
  std::erase_if(variables, [](const Instruction* other) { return other->NumInOperands() < 2; });
  if (variables.empty()) return;
  Code code(module, StartOfEntryPoint(module));
  Zeroer zeroer(module, code);
  for (Instruction* variable : variables) {
    if (module.definition(WordOf(*variable, 1)).opcode() != OpConstantNull) {
      throw std::runtime_error("the workgroup variable " + module.Describe(variable->result_id()) +
                               " has an initializer other than zero; store its value instead");
    }
    variable->RemoveInOperand(1);
    zeroer.Zero({variable->result_id()}, module.type(variable->type_id()).element);
  }
  using enum spv::MemorySemanticsMask;
  const uint32_t scope = module.WordConstant(static_cast<uint32_t>(spv::Scope::Workgroup));
  code.Add(
      OpControlBarrier, 0,
      {scope, scope, module.WordConstant(static_cast<uint32_t>(AcquireRelease | WorkgroupMemory))});
}

}  // namespace spirv_fix_f64
