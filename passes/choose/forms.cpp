#include "passes/choose/forms.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

#include "ir/float_modes.h"
#include "numerics/math/pow_constant.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Drivers inline either way. Past this many new instructions, sites call shared functions, so
// that output size and validation time grow slowly.
constexpr size_t kInlineBudget = 4096;

uint32_t WithoutSignChange(const Module& module, uint32_t value) {
  const Instruction& definition = module.definition(value);
  if (definition.opcode() != OpFNegate && module.GlslNumber(definition) != GLSLstd450FAbs) {
    return value;
  }
  const uint32_t source = OperandsOf(definition).at(0);
  return module.TypeIdOf(source) == definition.type_id() ? source : value;
}

}  // namespace

// Fast-math flags let a driver assume that there is no infinity or NaN.
Promises PromisesOf(const Target& target, const Module& module) {
  const FloatModes modes(module);
  return {.fuses_fma = target.fuses_fma,
          .keeps_special_values = target.fuses_fma && target.keeps_subnormals &&
                                  !modes.has_default() && !modes.flushes_doubles(),
          .may_cut_loops = target.may_cut_loops()};
}

FormChooser::FormChooser(const Module& module, std::span<const CallSite> calls,
                         const Request& request)
    : module_(module), request_(request), equal_values_(module) {
  const BasicBlock* block = nullptr;
  for (const CallSite& call : calls) {
    const auto* function = std::get_if<MathFunction>(&call.function);
    if (function == nullptr) continue;
    if (std::exchange(block, call.block) != call.block) equal_values_.AddBlock(*block);
    const Ids& ids = operands_[&call] = FirstOperands(call);
    functions_[{block, ids[0], 0}].insert(*function);
    if (*function == MathFunction::kPow) bases_[{block, ids[2], ids[1]}].insert(ids[0]);
  }
}

Ids FormChooser::FirstOperands(const CallSite& call) const {
  const uint32_t x = equal_values_.First(call.operands.front());
  return {x, equal_values_.First(call.operands.back()),
          equal_values_.First(WithoutSignChange(module_, x))};
}

MathForm FormChooser::Choose(const CallSite& call, const Knowledge& known) const {
  MathForm form;
  form.function = std::get<MathFunction>(call.function);
  // In fixed point, a function has hundreds of instructions.
  form.is_outlined = request_.options.outline || !request_.target.serves_math() ||
                     request_.target.wants_plain_routines || known.emitted > kInlineBudget;
  // Where bits must be equal, each function has one form. Pow and exp differ in the last bit.
  if (request_.needs_equal_bits) return form;
  if (form.function == MathFunction::kPow) ChoosePow(call, known, form);
  if (request_.target.wants_plain_routines && !request_.target.serves_math()) return form;

  const std::set<MathFunction>& neighbours = functions_.at({call.block, Operands(call)[0], 0});
  for (size_t group = 0; group < kGroups.size(); ++group) {
    const auto is_called = [&](MathFunction member) { return neighbours.contains(member); };
    if (std::ranges::count(kGroups[group], form.function) != 0 &&
        std::ranges::count_if(kGroups[group], is_called) > 1) {
      form.kind = MathForm::Kind::kInGroup;
      form.group = group;
    }
  }
  return form;
}

// Any constant base but 2 needs no form of its own: its logarithm folds.
void FormChooser::ChoosePow(const CallSite& call, const Knowledge& known, MathForm& form) const {
  const Ids& ids = Operands(call);
  // This form cannot be shared. In fixed point, it is a few calls of shared arithmetic anyway.
  if (known.y && HasShortPower(*known.y) &&
      (!form.is_outlined || !request_.target.serves_math() ||
       request_.target.wants_plain_routines)) {
    form.kind = MathForm::Kind::kSmallExponent;
    form.exponent = *known.y;
    form.is_outlined = false;
  } else if (known.x == 2) {
    form.kind = MathForm::Kind::kPowerOfTwo;
  } else if (bases_.at({call.block, ids[2], ids[1]}).size() > 1) {
    form.kind = MathForm::Kind::kPowerOfMagnitude;
  }
}

}  // namespace spirv_fix_f64
