// What differs between POSIX systems and Windows.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace spirv_fix_f64 {

// Makes the standard streams binary, and a failed write an error instead of a signal.
void PrepareStreams();

// In UTF-8, without the program's name.
std::vector<std::string> CommandLine(int argc, char** argv);

std::FILE* OpenFile(const std::filesystem::path& path, const std::string& mode);
bool IsTerminal(std::FILE* file);
bool SyncToDisk(std::FILE* file);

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
