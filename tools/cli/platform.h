// What differs between POSIX systems and Windows. All text is UTF-8.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

namespace spirv_fix_f64 {

std::filesystem::path PathOf(const std::string& name);
std::string NameOf(const std::filesystem::path& path);

// Makes the standard streams binary, and a failed write an error instead of a signal. Standard
// error may then be buffered.
void PrepareStreams();

// Without the program's name.
std::vector<std::string> CommandLine(int argc, char** argv);

// The file, present or not, that `path` leads to through symbolic links. Nothing for what cannot be
// replaced: a pipe, a device or an open descriptor.
std::optional<std::filesystem::path> FindRegularFile(const std::filesystem::path& path);
// Compares two results of FindRegularFile.
bool IsSamePath(const std::filesystem::path& first, const std::filesystem::path& second);

// These two set errno and return null on failure. The second fails if the file exists.
std::FILE* OpenFile(const std::filesystem::path& path, const std::string& mode);
std::FILE* OpenNewFile(const std::filesystem::path& path);
bool IsTerminal(std::FILE* file);
bool SyncToDisk(std::FILE* file);

void SetVariable(const std::string& name, const std::string& value);

std::filesystem::path ExecutablePath();

// Whether this is a process of Windows with an administrator's rights. Vulkan's loader then ignores
// the search paths in the environment.
bool IsElevated();

// `command` is the last words of CommandLine(). Returns only if it could not be started.
std::error_code Become(std::span<const std::string> command);

// An interrupt that arrives during this object's life takes effect at its end.
class DeferInterrupts {
 public:
  DeferInterrupts();
  DeferInterrupts(const DeferInterrupts&) = delete;
  ~DeferInterrupts();

 private:
  std::vector<void (*)(int)> handlers_;
};

}  // namespace spirv_fix_f64
