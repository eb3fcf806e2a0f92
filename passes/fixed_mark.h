// Once a module is fixed, all its arithmetic on doubles is decorated as if it were `precise`. A
// later run, as under the layer, must still know which Fma the programmer meant to be fused. So a
// fixed module names those, and names its GLSL import to say that it does. Stripping the names
// costs only speed, on a driver that splits Fma.
#pragma once

#include "ir/float_modes.h"
#include "ir/module.h"

namespace spirv_fix_f64 {

class FixedMark {
 public:
  explicit FixedMark(const Module& module);

  bool IsUsersPreciseFma(const Instruction& instruction) const;
  // Whether the programmer asks for the same bits wherever an expression stands, by `precise` on
  // any double or by Invariant on any output.
  bool AsksForEqualBits() const;

  // Call the first before any edit, and the second after all.
  Ids FindPreciseFmas() const;
  static void Mark(Module& module, const Ids& precise_fmas);

 private:
  const Module& module_;
  FloatModes modes_;
  bool is_marked_ = false;
};

}  // namespace spirv_fix_f64
