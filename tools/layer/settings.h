// The layer's settings, which reach it through the environment. `run` has a flag for each.
#pragma once

#include <array>

namespace spirv_fix_f64::layer {

struct Settings {
  bool emulate_f64 = false;
  bool widen = false;
  bool skip_validation = false;
  bool verbose = false;
};

struct Switch {
  bool Settings::* setting;
  const char* variable;
  const char* flag;
  const char* help;
};

inline constexpr std::array kSwitches = {
    Switch{&Settings::emulate_f64, "SPIRV_FIX_F64_EMULATE", "--emulate-f64",
           "Emulate doubles even on a device that has them"},
    Switch{&Settings::widen, "SPIRV_FIX_F64_WIDEN", "--widen",
           "Restore full precision where a compiler computed in float"},
    Switch{&Settings::skip_validation, "SPIRV_FIX_F64_SKIP_VALIDATION", "--skip-validation",
           "Fix modules even if they break other rules of SPIR-V"},
    Switch{&Settings::verbose, "SPIRV_FIX_F64_VERBOSE", "--verbose",
           "Say on standard error what is fixed"},
};

}  // namespace spirv_fix_f64::layer
