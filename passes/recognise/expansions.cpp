#include "passes/recognise/expansions.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <set>

#include "passes/recognise/cubecl_fits.h"
#include "passes/recognise/cubecl_powers.h"
#include "passes/recognise/literals.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using enum MathFunction;
using Shape = Expansion::Shape;
using Match = std::optional<Expansion>;
using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::log10e;
using std::numbers::log2e;
using std::numbers::pi;

Expansion Call(MathFunction function, Ids operands, double argument_scale = 1, double scale = 1) {
  Expansion expansion;
  expansion.call.function = function;
  expansion.call.name = RowOf(function).name;
  expansion.call.operands = std::move(operands);
  expansion.argument_scale = argument_scale;
  expansion.scale = scale;
  if (RowOf(function).arity == 2) expansion.shape = Shape::kCallOfTwo;
  return expansion;
}

Expansion Scaled(Shape shape, std::string_view name, uint32_t value, double scale) {
  Expansion expansion;
  expansion.call.function = Unsupported{"it is no call of a function"};
  expansion.call.name = name;
  expansion.call.operands = {value};
  expansion.shape = shape;
  expansion.scale = scale;
  return expansion;
}

class Recogniser {
 public:
  Recogniser(const Module& module, Producer producer) : module_(module), producer_(producer) {
    for (const Instruction* instruction : module.instructions()) {
      if (producer == Producer::kSlang) {
        if (module.type(instruction->type_id()).is_double()) {
          glsl_numbers_.insert(module.GlslNumber(*instruction));
        }
      } else {
        NoteVisibleRoundings(*instruction);
      }
    }
  }

  Match Recognise(const Instruction& site) const {
    if (producer_ == Producer::kCubeCl) {
      if (const auto fit = RecogniseCubeClFit(module_, site)) return Call(fit->function, {fit->x});
      if (const auto power = RecogniseCubeClPower(module_, site)) {
        Expansion expansion = Call(power->function, power->operands);
        if (power->function == kPow) expansion.call.name = "Powi";
        return expansion;
      }
      return Log1p(site);
    }
    if (producer_ == Producer::kRustGpu) {
      if (Match match = Log1p(site)) return match;
      if (Match match = Expm1(site)) return match;
      if (Match match = Log10(site, 1 / ln10)) return match;
      return Exp10(site, ln10);
    }
    if (Match match = Log10(site, RoundedToFloat(log10e))) return match;
    if (Match match = Exp10(site, RoundedToFloat(ln10))) return match;
    if (Match match = OfPiTimes(site)) return match;
    if (Match match = Exp2Derivative(site)) return match;
    if (Match match = LogDerivative(site)) return match;
    if (Match match = AngleDerivative(site)) return match;
    return MergedLog10s(site);
  }

 private:
  bool Is(uint32_t id, double value) const { return UniformValue(module_, id) == value; }

  // The operand of this GLSL instruction, or 0.
  uint32_t ArgumentOf(const Instruction* call, uint32_t number) const {
    return call != nullptr && module_.GlslNumber(*call) == number ? WordOf(*call, 2) : 0;
  }

  std::optional<Product> ProductAt(uint32_t id) const {
    const Instruction* definition = module_.Find(id);
    return definition == nullptr ? std::nullopt : AsProduct(module_, *definition);
  }

  // Equal for roundings that are surely equal, even if they load their operands anew. Empty unless
  // the instruction is an Exp, or adds 1.
  Ids RoundingKey(const Instruction& instruction) const {
    const uint32_t number = module_.GlslNumber(instruction);
    const spv::Op opcode = instruction.opcode();
    if (opcode != OpFAdd && opcode != OpFSub && number != GLSLstd450Fma &&
        number != GLSLstd450Exp) {
      return {};
    }
    Ids key = OperandsOf(instruction);
    if (number != GLSLstd450Exp &&
        std::erase_if(key, [&](uint32_t id) { return Is(id, 1); }) == 0) {
      return {};
    }
    for (uint32_t& id : key) {
      const Instruction* load = module_.Find(id);
      if (load != nullptr && load->opcode() == OpLoad) id = WordOf(*load, 0);
    }
    key.insert(key.end(), {static_cast<uint32_t>(opcode), number});
    return key;
  }

