#include "passes/recognise/narrowed_values.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <unordered_map>

#include "passes/recognise/literals.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using IdSet = std::unordered_set<uint32_t>;
// The nodes that doubles reach, each with an intrinsic on the way, or with "" if there is none.
using Reach = std::unordered_map<uint32_t, std::string_view>;

// All that `neighbours` leads to from `pending`, those included.
template <class Neighbours>
IdSet Closure(Ids pending, const Neighbours& neighbours) {
  IdSet seen;
  while (!pending.empty()) {
    const uint32_t id = pending.back();
    pending.pop_back();
    if (seen.insert(id).second) neighbours(id, pending);
  }
  return seen;
}

void Append(Ids& list, const Ids& more) { list.insert(list.end(), more.begin(), more.end()); }

class Analysis {
 public:
  Analysis(const Module& module, Producer producer, const FloatFlow& flow)
      : module_(module), producer_(producer), flow_(flow), narrowed_(Spread({})) {}

  void Report(NarrowedValues& values) const {
    const Reach widenable = Spread(WithResults(KeptInFloat()));
    for (const auto& [id, intrinsic] : widenable) values.widenable.insert(id);
    const IdSet relevant = Relevant();
    for (const auto& [site, block] : flow_.exits) {
      const Ids operands = OperandsOf(*site);
      const std::string_view name = IntrinsicBefore(*site, narrowed_);
      if (name.empty() ||
          std::ranges::none_of(operands, [&](uint32_t id) { return relevant.contains(id); })) {
        continue;
      }
      CallSite& call = values.calls.emplace_back(Note(Reason::kNarrowed, name, *site, *block));
      call.operands = operands;
      call.widening = !CanWiden(*site, widenable)                ? Widening::kNever
                      : IsHlsl(producer_) || IsSlangsExp2(*site) ? Widening::kByDefault
                                                                 : Widening::kOnRequest;
    }
    for (const uint32_t id : flow_.order) {
      const FloatFlow::Node& node = flow_.nodes.at(id);
      if (IsHlsl(producer_) && relevant.contains(id) && HasUnknownConstant(*node.definition)) {
        values.calls.push_back(
            Note(Reason::kFloatConstant, "a constant", *node.definition, *node.block));
      }
    }
  }

