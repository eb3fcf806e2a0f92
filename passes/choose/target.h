#pragma once

#include <string_view>

namespace spirv_fix_f64 {

// What the output may rely on. The default is any driver that has Float64: Fma may be split,
// subnormals may be flushed, and division and roots are only seeds.
struct Target {
  // Without them, doubles are emulated on 32-bit integers.
  bool has_doubles = true;
  // FDiv and Sqrt are correctly rounded, subnormals included.
  bool divides_exactly = false;
  // Fma is known to round twice. Where that is only possible, fusing in software costs too much.
  bool splits_fma = false;
};

// For a name of --device, or an empty one. Throws if there is none.
Target TargetNamed(std::string_view name, bool has_doubles);

}  // namespace spirv_fix_f64
