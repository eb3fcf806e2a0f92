// Random programs as loops, beside a driver's own doubles.
#include <string>

#include "tests/compact/looped.h"
#include "tests/compact/random_program.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

constexpr int kPrograms = 10;

// Optimizing first turns the variables into phis.
TEST_P(Looped, RandomProgramsGiveTheBitsOfNativeDoubles) {
  Random random(1);
  std::vector<double> inputs(3 * kGroupSize);
  for (double& x : inputs) x = random.Uniform(-1, 1);
  for (int seed = 0; seed < kPrograms; ++seed) {
    const Kernel kernel = RandomProgram(seed).Write();
    SCOPED_TRACE(kernel.declarations + kernel.body);
    Options options;
    if (seed % 2 == 1) options.optimizer_flags = {"-O"};
    const Spirv module = kernel.Compile();
    ASSERT_TRUE(AreSame(kernel.Run(GetParam(), {EmulateAsLoop(module, options)}, inputs),
                        kernel.Run(NewestWithDoubles(), {module}, inputs)));
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
