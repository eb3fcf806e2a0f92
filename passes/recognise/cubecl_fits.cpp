#include "passes/recognise/cubecl_fits.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "passes/recognise/literals.h"
#include "passes/recognise/pattern.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Below this, CubeCL's expm1 is a series.
constexpr double kSeriesLimit = 1e-5;

// `Literal` is the type of CubeCL's constants: float before version 0.12, and double from then on.
template <class Literal>
double Series(double x) {
  return x + x * x / 2 + x * x * x * static_cast<Literal>(1.0 / 6);
}

double ExpMinusOne(double x) { return std::exp(x) - 1; }

// Abramowitz and Stegun's formula 7.1.26, with the digits that CubeCL gives its constants.
template <class Literal>
double ErfOfMagnitude(double x) {
  const double t = 1 / (1 + static_cast<Literal>(0.3275911) * std::abs(x));
  double sum = 0;
  for (const double a : {1.0614054, -1.453152, 1.4214137, -0.28449674, 0.2548296}) {
    sum = (sum + static_cast<Literal>(a)) * t;
  }
  return 1 - sum * std::exp(-x * x);
}

// Gives NaN for a formula that has anything but x, constants and a few operations, or is too long.
class Evaluator {
 public:
  Evaluator(const Module& module, uint32_t x_id, double x) : module_(module), x_id_(x_id), x_(x) {}

  double Evaluate(uint32_t id) {
    if (id == x_id_) return x_;
    if (const auto constant = UniformValue(module_, id)) return *constant;
    const Instruction* instruction = module_.Find(id);
    if (instruction == nullptr || --steps_left_ < 0) return kUnknown;
    const uint32_t first = instruction->opcode() == OpExtInst ? 2 : 0;
    const auto at = [&](uint32_t index) { return Evaluate(WordOf(*instruction, first + index)); };
    switch (instruction->opcode()) {
      case OpFAdd:
        return at(0) + at(1);
      case OpFSub:
        return at(0) - at(1);
      case OpFMul:
        return at(0) * at(1);
      case OpFDiv:
        return at(0) / at(1);
      case OpFNegate:
        return -at(0);
      default:
        break;
    }
    switch (module_.GlslNumber(*instruction)) {
      case GLSLstd450FAbs:
        return std::abs(at(0));
      case GLSLstd450Exp:
        return std::exp(at(0));
      case GLSLstd450Fma:
        return at(0) * at(1) + at(2);
      default:
        return kUnknown;
    }
  }

 private:
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  const Module& module_;
  uint32_t x_id_;
  double x_;
  // Erf takes about 40.
  int steps_left_ = 100;
};

bool Computes(const Module& module, uint32_t id, uint32_t x_id, double (*formula)(double)) {
  return std::ranges::all_of(std::array{-0.7, 0.3, 1.9}, [&](double x) {
    return std::abs(Evaluator(module, x_id, x).Evaluate(id) - formula(x)) < 1e-14;
  });
}

template <class Literal>
std::optional<Fit> Recognise(const Module& module, const Instruction& site) {
  const Instruction* condition = module.Find(StoredCondition(module, WordOf(site, 0)));
  if (condition == nullptr || condition->opcode() != OpFOrdLessThan) return std::nullopt;
  const Instruction* compared = module.Find(WordOf(*condition, 0));
  const auto limit = UniformValue(module, WordOf(*condition, 1));
  if (compared == nullptr) return std::nullopt;
  const uint32_t below = WordOf(site, 1);
  const uint32_t above = WordOf(site, 2);

  if (limit == 0.0) {
    const uint32_t x = compared->result_id();
    if (Computes(module, above, x, ErfOfMagnitude<Literal>) &&
        Computes(module, below, x, [](double value) { return -ErfOfMagnitude<Literal>(value); })) {
      return Fit{MathFunction::kErf, x};
    }
  } else if (limit == static_cast<Literal>(kSeriesLimit) &&
             module.GlslNumber(*compared) == GLSLstd450FAbs) {
    const uint32_t x = WordOf(*compared, 2);
    if (Computes(module, above, x, ExpMinusOne) && Computes(module, below, x, Series<Literal>)) {
      return Fit{MathFunction::kExpm1, x};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fit> RecogniseCubeClFit(const Module& module, const Instruction& site) {
  if (site.opcode() != OpSelect) return std::nullopt;
  if (const auto fit = Recognise<float>(module, site)) return fit;
  return Recognise<double>(module, site);
}

}  // namespace spirv_fix_f64
