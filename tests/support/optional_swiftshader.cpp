// Linked into every suite on a system without SwiftShader, outside CI.
#include <gtest/gtest.h>

#include "tests/support/drivers.h"

namespace spirv_fix_f64::test {
namespace {

void SkipCurrentTest() {
  if (testing::UnitTest::GetInstance()->current_test_info() == nullptr) return;
  [] { GTEST_SKIP() << "SwiftShader is not installed"; }();
  // GoogleTest ends the test on this exception, and records nothing more.
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

[[maybe_unused]] const bool kInstalled = (before_using_swiftshader = SkipCurrentTest, true);

}  // namespace
}  // namespace spirv_fix_f64::test
