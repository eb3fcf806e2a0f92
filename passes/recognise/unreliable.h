// The legal instructions on doubles that some driver gets wrong. docs/drivers.md has the evidence.
#pragma once

#include <vector>

#include "passes/recognise/calls.h"

namespace spirv_fix_f64 {

// Those with Reason::kUnreliable, and for each function with arithmetic that drivers may
// reassociate one with Reason::kRearrangeable. Of what asks for fast math, only quotients and roots
// are among them, with Fault::kNone.
std::vector<CallSite> FindUnreliableCalls(const Module& module);

// The instructions that can have Reason::kUnreliable.
std::vector<Spelling> UnreliableSpellings();

// Whether it is arithmetic on doubles that says nothing of how freely it may be evaluated.
bool IsRearrangeable(const Module& module, const Instruction& instruction);

// Whether it could be one of the above, if its types are doubles.
bool CanBeUnreliable(spv::Op opcode, uint32_t glsl_number);

}  // namespace spirv_fix_f64
