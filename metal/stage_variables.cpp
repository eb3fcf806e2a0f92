#include "metal/stage_variables.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "ir/code.h"
#include "ir/uses.h"
#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

// On the variable, or on a member of its block.
bool HasDecoration(const Module& module, uint32_t variable, Decoration decoration) {
  const auto matches = [&](const Instruction* other) { return DecorationOf(*other) == decoration; };
  const uint32_t block = module.WithoutArrays(module.TypeOf(variable).element);
  return std::ranges::any_of(module.annotations(variable), matches) ||
         std::ranges::any_of(module.annotations(block), matches);
}

bool IsComposite(const Type& type) { return IsAggregate(type) || type.is_matrix(); }

class Flattener {
 public:
  Flattener(Module& module, Instruction& input)
      : module_(module),
        input_(input),
        points_(module.type(module.type(input.type_id()).element)) {}

  void Run() {
    const uint32_t id = input_.result_id();
    std::string name;
    for (const Instruction* annotation : module_.annotations(id)) {
      if (annotation->opcode() == OpName) name = TextOf(*annotation, 1);
    }
    location_ = module_.DecorationValue(id, Decoration::Location);
    DeclareLeaves(points_.element, {}, name.empty() ? "input" : name,
                  module_.DecorationValue(id, Decoration::Component));

    const auto leads_here = [&](uint32_t operand) {
      return module_.TypeOf(operand).is_pointer() && PathOf(module_, operand).root == id;
    };
    const auto is_user = [&](const Instruction& instruction) {
      return std::ranges::any_of(OperandsOf(instruction), leads_here);
    };
    for (const Site& site : FindSites(module_, is_user)) Rewrite(site);
    module_.ApplyEdits();
    Uses uses(module_);
    uses.Remove(input_);
    uses.Finish();
  }

 private:
  // One location.
  struct Leaf {
    // From the control point, as literals.
    Ids indices;
    uint32_t type;
    uint32_t variable;
  };

  [[noreturn]] void Refuse(const std::string& reason) const {
    throw std::runtime_error("the control point input " + module_.Describe(input_.result_id()) +
                             " " + reason);
  }

  void DeclareLeaves(uint32_t type, const Ids& indices, const std::string& name,
                     uint32_t component) {
    if (!IsComposite(module_.type(type))) return DeclareLeaf(type, indices, name, component);
    const auto count = PartCount(module_, type);
    if (!count) Refuse("holds an array whose length can be specialized; give it a fixed one");
    for (uint32_t i = 0; i < *count; ++i) {
      if (module_.type(type).opcode == OpTypeStruct) {
        component = module_.DecorationValue(type, Decoration::Component, i);
        const Instruction* location = module_.FindDecoration(type, Decoration::Location, i);
        if (location != nullptr) location_ = WordOf(*location, 3);
      }
      Ids longer = indices;
      longer.push_back(i);
      DeclareLeaves(module_.PartType(type, i), longer, name + "_" + std::to_string(i), component);
    }
  }

  void DeclareLeaf(uint32_t type, const Ids& indices, const std::string& name, uint32_t component) {
    // Far more than any device has. It bounds the work on a huge array.
    constexpr size_t kMaxLocations = 1024;
    if (leaves_.size() == kMaxLocations) Refuse("takes more locations than Metal has attributes");
    const uint32_t array = module_.DeclareOnce(OpTypeArray, 0, {type, points_.length});
    const uint32_t variable =
        module_.Declare(OpVariable, module_.PointerType(StorageClass::Input, array),
                        {static_cast<uint32_t>(StorageClass::Input)});
    module_.Decorate(variable, Decoration::Location, location_++);
    if (component != 0) module_.Decorate(variable, Decoration::Component, component);
    module_.Annotate(OpName,
                     {{SPV_OPERAND_TYPE_ID, {variable}},
                      {SPV_OPERAND_TYPE_LITERAL_STRING, spvtools::utils::MakeVector(name)}});
    module_.entry_points().front()->AddOperand({SPV_OPERAND_TYPE_ID, {variable}});
    leaves_.push_back({indices, type, variable});
  }

  void Rewrite(const Site& site) {
    Instruction& user = *site.instruction;
    Code code(module_, site);
    if (user.opcode() == OpLoad) {
      user.SetInOperands(IdOperands({Gather(code, WordOf(user, 0))}));
    } else if (user.opcode() == OpCopyMemory) {
      user.SetInOperand(1, {Gather(code, WordOf(user, 1))});
    } else if (IsAccessChain(user) || user.opcode() == OpCopyObject) {
      module_.Remove(user);
    } else {
      Refuse("is an operand of " + module_.NameOf(user) + "; load its value first");
    }
  }

  // Returns the address of a copy of what `pointer` leads to.
  uint32_t Gather(Code& code, uint32_t pointer) {
    const Ids indices = PathOf(module_, pointer).indices;
    const uint32_t result = module_.TypeOf(pointer).element;
    if (indices.empty()) {
      const Path all = {code.Variable(result)};
      code.Loop(
          {module_.WordConstant(0), points_.length, module_.WordConstant(1)},
          [&](Code& inner, uint32_t point) { CopyLeaves(inner, all + Ids{point}, point, {}); });
      return all.root;
    }
    // Constant indices choose among the leaves, and the rest index their copy.
    Ids chosen;
    uint32_t type = points_.element;
    auto rest = indices.begin() + 1;
    for (; rest != indices.end() && IsComposite(module_.type(type)); ++rest) {
      const auto index = module_.ConstantValue(*rest);
      if (!index) break;
      chosen.push_back(*index);
      type = module_.PartType(type, *index);
    }
    const Path copy = {code.Variable(type)};
    CopyLeaves(code, copy, indices.front(), chosen);
    return code.Address(copy + Ids(rest, indices.end()), result);
  }

