#include "passes/recognise/float_flow.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <unordered_set>

#include "passes/recognise/restricted.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr spv::Op kMoves[] = {
    OpCompositeConstruct,   OpCompositeExtract,    OpCompositeInsert, OpCopyObject, OpPhi, OpSelect,
    OpVectorExtractDynamic, OpVectorInsertDynamic, OpVectorShuffle,   OpTranspose};

struct Operation {
  // Empty if it never narrows.
  std::string_view name;
  spv::Op opcode;
  uint32_t glsl_number = 0;
  // Where the language has a form for doubles, a conversion before it is the programmer's.
  bool narrows_only_in_glslang = false;
};

// Besides the restricted math instructions, which all narrow.
constexpr Operation kOperations[] = {
    {"", OpFNegate},
    {"", OpFAdd},
    {"", OpFSub},
    {"", OpFMul},
    {"", OpFDiv},
    {"", OpVectorTimesScalar},
    {"", OpMatrixTimesScalar},
    {"", OpVectorTimesMatrix},
    {"", OpMatrixTimesVector},
    {"", OpMatrixTimesMatrix},
    {"", OpOuterProduct},
    {"", OpExtInst, GLSLstd450FAbs},
    {"", OpExtInst, GLSLstd450Fma},
    {"", OpExtInst, GLSLstd450MatrixInverse},
    {"OpFMod", OpFMod},
    {"OpFRem", OpFRem},
    {"Ceil", OpExtInst, GLSLstd450Ceil},
    {"Cross", OpExtInst, GLSLstd450Cross},
    {"Determinant", OpExtInst, GLSLstd450Determinant},
    {"Distance", OpExtInst, GLSLstd450Distance},
    {"FaceForward", OpExtInst, GLSLstd450FaceForward},
    {"Floor", OpExtInst, GLSLstd450Floor},
    {"FMix", OpExtInst, GLSLstd450FMix},
    {"Fract", OpExtInst, GLSLstd450Fract},
    {"FrexpStruct", OpExtInst, GLSLstd450FrexpStruct},
    {"InverseSqrt", OpExtInst, GLSLstd450InverseSqrt},
    {"Ldexp", OpExtInst, GLSLstd450Ldexp},
    {"Length", OpExtInst, GLSLstd450Length},
    {"Modf", OpExtInst, GLSLstd450Modf},
    {"ModfStruct", OpExtInst, GLSLstd450ModfStruct},
    {"Normalize", OpExtInst, GLSLstd450Normalize},
    {"Reflect", OpExtInst, GLSLstd450Reflect},
    {"Refract", OpExtInst, GLSLstd450Refract},
    {"Round", OpExtInst, GLSLstd450Round},
    {"RoundEven", OpExtInst, GLSLstd450RoundEven},
    {"SmoothStep", OpExtInst, GLSLstd450SmoothStep},
    {"Sqrt", OpExtInst, GLSLstd450Sqrt},
    {"Step", OpExtInst, GLSLstd450Step},
    {"Trunc", OpExtInst, GLSLstd450Trunc},
    {"OpDot", OpDot, 0, true},
    {"FClamp", OpExtInst, GLSLstd450FClamp, true},
    {"FMax", OpExtInst, GLSLstd450FMax, true},
    {"FMin", OpExtInst, GLSLstd450FMin, true},
    {"FSign", OpExtInst, GLSLstd450FSign, true},
    {"NClamp", OpExtInst, GLSLstd450NClamp, true},
    {"NMax", OpExtInst, GLSLstd450NMax, true},
    {"NMin", OpExtInst, GLSLstd450NMin, true},
};

bool IsFloats(const Type& type) { return type.IsFloat(32); }

bool IsSource(const Module& module, const Instruction& instruction) {
  return instruction.opcode() == OpFConvert && IsFloats(module.type(instruction.type_id())) &&
         module.TypeOf(WordOf(instruction, 0)).is_double();
}

bool IsExit(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  const Type& type = module.type(instruction.type_id());
  return (opcode == OpFConvert && type.is_double()) || opcode == OpConvertFToS ||
         opcode == OpConvertFToU || opcode == OpIsNan || opcode == OpIsInf ||
         (opcode >= OpFOrdEqual && opcode <= OpFUnordGreaterThanEqual) ||
         // The exponent of FrexpStruct.
         (opcode == OpCompositeExtract && type.is_integer());
}

template <class Visit>
void ForEachInBlocks(const Module& module, const Visit& visit) {
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& instruction : block) visit(instruction, block);
    }
  }
}

class Tracer {
 public:
  Tracer(const Module& module, Producer producer) : module_(module), producer_(producer) {}

  FloatFlow Trace() && {
    FindVariables();
    ForEachInBlocks(module_, [&](Instruction& site, BasicBlock& block) { AddNode(site, block); });
    ForEachInBlocks(module_, [&](Instruction& site, BasicBlock& block) { AddUses(site, block); });
    return std::move(flow_);
  }

