#include "passes/fixed_mark.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <string>

#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr char kImportName[] = "fixed_by_spirv_fix_f64";
constexpr char kFmaName[] = "written_fma";

bool HasName(const Module& module, uint32_t id, const char* name) {
  return std::ranges::any_of(module.annotations(id), [&](const Instruction* annotation) {
    return annotation->opcode() == OpName && TextOf(*annotation, 1) == name;
  });
}

void AddName(Module& module, uint32_t id, const char* name) {
  if (HasName(module, id, name)) return;
  module.Annotate(OpName, {{SPV_OPERAND_TYPE_ID, {id}},
                           {SPV_OPERAND_TYPE_LITERAL_STRING, spvtools::utils::MakeVector(name)}});
}

bool IsFmaOfDoubles(const Module& module, const Instruction& instruction) {
  return module.GlslNumber(instruction) == GLSLstd450Fma &&
         module.type(instruction.type_id()).is_double();
}

}  // namespace

FixedMark::FixedMark(const Module& module) : module_(module), modes_(module) {
  for (const Instruction* import : module.Preamble({OpExtInstImport})) {
    is_marked_ |= HasName(module, import->result_id(), kImportName);
  }
}

bool FixedMark::IsProgrammersFma(const Instruction& instruction) const {
  if (!IsFmaOfDoubles(module_, instruction)) return false;
  return is_marked_ ? HasName(module_, instruction.result_id(), kFmaName)
                    : !modes_.AllowsContraction(instruction);
}

bool FixedMark::AsksForEqualBits() const {
  return std::ranges::any_of(module_.decorations(), [&](const Instruction* annotation) {
    const auto decoration = DecorationOf(*annotation);
    return decoration == spv::Decoration::Invariant ||
           (decoration == spv::Decoration::NoContraction && !is_marked_ &&
            module_.TypeOf(WordOf(*annotation, 0)).is_double());
  });
}

Ids FixedMark::FindProgrammersFmas() const {
  Ids ids;
  for (const Instruction* instruction : module_.instructions()) {
    if (IsProgrammersFma(*instruction)) ids.push_back(instruction->result_id());
  }
  return ids;
}

void FixedMark::Mark(Module& module, const Ids& own_fmas) {
  const Instructions all = module.instructions();
  const auto is_fma = [&](const Instruction* instruction) {
    return IsFmaOfDoubles(module, *instruction);
  };
  if (std::ranges::none_of(all, is_fma)) return;
  AddName(module, module.GlslImport(), kImportName);
  for (const uint32_t id : own_fmas) {
    if (module.Find(id) != nullptr && is_fma(module.Find(id))) AddName(module, id, kFmaName);
  }
}

}  // namespace spirv_fix_f64
