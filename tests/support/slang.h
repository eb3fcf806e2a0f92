// Slang's compiler, which is optional unless CI=true.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace spirv_fix_f64::test {

inline const char* Slangc() { return std::getenv("SPIRV_FIX_F64_SLANGC"); }

// For a fixture's SetUp().
inline void RequireSlang() {
  if (Slangc() != nullptr) return;
  constexpr char kHow[] =
      "Slang is missing. Name your slangc in SPIRV_FIX_F64_SLANGC, or get one:\n"
      "  export SPIRV_FIX_F64_SLANGC=$(scripts/install-slang.sh ~/.cache/spirv-fix-f64/slang)";
  const char* ci = std::getenv("CI");
  ASSERT_FALSE(ci != nullptr && std::string_view(ci) == "true") << kHow;
  GTEST_SKIP() << kHow;
}

}  // namespace spirv_fix_f64::test
