#include "tests/windows/wine.h"

#include <algorithm>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

std::filesystem::path Built(const std::filesystem::path& relative) {
  return SourcePath("build-windows") / relative;
}

std::filesystem::path WindowsTool() { return Built("bin/spirv-fix-f64.exe"); }

std::string OnDriveZ(const std::filesystem::path& path) {
  std::string name = "Z:" + path.string();
  std::ranges::replace(name, '/', '\\');
  return name;
}

ProcessResult RunInWine(Strings command, const ProcessOptions& options) {
  command.insert(command.begin(), "wine");
  return RunProcess(command, options);
}

}  // namespace spirv_fix_f64::test
