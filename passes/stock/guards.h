// Passes that stand around those of SPIRV-Tools, so that these cost no accuracy and do not crash.
#pragma once

#include <spirv-tools/optimizer.hpp>

namespace spirv_fix_f64 {

// Must come before the passes that restructure functions or localize private variables. In a
// revision of debug information that they do not know, they leave the links to those misplaced or
// dangling, and can crash.
spvtools::Optimizer::PassToken CreateForgetDebugLinksPass();

// Must follow the stripping passes. They remove the debug information but leave what refers to it
// in functions, and writing a module with such a scope crashes.
spvtools::Optimizer::PassToken CreateForgetDebugScopesPass();

}  // namespace spirv_fix_f64
