#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <optional>
#include <utility>

#include "ir/code.h"
#include "ir/components.h"
#include "ir/emitter.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

constexpr uint32_t kExponent = 0x7F800000;
constexpr uint32_t kMagnitude = 0x7FFFFFFF;

// It computes on words whatever the sign, which a later step mends.
class Expander {
 public:
  explicit Expander(Module& module) : module_(module), emitter_(module) {}

  void Run() {
    for (Function& function : module_.functions()) {
      for (BasicBlock& block : function) {
        for (Instruction& site : block) emitter_.InsertBefore(block, site, [&] { Rewrite(site); });
      }
    }
    emitter_.Finish();
  }

 private:
  using Pair = std::array<uint32_t, 2>;

  uint32_t Emit(spv::Op opcode, uint32_t type, const Ids& operands) {
    return emitter_.Emit(opcode, type, operands);
  }
  uint32_t Word(spv::Op opcode, uint32_t a, uint32_t b) {
    return Emit(opcode, module_.WordType(), {a, b});
  }
  uint32_t With(spv::Op opcode, uint32_t a, uint32_t constant) {
    return Word(opcode, a, module_.WordConstant(constant));
  }
  uint32_t Test(spv::Op opcode, uint32_t a, uint32_t b) {
    return Emit(opcode, module_.ScalarType(Scalar::kBool), {a, b});
  }
  uint32_t Select(uint32_t condition, uint32_t a, uint32_t b) {
    return Emit(OpSelect, module_.TypeIdOf(a), {condition, a, b});
  }
  uint32_t Cast(uint32_t type, uint32_t value) {
    return type == module_.TypeIdOf(value) ? value : Emit(OpBitcast, type, {value});
  }
  uint32_t Each(uint32_t type, const Ids& operands, const ScalarCode& code) {
    if (module_.type(type).is_long_vector()) Refuse("long vectors");
    return EmitForEachComponent(type, operands, {}, code);
  }
  // On each component of two integers, as words.
  uint32_t EachWord(uint32_t type, const Ids& operands, auto code) {
    const uint32_t width = module_.type(type).width;
    if (width != 32) Refuse(std::to_string(width) + "-bit integers");
    return Each(type, operands, [&](const Ids& x) {
      const uint32_t word = module_.WordType();
      return Cast(module_.type(type).scalar, code(Cast(word, x[0]), Cast(word, x[1])));
    });
  }

  // From four products of halves. Neither sum in the middle can carry out of its word.
  uint32_t MultiplyHigh(uint32_t a, uint32_t b) {
    const uint32_t word = module_.WordType();
    const auto low = [&](uint32_t x) { return With(OpBitwiseAnd, x, 0xFFFF); };
    const auto high = [&](uint32_t x) { return With(OpShiftRightLogical, x, 16); };
    const auto product_plus = [&](uint32_t x, uint32_t y, uint32_t z) {
      return Word(OpIAdd, Word(OpIMul, x, y), z);
    };
    return emitter_.Call(this, {word, word}, {word}, {a, b}, [&](const Ids& x) {
      const uint32_t lowest = Word(OpIMul, low(x[0]), low(x[1]));
      const uint32_t first = product_plus(high(x[0]), low(x[1]), high(lowest));
      const uint32_t second = product_plus(low(x[0]), high(x[1]), low(first));
      return Ids{Word(OpIAdd, product_plus(high(x[0]), high(x[1]), high(first)), high(second))};
    })[0];
  }

  uint32_t HighWord(spv::Op opcode, uint32_t a, uint32_t b) {
    const auto one_if_less = [&](uint32_t x, uint32_t y) {
      return Select(Test(OpULessThan, x, y), module_.WordConstant(1), module_.WordConstant(0));
    };
    if (opcode == OpIAddCarry) return one_if_less(Word(OpIAdd, a, b), a);
    if (opcode == OpISubBorrow) return one_if_less(a, b);
    if (opcode == OpUMulExtended) return MultiplyHigh(a, b);
    // A negative factor stands for 2^32 more than itself.
    const auto excess = [&](uint32_t x, uint32_t y) {
      return Word(OpBitwiseAnd, With(OpShiftRightArithmetic, x, 31), y);
    };
    return Word(OpISub, MultiplyHigh(a, b), Word(OpIAdd, excess(a, b), excess(b, a)));
  }

