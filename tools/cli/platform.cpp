#include "tools/cli/platform.h"

#include <csignal>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This one needs windows.h first.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace spirv_fix_f64 {
namespace {

#ifdef _WIN32
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGBREAK};
#else
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif

volatile std::sig_atomic_t deferred_signal = 0;

}  // namespace

DeferInterrupts::DeferInterrupts() {
  for (const int interrupt : kInterrupts) {
    handlers_.push_back(std::signal(interrupt, [](int signal) { deferred_signal = signal; }));
  }
}

DeferInterrupts::~DeferInterrupts() {
  for (size_t i = 0; i < handlers_.size(); ++i) std::signal(kInterrupts[i], handlers_[i]);
  if (deferred_signal != 0) std::raise(deferred_signal);
}

#ifdef _WIN32

void PrepareStreams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

std::vector<std::string> CommandLine(int argc, char**) {
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const std::u8string word = std::filesystem::path(wide[i]).u8string();
    words.emplace_back(word.begin(), word.end());
  }
  LocalFree(wide);
  return words;
}

std::FILE* OpenFile(const std::filesystem::path& path, const std::string& mode) {
  return _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
}

bool IsTerminal(std::FILE* file) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file))), &mode) != 0;
}

bool SyncToDisk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

void PrepareStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::vector<std::string> CommandLine(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

std::FILE* OpenFile(const std::filesystem::path& path, const std::string& mode) {
  return std::fopen(path.c_str(), mode.c_str());
}

bool IsTerminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool SyncToDisk(std::FILE* file) { return fsync(fileno(file)) == 0; }

#endif

}  // namespace spirv_fix_f64
