// Shapes a module for SPIRV-Cross.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace spirv_fix_f64 {

// Keeps the one entry point that `entry` names, as NAME or NAME:STAGE, drops non-semantic
// instructions and hoists constant tables. Throws if Metal cannot run that entry point.
std::vector<uint32_t> PrepareForMsl(std::span<const uint32_t> words, std::string_view entry);

}  // namespace spirv_fix_f64
