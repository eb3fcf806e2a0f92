// Runs the lowering pass, and small kernels on drivers.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "spirv-fix-f64/passes.h"
#include "tests/support/drivers.h"
#include "tests/support/oracle.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// Throws the pass's message if it fails, and the validator's if the output is invalid.
Spirv Lower(const Spirv& module, const LowerOptions& options = {});

// The start of a GLSL shader that may call the math functions on doubles.
std::string GlslPreamble();

// The GLSL spelling of an instruction applied to x, or to x and y.
std::string GlslCall(std::string_view function);

// A kernel that reads the doubles x and y, runs `statements`, and writes the double `result`.
Spirv GlslKernel(const std::string& statements, const std::string& declarations = "");

// The same in assembly. `body` follows the loads of %x and %y, and defines %result.
struct AssemblyKernel {
  std::string capabilities = {};
  std::string memory_model = "GLSL450";
  std::string modes = {};
  std::string debug = {};
  std::string decorations = {};
  std::string declarations = {};
  std::string body = {};
  std::string functions = {};
  int minor_version = 3;

  Spirv Assembled() const;
};

std::vector<double> RunKernel(const Driver& driver, const Spirv& kernel, std::vector<Input> inputs);

void ExpectUnderOneUlp(const Driver& driver, const Spirv& lowered, std::string_view function,
                       const std::vector<Input>& inputs);

size_t CountOf(const Spirv& module, std::string_view text);

// The adds, multiplies and Fmas that the first function runs, with those that it calls, if every
// branch goes to its second side. That is the usual path.
size_t UsualPathLength(const Spirv& module);

bool SplitsFma(const Driver& driver);

// Without the inputs where an operand or `result` is tiny, if the driver flushes subnormals.
std::vector<Input> UnharmedByFlushing(const Driver& driver, std::vector<Input> inputs,
                                      const std::function<double(Input)>& result);

class OnDriver : public testing::TestWithParam<Driver> {};

}  // namespace spirv_fix_f64::test
