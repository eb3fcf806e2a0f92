// The kernels of the benchmark, and the forms that the tool gives them.
#pragma once

#include <string>
#include <vector>

#include "tests/support/files.h"

namespace spirv_fix_f64::bench {

// Those of test_shaders/kernels, then "operations-N" and "sites-N", which take any N.
std::vector<std::string> UsualKernels();
// A name of --device, "emulated" or "fixed-then-emulated". A suffix of "-inline" gives the form
// that the driver must inline in full.
std::vector<std::string> UsualForms();

test::Spirv MakeKernel(const std::string& name);
test::Spirv MakeForm(const test::Spirv& kernel, std::string form);

}  // namespace spirv_fix_f64::bench
