#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "tools/cli/platform.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace spirv_fix_f64 {

namespace fs = std::filesystem;

void PrepareStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::vector<std::string> CommandLine(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

std::optional<fs::path> FindRegularFile(const fs::path& path) {
  fs::path file = fs::absolute(path);
  // This throws on a cycle of links.
  if (fs::exists(file) && !fs::is_regular_file(file)) return std::nullopt;
  while (true) {
    const fs::path folder = fs::canonical(file.parent_path());
    if (folder == "/dev/fd" || folder.native().starts_with("/proc/")) return std::nullopt;
    if (!fs::is_symlink(file)) return folder / file.filename();
    file = folder / fs::read_symlink(file);
  }
}

bool IsSamePath(const fs::path& first, const fs::path& second) { return first == second; }

std::FILE* OpenFile(const fs::path& path, const std::string& mode) {
  return std::fopen(path.c_str(), mode.c_str());
}

std::FILE* OpenNewFile(const fs::path& path) { return OpenFile(path, "wbx"); }

bool IsTerminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool SyncToDisk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void SetVariable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

fs::path ExecutablePath() {
#ifdef __APPLE__
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str());
#else
  return fs::canonical("/proc/self/exe");
#endif
}

bool IsElevated() { return false; }

std::error_code Become(std::span<const std::string> command) {
  std::vector<std::string> words(command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  execvp(words.front().c_str(), argv.data());
  return {errno, std::generic_category()};
}

}  // namespace spirv_fix_f64
