// Takes a module to Metal source, and runs it there and on Vulkan. Failures throw.
#pragma once

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/metal/job.h"

namespace spirv_fix_f64::test {

// A compute shader in groups of 64, with the double overloads of the math functions.
Spirv CompileKernel(const std::string& source, const std::vector<std::string>& flags = {});

// fix(), which must succeed.
FixResult Fix(const Spirv& module, const Options& options = {});
// Its `words` are emulated too.
FixResult Translate(const Spirv& module, const MslOptions& options = {});

// Why the module gets no Metal source; empty if it does.
std::string Refusal(const Spirv& module, const MslOptions& options = {});

// Returns the buffers afterwards.
std::vector<Bytes> RunOnVulkan(const Driver& driver, const Spirv& module, const Job& job);

// Empty if the buffers are the same bit for bit.
std::string FirstDifference(const std::vector<Bytes>& actual, const std::vector<Bytes>& expected);

// Native doubles on lavapipe say where each value belongs.
void ExpectSameAsNative(const Spirv& module, const Job& job);

// The lines that declare an array inside a function and give it constant values.
std::vector<std::string> LocalTables(const std::string& msl);

}  // namespace spirv_fix_f64::test
