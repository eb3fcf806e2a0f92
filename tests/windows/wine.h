// Runs the programs of the Windows build under Wine, in the prefix that WINEPREFIX names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace spirv_fix_f64::test {

using Strings = std::vector<std::string>;

// A path in the Windows build folder, such as "bin/spirv-fix-f64.exe".
std::filesystem::path Built(const std::filesystem::path& relative);
std::filesystem::path WindowsTool();

// The name that a Windows program knows an absolute path by.
std::string OnDriveZ(const std::filesystem::path& path);

ProcessResult RunInWine(Strings command, const ProcessOptions& options = {});

}  // namespace spirv_fix_f64::test