  uint32_t Wide(const Instruction& site) {
    const spv::Op opcode = site.opcode();
    const Ids operands = OperandsOf(site);
    const uint32_t type = module_.TypeIdOf(operands[0]);
    const spv::Op low = opcode == OpIAddCarry ? OpIAdd : opcode == OpISubBorrow ? OpISub : OpIMul;
    const uint32_t high =
        EachWord(type, operands, [&](uint32_t a, uint32_t b) { return HighWord(opcode, a, b); });
    return Emit(OpCompositeConstruct, site.type_id(), {Emit(low, type, operands), high});
  }

  // naga divides as floats.
  uint32_t Modulo(uint32_t a, uint32_t b) {
    const uint32_t rest = Word(OpISub, a, Word(OpIMul, Word(OpSDiv, a, b), b));
    const uint32_t zero = module_.WordConstant(0);
    const uint32_t is_off = Test(OpLogicalAnd, Test(OpINotEqual, rest, zero),
                                 Test(OpSLessThan, Word(OpBitwiseXor, rest, b), zero));
    return Select(is_off, Word(OpIAdd, rest, b), rest);
  }

  uint32_t BitsOfFloat(uint32_t x) {
    const uint32_t type = module_.ScalarType(Scalar::kFloat);
    return Cast(module_.WordType(), module_.TypeIdOf(x) == type ? x : Emit(OpFConvert, type, {x}));
  }

  uint32_t Classify(spv::Op comparison, uint32_t x) {
    return Test(comparison, With(OpBitwiseAnd, BitsOfFloat(x), kMagnitude),
                module_.WordConstant(kExponent));
  }

  Pair Modf(uint32_t x) {
    const uint32_t type = module_.TypeIdOf(x);
    const uint32_t whole = emitter_.EmitGlsl(GLSLstd450Trunc, type, {x});
    // Emit would mark it precise.
    return {emitter_.Execute(OpFSub, type, IdOperands({x, whole})), whole};
  }

  // Subnormals may be flushed, so they count as zero.
  Pair Frexp(uint32_t x, uint32_t exponent_type) {
    if (!module_.TypeOf(x).IsFloat(32)) Refuse("Frexp of a 16-bit float");
    constexpr uint32_t kHalf = 0x3F000000;
    const uint32_t zero = module_.WordConstant(0);
    const auto unless_zero = [&](uint32_t part, uint32_t value) {
      return Select(Test(OpIEqual, With(OpBitwiseAnd, BitsOfFloat(part), kExponent), zero), zero,
                    value);
    };
    const auto fraction = [&](const Ids& parts) {
      const uint32_t bits = BitsOfFloat(parts[0]);
      const uint32_t scaled = With(OpBitwiseOr, With(OpBitwiseAnd, bits, ~kExponent), kHalf);
      return Cast(module_.TypeIdOf(parts[0]), Word(OpBitwiseOr, unless_zero(parts[0], scaled),
                                                   With(OpBitwiseAnd, bits, ~kMagnitude)));
    };
    const auto exponent = [&](const Ids& parts) {
      const uint32_t field = With(OpBitwiseAnd, BitsOfFloat(parts[0]), kExponent);
      const uint32_t value = With(OpISub, With(OpShiftRightLogical, field, 23), kHalf >> 23);
      return Cast(module_.type(exponent_type).scalar, unless_zero(parts[0], value));
    };
    return {Each(module_.TypeIdOf(x), {x}, fraction), Each(exponent_type, {x}, exponent)};
  }

