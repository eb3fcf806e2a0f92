// A fixed module may be emulated later, as under the layer. To emulate the arithmetic that replaced
// an Exp takes many times the code that Exp itself does. So each repaired site ends in a record:
//
//   %result = OpFunctionCall %double %record %value %tag_of_exp %x
//
// The function returns its first parameter, so it costs nothing once a driver has inlined it. The
// tag is a constant that tells which instruction gives `%value` from `%x`. No optimizer can make
// that untrue, and one that inlines the call costs only speed.
#pragma once

#include <functional>

#include "passes/choose/selection.h"

namespace spirv_fix_f64 {

// Runs `repair`, and if that turns the result of `call` into a copy, drafts a record there. A draft
// is an OpCopyObject with the record's arguments, so that later steps see no call in it.
void RepairWithRecord(Module& module, const Request& request, const CallSite& call,
                      const std::function<void()>& repair);

// Whether the call's instruction could be made again from its operands alone.
bool CanBeRecorded(const Module& module, const CallSite& call);

// Turns the drafts, which are not valid SPIR-V, into calls.
void FinishRecords(Module& module);

// Leaves only the value of each record whose result or operand has a type that `changes`. Its
// instruction would not fit the new type.
void DropRecords(Module& module, const std::function<bool(const Type&)>& changes);

// Turns each record back into its instruction, removes the code that had replaced that, and adapts
// `request` to the module as it then is. Only emulation may follow. Returns whether there was any.
bool RestoreRecorded(Module& module, Request& request);

}  // namespace spirv_fix_f64
