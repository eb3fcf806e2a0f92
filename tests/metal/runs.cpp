#include "tests/metal/runs.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

FixResult Fix(const Spirv& module, const Options& options) {
  FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  return result;
}

FixResult Translate(const Spirv& module, const MslOptions& options) {
  Options all;
  all.emulate_f64 = true;
  all.msl = options;
  return Fix(module, all);
}

std::string Refusal(const Spirv& module, const MslOptions& options) {
  Options all;
  all.msl = options;
  return fix(module, all).error;
}

void ExpectSameAsNative(const Spirv& module, const Job& job) {
  const std::vector<Bytes> native = RunOnVulkan(Lavapipe(), module, job);
  EXPECT_TRUE(native != job.buffers);
  EXPECT_EQ(FirstDifference(RunOnStandIn(Translate(module).msl, job, kStrict), native), "");
}

std::vector<std::string> LocalTables(const std::string& msl) {
  // A literal is made of numbers, punctuation and the names of types, which come before a bracket.
  const auto literal = testing::ContainsRegex(
      R"(= .*spvUnsafeArray<[^(]*\(([-(){}., ]|[0-9]+u?|\w+[({]|\w+<[^(]*\()*;$)");
  std::vector<std::string> tables;
  std::vector<std::string> copies;
  std::istringstream lines(msl);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("constant spvUnsafeArray<")) {
      const size_t equals = line.find(" = ");
      const size_t name = line.rfind(' ', equals - 1) + 1;
      copies.push_back(" = " + line.substr(name, equals - name) + ";");
    } else if (!line.starts_with(' ')) {
      continue;
    } else if (testing::Matches(literal)(line) ||
               std::ranges::any_of(copies,
                                   [&](const auto& copy) { return line.ends_with(copy); })) {
      tables.push_back(line);
    }
  }
  return tables;
}

}  // namespace spirv_fix_f64::test
