// The 64-bit bit instructions on drivers, against the CPU.
#include <bit>
#include <functional>

#include "tests/lower/lowering.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {
namespace {

struct Operands {
  uint64_t base;
  uint32_t offset;
  uint32_t count;

  uint64_t Mask() const { return count == 0 ? 0 : ~uint64_t{0} >> (64 - count) << offset; }
  uint64_t Field() const { return count == 0 ? 0 : (base & Mask()) >> offset; }
};

std::vector<Operands> Cases() {
  Random random(14);
  std::vector<Operands> cases = {{0, 0, 64}, {~uint64_t{0}, 64, 0}};
  for (uint32_t offset = 0; offset <= 64; ++offset) {
    for (uint32_t count = 0; offset + count <= 64; ++count) {
      const uint64_t sparse = random.Bits() & Operands{0, offset, count}.Mask();
      for (const uint64_t base : {random.Bits(), sparse, ~sparse})
        cases.push_back({base, offset, count});
    }
  }
  return cases;
}

// `instructions` make %value from %base, %inverted, %offset and %count.
void ExpectBits(const Driver& driver, const std::string& instructions,
                const std::function<uint64_t(Operands)>& expected) {
  const Spirv module = AssemblyKernel{.capabilities = "OpCapability Int64",
                                      .declarations = R"(
    %int = OpTypeInt 32 1
    %long = OpTypeInt 64 1
    %long2 = OpTypeVector %long 2
    %uint2 = OpTypeVector %uint 2)",
                                      .body = R"(
    %base = OpBitcast %long %x
    %inverted = OpNot %long %base
    %range = OpBitcast %uint2 %y
    %offset = OpCompositeExtract %uint %range 0
    %narrow_count = OpCompositeExtract %uint %range 1
    %count = OpSConvert %long %narrow_count
    )" + instructions + "\n%result = OpBitcast %double %value"}
                           .Assembled();
  EXPECT_NE(ValidationErrors(module), "") << instructions;
  const std::vector<Operands> cases = Cases();
  std::vector<Input> inputs;
  inputs.reserve(cases.size());
  for (const Operands& operands : cases) inputs.push_back(std::bit_cast<Input>(operands));
  const std::vector<double> results = RunKernel(driver, Lower(module), inputs);
  for (size_t i = 0; i < cases.size(); ++i) {
    ASSERT_EQ(std::bit_cast<uint64_t>(results[i]), expected(cases[i]))
        << instructions << " of " << std::hex << cases[i].base << std::dec << " at "
        << cases[i].offset << ", " << cases[i].count;
  }
}

uint64_t Msb(uint64_t x) { return static_cast<uint64_t>(63 - std::countl_zero(x)); }

TEST_P(OnDriver, BitSearchesAreRight) {
  ExpectBits(GetParam(), "%value = OpExtInst %long %glsl FindUMsb %base",
             [](Operands o) { return Msb(o.base); });
  ExpectBits(GetParam(), "%value = OpExtInst %long %glsl FindSMsb %base",
             [](Operands o) { return Msb(o.base >> 63 != 0 ? ~o.base : o.base); });
  ExpectBits(GetParam(),
             "%lsb = OpExtInst %int %glsl FindILsb %base\n%value = OpSConvert %long %lsb",
             [](Operands o) { return Msb(o.base & -o.base); });
}

TEST_P(OnDriver, BitCountAndReverseAreRight) {
  ExpectBits(GetParam(), R"(%pair = OpCompositeConstruct %long2 %inverted %base
                            %counts = OpBitCount %uint2 %pair
                            %value = OpBitcast %long %counts)",
             [](Operands o) {
               const auto ones = static_cast<uint64_t>(std::popcount(o.base));
               return ones << 32 | (64 - ones);
             });
  ExpectBits(GetParam(), "%value = OpBitReverse %long %base", [](Operands o) {
    uint64_t reversed = 0;
    for (int i = 0; i < 64; ++i) reversed = reversed << 1 | (o.base >> i & 1);
    return reversed;
  });
}

TEST_P(OnDriver, BitFieldsAreRight) {
  ExpectBits(GetParam(), "%value = OpBitFieldUExtract %long %base %offset %count",
             [](Operands o) { return o.Field(); });
  ExpectBits(GetParam(), "%value = OpBitFieldSExtract %long %base %offset %count", [](Operands o) {
    const uint64_t sign = o.count == 0 ? 0 : uint64_t{1} << (o.count - 1);
    return (o.Field() ^ sign) - sign;
  });
  ExpectBits(
      GetParam(), "%value = OpBitFieldInsert %long %base %inverted %offset %count",
      [](Operands o) { return (o.base & ~o.Mask()) | (~o.base << (o.offset & 63) & o.Mask()); });
}

}  // namespace
}  // namespace spirv_fix_f64::test
