#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace spirv_fix_f64::test {

using Environment = std::map<std::string, std::string>;

struct ProcessOptions {
  std::string input = {};
  Environment environment = {};  // Added to this process's.
  std::filesystem::path directory = {};
};

struct ProcessResult {
  int exit_code;  // As a shell gives it: 127 if not found, 128 + N after signal N.
  std::string out;
  std::string err;
};

// Runs command[0], looked up in PATH, with no shell. Its three streams are files, not pipes.
ProcessResult RunProcess(const std::vector<std::string>& command,
                         const ProcessOptions& options = {});

// Returns the standard output, and throws with both streams unless the command exits with 0.
std::string RunOrThrow(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace spirv_fix_f64::test
