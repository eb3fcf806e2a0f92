#include "passes/lower/math_sites.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

#include "passes/glsl_math.h"
#include "passes/lower/components.h"
#include "passes/lower/traced_math.h"
#include "source/opt/basic_block.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;

// One component of a double or a vector of them, as a constant where the module spells one.
TracedDouble DoubleComponent(uint32_t value, uint32_t index, const Definitions& definitions) {
  const Instruction* definition = definitions.Find(value);
  if (definition->opcode() == OpConstantComposite && index < definition->NumInOperands()) {
    definition = definitions.Find(definition->GetSingleWordInOperand(index));
  }
  if (definition != nullptr && definition->opcode() == OpConstantNull) return 0.0;
  if (definition != nullptr && definition->opcode() == OpConstant &&
      definition->GetInOperand(0).words.size() == 2) {
    return std::bit_cast<double>(definition->GetInOperand(0).AsLiteralUint64());
  }
  return FromIds<TracedDouble>({Component(value, definitions.ShapeOf(value), index)});
}

uint32_t WithoutSignChange(uint32_t value, const Definitions& definitions) {
  const Instruction& definition = *definitions.Find(value);
  if (definition.opcode() != OpFNegate && definitions.GlslNumber(definition) != GLSLstd450FAbs) {
    return value;
  }
  const uint32_t source = OperandsOf(definition).front();
  return definitions.ShapeOf(source) == definitions.ShapeOf(value) ? source : value;
}

}  // namespace

bool IsWellTypedMathSite(const Instruction& site, const Definitions& definitions) {
  return std::ranges::all_of(OperandsOf(site), [&](uint32_t operand) {
    return definitions.ShapeOf(operand) == definitions.ShapeOfType(site.type_id());
  });
}

MathSiteLowering::MathSiteLowering(spvtools::opt::IRContext& context, std::span<const Site> sites,
                                   const Definitions& definitions)
    : definitions_(definitions), equal_values_(context, definitions) {
  const spvtools::opt::BasicBlock* block = nullptr;
  for (const Site& site : sites) {
    if (site.kind != Site::Kind::kMath) continue;
    if (std::exchange(block, site.block) != site.block) equal_values_.AddBlock(*block);
    auto& names = companions_[ArgumentOf(site)];
    if (std::ranges::count(names, site.name) == 0) names.push_back(site.name);
  }
}

MathSiteLowering::Argument MathSiteLowering::ArgumentOf(const Site& site) const {
  return {site.block, equal_values_.First(OperandsOf(*site.instruction).front())};
}

uint32_t MathSiteLowering::Lower(const Site& site, bool outline) {
  const Instruction& instruction = *site.instruction;
  const Ids operands = OperandsOf(instruction);
  const uint32_t type = instruction.type_id();
  return FromComponents(type, definitions_.ShapeOfType(type), [&](uint32_t index) {
    const auto component = [&](uint32_t value) {
      return DoubleComponent(equal_values_.First(value), index, definitions_);
    };
    const MathCall call = {.row = *FindMathRow(definitions_.GlslNumber(instruction)),
                           .x = component(operands.front()),
                           .y = component(operands.back()),
                           .x_up_to_sign = component(WithoutSignChange(
                               equal_values_.First(operands.front()), definitions_)),
                           .companions = companions_[ArgumentOf(site)]};
    return (outline ? CallMath(call) : ExpandMath(call)).storage().id();
  });
}

}  // namespace spirv_fix_f64
