#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// CompileGlsl() that remembers, since each driver's run of a test has the same shaders.
inline Spirv CompileOnce(const std::string& source, const std::string& stage,
                         const std::vector<std::string>& flags) {
  static std::map<std::tuple<std::string, std::string, std::vector<std::string>>, Spirv> compiled;
  Spirv& module = compiled[{source, stage, flags}];
  if (module.empty()) module = CompileGlsl(source, stage, flags);
  return module;
}

}  // namespace spirv_fix_f64::test