  // log(1 + x) * x / ((1 + x) - 1) and (u - 1) * x / log(u), with u = exp(x), depend on meeting the
  // same rounding error twice. A product or quotient does not bring that error out.
  void NoteVisibleRoundings(const Instruction& user) {
    if (user.opcode() == OpFMul || user.opcode() == OpFDiv || IsAnnotation(user) ||
        module_.IsNonSemantic(user)) {
      return;
    }
    user.ForEachInId([&](const uint32_t* id) {
      const Instruction* used = module_.Find(*id);
      if (used == nullptr || !module_.type(used->type_id()).is_double()) return;
      const bool is_own_use = module_.GlslNumber(*used) == GLSLstd450Exp
                                  ? user.opcode() == OpFSub && !RoundingKey(user).empty()
                                  : module_.GlslNumber(user) == GLSLstd450Log;
      if (!is_own_use) visible_roundings_.insert(RoundingKey(*used));
    });
  }

  bool MayBeMeant(const Instruction& rounding) const {
    return visible_roundings_.contains(RoundingKey(rounding));
  }

  // Log(x + 1). CubeCL may fuse the sum, and spirv-opt turns -x + 1 into 1 - x.
  Match Log1p(const Instruction& site) const {
    const Instruction* sum = module_.Find(ArgumentOf(&site, GLSLstd450Log));
    if (sum == nullptr || MayBeMeant(*sum)) return std::nullopt;
    const Ids terms = OperandsOf(*sum);
    if (terms.size() < 2) return std::nullopt;
    if ((sum->opcode() == OpFAdd || module_.GlslNumber(*sum) == GLSLstd450Fma) &&
        Is(terms.back(), 1)) {
      return Call(kLog1p, {terms.begin(), terms.end() - 1});
    }
    if (producer_ == Producer::kRustGpu && sum->opcode() == OpFSub && Is(terms[0], 1)) {
      return Call(kLog1p, {terms[1]}, -1);
    }
    return std::nullopt;
  }

  // Exp(x) - 1, which spirv-opt negates as 1 - Exp(x).
  Match Expm1(const Instruction& site) const {
    if (site.opcode() != OpFSub) return std::nullopt;
    for (const uint32_t index : {0U, 1U}) {
      const Instruction* exp = module_.Find(WordOf(site, index));
      const uint32_t x = ArgumentOf(exp, GLSLstd450Exp);
      if (x != 0 && Is(WordOf(site, 1 - index), 1) && !MayBeMeant(*exp)) {
        return Call(kExpm1, {x}, 1, index == 0 ? 1 : -1);
      }
    }
    return std::nullopt;
  }

  bool IsSumOfLogs(uint32_t id, int depth) const {
    const Instruction* value = module_.Find(id);
    if (ArgumentOf(value, GLSLstd450Log) != 0) return true;
    return value != nullptr && depth > 0 &&
           (value->opcode() == OpFAdd || value->opcode() == OpFSub) &&
           IsSumOfLogs(WordOf(*value, 0), depth - 1) && IsSumOfLogs(WordOf(*value, 1), depth - 1);
  }

  // Log(x) * unit. spirv-opt takes the factor out of a sum of these.
  Match Log10(const Instruction& site, double unit) const {
    const auto product = AsProduct(module_, site);
    if (!product || !IsSumOfLogs(product->value, /*depth=*/4)) return std::nullopt;
    const auto multiple = MultipleOf(product->constant, unit, 64);
    if (!multiple) return std::nullopt;
    if (const uint32_t x = ArgumentOf(module_.Find(product->value), GLSLstd450Log)) {
      return Call(kLog10, {x}, 1, *multiple);
    }
    if (producer_ != Producer::kSlang) return std::nullopt;
    return Scaled(Shape::kProduct, RowOf(kLog10).name, product->value, *multiple * log10e);
  }

