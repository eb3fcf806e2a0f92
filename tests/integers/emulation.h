// Emulates the 64-bit integers of modules, and gives the operands to run them on.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/support/pipeline.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

using Longs = std::vector<uint64_t>;

// SwiftShader, which has no Int64, and DriversWithDoubles().
class Integers : public testing::TestWithParam<Driver> {};

// Throws unless the result is valid for Vulkan and has no Int64.
FixResult WithoutInt64(const Spirv& module, Options options = {});
// Empty if the module is emulated.
std::string IntegerRefusalOf(const Spirv& module);

// `source` follows #version and the extensions for 64-bit integers.
Spirv GlslWithInt64(const std::string& source, const std::string& stage = "comp",
                    const std::string& environment = "vulkan1.1");

// The ends of both words' ranges, their neighbours, and ties of the conversions to floats.
Longs EdgeValues();
// Of any length and sign, and often with long runs of equal bits.
uint64_t RandomValue(Random& random);

}  // namespace spirv_fix_f64::test
