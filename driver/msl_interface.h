// What a host program must know to call the Metal function.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

namespace spirv_cross {
class CompilerMSL;
}  // namespace spirv_cross

namespace spirv_fix_f64 {

// Sorts resources by set and binding, with the push constants last.
std::tuple<bool, uint32_t, uint32_t, uint32_t> BindingOrder(
    const spirv_cross::CompilerMSL& compiler, uint32_t variable);

// A comment with the function's name, its threadgroup size and the map from bindings to Metal
// indices. `source` is what `compiler` has compiled. Throws if Metal has too few indices.
std::string DescribeInterface(const spirv_cross::CompilerMSL& compiler, std::string_view source);

}  // namespace spirv_fix_f64
