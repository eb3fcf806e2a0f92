#include "passes/sites.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <optional>

#include "passes/math/instructions.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;
using enum Site::Kind;

struct Restricted {
  Site::Kind kind;
  std::string_view name;
  spv::Op opcode;
  uint32_t glsl_number = 0;
};

// What is limited to 32 bits besides the math instructions.
constexpr Restricted kRestricted[] = {
    {kBits, "FindILsb", OpExtInst, GLSLstd450FindILsb},
    {kBits, "FindSMsb", OpExtInst, GLSLstd450FindSMsb},
    {kBits, "FindUMsb", OpExtInst, GLSLstd450FindUMsb},
    {kBits, "OpBitCount", OpBitCount},
    {kBits, "OpBitReverse", OpBitReverse},
    {kBits, "OpBitFieldInsert", OpBitFieldInsert},
    {kBits, "OpBitFieldSExtract", OpBitFieldSExtract},
    {kBits, "OpBitFieldUExtract", OpBitFieldUExtract},
    {kUnsupported, "InterpolateAtCentroid", OpExtInst, GLSLstd450InterpolateAtCentroid},
    {kUnsupported, "InterpolateAtSample", OpExtInst, GLSLstd450InterpolateAtSample},
    {kUnsupported, "InterpolateAtOffset", OpExtInst, GLSLstd450InterpolateAtOffset},
    {kUnsupported, "OpDPdx", OpDPdx},
    {kUnsupported, "OpDPdy", OpDPdy},
    {kUnsupported, "OpFwidth", OpFwidth},
    {kUnsupported, "OpDPdxFine", OpDPdxFine},
    {kUnsupported, "OpDPdyFine", OpDPdyFine},
    {kUnsupported, "OpFwidthFine", OpFwidthFine},
    {kUnsupported, "OpDPdxCoarse", OpDPdxCoarse},
    {kUnsupported, "OpDPdyCoarse", OpDPdyCoarse},
    {kUnsupported, "OpFwidthCoarse", OpFwidthCoarse},
};

struct Match {
  Site::Kind kind;
  std::string_view name;
};

std::optional<Match> MatchNarrowed(const Instruction& conversion, const Definitions& definitions) {
  const Instruction* call = definitions.Find(conversion.GetSingleWordInOperand(0));
  if (call == nullptr || !definitions.ShapeOfType(call->type_id()).IsFloat(32)) return std::nullopt;
  const auto row = FindMathRow(definitions.GlslNumber(*call));
  if (!row || std::ranges::all_of(OperandsOf(*call), [&](uint32_t operand) {
        return DoubleBehind(operand, definitions) == 0;
      })) {
    return std::nullopt;
  }
  return Match{kNarrowed, MathInstructions()[*row].name};
}

std::optional<Match> MatchSite(const Instruction& instruction, const Definitions& definitions) {
  const bool gives_doubles = definitions.ShapeOfType(instruction.type_id()).IsFloat(64);
  const uint32_t number = definitions.GlslNumber(instruction);
  if (gives_doubles) {
    if (const auto row = FindMathRow(number)) return Match{kMath, MathInstructions()[*row].name};
    if (instruction.opcode() == OpFConvert) return MatchNarrowed(instruction, definitions);
  }
  for (const Restricted& restricted : kRestricted) {
    if (restricted.opcode != instruction.opcode() || restricted.glsl_number != number) continue;
    const Shape base = definitions.ShapeOf(OperandsOf(instruction).front());
    const bool is_wide =
        restricted.kind == kBits ? base.IsInteger() && base.width == 64 : gives_doubles;
    if (is_wide) return Match{restricted.kind, restricted.name};
  }
  return std::nullopt;
}

}  // namespace

bool CanBeSite(spv::Op opcode, uint32_t glsl_number) {
  return (glsl_number != 0 && FindMathRow(glsl_number)) ||
         std::ranges::any_of(kRestricted, [&](const Restricted& restricted) {
           return restricted.opcode == opcode && restricted.glsl_number == glsl_number;
         });
}

uint32_t DoubleBehind(uint32_t value, const Definitions& definitions) {
  const Instruction* conversion = definitions.Find(value);
  if (conversion == nullptr || conversion->opcode() != OpFConvert) return 0;
  const uint32_t source = conversion->GetSingleWordInOperand(0);
  return definitions.ShapeOf(source).IsFloat(64) ? source : 0;
}

std::vector<Site> FindSites(spvtools::opt::IRContext& context) {
  return FindSites(context, Definitions(context));
}

std::vector<Site> FindSites(spvtools::opt::IRContext& context, const Definitions& definitions) {
  const bool is_kernel =
      context.module()->HasExplicitCapability(static_cast<uint32_t>(spv::Capability::Kernel));
  std::vector<Site> sites;
  for (spvtools::opt::Function& function : *context.module()) {
    for (spvtools::opt::BasicBlock& block : function) {
      for (Instruction& instruction : block) {
        const auto match = MatchSite(instruction, definitions);
        // OpenCL allows the core bit instructions on every width.
        if (!match || (is_kernel && instruction.opcode() != OpExtInst)) continue;
        sites.push_back({match->kind, match->name, &block, &instruction});
      }
    }
  }
  return sites;
}

}  // namespace spirv_fix_f64
