// The tables that say how each instruction on doubles or on 64-bit integers is replaced. What they
// lack is refused.
#pragma once

#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "passes/emulate/emulated_module.h"
#include "passes/emulate/math_calls.h"
#include "passes/emulate/memory.h"
#include "passes/emulate/values.h"

namespace spirv_fix_f64::emulate {

// An opcode, or an extended instruction.
struct Operation {
  enum class Set { kCore, kGlsl, kAmdMinMax, kAmdBallot, kOther };

  Operation(Set in, uint32_t its_number) : set(in), number(its_number) {}
  Operation(spv::Op opcode) : Operation(Set::kCore, static_cast<uint32_t>(opcode)) {}
  Operation(GLSLstd450 instruction) : Operation(Set::kGlsl, instruction) {}
  Operation(AMD_shader_trinary_minmaxInstructions instruction)
      : Operation(Set::kAmdMinMax, instruction) {}
  Operation(AMD_shader_ballotInstructions instruction) : Operation(Set::kAmdBallot, instruction) {}
  auto operator<=>(const Operation&) const = default;

  Set set;
  uint32_t number;
};

// One instruction while it is being replaced. New instructions go before it.
struct Rewrite {
  // Those of an extended instruction start after its set and number.
  uint32_t ArgumentCount() const { return site.NumInOperands() - FirstArgument(); }
  uint32_t Argument(uint32_t i) const { return WordOf(site, FirstArgument() + i); }
  uint32_t FirstArgument() const { return site.opcode() == OpExtInst ? 2 : 0; }
  const Type& ArgumentType(uint32_t i) const { return module.TypeOf(Argument(i)); }
  Doubles Unpack(uint32_t i) const { return values.Unpack(Argument(i)); }
  const Type& result_type() const { return module.type(site.type_id()); }

  void Return(uint32_t id) const;
  void Return(const Doubles& components) const;
  void Return(const Checked<U64>& components) const;
  void Return(const Expressions& components) const;
  void Return(const std::vector<Flag>& components) const;

  EmulatedModule& module;
  Values& values;
  Memory& memory;
  const MathCalls& math;
  Instruction& site;
  // Whether Return must leave the site in its place, as a copy of the result.
  bool keeps_site = false;
};

using Rule = std::function<void(const Rewrite&)>;
using Rules = std::map<Operation, Rule>;

Rules ArithmeticRules();
Rules GeometryRules();
Rules SubgroupRules();

Rules IntegerArithmeticRules();
Rules IntegerOperandRules();
Rules IntegerSubgroupRules();

// These serve both.
Rules CompositeRules();
Rules ConversionRules();

// The rule of an instruction that is as right on the new types as on the old.
inline void Keep(const Rewrite& /*rewrite*/) {}

// Replaces or refuses `rewrite.site`, if it has to do with the emulated numbers.
void ApplyRule(const Rewrite& rewrite);

// Replaces each emulated integer among the arguments from `first_argument` on with its low word.
void CutToWords(const Rewrite& rewrite, uint32_t first_argument);
// The same for the indices, if the site is an access chain.
void CutIndicesToWords(const Rewrite& rewrite);
// Makes the site a cast between a pointer and two words.
void CastAddress(const Rewrite& rewrite);

// A float or double of any width, as a double.
Doubles Widen(const Rewrite& rewrite, uint32_t id);
// Doubles as narrower floats of the given type.
uint32_t Narrow(const Rewrite& rewrite, uint32_t type, const Doubles& components);

}  // namespace spirv_fix_f64::emulate
