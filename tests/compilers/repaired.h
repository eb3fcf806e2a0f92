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

void ExpectRight(const std::string& function, const std::vector<Input>& inputs,
                 const std::vector<double>& results);

// A module of test_shaders/cubecl.
Spirv CubeCl(const std::string& name);

// Each invocation reads `arity` doubles, and gives 16.
std::vector<double> RunCubeCl(const Driver& driver, const Spirv& module,
                              std::vector<double> operands, uint32_t arity = 1);

}  // namespace spirv_fix_f64::test
