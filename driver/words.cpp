#include "driver/words.h"

#include <stdexcept>

#include "passes/sites.h"
#include "source/enum_string_mapping.h"
#include "source/util/string_utils.h"
#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {
namespace {

constexpr uint32_t SwapBytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

bool IsKnownExtension(const std::string& name) {
  spvtools::Extension extension{};
  return spvtools::GetExtensionFromString(name.c_str(), &extension);
}

}  // namespace

bool IsMagicNumber(uint32_t word) {
  return word == spv::MagicNumber || word == SwapBytes(spv::MagicNumber);
}

std::vector<uint32_t> ToHostOrder(Words module) {
  if (module.empty()) throw std::runtime_error("not SPIR-V (it is empty)");
  if (!IsMagicNumber(module[0])) throw std::runtime_error("not SPIR-V (no magic number)");
  if (module.size() < kHeaderWords) throw std::runtime_error("truncated: the header is cut short");
  if (module.size_bytes() > kMaxModuleBytes) {
    throw std::runtime_error("too large: the limit is " + std::to_string(kMaxModuleBytes >> 20) +
                             " MiB");
  }
  std::vector<uint32_t> words(module.begin(), module.end());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = SwapBytes(word);
  }
  if (words[kBoundWord] > kMaxIdBound) {
    throw std::runtime_error("the id bound is " + std::to_string(words[kBoundWord]) +
                             ", and SPIR-V's limit is " + std::to_string(kMaxIdBound));
  }
  return words;
}

void ForEachInstruction(Words module, const std::function<void(spv::Op, Words)>& visit) {
  for (size_t offset = kHeaderWords; offset < module.size();) {
    const size_t size = module[offset] >> spv::WordCountShift;
    if (size == 0 || size > module.size() - offset) {
      throw std::runtime_error("truncated or damaged: the instruction at byte " +
                               std::to_string(offset * sizeof(uint32_t)) +
                               (size == 0 ? " has no length" : " runs past the end"));
    }
    visit(static_cast<spv::Op>(module[offset] & spv::OpCodeMask), module.subspan(offset, size));
    offset += size;
  }
}

void AppendInstruction(std::vector<uint32_t>& module, spv::Op opcode,
                       std::initializer_list<uint32_t> operands) {
  module.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift |
                   static_cast<uint32_t>(opcode));
  module.insert(module.end(), operands);
}

std::string LiteralString(Words words) {
  return spvtools::utils::MakeString(words.begin(), words.end(),
                                     /*assert_found_terminating_null=*/false);
}

bool Summary::IsCandidate(spv::Op opcode, Words instruction) const {
  const bool is_glsl = opcode == spv::Op::OpExtInst && instruction.size() > 4 &&
                       glsl_imports.contains(instruction[3]);
  return CanBeSite(opcode, is_glsl ? instruction[4] : 0);
}

Summary Summarize(Words module) {
  using enum spv::Op;
  Summary summary;
  bool has_memory_model = false;
  bool has_entry_point = false;
  bool has_function = false;
  bool in_function = false;
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    const bool is_64_bits = words.size() > 2 && words[2] == 64;
    const auto declares = [&](spv::Capability capability) {
      return opcode == OpCapability && words.back() == static_cast<uint32_t>(capability);
    };
    summary.has_doubles |=
        (opcode == OpTypeFloat && is_64_bits) || declares(spv::Capability::Float64);
    summary.has_64_bit_integers |= opcode == OpTypeInt && is_64_bits;
    // Other capabilities imply Kernel, but OpenCL's modules all have its memory model.
    summary.is_kernel |= declares(spv::Capability::Kernel);
    summary.is_kernel |=
        opcode == OpMemoryModel && words.back() == static_cast<uint32_t>(spv::MemoryModel::OpenCL);
    if (opcode == OpExtension && summary.newer_extension.empty()) {
      const std::string name = LiteralString(words.subspan(1));
      if (!IsKnownExtension(name)) summary.newer_extension = name;
    }
    if (opcode == OpExtInstImport && words.size() > 2 &&
        LiteralString(words.subspan(2)) == "GLSL.std.450") {
      summary.glsl_imports.insert(words[1]);
    }
    summary.has_candidates = summary.has_candidates || summary.IsCandidate(opcode, words);
    has_memory_model |= opcode == OpMemoryModel;
    has_entry_point |= opcode == OpEntryPoint;
    has_function |= opcode == OpFunction;
    if (opcode == OpFunction || opcode == OpFunctionEnd) in_function = opcode == OpFunction;
  });
  if (!has_memory_model) throw std::runtime_error("truncated or damaged: no OpMemoryModel");
  if (has_entry_point && !has_function) throw std::runtime_error("truncated: it has no function");
  if (in_function) throw std::runtime_error("truncated: the last function has no end");
  return summary;
}

}  // namespace spirv_fix_f64
