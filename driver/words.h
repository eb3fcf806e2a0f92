// Reads a module without a grammar, so that instructions newer than SPIRV-Tools do no harm.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <unordered_set>
#include <vector>

namespace spirv_fix_f64 {

using Words = std::span<const uint32_t>;

inline constexpr size_t kVersionWord = 1;
inline constexpr size_t kBoundWord = 3;
inline constexpr size_t kHeaderWords = 5;

bool IsMagicNumber(uint32_t word);

// A copy in the host's byte order. Throws if the header is wrong or a limit is passed.
std::vector<uint32_t> ToHostOrder(Words module);

// `visit` gets all the words of an instruction, the first included. Throws if one is cut short.
void ForEachInstruction(Words module, const std::function<void(spv::Op, Words)>& visit);

void AppendInstruction(std::vector<uint32_t>& module, spv::Op opcode,
                       std::initializer_list<uint32_t> operands);

std::string LiteralString(Words words);

struct Summary {
  // Whether the instruction is a site if its types are 64 bits wide.
  bool IsCandidate(spv::Op opcode, Words instruction) const;

  std::unordered_set<uint32_t> glsl_imports;
  bool has_candidates = false;
  bool is_kernel = false;
  // The capability alone counts: a device without doubles refuses it, used or not.
  bool has_doubles = false;
  bool has_64_bit_integers = false;
  // The first one that SPIRV-Tools does not know, if any.
  std::string newer_extension;
};

// Throws if the module is truncated.
Summary Summarize(Words module);

}  // namespace spirv_fix_f64
