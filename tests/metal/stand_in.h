// Runs Metal source on the CPU: clang compiles it against include/metal_stdlib.
#pragma once

#include <string>
#include <vector>

#include "tests/metal/job.h"

namespace spirv_fix_f64::test {

// Metal's own default.
inline const std::vector<std::string> kFastMath = {"-O1", "-ffast-math"};
// No fast math, and a trap on signed overflow, which is undefined in Metal as it is in C++.
inline const std::vector<std::string> kStrict = {"-O0", "-fsanitize=signed-integer-overflow",
                                                 "-fsanitize-trap=all"};

// Returns the buffers afterwards. The indices and the threadgroup size are read from the comment at
// the top, as a user would. Throws with clang's messages if the source does not compile.
std::vector<Bytes> RunOnStandIn(const std::string& msl, const Job& job,
                                const std::vector<std::string>& flags = kFastMath);

// Runs a tessellation evaluation function once. `points` holds its control points as the source
// declares them. Returns the buffers afterwards.
std::vector<Bytes> EvaluatePatchOnStandIn(const std::string& msl, const Job& job,
                                          const Bytes& points);

// Runs one threadgroup of a mesh function. Returns its vertices and its primitives as the source
// declares them, and then words: the number of primitives, and their indices. Each is `size` bytes.
std::vector<Bytes> MakeMeshOnStandIn(const std::string& msl, const Job& job, size_t size);

// Empty if the source compiles.
std::string StandInErrors(const std::string& msl);

}  // namespace spirv_fix_f64::test
