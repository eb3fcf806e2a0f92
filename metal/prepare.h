// Shapes a module for SPIRV-Cross.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_fix_f64 {

struct PreparedModule {
  std::vector<uint32_t> words;
  // Whether its threadgroups pass data to each other through buffers.
  bool needs_coherent_buffers = false;
  // Whether an array is declared shorter than it is, to make room for the next member.
  bool has_short_arrays = false;
  // The opcodes of the types that SPIRV-Cross may not know, as in "OpTypeCooperativeMatrixKHR".
  std::string unusual_types;
};

// Keeps the one entry point that `entry` names, as NAME or NAME:STAGE, and rewrites what
// SPIRV-Cross would get wrong in it. Throws if Metal cannot run that entry point.
PreparedModule PrepareForMsl(std::span<const uint32_t> words, std::string_view entry,
                             bool has_fences);

// SPIRV-Cross and SPIRV-Tools each have their own spv::Op, so no file can include both.
std::string NameOfOpcode(uint32_t opcode);

}  // namespace spirv_fix_f64
