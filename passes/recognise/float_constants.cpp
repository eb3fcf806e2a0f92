#include "passes/recognise/float_constants.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <unordered_set>

#include "passes/recognise/literals.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsArithmetic(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  return opcode == OpFMul || opcode == OpFDiv || opcode == OpFAdd || opcode == OpFSub ||
         opcode == OpFMod || opcode == OpFRem || opcode == OpVectorTimesScalar ||
         opcode == OpMatrixTimesScalar || module.GlslNumber(instruction) == GLSLstd450Fma;
}

std::string_view NameOfConstant(const Module& module, uint32_t id) {
  const Instruction* definition = module.Find(id);
  if (definition != nullptr && definition->opcode() == OpFConvert) id = WordOf(*definition, 0);
  const auto value = UniformValue(module, id);
  if (!value || *value == 0) return {};
  auto named = FindNamedConstant(*value);
  // spirv-opt divides by multiplying.
  if (const double divisor = RoundedToFloat(1 / *value); !named && 1 / divisor == *value) {
    named = FindNamedConstant(divisor);
  }
  return named ? named->name : std::string_view();
}

}  // namespace

std::vector<CallSite> FindFloatConstants(const Module& module,
                                         std::span<const Expansion> expansions) {
  // The last instruction of each, and the product inside it.
  std::unordered_set<uint32_t> expanded;
  for (const Expansion& expansion : expansions) {
    expanded.insert(expansion.call.result->result_id());
    for (const uint32_t id : OperandsOf(*expansion.call.result)) {
      if (id != expansion.call.operands[0]) expanded.insert(id);
    }
  }
  std::vector<CallSite> calls;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& site : block) {
        if (!IsArithmetic(module, site) || !module.type(site.type_id()).is_double() ||
            expanded.contains(site.result_id())) {
          continue;
        }
        for (const uint32_t operand : OperandsOf(site)) {
          const std::string_view name = NameOfConstant(module, operand);
          if (name.empty()) continue;
          calls.push_back(Note(Reason::kFloatConstant, name, site, block));
          break;
        }
      }
    }
  }
  return calls;
}

}  // namespace spirv_fix_f64
