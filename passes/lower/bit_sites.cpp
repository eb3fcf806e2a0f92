#include "passes/lower/bit_sites.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "numerics/math/bits.h"
#include "passes/emit/traced.h"
#include "passes/lower/components.h"
#include "source/opt/instruction.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using W = Value<Traced, uint32_t>;
using enum spv::Op;

uint32_t WordsType() { return Emitter::Current().declarations().VectorType(Scalar::kWord, 2); }

WordPair<W> ToWords(uint32_t integer) {
  Emitter& emitter = Emitter::Current();
  const uint32_t words = emitter.Emit(OpBitcast, WordsType(), {integer});
  const uint32_t word_type = emitter.declarations().Type(Scalar::kWord);
  return FromIds<WordPair<W>>({emitter.Emit(OpCompositeExtract, word_type, {words, 1}),
                               emitter.Emit(OpCompositeExtract, word_type, {words, 0})});
}

uint32_t ToInteger(WordPair<W> x, Shape shape) {
  Emitter& emitter = Emitter::Current();
  const uint32_t words =
      emitter.Emit(OpCompositeConstruct, WordsType(), IdsOf(std::tuple(x.low, x.high)));
  return emitter.Emit(OpBitcast, shape.component_type, {words});
}

// Extends the sign, so that "no such bit" stays -1.
uint32_t ToInteger(W x, Shape shape) {
  Emitter& emitter = Emitter::Current();
  if (shape.component_type == emitter.declarations().Type(Scalar::kWord)) return x.storage().id();
  return emitter.Emit(shape.width == 32 ? OpBitcast : OpSConvert, shape.component_type, IdsOf(x));
}

W ToWord(uint32_t integer, Shape shape) {
  Emitter& emitter = Emitter::Current();
  const uint32_t type = emitter.declarations().Type(Scalar::kWord);
  if (shape.component_type == type) return FromIds<W>({integer});
  return FromIds<W>({emitter.Emit(shape.width == 32 ? OpBitcast : OpUConvert, type, {integer})});
}

}  // namespace

bool IsWellTypedBitSite(const Instruction& site, const Definitions& definitions) {
  const Shape result = definitions.ShapeOfType(site.type_id());
  const bool gives_index = site.opcode() == OpExtInst || site.opcode() == OpBitCount;
  const size_t wide_operands = site.opcode() == OpBitFieldInsert ? 2 : 1;
  size_t index = 0;
  return result.IsInteger() && (gives_index || result.width == 64) &&
         std::ranges::all_of(OperandsOf(site), [&](uint32_t operand) {
           const Shape shape = definitions.ShapeOf(operand);
           return shape.IsInteger() &&
                  (index++ < wide_operands ? shape.width == 64 && shape.size == result.size
                                           : shape.size == 1);
         });
}

uint32_t LowerBitSite(const Instruction& site, const Definitions& definitions) {
  const Ids operands = OperandsOf(site);
  const Shape shape = definitions.ShapeOfType(site.type_id());
  const auto word = [&](size_t i) { return ToWord(operands[i], definitions.ShapeOf(operands[i])); };
  return FromComponents(site.type_id(), shape, [&](uint32_t index) {
    const auto words = [&](size_t i) {
      return ToWords(Component(operands[i], definitions.ShapeOf(operands[i]), index));
    };
    const WordPair<W> base = words(0);
    switch (site.opcode()) {
      case OpBitCount:
        return ToInteger(bits::Count(base), shape);
      case OpBitReverse:
        return ToInteger(bits::Reverse(base), shape);
      case OpBitFieldInsert:
        return ToInteger(bits::Insert(base, words(1), word(2), word(3)), shape);
      case OpBitFieldSExtract:
      case OpBitFieldUExtract:
        return ToInteger(bits::Extract(base, word(1), word(2), site.opcode() == OpBitFieldSExtract),
                         shape);
      default:
        break;
    }
    switch (definitions.GlslNumber(site)) {
      case GLSLstd450FindILsb:
        return ToInteger(bits::FindLsb(base), shape);
      case GLSLstd450FindSMsb:
        return ToInteger(bits::FindSignedMsb(base), shape);
      default:
        return ToInteger(bits::FindUnsignedMsb(base), shape);
    }
  });
}

}  // namespace spirv_fix_f64
