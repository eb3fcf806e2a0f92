// What the tests of expansions and narrowing share.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "tests/lower/lowering.h"

namespace spirv_fix_f64::test {

// Also expects that the result is valid, and that a second run changes nothing.
Spirv Repaired(const Spirv& module, const Options& options = {});

Options Emulated();
Options Widened();

// Through spirv-opt's -O, as compilers run it: it merges and folds constants.
Spirv Optimized(const Spirv& module);

Spirv WithGenerator(Spirv module, uint32_t generator);

// The instructions of the findings of this kind.
std::vector<std::string> Names(const std::vector<Finding>& findings, Finding::Kind kind);

double True(std::string_view function, double x, double y = 0);

}  // namespace spirv_fix_f64::test
