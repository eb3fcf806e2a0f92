#include "passes/sites.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <optional>

#include "passes/glsl_math.h"
#include "passes/narrowed_values.h"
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

std::optional<Match> MatchNarrowed(const Instruction& conversion, const NarrowedValues& narrowed) {
  const auto source = narrowed.find(conversion.GetSingleWordInOperand(0));
  if (source == narrowed.end() || source->second.empty()) return std::nullopt;
  return Match{kNarrowed, source->second};
}

std::optional<Match> MatchSite(const Instruction& instruction, const Definitions& definitions,
                               const NarrowedValues& narrowed) {
  const bool gives_doubles = definitions.ShapeOfType(instruction.type_id()).IsFloat(64);
  const uint32_t number = definitions.GlslNumber(instruction);
  if (gives_doubles) {
    if (const auto row = FindMathRow(number)) return Match{kMath, kCatalogue[*row].name};
    if (instruction.opcode() == OpFConvert) return MatchNarrowed(instruction, narrowed);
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

std::vector<Site> FindSites(spvtools::opt::IRContext& context) {
  return FindSites(context, Definitions(context));
}

std::vector<Site> FindSites(spvtools::opt::IRContext& context, const Definitions& definitions) {
  const bool is_kernel =
      context.module()->HasExplicitCapability(static_cast<uint32_t>(spv::Capability::Kernel));
  const NarrowedValues narrowed = FindNarrowedValues(context, definitions);
  std::vector<Site> sites;
  for (spvtools::opt::Function& function : *context.module()) {
    for (spvtools::opt::BasicBlock& block : function) {
      for (Instruction& instruction : block) {
        const auto match = MatchSite(instruction, definitions, narrowed);
        // OpenCL allows the core bit instructions on every width.
        if (!match || (is_kernel && instruction.opcode() != OpExtInst)) continue;
        sites.push_back({match->kind, match->name, &block, &instruction});
      }
    }
  }
  return sites;
}

}  // namespace spirv_fix_f64