  uint32_t TakeApart(const Instruction& site, uint32_t number) {
    const Ids operands = OperandsOf(site);
    const bool has_pointer = operands.size() == 2;
    const uint32_t second_type =
        has_pointer ? module_.TypeOf(operands[1]).element : module_.PartType(site.type_id(), 1);
    const Pair parts = number == GLSLstd450Modf || number == GLSLstd450ModfStruct
                           ? Modf(operands[0])
                           : Frexp(operands[0], second_type);
    if (!has_pointer) return Emit(OpCompositeConstruct, site.type_id(), {parts[0], parts[1]});
    emitter_.Execute(OpStore, 0, IdOperands({operands[1], parts[1]}));
    return parts[0];
  }

  uint32_t Quantize(uint32_t x) {
    const uint32_t type = module_.TypeIdOf(x);
    const uint32_t pair = module_.VectorType(type, 2);
    const uint32_t halves = emitter_.EmitGlsl(GLSLstd450PackHalf2x16, module_.WordType(),
                                              {Emit(OpCompositeConstruct, pair, {x, x})});
    return Emit(OpCompositeExtract, type,
                {emitter_.EmitGlsl(GLSLstd450UnpackHalf2x16, pair, {halves}), 0});
  }

  uint32_t OuterProduct(uint32_t type, const Ids& vectors) {
    Ids columns;
    for (uint32_t i = 0; i < module_.type(type).columns; ++i) {
      columns.push_back(Emit(OpVectorTimesScalar, module_.type(type).element,
                             {vectors[0], Component(vectors[1], i)}));
    }
    return Emit(OpCompositeConstruct, type, columns);
  }

  // WGSL has this function only for vectors, and a second component of zero changes nothing.
  uint32_t OnPairs(uint32_t number, uint32_t type, Ids operands) {
    const uint32_t pair = module_.VectorType(type, 2);
    const uint32_t zero = module_.DeclareOnce(OpConstantNull, type, {});
    for (size_t i = 0; i < (number == GLSLstd450Refract ? 2 : operands.size()); ++i) {
      operands[i] = Emit(OpCompositeConstruct, pair, {operands[i], zero});
    }
    return Emit(OpCompositeExtract, type, {emitter_.EmitGlsl(number, pair, operands), 0});
  }

  // Builds a value of `type` from the scalars and vectors of `wholes`, which have its shape.
  uint32_t MapParts(uint32_t type, const Ids& wholes, const ScalarCode& code) {
    if (module_.type(type).is_array() && !PartCount(module_, type)) {
      Refuse(kSpecializedLength, kFreezeAdvice);
    }
    const auto count = PartCount(module_, type);
    if (!count) return code(wholes);
    Ids results;
    for (uint32_t i = 0; i < *count; ++i) {
      Ids parts;
      for (const uint32_t whole : wholes) {
        parts.push_back(
            Emit(OpCompositeExtract, module_.PartType(module_.TypeIdOf(whole), i), {whole, i}));
      }
      results.push_back(MapParts(module_.PartType(type, i), parts, code));
    }
    return Emit(OpCompositeConstruct, type, results);
  }

  // naga reads each unordered comparison as the ordered one.
  uint32_t Unordered(const Instruction& site, std::initializer_list<spv::Op> opposites) {
    return Each(site.type_id(), OperandsOf(site), [&](const Ids& x) {
      uint32_t fails = 0;
      for (const spv::Op opposite : opposites) {
        const uint32_t holds = Test(opposite, x[0], x[1]);
        fails = fails == 0 ? holds : Test(OpLogicalOr, fails, holds);
      }
      return Emit(OpLogicalNot, module_.TypeIdOf(fails), {fails});
    });
  }

