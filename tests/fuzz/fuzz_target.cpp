// libFuzzer's entry points: the C API with both passes, with and without validation.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <vector>

#include "spirv-fix-f64/c_api.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

using Words = std::vector<uint32_t>;

// The generator's version chooses the options, so that every input is a plain module.
constexpr size_t kOptionsWord = 2;
constexpr size_t kHeaderWords = 5;
constexpr uint32_t kFuzzedFlags = SPIRV_FIX_F64_OUTLINE | SPIRV_FIX_F64_WIDEN |
                                  SPIRV_FIX_F64_EMULATE | SPIRV_FIX_F64_SKIP_VALIDATION |
                                  SPIRV_FIX_F64_ONLY_ILLEGAL | SPIRV_FIX_F64_EMULATE_I64;

Words ToWords(const uint8_t* data, size_t size) {
  Words words(size / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
  return words;
}

std::vector<Words> SplitInstructions(const Words& module) {
  std::vector<Words> instructions;
  for (auto next = module.begin() + kHeaderWords; next != module.end();) {
    const auto size = std::clamp<ptrdiff_t>(*next >> spv::WordCountShift, 1, module.end() - next);
    instructions.emplace_back(next, next + size);
    next += size;
  }
  return instructions;
}

// Changes bytes at random and nearly every module fails to parse. These edits mostly parse.
void MutateInstruction(std::vector<Words>& instructions, std::minstd_rand& random) {
  const auto any = [&](auto& range) { return range.begin() + random() % range.size(); };
  const auto target = any(instructions);
  const Words donor = *any(instructions);
  const auto word = any(*target);
  switch (random() % 8) {
    case 0:
      instructions.erase(target);
      break;
    case 1:
      std::iter_swap(target, any(instructions));
      break;
    case 2:
      target->front() = donor.front();
      break;
    case 3:
      target->insert(target->end(), *any(donor));
      break;
    case 4:
      if (target->size() > 1) target->pop_back();
      break;
    case 5:
      *word += random() % 33 - 16;
      break;
    default:
      *word = donor[std::min<size_t>(1 + random() % 2, donor.size() - 1)];
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  Words module = ToWords(data, size);
  if (module.size() <= kHeaderWords || random() % 16 == 0) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  std::vector<Words> instructions = SplitInstructions(module);
  MutateInstruction(instructions, random);
  module.resize(kHeaderWords);
  module[kOptionsWord] = (module[kOptionsWord] & 0xFFFF0000) | (random() & kFuzzedFlags);
  for (Words& instruction : instructions) {
    instruction[0] = (instruction[0] & spv::OpCodeMask) | instruction.size() << spv::WordCountShift;
    module.insert(module.end(), instruction.begin(), instruction.end());
  }
  size = std::min(module.size() * sizeof(uint32_t), max_size);
  std::memcpy(data, module.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Words module = ToWords(data, size);
  spirv_fix_f64_options options = {};
  if (module.size() > kOptionsWord) options.flags = module[kOptionsWord] & kFuzzedFlags;
  const spirv_fix_f64_result* result = spirv_fix_f64_fix(module.data(), module.size(), &options);
  // A valid input is fixed or refused for a reason, so this error is our own fault; but for shaders
  // that also imply the Kernel capability, which no API runs.
  const std::string_view error = result->error == nullptr ? "" : result->error;
  if (error.starts_with("the result would be") && error.find("Kernel capability") == error.npos) {
    std::fprintf(stderr, "%s\n", result->error);
    std::abort();
  }
  spirv_fix_f64_free(result);
  return 0;
}
