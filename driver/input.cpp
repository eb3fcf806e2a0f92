#include "driver/input.h"

#include <stdexcept>
#include <unordered_set>

#include "driver/findings.h"
#include "driver/structure.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Keeps what the search for sites looks at, in a form that any SPIRV-Tools can load: each function
// becomes one block, and every other instruction that yields a number becomes OpUndef.
std::vector<uint32_t> KnownPart(Words module, const Summary& summary) {
  std::vector<uint32_t> part(module.begin(), module.begin() + kHeaderWords);
  std::unordered_set<uint32_t> numeric_types;
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    const auto keep = [&] { part.insert(part.end(), words.begin(), words.end()); };
    if (opcode == OpFunctionEnd) AppendInstruction(part, OpUnreachable, {});
    if (opcode == OpFunctionEnd || opcode == OpString || opcode == OpName || opcode == OpLine ||
        opcode == OpNoLine) {
      return keep();
    }
    if (words.size() < 3) return;
    if (opcode == OpFunction) {
      AppendInstruction(part, OpFunction, {words[1], words[2], 0, words.back()});
      AppendInstruction(part, OpLabel, {part[kBoundWord]++});
    } else if (opcode == OpTypeInt || opcode == OpTypeVector ||
               (opcode == OpTypeFloat && words.size() == 3)) {
      numeric_types.insert(words[1]);
      keep();
    } else if (opcode == OpFConvert || summary.IsCandidate(opcode, words) ||
               (opcode == OpExtInstImport && summary.glsl_imports.contains(words[1]))) {
      keep();
    } else if (numeric_types.contains(words[1])) {
      AppendInstruction(part, OpUndef, {words[1], words[2]});
    }
  });
  return part;
}

}  // namespace

Input ReadInput(Words module, const Validator& validator) {
  Input input;
  input.words = ToHostOrder(module);
  const Summary& summary = input.summary = Summarize(input.words);
  // Loading a module is slow, and most need no closer look.
  const bool can_have_sites = summary.has_candidates && !summary.is_kernel &&
                              (summary.has_doubles || summary.has_64_bit_integers);

  std::string error = FindStructuralError(input.words);
  const bool can_be_loaded = error.empty();
  if (can_be_loaded) {
    if (can_have_sites) input.findings = ListFindings(input.words);
    error = validator.FindError(input.words, input.findings);
  }
  if (error.empty()) return input;
  if (summary.newer_extension.empty()) {
    input.unreadable = "invalid SPIR-V: " + error;
    if (!validator.is_skipped()) throw std::runtime_error(input.unreadable);
  } else {
    input.unreadable = "it uses " + summary.newer_extension + ", which this build's SPIRV-Tools (" +
                       spvSoftwareVersionString() + ") does not know (" + error +
                       "); rebuild spirv-fix-f64 with the CMake variable "
                       "SPIRV_FIX_F64_SPIRV_RELEASE set to a newer release";
  }
  if (can_have_sites && !can_be_loaded)
    input.findings = ListFindings(KnownPart(input.words, summary));
  return input;
}

}  // namespace spirv_fix_f64
