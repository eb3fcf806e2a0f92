// The division on the CPU, where millions of operands cost little.
#include "numerics/softfloat/integers.h"
#include "numerics/value/host.h"
#include "tests/integers/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using WordsOnly = Host<Arithmetic{.has_int64 = false}>;

uint64_t Whole(softfloat::Wide<WordsOnly, 2> x) {
  return uint64_t{x[1].storage()} << 32 | x[0].storage();
}

// A digit is most easily wrong just at and just under a multiple of the divisor.
TEST(Division, IsExactAroundEveryKindOfMultiple) {
  Random random(1);
  for (int i = 0; i < 1'000'000; ++i) {
    const uint64_t divisor = RandomValue(random);
    const uint64_t any = RandomValue(random);
    if (divisor == 0) continue;
    const uint64_t multiple = any - any % divisor;
    for (const uint64_t dividend : {any, multiple, multiple - 1, UINT64_MAX}) {
      const auto [quotient, remainder] =
          DivideUnsigned(softfloat::WideConstant<WordsOnly>(dividend),
                         softfloat::WideConstant<WordsOnly>(divisor));
      ASSERT_TRUE(Whole(quotient) == dividend / divisor && Whole(remainder) == dividend % divisor)
          << dividend << " / " << divisor << " gives " << Whole(quotient) << " and leaves "
          << Whole(remainder);
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
