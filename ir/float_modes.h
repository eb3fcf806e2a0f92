// What a module's execution modes and decorations allow drivers to do with doubles.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"

namespace spirv_fix_f64 {

class FloatModes {
 public:
  explicit FloatModes(const Module& module);

  // Whether an entry point sets FPFastMathDefault, for any type. NoContraction is then illegal, and
  // an instruction may be rearranged only as its flags say.
  bool has_default() const { return has_default_; }
  // The FPFastMathMode bits that all entry points allow on doubles. One answer serves the whole
  // module, as entry points may share a function.
  uint32_t default_flags() const { return default_flags_; }
  // Whether DenormFlushToZero is set for them.
  bool flushes_doubles() const { return flushes_doubles_; }

  // Whether the module asks for it, as opposed to saying nothing.
  bool AllowsReassociation(const Instruction& instruction) const;
  bool AllowsReciprocal(const Instruction& instruction) const;
  bool AllowsIdentities(const Instruction& instruction) const;
  bool AllowsContraction(const Instruction& instruction) const;

 private:
  std::optional<uint32_t> FlagsOf(const Instruction& instruction) const;

  const Module& module_;
  bool has_default_ = false;
  uint32_t default_flags_ = 0;
  bool flushes_doubles_ = false;
};

}  // namespace spirv_fix_f64