  bool ComesFromLog(uint32_t id, int depth) const {
    const Instruction* value = module_.Find(id);
    if (ArgumentOf(value, GLSLstd450Log) != 0) return true;
    if (value == nullptr || depth == 0) return false;
    const spv::Op opcode = value->opcode();
    return (opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul || opcode == OpFDiv ||
            opcode == OpFNegate || opcode == OpVectorTimesScalar) &&
           std::ranges::any_of(OperandsOf(*value),
                               [&](uint32_t operand) { return ComesFromLog(operand, depth - 1); });
  }

  // spirv-opt gathers the factors of log10(x) * log10(y), 6 / log10(x) or exp10(log10(x)) in one
  // constant: a power of log10's, times that of exp10 or sinpi. This gives it its digits back.
  Match MergedLog10s(const Instruction& site) const {
    const bool divides = site.opcode() == OpFDiv;
    const auto numerator = divides ? UniformValue(module_, WordOf(site, 0)) : std::nullopt;
    const auto product =
        numerator ? Product{WordOf(site, 1), *numerator, true} : AsProduct(module_, site);
    if (!product || !ComesFromLog(product->value, /*depth=*/4)) return std::nullopt;
    for (const double outer : {1.0, ln10, pi}) {
      for (const int power : {1, 2, 3, 4, -1, -2}) {
        const auto times_power = [&](double start, double factor) {
          for (int i = 0; i < std::abs(power); ++i)
            start = power > 0 ? start * factor : start / factor;
          return start;
        };
        const double unit = times_power(RoundedToFloat(outer), RoundedToFloat(log10e));
        if (const auto multiple = MultipleOf(product->constant, unit, 64)) {
          return Scaled(divides ? Shape::kQuotient : Shape::kProduct, RowOf(kLog10).name,
                        product->value, *multiple * times_power(outer, log10e));
        }
      }
    }
    return std::nullopt;
  }

  // Exp(x * unit).
  Match Exp10(const Instruction& site, double unit) const {
    const uint32_t argument = ArgumentOf(&site, GLSLstd450Exp);
    const auto product = ProductAt(argument);
    if (!product) return std::nullopt;
    if (const auto multiple = MultipleOf(product->constant, unit, 64)) {
      if (!product->is_constant_first) return Call(kExp10, {product->value}, *multiple);
    }
    // Where x is a constant too.
    const Instruction& both = module_.definition(argument);
    return Is(WordOf(both, 1), unit) ? Match(Call(kExp10, {WordOf(both, 0)})) : std::nullopt;
  }

  // Sin(pi * x). Slang puts pi first, unless x is a vector; spirv-opt puts a merged constant last.
  // The other orders are the programmer's.
  Match OfPiTimes(const Instruction& site) const {
    for (const auto& [number, function] :
         {std::pair{GLSLstd450Sin, kSinpi}, {GLSLstd450Cos, kCospi}, {GLSLstd450Tan, kTanpi}}) {
      const auto product = ProductAt(ArgumentOf(&site, number));
      const auto multiple =
          product ? MultipleOf(product->constant, RoundedToFloat(pi), 64) : std::nullopt;
      if (!product || !multiple) continue;
      if (module_.type(site.type_id()).is_vector()
              ? *multiple == 1
              : product->is_constant_first == (*multiple == 1)) {
        return Call(function, {product->value}, *multiple);
      }
    }
    return std::nullopt;
  }

