#include "driver/input.h"

#include <stdexcept>

#include "driver/findings.h"
#include "driver/wgsl_marks.h"
#include "ir/structure.h"
#include "passes/recognise/opencl.h"

namespace spirv_fix_f64 {
namespace {

std::vector<uint32_t> ReadWords(Words module) {
  if (module.size_bytes() > kMaxModuleBytes) {
    throw std::runtime_error("too large: the limit is " + std::to_string(kMaxModuleBytes >> 20) +
                             " MiB");
  }
  std::vector<uint32_t> words = ToHostOrder(module);
  if (words[kBoundWord] > kMaxIdBound) {
    throw std::runtime_error("the id bound is " + std::to_string(words[kBoundWord]) +
                             ", and SPIR-V's limit is " + std::to_string(kMaxIdBound));
  }
  return words;
}

// Older glslang declares each set as an extension too. The validator would not judge such a module,
// and many of spirv-opt's passes would skip it.
std::vector<uint32_t> WithoutOpenClExtension(Words module) {
  std::vector<uint32_t> kept(module.begin(), module.begin() + kHeaderWords);
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    if (opcode == spv::Op::OpExtension && LiteralString(words.subspan(1)) == kOpenClSet) return;
    kept.insert(kept.end(), words.begin(), words.end());
  });
  return kept;
}

// The validator's word counts only where it knows all the rules that the module is under.
void Validate(Input& input, const Validator& validator) {
  std::string error;
  if (input.unknown.empty()) {
    error = validator.FindError(input.words, input.findings);
    input.passed_validation = error.empty();
  }
  if (input.unknown.empty() && input.summary.unknown_extension.empty()) {
    if (error.empty()) return;
    if (input.summary.draft_extension.empty()) throw std::runtime_error("invalid SPIR-V: " + error);
  }
  input.unvalidated = "could not be validated: " + DescribeUnknown(input);
  if (!error.empty()) input.unvalidated += " (it objects: " + error + ")";
}

}  // namespace

Input ReadInput(Words module, const Validator& validator, const Request& request) {
  Input input;
  input.words = ReadWords(module);
  input.summary = Summarize(input.words);
  if (!input.summary.truncation.empty()) throw std::runtime_error(input.summary.truncation);
  if (input.summary.imports_opencl && !input.summary.is_kernel) {
    input.words = WithoutOpenClExtension(input.words);
    input.summary = Summarize(input.words);
  }
  try {
    input.unknown = CheckStructure(input.words);
    if (input.summary.can_have_calls && MayHaveWgslMarks(input.words)) {
      input.words = WithWgslCalls(input.words);
      input.summary = Summarize(input.words);
    }
    if (input.summary.can_have_calls) input.findings = ListFindings(input.words, request);
  } catch (const std::runtime_error& error) {
    input.damage = std::string("invalid SPIR-V: ") + error.what();
    if (!validator.is_skipped() || input.summary.can_have_calls) {
      throw std::runtime_error(input.damage);
    }
  }
  if (!validator.is_skipped()) Validate(input, validator);
  return input;
}

std::string DescribeUnknown(const Input& input) {
  const Summary& summary = input.summary;
  const std::string what = !summary.unknown_extension.empty() ? summary.unknown_extension
                           : !input.unknown.empty()           ? input.unknown
                                                              : "all of " + summary.draft_extension;
  return std::string("this build's SPIRV-Tools (") + spvSoftwareVersionString() +
         ") does not know " + what;
}

}  // namespace spirv_fix_f64
