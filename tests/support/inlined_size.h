#pragma once

#include <cstdint>

#include "tests/support/files.h"

namespace spirv_fix_f64::test {

struct InlinedSize {
  uint64_t instructions = 0;
  uint64_t blocks = 0;
};

// Of the first entry point once every call is inlined, which is what a driver has to compile.
InlinedSize SizeAfterInlining(const Spirv& module);

}  // namespace spirv_fix_f64::test