 private:
  // Those that are only indexed, and read and written as scalars, vectors and matrices.
  void FindVariables() {
    ForEachInBlocks(module_, [&](const Instruction& instruction, BasicBlock&) {
      const uint32_t id = instruction.result_id();
      if (instruction.opcode() == OpVariable && instruction.NumInOperands() == 1 &&
          IsFloats(module_.type(module_.WithoutArrays(module_.TypeOf(id).element)))) {
        flow_.variables[id] = id;
      } else if (IsAccessChain(instruction)) {
        if (const uint32_t base = flow_.VariableOf(WordOf(instruction, 0))) {
          flow_.variables[id] = base;
        }
      }
    });
    std::unordered_set<uint32_t> unfit;
    ForEachInBlocks(module_, [&](const Instruction& user, BasicBlock&) {
      if (IsAccessChain(user) || module_.IsNonSemantic(user)) return;
      user.ForEachInId([&](const uint32_t* id) {
        const bool is_access = user.opcode() == OpLoad || WrittenBy(module_, user) == *id;
        if (!is_access || !IsFloats(module_.type(module_.TypeOf(*id).element))) {
          unfit.insert(flow_.VariableOf(*id));
        }
      });
    });
    for (const auto& [pointer, variable] : flow_.variables) {
      if (module_.IsPinned(pointer)) unfit.insert(variable);
    }
    std::erase_if(flow_.variables, [&](const auto& entry) { return unfit.contains(entry.second); });
  }

  // Fills in the node, and returns whether the instruction is one.
  bool Describe(const Instruction& instruction, FloatFlow::Node& node) const {
    const spv::Op opcode = instruction.opcode();
    const uint32_t number = module_.GlslNumber(instruction);
    node.is_move = true;
    if (opcode == OpVariable) return flow_.VariableOf(instruction.result_id()) != 0;
    if (opcode == OpLoad) return flow_.VariableOf(WordOf(instruction, 0)) != 0;
    const bool gives_pair = number == GLSLstd450ModfStruct || number == GLSLstd450FrexpStruct;
    if (!IsFloats(module_.TypeOf(gives_pair ? WordOf(instruction, 2) : instruction.result_id()))) {
      return false;
    }
    if (std::ranges::count(kMoves, opcode) != 0) return true;

    node.is_move = false;
    if (IsSource(module_, instruction)) return true;
    if (number == GLSLstd450Modf && flow_.VariableOf(WordOf(instruction, 3)) == 0) return false;
    if (const Restricted* restricted = FindRestricted(opcode, number)) {
      node.intrinsic = restricted->name;
      return std::holds_alternative<MathFunction>(restricted->function);
    }
    const auto* found = std::ranges::find_if(kOperations, [&](const Operation& operation) {
      return operation.opcode == opcode && operation.glsl_number == number;
    });
    if (found == std::end(kOperations)) return false;
    if (!found->narrows_only_in_glslang || producer_ == Producer::kGlslangHlsl) {
      node.intrinsic = found->name;
    }
    return true;
  }

  void AddNode(Instruction& instruction, BasicBlock& block) {
    const uint32_t id = instruction.result_id();
    FloatFlow::Node node;
    if (id == 0 || !Describe(instruction, node)) return;
    node.definition = &instruction;
    node.block = &block;
    flow_.nodes[id] = std::move(node);
    flow_.order.push_back(id);
    if (IsSource(module_, instruction)) flow_.sources.push_back(id);
    if (module_.IsPinned(id)) flow_.escapes.push_back(id);
  }

  void Link(uint32_t from, uint32_t to) {
    flow_.nodes.at(from).outputs.push_back(to);
    flow_.nodes.at(to).inputs.push_back(from);
  }

  void AddUses(Instruction& user, BasicBlock& block) {
    if (IsAccessChain(user) || module_.IsNonSemantic(user)) return;
    const uint32_t written = flow_.VariableOf(WrittenBy(module_, user));
    const uint32_t target = user.opcode() == OpStore ? written : user.result_id();
    // A Modf and its variable lead to each other, so that they are widened together.
    if (written != 0 && written != target && flow_.nodes.contains(target)) Link(target, written);
    bool is_exit = false;
    user.ForEachInId([&](const uint32_t* operand) {
      const uint32_t variable = flow_.VariableOf(*operand);
      const uint32_t id = variable != 0 ? variable : *operand;
      if (!flow_.nodes.contains(id) || id == target) return;
      if (flow_.nodes.contains(target)) {
        Link(id, target);
      } else if (IsExit(module_, user)) {
        is_exit = true;
      } else {
        flow_.escapes.push_back(id);
      }
    });
    if (is_exit) flow_.exits.push_back({&user, &block});
  }

  const Module& module_;
  Producer producer_;
  FloatFlow flow_;
};

}  // namespace

uint32_t FloatFlow::VariableOf(uint32_t pointer) const {
  const auto found = variables.find(pointer);
  return found == variables.end() ? 0 : found->second;
}

uint32_t WrittenBy(const Module& module, const Instruction& instruction) {
  if (instruction.opcode() == OpStore) return WordOf(instruction, 0);
  return module.GlslNumber(instruction) == GLSLstd450Modf ? WordOf(instruction, 3) : 0;
}

FloatFlow TraceFloats(const Module& module, Producer producer) {
  bool has_source = false;
  ForEachInBlocks(module, [&](const Instruction& instruction, BasicBlock&) {
    has_source = has_source || IsSource(module, instruction);
  });
  return has_source ? Tracer(module, producer).Trace() : FloatFlow();
}

}  // namespace spirv_fix_f64
