// What a machine is known to do. By default, nothing beyond math/real.h.
#pragma once

namespace spirv_fix_f64 {

struct Promises {
  // fma rounds once.
  bool fuses_fma = false;
  // Arithmetic on doubles is IEEE 754's also for subnormals, infinities and NaN, and so are
  // comparisons of floats with a normal number or zero.
  bool keeps_special_values = false;
  // It may be an older lavapipe, which allows an invocation only so many trips of all its loops.
  bool may_cut_loops = false;
};

}  // namespace spirv_fix_f64
