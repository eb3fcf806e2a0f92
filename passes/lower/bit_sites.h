#pragma once

#include <cstdint>

#include "passes/definitions.h"

namespace spirv_fix_f64 {

// Whether the operands of a Site::Kind::kBits instruction have the types that it asks for.
bool IsWellTypedBitSite(const spvtools::opt::Instruction& site, const Definitions& definitions);

// Emits its value.
uint32_t LowerBitSite(const spvtools::opt::Instruction& site, const Definitions& definitions);

}  // namespace spirv_fix_f64
