// What a host program must know to call the Metal function.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "spirv-fix-f64/fix.h"

namespace spirv_cross {
class CompilerMSL;
}  // namespace spirv_cross

namespace spirv_fix_f64 {

// Sorts resources by set and binding, with the push constants last.
std::tuple<bool, uint32_t, uint32_t, uint32_t> BindingOrder(
    const spirv_cross::CompilerMSL& compiler, uint32_t variable);

// The SpecId of each function constant that has another index in Metal, by that index.
using MovedConstants = std::map<uint32_t, uint32_t>;

// A comment with the function's name, its threadgroup size and the Metal indices of its bindings
// and specialization constants. `source` is what `compiler` has compiled. Throws if Metal has too
// few indices.
std::string DescribeInterface(const spirv_cross::CompilerMSL& compiler, std::string_view source,
                              std::span<const SplitConstant> split_constants,
                              const MovedConstants& moved);

}  // namespace spirv_fix_f64
