// Compute shaders in which each site loads its operands from a buffer and stores its result.
#pragma once

#include <cstddef>

#include "tests/support/files.h"

namespace spirv_fix_f64::test {

enum class Form {
  // The 20 math instructions in turn.
  kIllegal,
  // Calls to FunctionLibrary() in their place.
  kImported,
  // FAbs, which needs no fixing.
  kLegal,
};

Spirv Kernel(size_t sites, Form form);

// Exports our own functions, so that both routes end with the same arithmetic, and only those that
// the kernel calls, which is the best case for linking.
Spirv FunctionLibrary(size_t sites);

}  // namespace spirv_fix_f64::test
