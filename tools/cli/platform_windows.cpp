#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
// This one needs windows.h first.
#include <shellapi.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "tools/cli/platform.h"

namespace spirv_fix_f64 {
namespace {

namespace fs = std::filesystem;

// No path or variable is longer.
constexpr DWORD kMaxCharacters = 32768;

std::wstring Wide(const std::string& text) { return PathOf(text).native(); }

std::error_code LastError() { return {static_cast<int>(GetLastError()), std::system_category()}; }

// `get` fills a buffer of the given size, and returns the length or 0.
template <class Get>
std::wstring TextOf(const Get& get) {
  std::wstring text(kMaxCharacters, L'\0');
  text.resize(get(text.data(), kMaxCharacters));
  return text;
}

// Follows links, and spells out short names such as SHADER~1.SPV. MinGW's fs::canonical does
// neither. A file that does not exist keeps its name.
std::wstring FinalPath(const std::wstring& path) {
  const HANDLE file =
      CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return path;
  const std::wstring name = TextOf(
      [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, 0); });
  CloseHandle(file);
  // Vulkan's loader puts ".." behind the path, which this prefix would leave unresolved.
  if (name.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + name.substr(8);
  return name.starts_with(LR"(\\?\)") ? name.substr(4) : path;
}

// What follows the first word of a command line, if that word has no escaped quote.
std::wstring_view AfterFirstWord(std::wstring_view line) {
  size_t end = 0;
  for (bool quoted = false; end < line.size(); ++end) {
    if (line[end] == L'"') quoted = !quoted;
    if (!quoted && (line[end] == L' ' || line[end] == L'\t')) break;
  }
  return line.substr(std::min(line.find_first_not_of(L" \t", end), line.size()));
}

// Ends `process` when this one is killed, but not the processes that it starts.
void TieToThisProcess(HANDLE process) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, process);
}

BOOL WINAPI IgnoreInterrupt(DWORD /*event*/) { return TRUE; }

}  // namespace

void PrepareStreams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // Without a buffer, a console would get one byte at a time, and show no character of several.
  for (std::FILE* stream : {stdout, stderr}) std::setvbuf(stream, nullptr, _IOFBF, 1 << 16);
  // The code page belongs to the console, which outlives this process.
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(code_page);
  });
}

// argv is in the system's code page, which lacks most characters.
std::vector<std::string> CommandLine(int argc, char** /*argv*/) {
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(NameOf(wide[i]));
  LocalFree(wide);
  return words;
}

std::optional<fs::path> FindRegularFile(const fs::path& path) {
  // MinGW's fs::absolute turns \\server\share into C:\server\share.
  const std::wstring full = TextOf([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, text, nullptr);
  });
  if (full.empty()) throw std::system_error(LastError());
  // Pipes, and devices such as NUL.
  if (full.starts_with(LR"(\\.\)")) return std::nullopt;
  const fs::path file = full;
  if (fs::is_directory(file)) throw std::system_error(make_error_code(std::errc::is_a_directory));
  return FinalPath(FinalPath(file.parent_path()) / file.filename());
}

bool IsSamePath(const fs::path& first, const fs::path& second) {
  return CompareStringOrdinal(first.c_str(), -1, second.c_str(), -1, /*bIgnoreCase=*/TRUE) ==
         CSTR_EQUAL;
}

std::FILE* OpenFile(const fs::path& path, const std::string& mode) {
  return _wfopen(path.c_str(), Wide(mode).c_str());
}

// MinGW's C library, msvcrt.dll, has no mode "x".
std::FILE* OpenNewFile(const fs::path& path) {
  const int file =
      _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return file == -1 ? nullptr : _fdopen(file, "wb");
}

// _isatty also takes NUL for a terminal.
bool IsTerminal(std::FILE* file) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file))), &mode) != 0;
}

bool SyncToDisk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

void SetVariable(const std::string& name, const std::string& value) {
  _wputenv_s(Wide(name).c_str(), Wide(value).c_str());
}

fs::path ExecutablePath() {
  return FinalPath(
      TextOf([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); }));
}

// The loader asks the same question.
bool IsElevated() {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return false;
  struct {
    TOKEN_MANDATORY_LABEL label;
    char room_for_sid[SECURITY_MAX_SID_SIZE];
  } answer;
  DWORD size = 0;
  const bool known = GetTokenInformation(token, TokenIntegrityLevel, &answer, sizeof answer, &size);
  CloseHandle(token);
  return known && *GetSidSubAuthority(answer.label.Label.Sid, 0) >= SECURITY_MANDATORY_HIGH_RID;
}

// Windows has no exec, so this process waits. Each program splits its command line by rules of its
// own, as cmd.exe does, so the command gets its part of ours as it was typed.
std::error_code Become(std::span<const std::string> command) {
  std::wstring_view rest = AfterFirstWord(GetCommandLineW());
  for (size_t words = CommandLine(0, nullptr).size(); words > command.size(); --words) {
    rest = AfterFirstWord(rest);
  }
  std::wstring line(rest);
  STARTUPINFOW startup = {};
  GetStartupInfoW(&startup);
  PROCESS_INFORMATION child = {};
  // The command gets Ctrl-C from the console too, and decides what it means.
  SetConsoleCtrlHandler(IgnoreInterrupt, TRUE);
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, /*bInheritHandles=*/TRUE, 0, nullptr,
                      nullptr, &startup, &child)) {
    return LastError();
  }
  TieToThisProcess(child.hProcess);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(child.hProcess, &status);
  std::exit(static_cast<int>(status));
}

}  // namespace spirv_fix_f64
