// The math calls of a module under emulation.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "passes/choose/forms.h"
#include "passes/choose/selection.h"
#include "passes/emulate/values.h"

namespace spirv_fix_f64::emulate {

class MathCalls {
 public:
  MathCalls(const EmulatedModule& module, const Request& request);

  bool Has(const Instruction& site) const { return by_result_.contains(site.result_id()); }
  Doubles Emit(const Instruction& site, Values& values) const;

 private:
  std::vector<CallSite> calls_;
  FormChooser chooser_;
  std::unordered_map<uint32_t, const CallSite*> by_result_;
};

}  // namespace spirv_fix_f64::emulate
