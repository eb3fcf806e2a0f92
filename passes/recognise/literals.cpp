#include "passes/recognise/literals.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
namespace numbers = std::numbers;

constexpr NamedConstant kNamedConstants[] = {
    {"pi", numbers::pi},
    {"1/pi", numbers::inv_pi},
    {"pi/3", 1.0471975511965979},
    {"pi/180", 0.017453292519943295},
    {"180/pi", 57.29577951308232},
    {"sqrt(pi)", 1.772453850905516},
    {"1/sqrt(pi)", numbers::inv_sqrtpi},
    {"sqrt(2 pi)", 2.5066282746310007},
    {"1/sqrt(2 pi)", 0.3989422804014327},
    {"e", numbers::e},
    {"ln 2", numbers::ln2},
    {"ln 10", numbers::ln10},
    {"1/ln 2", numbers::log2e},
    {"1/ln 10", numbers::log10e},
    {"log10(2)", 0.3010299956639812},
    {"log2(10)", 3.321928094887362},
    {"sqrt(2)", numbers::sqrt2},
    {"sqrt(3)", numbers::sqrt3},
};

// Bounds the work for one value, and ends the cycles of an invalid module.
constexpr int kMaxSteps = 8;

const Instruction* ReturnedBy(const Module& module, const Instruction& call) {
  return module.Find(module.OnlyReturnValue(WordOf(call, 0)));
}

std::optional<double> ScalarValue(const Module& module, const Instruction* constant) {
  if (constant == nullptr) return std::nullopt;
  const Type& type = module.type(constant->type_id());
  if (!type.IsFloat(32) && !type.is_double()) return std::nullopt;
  if (constant->opcode() == OpConstantNull) return 0;
  if (constant->opcode() != OpConstant) return std::nullopt;
  const spvtools::opt::Operand& literal = constant->GetInOperand(0);
  if (literal.words.size() == 2) return std::bit_cast<double>(literal.AsLiteralUint64());
  return std::bit_cast<float>(literal.words[0]);
}

// The decimal of so many digits that is nearest to `value`. Powers of ten are exact up to 10^22;
// beyond that the result may be an ULP or two off, and outside a float's range it is 0.
double NearestDecimal(double value, int digits) {
  if (std::abs(value) > 1e38 || std::abs(value) < 1e-38) return 0;
  const auto power_of_ten = [](int exponent) {
    double power = 1;
    for (int i = 0; i < exponent; ++i) power *= 10;
    return power;
  };
  const int shift = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return shift >= 0 ? std::round(value * power_of_ten(shift)) / power_of_ten(shift)
                    : std::round(value / power_of_ten(-shift)) * power_of_ten(-shift);
}

// spirv-opt divides by multiplying, and merges the constants of x * 180 / pi, all in float.
std::optional<double> MeaningOfFoldedFloat(double literal) {
  const auto is_inverse_of = [&](double divisor) {
    return RoundedToFloat(1 / RoundedToFloat(divisor)) == literal;
  };
  const double decimal = NearestDecimal(1 / literal, 3);
  if (decimal != 0 && is_inverse_of(decimal)) return 1 / decimal;
  for (const NamedConstant& named : kNamedConstants) {
    if (is_inverse_of(named.value)) return 1 / named.value;
  }
  for (const double unit : {numbers::pi, numbers::inv_pi}) {
    const auto multiple = MultipleOf(literal, RoundedToFloat(unit), 32);
    if (!multiple) continue;
    const double count = std::max(std::abs(*multiple), std::abs(1 / *multiple));
    if (count <= 360 && std::abs(count - std::round(count)) < 1e-9) return *multiple * unit;
  }
  return std::nullopt;
}

}  // namespace

const Instruction* SourceOf(const Module& module, uint32_t id) {
  const Instruction* source = module.Find(id);
  for (int step = 0; step < kMaxSteps && source != nullptr; ++step) {
    const Instruction* next = source->opcode() == OpCopyObject     ? module.Find(WordOf(*source, 0))
                              : source->opcode() == OpFunctionCall ? ReturnedBy(module, *source)
                                                                   : nullptr;
    if (next == nullptr) break;
    source = next;
  }
  return source;
}

