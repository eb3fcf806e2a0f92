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
};

// An illegal instruction for which we have no function.
struct Unsupported {
  std::string_view why;
};

// When a narrowed call is replaced. Never, if the result could be worse for it.
enum class Widening { kOnRequest, kByDefault, kNever };

struct CallSite {
  std::variant<MathFunction, BitFunction, Unsupported> function;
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

// In the module's order. The module need not be valid.
std::vector<CallSite> FindCalls(const Module& module);

// Whether FindCalls() could find one at this instruction, or through it, if its types allow.
// `glsl_number` is 0 outside GLSL.std.450.
bool CanBeInCall(spv::Op opcode, uint32_t glsl_number);

// Throws unless we have the function of the illegal `call`, and its operands fit that.
void RequireComputable(const Module& module, const CallSite& call);

}  // namespace spirv_fix_f64
