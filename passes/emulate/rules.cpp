#include "passes/emulate/rules.h"

#include <string>

namespace spirv_fix_f64::emulate {
namespace {

Rules Merged(std::initializer_list<Rules (*)()> tables) {
  Rules rules;
  for (const auto make : tables) rules.merge(make());
  return rules;
}

const Rules& RulesFor(const Subject& subject) {
  static const Rules kForDoubles =
      Merged({ArithmeticRules, CompositeRules, ConversionRules, GeometryRules, SubgroupRules});
  static const Rules kForIntegers = Merged({CompositeRules, ConversionRules, IntegerArithmeticRules,
                                            IntegerOperandRules, IntegerSubgroupRules});
  return subject.is_doubles() ? kForDoubles : kForIntegers;
}

Operation OperationOf(const EmulatedModule& module, const Instruction& instruction) {
  using enum Operation::Set;
  if (instruction.opcode() != OpExtInst) return instruction.opcode();
  const std::string_view set = module.SetOf(instruction);
  return {set == kGlslSet                          ? kGlsl
          : set == "SPV_AMD_shader_trinary_minmax" ? kAmdMinMax
          : set == "SPV_AMD_shader_ballot"         ? kAmdBallot
                                                   : kOther,
          WordOf(instruction, 1)};
}

// Such an instruction only describes its operands. DebugPrintf formats them.
bool IsDescription(const EmulatedModule& module, const Instruction& instruction) {
  return module.IsNonSemantic(instruction) &&
         module.SetOf(instruction) != "NonSemantic.DebugPrintf";
}

// A cooperative matrix or vector is loaded from and stored to scalars or vectors, but not arrays.
void CheckCooperativeAccess(const EmulatedModule& module, const Instruction& site, uint32_t id) {
  const Type& type = module.TypeOf(id);
  if (type.is_pointer() && module.subject().HasVectorsIn(type.element) &&
      OpcodeName(site.opcode()).starts_with("OpCooperative")) {
    module.Refuse(site, "its memory holds vectors of " + module.subject().plural() +
                            "; declare that with 32-bit words");
  }
}

}  // namespace

void Rewrite::Return(uint32_t id) const {
  // A copy keeps the name, and the mark that an index differs between invocations.
  std::vector<Instruction*> obsolete;
  for (Instruction* annotation : module.annotations(site.result_id())) {
    const auto decoration = DecorationOf(*annotation);
    if (decoration && decoration != spv::Decoration::NonUniform) obsolete.push_back(annotation);
  }
  if (!keeps_site && obsolete.size() == module.annotations(site.result_id()).size()) {
    return module.Replace(site, id);
  }
  for (Instruction* annotation : obsolete) module.Remove(*annotation);
  TurnIntoCopy(site, id);
}

void Rewrite::Return(const Doubles& components) const {
  const uint32_t packed = values.Pack(site.type_id(), components);
  values.Remember(site.result_id(), components);
  Return(packed);
}

void Rewrite::Return(const Checked<U64>& components) const {
  if (module.subject().Is(result_type())) return Return(AsDoubles(components));
  Return(values.PackIntegers(site.type_id(), components));
}

void Rewrite::Return(const Expressions& components) const {
  if (!values.IsIntermediate(site.result_id())) return Return(Emit(components));
  values.Defer(site.result_id(), components);
  module.Remove(site);
}

void Rewrite::Return(const std::vector<Flag>& components) const {
  Ids ids;
  for (const Flag component : components) ids.push_back(IdOf(component));
  Return(values.Compose(site.type_id(), ids));
}

void ApplyRule(const Rewrite& rewrite) {
  EmulatedModule& module = rewrite.module;
  Instruction& site = rewrite.site;
  const Subject& subject = module.subject();
  if (!subject.is_doubles()) CutIndicesToWords(rewrite);
  if (!module.target().has_doubles && rewrite.memory.Rewrite(site)) return;

  bool has_numbers = subject.Is(rewrite.result_type());
  bool has_virtual_pointer = false;
  site.ForEachInId([&](const uint32_t* id) {
    has_numbers |= subject.Is(module.TypeOf(*id));
    has_virtual_pointer |= rewrite.memory.IsVirtual(*id);
    CheckCooperativeAccess(module, site, *id);
  });
  if (IsDescription(module, site)) {
    if (has_virtual_pointer) module.Remove(site);
    return;
  }
  if (!has_numbers && !has_virtual_pointer) return;

  if (rewrite.math.Has(site)) return rewrite.Return(rewrite.math.Emit(site, rewrite.values));

  const Operation operation = OperationOf(module, site);
  if (has_virtual_pointer && operation != GLSLstd450Modf && operation != GLSLstd450Frexp) {
    module.Refuse(
        site,
        "it needs a pointer to a matrix or vector of " + subject.plural() +
            " that has a layout of its own; pass the value, or a pointer to the enclosing struct");
  }
  const Rules& rules = RulesFor(subject);
  const auto rule = rules.find(operation);
  if (rule == rules.end()) module.Refuse(site, "it has no emulation on " + subject.plural());
  rule->second(rewrite);
}

}  // namespace spirv_fix_f64::emulate