 private:
  // Each node changes at most twice: when a double reaches it, and when an intrinsic does.
  Reach Spread(const IdSet& barred) const {
    Reach reach;
    Ids pending;
    const auto visit = [&](uint32_t id, std::string_view before) {
      if (barred.contains(id)) return;
      const FloatFlow::Node& node = flow_.nodes.at(id);
      const std::string_view name = AsLog10(module_, *node.definition) ? "Log10"
                                    : node.intrinsic.empty()           ? before
                                                                       : node.intrinsic;
      const auto [entry, is_new] = reach.try_emplace(id, name);
      if (!is_new && (!entry->second.empty() || name.empty())) return;
      entry->second = name;
      pending.push_back(id);
    };
    for (const uint32_t source : flow_.sources) visit(source, {});
    // The list grows meanwhile. NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t next = 0; next < pending.size(); ++next) {
      const uint32_t id = pending[next];
      for (const uint32_t output : flow_.nodes.at(id).outputs) visit(output, reach.at(id));
    }
    return reach;
  }

  static std::string_view IntrinsicBefore(const Instruction& exit, const Reach& reach) {
    for (const uint32_t operand : OperandsOf(exit)) {
      const auto found = reach.find(operand);
      if (found == reach.end()) continue;
      if (!found->second.empty()) return found->second;
      if (exit.opcode() == OpIsNan) return "OpIsNan";
      if (exit.opcode() == OpIsInf) return "OpIsInf";
    }
    return {};
  }

  // Two roundings of equal doubles are equal, as in step(y, x) or sqrt(x) - sqrt(y). That is lost
  // if only one side is widened, so what is computed from a kept float stays in float too.
  IdSet WithResults(const IdSet& kept) const {
    Ids rounded(kept.begin(), kept.end());
    std::erase_if(rounded, [&](uint32_t id) { return !narrowed_.contains(id); });
    IdSet all = Closure(
        rounded, [&](uint32_t id, Ids& pending) { Append(pending, flow_.nodes.at(id).outputs); });
    all.insert(kept.begin(), kept.end());
    return all;
  }

  // Floats that were equal need not be once only one of them is a double.
  bool CanWiden(const Instruction& exit, const Reach& widenable) const {
    const bool tests_equality = exit.opcode() >= OpFOrdEqual && exit.opcode() <= OpFUnordNotEqual;
    return !IntrinsicBefore(exit, widenable).empty() &&
           std::ranges::all_of(OperandsOf(exit), [&](uint32_t id) {
             return widenable.contains(id) ||
                    (tests_equality ? IsFixedConstant(module_.definition(id))
                                    : !narrowed_.contains(id));
           });
  }

  // The error of such a constant can cancel against that of float arithmetic, but not of doubles.
  bool HasUnknownConstant(const Instruction& instruction) const {
    if (AsLog10(module_, instruction)) return false;
    return std::ranges::any_of(OperandsOf(instruction), [&](uint32_t id) {
      const Instruction* constant = module_.Find(id);
      if (constant == nullptr || !module_.TypeOf(id).IsFloat(32)) return false;
      const Ids parts = constant->opcode() == OpConstantComposite ? OperandsOf(*constant) : Ids{id};
      return std::ranges::any_of(parts, [&](uint32_t part) {
        const auto value = UniformValue(module_, part);
        return value && !MeaningOfFloat(*value);
      });
    });
  }

  // The same for two conversions of one double, even if it is loaded for each.
  uint32_t OriginOf(uint32_t source) const {
    const uint32_t value = WordOf(*flow_.nodes.at(source).definition, 0);
    const Instruction& definition = module_.definition(value);
    return definition.opcode() == OpLoad ? WordOf(definition, 0) : value;
  }

  // With hi = float(x), the programmer may go on with x - hi, or test hi before sqrt(1 - hi).
  // Conversions whose rounding is seen like this, before any intrinsic, are meant.
  Ids MeantConversions() const {
    Ids seen;
    for (const auto& [site, block] : flow_.exits) {
      if (!IntrinsicBefore(*site, narrowed_).empty()) continue;
      for (const uint32_t operand : OperandsOf(*site)) {
        if (narrowed_.contains(operand)) seen.push_back(operand);
      }
    }
    const IdSet before = Closure(
        seen, [&](uint32_t id, Ids& pending) { Append(pending, flow_.nodes.at(id).inputs); });
    IdSet origins;
    for (const uint32_t source : flow_.sources) {
      if (before.contains(source)) origins.insert(OriginOf(source));
    }
    Ids meant = flow_.sources;
    std::erase_if(meant, [&](uint32_t source) { return !origins.contains(OriginOf(source)); });
    return meant;
  }

  // A result that is also stored as a float may be the head of a sum whose tail is computed from
  // it. So it stays, with all its copies.
  IdSet KeptInFloat() const {
    Ids escapes = flow_.escapes;
    std::erase_if(escapes, [&](uint32_t id) {
      const auto found = narrowed_.find(id);
      return found == narrowed_.end() || found->second.empty();
    });
    IdSet kept = Closure(escapes, [&](uint32_t id, Ids& pending) {
      const FloatFlow::Node& node = flow_.nodes.at(id);
      if (node.is_move) Append(pending, node.inputs);
      if (const uint32_t variable = flow_.VariableOf(WrittenBy(module_, *node.definition))) {
        pending.push_back(variable);
      }
    });
    for (const uint32_t source : MeantConversions()) kept.insert(source);
    for (const auto& [id, intrinsic] : narrowed_) {
      if (HasUnknownConstant(*flow_.nodes.at(id).definition)) kept.insert(id);
    }
    return kept;
  }

  // The nodes that hang together with a narrowed result. Outside HLSL, a float that only ends in a
  // comparison or an integer is plainly the programmer's.
  IdSet Relevant() const {
    Ids results;
    for (const auto& [site, block] : flow_.exits) {
      if ((IsHlsl(producer_) || site->opcode() == OpFConvert) &&
          !IntrinsicBefore(*site, narrowed_).empty()) {
        Append(results, OperandsOf(*site));
      }
    }
    IdSet relevant = Closure(results, [&](uint32_t id, Ids& pending) {
      if (!narrowed_.contains(id)) return;
      Append(pending, flow_.nodes.at(id).inputs);
      Append(pending, flow_.nodes.at(id).outputs);
    });
    std::erase_if(relevant, [&](uint32_t id) { return !narrowed_.contains(id); });
    return relevant;
  }

  // Slang computes exp2 of a scalar double in float, and ldexp with that.
  bool IsSlangsExp2(const Instruction& exit) const {
    if (producer_ != Producer::kSlang || exit.opcode() != OpFConvert) return false;
    const Instruction& call = module_.definition(WordOf(exit, 0));
    return module_.GlslNumber(call) == GLSLstd450Exp2 && module_.type(call.type_id()).is_scalar() &&
           module_.definition(WordOf(call, 2)).opcode() == OpFConvert;
  }

  const Module& module_;
  Producer producer_;
  const FloatFlow& flow_;
  Reach narrowed_;
};

}  // namespace

std::optional<Log10Multiple> AsLog10(const Module& module, const Instruction& instruction) {
  const auto product = AsProduct(module, instruction);
  const Instruction* log = product ? module.Find(product->value) : nullptr;
  if (!product || log == nullptr || module.GlslNumber(*log) != GLSLstd450Log2) return std::nullopt;
  constexpr double kUnit = 0.30103F;
  if (product->constant != kUnit && MeaningOfFloat(product->constant) == product->constant) {
    return std::nullopt;
  }
  const auto multiple = MultipleOf(product->constant, kUnit, 32);
  if (!multiple) return std::nullopt;
  return Log10Multiple{WordOf(*log, 2), *multiple};
}

NarrowedValues FindNarrowedValues(const Module& module, Producer producer) {
  NarrowedValues values;
  values.flow = TraceFloats(module, producer);
  Analysis(module, producer, values.flow).Report(values);
  return values;
}

}  // namespace spirv_fix_f64
