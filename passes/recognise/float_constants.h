// Finds where the programmer's doubles meet pi, e or the like with only a float's digits.
#pragma once

#include <span>
#include <vector>

#include "passes/recognise/expansions.h"

namespace spirv_fix_f64 {

// Leaves out the constants of the `expansions`, which are a compiler's.
std::vector<CallSite> FindFloatConstants(const Module& module,
                                         std::span<const Expansion> expansions);

}  // namespace spirv_fix_f64
