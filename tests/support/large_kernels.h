// Kernels of any size. Like those of test_shaders/kernels, they have workgroups of 256, and each
// invocation reads two doubles from 0 to 1 and writes one.
#pragma once

#include <cstddef>
#include <vector>

#include "tests/support/files.h"

namespace spirv_fix_f64::test {

inline constexpr size_t kLargeKernelGroup = 256;

std::vector<double> LargeKernelInputs(size_t groups);

// Sums and products that are `precise`, on 24 variables and many constants.
Spirv KernelOfOperations(size_t operations);
// Calls of ten functions in turn, each with a product and a sum.
Spirv KernelOfMathSites(size_t sites);

}  // namespace spirv_fix_f64::test
