#include "passes/emit/bits.h"

#include "ir/integers.h"
#include "numerics/math/bits.h"

namespace spirv_fix_f64 {

uint32_t EmitBits(BitFunction function, uint32_t type, const Ids& operands) {
  using enum BitFunction;
  const auto wide = [&](size_t i) { return UnpackInteger(operands[i], /*is_signed=*/false); };
  const auto word = [&](size_t i) { return wide(i).low; };
  // "No such bit" is -1 in every width.
  const auto index = [&](TracedWord x) { return PackInteger(type, {SignMask(x), x}); };
  const TracedInteger base = wide(0);
  switch (function) {
    case kFindLsb:
      return index(bits::FindLsb(base));
    case kFindSignedMsb:
      return index(bits::FindSignedMsb(base));
    case kFindUnsignedMsb:
      return index(bits::FindUnsignedMsb(base));
    case kCount:
      return index(bits::Count(base));
    case kReverse:
      return PackInteger(type, bits::Reverse(base));
    case kInsert:
      return PackInteger(type, bits::Insert(base, wide(1), word(2), word(3)));
    case kExtractSigned:
    case kExtractUnsigned:
      break;
  }
  return PackInteger(type, bits::Extract(base, word(1), word(2), function == kExtractSigned));
}

}  // namespace spirv_fix_f64
