// Takes a module to Metal source, and runs it there and on Vulkan. Failures throw.
#pragma once

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/metal/job.h"

namespace spirv_fix_f64::test {

// fix(), which must succeed.
FixResult Fix(const Spirv& module, const Options& options = {});
// Its `words` are emulated too.
FixResult Translate(const Spirv& module, const MslOptions& options = {});

// Why the module gets no Metal source; empty if it does.
std::string Refusal(const Spirv& module, const MslOptions& options = {});

// Native doubles on lavapipe say where each value belongs.
void ExpectSameAsNative(const Spirv& module, const Job& job);

// The lines that declare an array inside a function and give it constant values.
std::vector<std::string> LocalTables(const std::string& msl);

}  // namespace spirv_fix_f64::test
