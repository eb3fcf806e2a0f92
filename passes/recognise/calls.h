// Turns instructions into calls of our own functions. The passes, --check and the report all read
// this one list.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/module.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

// What is wrong with a call.
enum class Reason {
  // The specification forbids the instruction on 64 bits.
  kIllegal,
  // A compiler computed it on floats, between conversions from and to double.
  kNarrowed,
  // A compiler expanded it to a formula that loses digits.
  kExpanded,
  // Never replaced: the programmer multiplied a double by a constant that has a float's digits.
  kFloatConstant,
  // The instruction is legal, but some drivers compute it wrongly.
  kUnreliable,
  // Drivers may reassociate it.
  kRearrangeable,
  // The target's driver gets it right, but ours is faster. Only the choice of calls gives this.
  kSlow,
};

// An illegal instruction for which we have no function.
struct Unsupported {
  std::string_view why;
};

// What drivers do wrong with a legal instruction, which then keeps its own meaning.
enum class Fault {
  // A quotient or root is not correctly rounded.
  kDivision,
  // It is made of such, or of another formula than the specification's.
  kFormula,
  // Taking a number apart, at its point or its exponent, fails for large or subnormal ones.
  kWholeNumbers,
  // x + 0, x * 0 and x - x are simplified as if there were no -0, infinity or NaN.
  kIdentity,
  // Subnormal operands count as zero.
  kSubnormals,
  // An Fma that the programmer wrote is rounded twice.
  kSplitFma,
  // No driver is known to get it right.
  kEverywhere,
  // Nothing: a quotient or root for which the module asks for fast math. It may still be slow.
  kNone,
  // One of these, on a vector whose length is specialized or huge.
  kBeyondRepair,
};

// An instruction, with the name that its calls have.
struct Spelling {
  std::string_view name;
  spv::Op opcode;
  // 0 outside GLSL.std.450.
  uint32_t glsl_number;
};

// When a narrowed call is replaced. Never, if the result could be worse for it.
enum class Widening { kOnRequest, kByDefault, kNever };

struct CallSite {
  std::variant<MathFunction, BitFunction, Unsupported, Fault> function;
  Reason reason = Reason::kIllegal;
  // Scalars or vectors, in the function's order. A narrowed call has its float results instead.
  Ids operands;
  // The last of the instructions that make up the call, which gives its value.
  Instruction* result = nullptr;
  BasicBlock* block = nullptr;
  // As the specification spells the instruction: "Exp", "OpBitCount".
  std::string_view name;
  // A device feature that makes it legal, if there is one.
  std::string_view legal_with;
  Widening widening = Widening::kOnRequest;
};

// A site that stands for no single function.
CallSite Note(Reason reason, std::string_view name, Instruction& result, BasicBlock& block);

// In the module's order, which is the one that the Emitter needs. The module need not be valid.
std::vector<CallSite> FindCalls(const Module& module);

// Whether FindCalls() could find one at this instruction, or through it, if its types allow.
// `glsl_number` is 0 outside GLSL.std.450.
bool CanBeInCall(spv::Op opcode, uint32_t glsl_number, bool has_doubles);

// Throws unless we have the function of the illegal `call`, and its operands fit that.
void RequireComputable(const Module& module, const CallSite& call);

}  // namespace spirv_fix_f64
