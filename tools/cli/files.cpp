#include "tools/cli/files.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <random>
#include <sstream>
#include <system_error>

#include "spirv-fix-f64/fix.h"
#include "spirv-fix-f64/text.h"
#include "tools/cli/platform.h"

namespace spirv_fix_f64 {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, Close>;

bool IsStandardOutput(const std::string& name) { return name == "-" || name == "/dev/stdout"; }

[[noreturn]] void ThrowErrno() { throw std::system_error(errno, std::generic_category()); }

File Open(const fs::path& path, const char* mode) {
  File file(OpenFile(path, mode));
  if (!file) ThrowErrno();
  return file;
}

void Write(std::FILE* file, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) ThrowErrno();
  if (std::fflush(file) != 0) ThrowErrno();
}

// Gives a system error the file's name.
template <class Action>
auto Naming(const std::string& name, const std::string& failure, const Action& action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    throw FileError(name, failure + ": " + error.code().message());
  }
}

template <class Action>
void Writing(const Output& output, const Action& action) {
  Naming(output.name == "-" ? "<stdout>" : output.name, "cannot write", action);
}

std::optional<fs::path> ReplaceableFile(const std::string& name) {
  return IsStandardOutput(name) ? std::nullopt : FindRegularFile(PathOf(name));
}

void WriteStream(const Output& output) {
  const File file = IsStandardOutput(output.name) ? File(stdout) : Open(PathOf(output.name), "ab");
  if (!IsTerminal(file.get())) return Write(file.get(), output.bytes);
  // A module's strings could hold escape sequences.
  if (!output.is_text) throw FileError(output.name, "will not write binary to a terminal; use -S");
  std::istringstream lines(output.bytes);
  for (std::string line; std::getline(lines, line);) Write(file.get(), Printable(line) + "\n");
}

// A new file beside its target, removed unless it is committed.
class Replacement {
 public:
  Replacement(const Output& output, fs::path target)
      : output_(output), target_(std::move(target)) {}
  Replacement(const Replacement&) = delete;
  ~Replacement() {
    std::error_code ignored;
    if (!staged_.empty()) fs::remove(staged_, ignored);
  }

  void Stage() {
    Writing(output_, [&] {
      const bool replaces = fs::exists(target_);
      // Renaming would ignore a write-protected target.
      if (replaces) Open(target_, "ab");
      const fs::path path =
          target_.parent_path() / (".spirv-fix-f64-" + std::to_string(std::random_device()()));
      File file(OpenNewFile(path));
      if (!file) ThrowErrno();
      staged_ = path;
      // Some file systems have no permissions.
      std::error_code ignored;
      if (replaces) fs::permissions(path, fs::status(target_).permissions(), ignored);
      Write(file.get(), output_.bytes);
      if (replaces && !SyncToDisk(file.get())) ThrowErrno();
      if (std::fclose(file.release()) != 0) ThrowErrno();
    });
  }

  void Commit() {
    Writing(output_, [&] { fs::rename(staged_, target_); });
    staged_.clear();
  }

 private:
  const Output& output_;
  fs::path target_;
  fs::path staged_;
};

}  // namespace

std::string InputName(const std::string& name) { return name == "-" ? "<stdin>" : name; }

std::string ReadFile(const std::string& name) {
  return Naming(InputName(name), "cannot read", [&] {
    if (fs::is_directory(PathOf(name))) throw FileError(name, "not a file (it is a directory)");
    const File file = name == "-" ? File(stdin) : Open(PathOf(name), "rb");
    std::string bytes;
    char buffer[1 << 16];
    while (std::feof(file.get()) == 0) {
      bytes.append(buffer, std::fread(buffer, 1, sizeof buffer, file.get()));
      if (std::ferror(file.get()) != 0) ThrowErrno();
      if (bytes.size() > kMaxModuleBytes) {
        throw FileError(InputName(name), "too large: the limit is " +
                                             std::to_string(kMaxModuleBytes >> 20) + " MiB");
      }
    }
    return bytes;
  });
}

bool IsSameFile(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  if (IsStandardOutput(first) || IsStandardOutput(second)) {
    return IsStandardOutput(first) && IsStandardOutput(second);
  }
  const auto resolve = [](const std::string& name) {
    return Naming(name, "cannot open", [&] { return ReplaceableFile(name); });
  };
  const std::optional<fs::path> file = resolve(first);
  const std::optional<fs::path> other = file ? resolve(second) : std::nullopt;
  return file && other && IsSamePath(*file, *other);
}

void WriteFiles(std::span<const Output> outputs) {
  std::list<std::pair<const Output*, fs::path>> files;
  for (const Output& output : outputs) {
    Writing(output, [&] {
      if (std::optional<fs::path> target = ReplaceableFile(output.name)) {
        files.emplace_back(&output, std::move(*target));
      } else {
        WriteStream(output);
      }
    });
  }
  // An interrupt waits until no temporary file is left.
  const DeferInterrupts defer;
  std::list<Replacement> replacements;
  for (const auto& [output, target] : files) replacements.emplace_back(*output, target).Stage();
  for (Replacement& replacement : replacements) replacement.Commit();
}

}  // namespace spirv_fix_f64