  // exp2(x) * ln 2, where exp2 may be narrowed.
  Match Exp2Derivative(const Instruction& site) const {
    const auto product = AsProduct(module_, site);
    if (!product) return std::nullopt;
    const Instruction* power = SourceOf(module_, product->value);
    if (power != nullptr && power->opcode() == OpFConvert) power = module_.Find(WordOf(*power, 0));
    if (ArgumentOf(power, GLSLstd450Exp2) == 0) return std::nullopt;
    const auto multiple = MultipleOf(product->constant, RoundedToFloat(ln2), 64);
    if (!multiple) return std::nullopt;
    return Scaled(Shape::kProduct, "Exp2's derivative", product->value, *multiple * ln2);
  }

  // 1 / (x * ln 2), which spirv-opt turns into (1 / ln 2) / x; and the same with ln 10.
  Match LogDerivative(const Instruction& site) const {
    const auto numerator =
        site.opcode() == OpFDiv ? UniformValue(module_, WordOf(site, 0)) : std::nullopt;
    if (!numerator) return std::nullopt;
    const uint32_t divisor = WordOf(site, 1);
    const auto product = ProductAt(divisor);
    for (const auto& [name, log, inverse] :
         {std::tuple{"Log2's derivative", ln2, log2e}, {"Log10's derivative", ln10, log10e}}) {
      if (product && product->constant == RoundedToFloat(log) && *numerator == 1) {
        return Scaled(Shape::kQuotient, name, product->value, inverse);
      }
      // A float times the unit could be any short number.
      if (*numerator == RoundedToFloat(*numerator)) continue;
      if (const auto multiple = MultipleOf(*numerator, 1 / RoundedToFloat(log), 64)) {
        return Scaled(Shape::kQuotient, name, divisor, *multiple * inverse);
      }
    }
    return std::nullopt;
  }

  // pi/180 * dx. Where dx is constant the factor moves on to the next product, in any order. That
  // counts only in a module that also calls the function itself.
  Match AngleDerivative(const Instruction& site) const {
    const auto product = AsProduct(module_, site);
    if (!product) return std::nullopt;
    for (const auto& [name, number, function, unit] :
         {std::tuple{"Radians' derivative", GLSLstd450Radians, kRadians, pi / 180},
          {"Degrees' derivative", GLSLstd450Degrees, kDegrees, 180 / pi}}) {
      const auto multiple = MultipleOf(product->constant, RoundedToFloat(unit), 64);
      if (multiple &&
          (glsl_numbers_.contains(number) || (product->is_constant_first && *multiple == 1))) {
        Expansion expansion = Call(function, {product->value}, *multiple);
        expansion.call.name = name;
        return expansion;
      }
    }
    return std::nullopt;
  }

  const Module& module_;
  Producer producer_;
  // The GLSL instructions that the module applies to doubles.
  std::set<uint32_t> glsl_numbers_;
  std::set<Ids> visible_roundings_;
};

bool HasFittingOperands(const Module& module, const Expansion& expansion, uint32_t result_type) {
  return std::ranges::all_of(expansion.call.operands, [&](uint32_t id) {
    const Type& type = module.TypeOf(id);
    const bool is_exponent = expansion.shape == Shape::kCallOfTwo && type.is_integer();
    return is_exponent ? type.rows == module.type(result_type).rows
                       : module.TypeIdOf(id) == result_type;
  });
}

}  // namespace

std::vector<Expansion> FindExpansions(const Module& module, Producer producer) {
  if (producer == Producer::kOther || producer == Producer::kNaga || IsHlsl(producer)) return {};
  const Recogniser recogniser(module, producer);
  std::vector<Expansion> expansions;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& site : block) {
        const Type& type = module.type(site.type_id());
        if (!type.is_double() || type.is_matrix()) continue;
        Match match = recogniser.Recognise(site);
        if (!match || !HasFittingOperands(module, *match, site.type_id())) continue;
        match->call.reason = Reason::kExpanded;
        match->call.result = &site;
        match->call.block = &block;
        expansions.push_back(std::move(*match));
      }
    }
  }
  return expansions;
}

}  // namespace spirv_fix_f64