  // Those whose indices start with `chosen`.
  void CopyLeaves(Code& code, const Path& target, uint32_t point, const Ids& chosen) {
    for (const Leaf& leaf : leaves_) {
      const auto [differs, rest] = std::ranges::mismatch(chosen, leaf.indices);
      if (differs != chosen.end()) continue;
      Ids indices(rest, leaf.indices.end());
      for (uint32_t& index : indices) index = module_.WordConstant(index);
      code.Store(target + indices, code.Load({leaf.variable, {point}}, leaf.type));
    }
  }

  Module& module_;
  Instruction& input_;
  const Type& points_;
  uint32_t location_ = 0;
  std::vector<Leaf> leaves_;
};

bool HoldsNestedArrays(const Module& module, uint32_t id) {
  const Type& type = module.type(id);
  if (type.is_array() &&
      (module.type(type.element).is_array() || module.type(type.element).is_matrix())) {
    return true;
  }
  return IsAggregate(type) &&
         std::ranges::any_of(OperandsOf(module.definition(id)),
                             [&](uint32_t part) { return HoldsNestedArrays(module, part); });
}

bool IsArrayOfOneStruct(const Module& module, const Type& type) {
  return type.is_array() && module.ConstantValue(type.length) == 1 &&
         module.type(type.element).opcode == OpTypeStruct;
}

bool IsUsedOutsideEntryPoint(const Module& module, uint32_t variable) {
  const auto is_user = [&](const Instruction& instruction) {
    return std::ranges::count(OperandsOf(instruction), variable) != 0;
  };
  return std::ranges::any_of(FindSites(module, is_user), [&](const Site& site) {
    return site.function->result_id() != WordOf(*module.entry_points().front(), 1);
  });
}

void FlattenOrRefuse(Module& module, Instruction& variable) {
  using enum spv::ExecutionModel;
  const uint32_t id = variable.result_id();
  const auto refusal = [&](const char* reason) {
    return std::runtime_error("the stage variable " + module.Describe(id) + reason);
  };
  const Type& pointer = module.TypeOf(id);
  const Type& type = module.type(pointer.element);
  const bool is_input = pointer.storage == StorageClass::Input;
  const bool is_control = module.HasStage(TessellationControl);
  if ((is_control || (is_input && module.HasStage(TessellationEvaluation))) &&
      !HasDecoration(module, id, Decoration::Patch)) {
    if (type.opcode != OpTypeArray) {
      throw refusal(
          " is not an array with an element for each control point, as Vulkan requires; Slang does "
          "this to a matrix, so pass its rows as vectors");
    }
    if (is_input && IsComposite(module.type(type.element))) Flattener(module, variable).Run();
  } else if (is_control) {
    if (type.is_array() && module.FindDecoration(type.element, Decoration::Block) != nullptr &&
        IsUsedOutsideEntryPoint(module, id)) {
      throw refusal(
          " is an array of patch blocks, which SPIRV-Cross can use only in the entry "
          "point's own function; use it there, or inline the others with -O");
    }
  } else if (!HasDecoration(module, id, Decoration::PerVertexKHR)) {
    const uint32_t passed = module.HasStage(MeshEXT) ? type.element : pointer.element;
    if (HoldsNestedArrays(module, passed)) {
      throw refusal(
          " holds an array of arrays or of matrices, which SPIRV-Cross cannot pass between stages; "
          "pass its elements as variables of their own");
    }
    if (IsArrayOfOneStruct(module, module.type(passed))) {
      throw refusal(
          " is an array of one struct or wide vector of doubles, which SPIRV-Cross cannot pass "
          "between stages; pass the element itself");
    }
  }
}

}  // namespace

bool IsBuiltIn(const Module& module, uint32_t variable) {
  return HasDecoration(module, variable, Decoration::BuiltIn);
}

void StoreInitialSampleMask(Module& module) {
  for (Instruction* global : module.globals()) {
    const uint32_t id = global->result_id();
    if (global->opcode() != OpVariable || global->NumInOperands() < 2 ||
        spv::BuiltIn(module.DecorationValue(id, Decoration::BuiltIn)) != spv::BuiltIn::SampleMask) {
      continue;
    }
    Code(module, StartOfEntryPoint(module)).Store({id}, WordOf(*global, 1));
    global->RemoveInOperand(1);
  }
}

void FlattenStageVariables(Module& module) {
  // Before SPIR-V 1.4 a variable may be listed twice.
  const Ids listed = OperandsOf(*module.entry_points().front());
  for (const uint32_t id : std::set(listed.begin(), listed.end())) {
    const StorageClass storage = module.TypeOf(id).storage;
    if ((storage == StorageClass::Input || storage == StorageClass::Output) &&
        !IsBuiltIn(module, id)) {
      FlattenOrRefuse(module, module.definition(id));
    }
  }
}

}  // namespace spirv_fix_f64
