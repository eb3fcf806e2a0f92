#include "tests/compact/looped.h"

#include <stdexcept>

#include "tests/support/inlined_size.h"

namespace spirv_fix_f64::test {

INSTANTIATE_TEST_SUITE_P(, Looped, testing::Values(AllDrivers().back(), NewestWithDoubles()),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Emulated);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EmulatedWithInt64);

Driver NewestWithDoubles() { return DriversWithDoubles().back(); }

uint64_t SizeOf(const Spirv& module) { return SizeAfterInlining(module).instructions; }

Spirv EmulateInline(const Spirv& module, Options options) {
  options.device = "lavapipe";
  return Emulate(module, options).words;
}

Spirv EmulateAsLoop(const Spirv& module, const Options& options) {
  Spirv loop = Emulate(module, options).words;
  if (SizeOf(loop) > SizeOf(EmulateInline(module, options)) / 2) {
    throw std::runtime_error("the result has " + std::to_string(SizeOf(loop)) + " instructions");
  }
  return loop;
}

}  // namespace spirv_fix_f64::test