  // 0 if the site can stay.
  uint32_t Expand(const Instruction& site) {
    const spv::Op opcode = site.opcode();
    const uint32_t type = site.type_id();
    const Ids x = OperandsOf(site);
    switch (opcode) {
      case OpIAddCarry:
      case OpISubBorrow:
      case OpUMulExtended:
      case OpSMulExtended:
        return Wide(site);
      case OpSMod:
        return EachWord(type, x, [&](uint32_t a, uint32_t b) { return Modulo(a, b); });
      case OpIsNan:
      case OpIsInf:
        return Each(type, x, [&](const Ids& parts) {
          return Classify(opcode == OpIsNan ? OpUGreaterThan : OpIEqual, parts[0]);
        });
      case OpLogicalAnd:
      case OpLogicalOr:
        if (module_.type(type).is_scalar()) return 0;
        return Each(type, x, [&](const Ids& parts) { return Test(opcode, parts[0], parts[1]); });
      case OpFUnordEqual:
        return Unordered(site, {OpFOrdLessThan, OpFOrdGreaterThan});
      case OpFUnordLessThan:
        return Unordered(site, {OpFOrdGreaterThanEqual});
      case OpFUnordGreaterThan:
        return Unordered(site, {OpFOrdLessThanEqual});
      case OpFUnordLessThanEqual:
        return Unordered(site, {OpFOrdGreaterThan});
      case OpFUnordGreaterThanEqual:
        return Unordered(site, {OpFOrdLessThan});
      case OpQuantizeToF16:
        return Each(type, x, [&](const Ids& parts) { return Quantize(parts[0]); });
      case OpOuterProduct:
        return OuterProduct(type, x);
      case OpCopyLogical:
        return MapParts(type, x, [](const Ids& parts) { return parts[0]; });
      case OpSelect:
        if (!IsAggregate(module_.type(type)) && !module_.type(type).is_matrix()) return 0;
        return MapParts(type, {x[1], x[2]},
                        [&](const Ids& parts) { return Select(x[0], parts[0], parts[1]); });
      case OpCompositeExtract:
        return PartOfOurs(site);
      default:
        break;
    }
    const uint32_t number = module_.GlslNumber(site);
    if (opcode == kOpFmaKHR) Refuse("OpFmaKHR on floats", "WGSL's fma may round twice");
    if (number >= GLSLstd450Normalize && number <= GLSLstd450Refract &&
        module_.type(type).is_scalar()) {
      return OnPairs(number, type, x);
    }
    const bool takes_apart = number == GLSLstd450Modf || number == GLSLstd450ModfStruct ||
                             number == GLSLstd450Frexp || number == GLSLstd450FrexpStruct;
    return takes_apart ? TakeApart(site, number) : 0;
  }

  // So that the pairs of wide arithmetic, and a half that nothing uses, do not reach the WGSL.
  uint32_t PartOfOurs(const Instruction& extract) const {
    const Instruction& copy = module_.definition(WordOf(extract, 0));
    if (copy.opcode() != OpCopyObject || module_.IsFromInput(WordOf(copy, 0))) return 0;
    const Instruction& whole = module_.definition(WordOf(copy, 0));
    const bool is_member = whole.opcode() == OpCompositeConstruct && extract.NumInOperands() == 2;
    return is_member ? WordOf(whole, WordOf(extract, 1)) : 0;
  }

  void Rewrite(Instruction& site) {
    if (site.opcode() == OpTerminateInvocation) site.SetOpcode(OpKill);
    if (site.opcode() == OpCopyMemory) {
      const uint32_t source = WordOf(site, 1);
      const uint32_t value =
          emitter_.Execute(OpLoad, module_.TypeOf(source).element, IdOperands({source}));
      site.SetOpcode(OpStore);
      site.SetInOperands(IdOperands({WordOf(site, 0), value}));
    }
    if (const uint32_t value = Expand(site)) TurnIntoCopy(site, value);
  }

  Module& module_;
  Emitter emitter_;
};

}  // namespace

void ExpandInstructions(Module& module) { Expander(module).Run(); }

}  // namespace spirv_fix_f64::webgpu
