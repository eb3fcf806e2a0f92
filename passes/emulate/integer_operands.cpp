// The rules of instructions that stay, and that took a 64-bit integer as an index, a count, a
// selector or an address.
#include "passes/emulate/integer.h"
#include "passes/emulate/rules.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64::emulate {
namespace {

I64 IntegerOf(const Rewrite& rewrite, uint32_t id) {
  return AsInteger(rewrite.values.UnpackIntegers(id, /*as_signed=*/true)[0]);
}

void ReplaceOperand(const Rewrite& rewrite, uint32_t argument, U32 (*to_word)(I64)) {
  EmulatedModule& module = rewrite.module;
  const Type& type = rewrite.ArgumentType(argument);
  if (!module.subject().Is(type)) return;
  Ids words;
  for (const U64 x : rewrite.values.UnpackIntegers(rewrite.Argument(argument), false)) {
    words.push_back(IdOf(to_word(AsInteger(x))));
  }
  const uint32_t replacement =
      rewrite.values.Compose(module.TypeLike(type, module.WordType()), words);
  rewrite.site.SetInOperand(rewrite.FirstArgument() + argument, {replacement});
}

void LoadExponent(const Rewrite& rewrite) {
  ReplaceOperand(rewrite, 1, [](I64 x) { return Bits(SaturateToWord(x)); });
}

// The cases are numbered from 1, and the selector becomes the number of its case.
void Switch(const Rewrite& rewrite) {
  Instruction& site = rewrite.site;
  const I64 selector = IntegerOf(rewrite, WordOf(site, 0));
  U32 chosen = 0;
  for (uint32_t number = 1; 2 * number < site.NumInOperands(); ++number) {
    const uint64_t literal = site.GetInOperand(2 * number).AsLiteralUint64();
    chosen = Select(selector == softfloat::WideConstant<Traced>(literal), U32(number), chosen);
    site.SetInOperand(2 * number, {number});
  }
  site.SetInOperand(0, {IdOf(chosen)});
}

void RequireAddressesInWords(const Rewrite& rewrite) {
  EmulatedModule& module = rewrite.module;
  if (module.version() >= SPV_SPIRV_VERSION_WORD(1, 5)) return;
  for (const Instruction* extension : module.Preamble({OpExtension})) {
    if (TextOf(*extension, 0) == "SPV_KHR_physical_storage_buffer") return;
  }
  module.Refuse(rewrite.site,
                "an address in two words needs SPIR-V 1.5 or SPV_KHR_physical_storage_buffer");
}

// A buffer behind an address may have over 2^31 elements. So where an index has no bound, the base
// moves by that many strides, and the index becomes 0.
void MoveBase(const Rewrite& rewrite, uint32_t base, uint32_t index, uint32_t strided_type) {
  EmulatedModule& module = rewrite.module;
  Instruction& chain = rewrite.site;
  if (!module.subject().Is(rewrite.ArgumentType(index))) return;
  const I64 count = IntegerOf(rewrite, WordOf(chain, index));
  if (IsConstant(count) && (count[1] == SignMask(count[0])).storage().constant()) return;
  RequireAddressesInWords(rewrite);
  const uint32_t pointer = WordOf(chain, base);
  const uint32_t stride = module.DecorationValue(strided_type, spv::Decoration::ArrayStride);
  if (stride == 0 || rewrite.memory.IsVirtual(pointer)) {
    module.Refuse(chain, "its 64-bit index needs a literal stride");
  }
  const I64 address =
      AsInteger(FromWordVector(module.Emit(OpBitcast, module.WordsType(2), {pointer})));
  const I64 moved = address + Times(count, softfloat::WideConstant<Traced>(stride));
  chain.SetInOperand(
      base, {module.Emit(OpBitcast, module.TypeIdOf(pointer), {ToWordVector(BitsOf(moved))})});
  chain.SetInOperand(index, {module.WordConstant(0)});
}

}  // namespace

void CutToWords(const Rewrite& rewrite, uint32_t first_argument) {
  for (uint32_t i = first_argument; i < rewrite.ArgumentCount(); ++i) {
    if (!spvIsIdType(rewrite.site.GetInOperand(rewrite.FirstArgument() + i).type)) continue;
    ReplaceOperand(rewrite, i, [](I64 x) { return x[0]; });
  }
}

void CutIndicesToWords(const Rewrite& rewrite) {
  EmulatedModule& module = rewrite.module;
  const std::optional<ChainShape> shape = ShapeOfChain(rewrite.site.opcode());
  if (!shape) return;
  const uint32_t base = shape->is_untyped ? 1 : 0;
  const Type& pointer = rewrite.ArgumentType(base);
  if (pointer.storage == spv::StorageClass::PhysicalStorageBuffer) {
    uint32_t index = base + 1;
    if (shape->has_element) {
      MoveBase(rewrite, base, index++, module.TypeIdOf(rewrite.Argument(base)));
    }
    uint32_t type = shape->is_untyped ? rewrite.Argument(0) : pointer.element;
    for (; index < rewrite.ArgumentCount(); ++index) {
      if (module.type(type).opcode == OpTypeRuntimeArray) MoveBase(rewrite, base, index, type);
      type = module.PartType(type, module.ConstantValue(rewrite.Argument(index)).value_or(0));
    }
  }
  CutToWords(rewrite, base + 1);
}

void CastAddress(const Rewrite& rewrite) {
  RequireAddressesInWords(rewrite);
  rewrite.site.SetOpcode(OpBitcast);
}

Rules IntegerOperandRules() {
  const Rule cut = [](const Rewrite& rewrite) { CutToWords(rewrite, 0); };
  return {
      {OpSwitch, Switch},
      {GLSLstd450Ldexp, LoadExponent},
      {OpBitFieldInsert, cut},
      {OpBitFieldSExtract, cut},
      {OpBitFieldUExtract, cut},
      {OpGroupNonUniformBallotBitExtract, cut},
      {OpConvertPtrToU, CastAddress},
      {OpConvertUToPtr, CastAddress},
      {OpExpectKHR, [](const Rewrite& rewrite) { rewrite.Return(rewrite.Argument(0)); }},
      // These take or give two words as well.
      {OpReadClockKHR, Keep},
      {OpConvertUToAccelerationStructureKHR, Keep},
  };
}

}  // namespace spirv_fix_f64::emulate
