#include "passes/emulate/expression.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {
namespace {

using Soft = SoftDouble<Traced>;
using softfloat::Step;

// One unusual value makes a lane repeat the whole expression, and all operands stay in registers
// for that. So a part with more is emitted by itself.
constexpr size_t kMostOperandsOfPart = 8;

// Each component of its result needs the same component of each operand, once.
bool IsStep(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  return module.type(instruction.type_id()).is_double() &&
         (opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul || opcode == OpFNegate ||
          opcode == OpVectorTimesScalar || opcode == OpMatrixTimesScalar || opcode == kOpFmaKHR ||
          module.GlslNumber(instruction) == GLSLstd450Fma);
}

}  // namespace

Expression::Expression(Step step, std::initializer_list<Expression> parts) {
  for (Expression part : parts) {
    if (part.operands_.size() > kMostOperandsOfPart) part = part.Emit();
    steps_.insert(steps_.end(), part.steps_.begin(), part.steps_.end());
    operands_.insert(operands_.end(), part.operands_.begin(), part.operands_.end());
  }
  steps_.push_back(step);
}

bool Expression::IsImmediate(std::initializer_list<Expression> parts) {
  const Target& target = EmulatedModule::Current().target();
  return target.has_doubles || target.wants_plain_routines ||
         std::ranges::all_of(parts, [](const Expression& part) {
           return part.steps_.size() == 1 && IsConstant(part.operands_[0]);
         });
}

F64 Expression::Emit() const {
  if (operands_.size() == 1) return operands_[0];
  // One step, and any negations of its result. Alone, it has a faster routine.
  if (operands_.size() == 2) {
    const F64 result =
        steps_[2] == Step::kAdd ? operands_[0] + operands_[1] : operands_[0] * operands_[1];
    const bool is_negated = steps_.size() % 2 == 0;
    return is_negated ? -result : result;
  }
  Emitter& emitter = Emitter::Current();
  Ids description;
  for (const Step step : steps_) description.push_back(static_cast<uint32_t>(step));
  Ids words;
  for (const F64 operand : operands_)
    words.insert(words.end(), {IdOf(operand.high), IdOf(operand.low)});
  const auto body = [&](const Ids& parameters) {
    std::vector<Soft> operands;
    for (size_t i = 0; i < parameters.size(); i += 2) {
      operands.push_back(FromIds<Soft>({parameters[i], parameters[i + 1]}));
    }
    return IdsOf(softfloat::Evaluate<Traced>(steps_, operands));
  };
  return FromIds<Soft>(emitter.Call(emitter.FunctionKey(description),
                                    Ids(words.size(), emitter.module().WordType()), TypesOf<Soft>(),
                                    words, body));
}

Expression operator-(const Expression& x) {
  if (x.operands_.size() == 1) return -x.operands_[0];
  Expression negated = x;
  negated.steps_.push_back(Step::kNegate);
  return negated;
}

Expression operator+(const Expression& a, const Expression& b) {
  if (Expression::IsImmediate({a, b})) return a.Emit() + b.Emit();
  return {Step::kAdd, {a, b}};
}

Expression operator-(const Expression& a, const Expression& b) {
  if (Expression::IsImmediate({a, b})) return a.Emit() - b.Emit();
  return {Step::kAdd, {a, -b}};
}

Expression operator*(const Expression& a, const Expression& b) {
  if (Expression::IsImmediate({a, b})) return a.Emit() * b.Emit();
  return {Step::kMultiply, {a, b}};
}

Expression fma(const Expression& a, const Expression& b, const Expression& c) {
  if (Expression::IsImmediate({a, b, c}))
    return F64(MultiplyAdd<Traced>(a.Emit(), b.Emit(), c.Emit()));
  return {Step::kMultiplyAdd, {a, b, c}};
}

std::unordered_set<uint32_t> FindIntermediates(const Module& module) {
  std::vector<uint32_t> use_counts(module.id_bound());
  for (const Instruction* user : module.instructions()) {
    if (IsAnnotation(*user)) continue;
    user->ForEachInId([&](const uint32_t* id) { ++use_counts.at(*id); });
  }
  std::unordered_set<uint32_t> intermediates;
  for (const Function& function : module.functions()) {
    for (const BasicBlock& block : function) {
      std::unordered_set<uint32_t> steps;
      for (const Instruction& step : block) {
        if (!IsStep(module, step)) continue;
        step.ForEachInId([&](const uint32_t* id) {
          if (steps.contains(*id) && use_counts[*id] == 1 && !module.IsPinned(*id) &&
              module.TypeIdOf(*id) == step.type_id()) {
            intermediates.insert(*id);
          }
        });
        steps.insert(step.result_id());
      }
    }
  }
  return intermediates;
}

}  // namespace spirv_fix_f64::emulate
