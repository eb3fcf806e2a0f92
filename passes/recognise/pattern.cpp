#include "passes/recognise/pattern.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "passes/recognise/literals.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsConstant(const Module& module, uint32_t id, double constant) {
  if (!module.TypeOf(id).is_integer()) return UniformValue(module, id) == constant;
  const Instruction& definition = module.definition(id);
  const bool is_vector =
      definition.opcode() == OpCompositeConstruct || definition.opcode() == OpConstantComposite;
  return std::ranges::all_of(is_vector ? OperandsOf(definition) : Ids{id}, [&](uint32_t component) {
    return module.ConstantValue(component) == constant;
  });
}

// CubeCL 0.10 declares a constant vector anew for each use.
bool IsSameValue(const Module& module, uint32_t a, uint32_t b) {
  if (a == b) return true;
  const std::optional<double> value = UniformValue(module, a);
  return value && value == UniformValue(module, b);
}

Ids ValuesOf(const Instruction& instruction) {
  if (instruction.opcode() != OpPhi) return OperandsOf(instruction);
  Ids values;
  for (uint32_t index = 0; index < instruction.NumInOperands(); index += 2) {
    values.push_back(WordOf(instruction, index));
  }
  return values;
}

bool Commutes(spv::Op opcode, uint32_t glsl_number) {
  return opcode == OpFAdd || opcode == OpFMul || opcode == OpLogicalOr || opcode == OpPhi ||
         glsl_number == GLSLstd450FMax || glsl_number == GLSLstd450FMin;
}

}  // namespace

bool Matcher::Matches(uint32_t id, const Pattern& pattern) {
  const Pattern::Node& node = *pattern.node_;
  id = StoredCondition(module_, id);
  const Instruction* instruction = module_.Find(id);
  if (instruction == nullptr) return false;
  if (node.constant) return IsConstant(module_, id, *node.constant);
  if (node.opcode != OpNop && (instruction->opcode() != node.opcode ||
                               module_.GlslNumber(*instruction) != node.glsl_number)) {
    return false;
  }
  const auto [known, is_new] = ids_.emplace(pattern.node_, id);
  if (!is_new || node.opcode == OpNop) return IsSameValue(module_, known->second, id);

  Ids values = ValuesOf(*instruction);
  if (!Commutes(node.opcode, node.glsl_number)) return MatchesAll(values, node.operands);
  const auto before = ids_;
  if (MatchesAll(values, node.operands)) return true;
  ids_ = before;
  std::ranges::reverse(values);
  return MatchesAll(values, node.operands);
}

bool Matcher::MatchesAll(const Ids& ids, const std::vector<Pattern>& patterns) {
  if (ids.size() != patterns.size()) return false;
  for (size_t index = 0; index < ids.size(); ++index) {
    if (!Matches(ids[index], patterns[index])) return false;
  }
  return true;
}

uint32_t StoredCondition(const Module& module, uint32_t id) {
  const Instruction* load = module.Find(id);
  if (load == nullptr || load->opcode() != OpLoad || module.TypeOf(id).width != 0) return id;
  const Instruction* earlier = load;
  for (int step = 0; step < 8 && (earlier = earlier->PreviousNode()) != nullptr; ++step) {
    if (earlier->opcode() == OpFunctionCall) break;
    if (earlier->opcode() != OpStore) continue;
    return WordOf(*earlier, 0) == WordOf(*load, 0) ? WordOf(*earlier, 1) : id;
  }
  return id;
}

}  // namespace spirv_fix_f64
