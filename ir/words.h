// Reads a module without a grammar, so that instructions newer than SPIRV-Tools do no harm.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace spirv_fix_f64 {

using Words = std::span<const uint32_t>;
using Ids = std::vector<uint32_t>;

inline constexpr size_t kVersionWord = 1;
inline constexpr size_t kBoundWord = 3;
inline constexpr size_t kHeaderWords = 5;

bool IsMagicNumber(uint32_t word);

// A copy in the host's byte order. Throws if it does not begin with a header.
std::vector<uint32_t> ToHostOrder(Words module);

// `visit` gets all the words of an instruction, the first included. Throws if one is cut short.
void ForEachInstruction(Words module, const std::function<void(spv::Op, Words)>& visit);

void AppendInstruction(std::vector<uint32_t>& module, spv::Op opcode,
                       std::initializer_list<uint32_t> operands);

std::string LiteralString(Words words);

}  // namespace spirv_fix_f64
