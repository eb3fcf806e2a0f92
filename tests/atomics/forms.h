// The four things that an atomic on a double can become, on each driver that can run them.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

struct Form {
  // Throws unless the result is valid, and needs no capability but those that the form may add.
  Spirv Of(const Spirv& module) const;
  Options options() const;

  Driver driver;
  bool emulates = true;
  bool locks = true;
};

std::ostream& operator<<(std::ostream& stream, const Form& form);

class Atomics : public testing::TestWithParam<Form> {};
// The forms in which such a kernel becomes a loop.
class LargeKernel : public testing::TestWithParam<Form> {};

// Four threads, however many cores there are.
Driver WithThreads(Driver driver, int threads = 4);

// `source` follows #version and the extensions for atomics.
Spirv Glsl(const std::string& source, const std::string& stage = "comp",
           const std::vector<std::string>& flags = {"--target-env", "vulkan1.2"});

// Binding 0 starts as `values`, and its address is the push constant. Returns it afterwards.
std::vector<double> RunOn(const Driver& driver, const Spirv& module,
                          const std::vector<double>& values, uint32_t groups = 1);

}  // namespace spirv_fix_f64::test
