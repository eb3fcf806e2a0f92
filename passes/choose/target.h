#pragma once

namespace spirv_fix_f64 {

// What the output may rely on. The default is any driver that has Float64: Fma may be split,
// subnormals may be flushed, and division and roots are only seeds.
struct Target {
  // Without them, doubles are emulated on 32-bit integers.
  bool has_doubles = true;
};

}  // namespace spirv_fix_f64
