#include "ir/words.h"

#include <stdexcept>

#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

constexpr uint32_t SwapBytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

}  // namespace

bool IsMagicNumber(uint32_t word) {
  return word == spv::MagicNumber || word == SwapBytes(spv::MagicNumber);
}

std::vector<uint32_t> ToHostOrder(Words module) {
  if (module.empty()) throw std::runtime_error("not SPIR-V (it is empty)");
  if (!IsMagicNumber(module[0])) throw std::runtime_error("not SPIR-V (no magic number)");
  if (module.size() < kHeaderWords) throw std::runtime_error("truncated: the header is cut short");
  std::vector<uint32_t> words(module.begin(), module.end());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = SwapBytes(word);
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

}  // namespace spirv_fix_f64