std::optional<double> UniformValue(const Module& module, uint32_t id) {
  const Instruction* source = SourceOf(module, id);
  if (source == nullptr) return std::nullopt;
  if (source->opcode() != OpConstantComposite && source->opcode() != OpCompositeConstruct &&
      source->opcode() != OpConstantCompositeReplicateEXT) {
    return ScalarValue(module, source);
  }
  if (!module.type(source->type_id()).is_vector()) return std::nullopt;
  const auto first = ScalarValue(module, SourceOf(module, WordOf(*source, 0)));
  const bool is_uniform = first && source->WhileEachInId([&](const uint32_t* component) {
    return ScalarValue(module, SourceOf(module, *component)) == first;
  });
  return is_uniform ? first : std::nullopt;
}

std::optional<Product> AsProduct(const Module& module, const Instruction& instruction) {
  if (instruction.opcode() != OpFMul && instruction.opcode() != OpVectorTimesScalar) return {};
  for (const uint32_t index : {0U, 1U}) {
    const uint32_t value = WordOf(instruction, 1 - index);
    if (module.TypeIdOf(value) != instruction.type_id()) continue;
    if (const auto constant = UniformValue(module, WordOf(instruction, index))) {
      return Product{value, *constant, index == 0};
    }
  }
  return std::nullopt;
}

// With these limits on the digits, an unrelated constant passes once in 10^9 times as a double,
// and once in 4,000 as a float.
std::optional<double> MultipleOf(double constant, double unit, uint32_t width) {
  if (constant == unit) return 1;
  if (constant == 0 || !std::isfinite(constant)) return std::nullopt;
  const int digits = width == 64 ? 5 : 3;
  const double tolerance = width == 64 ? 0x1p-51 : 0x1p-23;
  const double decimal = NearestDecimal(constant / unit, digits);
  const double divisor = NearestDecimal(unit / constant, digits);
  if (decimal == 0 || divisor == 0) return std::nullopt;
  // A literal without a suffix is a float in Slang.
  for (const double multiple :
       {decimal, 1 / divisor, RoundedToFloat(decimal), 1 / RoundedToFloat(divisor)}) {
    if (multiple != 1 && std::abs(multiple * unit - constant) <= tolerance * std::abs(constant)) {
      return multiple;
    }
  }
  return std::nullopt;
}

std::optional<NamedConstant> FindNamedConstant(double rounded) {
  for (const auto& [name, value] : kNamedConstants) {
    for (const double scale : {1.0, 2.0, 4.0, 8.0, 0.5, 0.25}) {
      const double meant = std::copysign(scale * value, rounded);
      if (rounded == RoundedToFloat(meant)) return NamedConstant{name, meant};
    }
  }
  return std::nullopt;
}

std::optional<double> MeaningOfFloat(double literal) {
  if (!std::isfinite(literal)) return literal;
  const bool is_small_integer = std::abs(literal) <= 0x1p24 && literal == std::round(literal);
  const bool has_few_bits = (std::bit_cast<uint32_t>(static_cast<float>(literal)) & 0xFFF) == 0;
  if (is_small_integer || has_few_bits) return literal;
  if (const auto named = FindNamedConstant(literal)) return named->value;
  for (int denominator = 3; denominator <= 100; ++denominator) {
    const double numerator = std::round(literal * denominator);
    if (std::abs(numerator) <= 100 && RoundedToFloat(numerator / denominator) == literal) {
      return numerator / denominator;
    }
  }
  // One float in 300 is such a decimal by chance.
  const double decimal = NearestDecimal(literal, 5);
  return RoundedToFloat(decimal) == literal ? decimal : MeaningOfFoldedFloat(literal);
}

}  // namespace spirv_fix_f64
