// Reads and writes files by their UTF-8 names. "-" is standard input or output.
#pragma once

#include <span>
#include <stdexcept>
#include <string>

namespace spirv_fix_f64 {

struct FileError : std::runtime_error {
  FileError(const std::string& name, const std::string& cause)
      : std::runtime_error(name + ": " + cause) {}
};

// What messages call an input.
std::string InputName(const std::string& name);

std::string ReadFile(const std::string& name);

bool IsSameFile(const std::string& first, const std::string& second);

struct Output {
  std::string name;
  std::string bytes;
  bool is_text;
};

// Replaces each file atomically, and none until all are written.
void WriteFiles(std::span<const Output> outputs);

}  // namespace spirv_fix_f64
