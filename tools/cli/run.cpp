#include "tools/cli/run.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "spirv-fix-f64/layer.h"
#include "spirv-fix-f64/text.h"
#include "tools/cli/option_rows.h"
#include "tools/cli/parse.h"

#ifdef _WIN32
#include <process.h>

#include <regex>
#else
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace spirv_fix_f64 {
namespace {

#ifdef _WIN32

std::filesystem::path ExecutablePath() { return _pgmptr; }

void SetVariable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

// Windows has no exec, and joins the arguments without quoting them.
void Become(std::span<char*> command) {
  std::vector<std::string> quoted;
  for (const char* word : command) {
    const std::string escaped = std::regex_replace(word, std::regex(R"((\\*)")"), R"($1$1\")");
    quoted.push_back('"' + std::regex_replace(escaped, std::regex(R"(\\+$)"), "$&$&") + '"');
  }
  std::vector<const char*> argv(quoted.size() + 1);
  std::ranges::transform(quoted, argv.begin(), &std::string::c_str);
  errno = 0;
  const intptr_t status = _spawnvp(_P_WAIT, command[0], argv.data());
  if (status != -1 || errno == 0) std::exit(static_cast<int>(status));
}

#else

std::filesystem::path ExecutablePath() {
#ifdef __APPLE__
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str());
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

void SetVariable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

// `command` is the end of argv, so a null pointer follows it.
void Become(std::span<char*> command) { execvp(command[0], command.data()); }

#endif

// The loader skips a layer that it cannot find without a word, and the program computes garbage.
std::string LayerFile(const char* relative) {
  const auto file = (ExecutablePath().parent_path() / relative).lexically_normal();
  if (!exists(file)) {
    throw std::runtime_error(file.string() +
                             ": the Vulkan layer is missing; build and install it with the tool");
  }
  return file.string();
}

void EnableLayer(std::span<const std::string> flags) {
  LayerFile(LAYER_LIBRARY);
  for (const auto& [name, value] : layer::Environment(LayerFile(LAYER_MANIFEST), flags)) {
    SetVariable(name.c_str(), value);
  }
}

bool TakesValue(std::string_view flag) {
  return std::ranges::any_of(OptionTable(), [&](const OptionRow& row) {
    return row.flag == flag && row.value_name != nullptr;
  });
}

// The number of words before the command or its "--".
size_t CountFlags(std::span<char*> arguments) {
  size_t count = 0;
  while (count < arguments.size()) {
    const std::string_view word = arguments[count];
    if (word == "--" || !word.starts_with('-')) break;
    count += TakesValue(word) ? 2 : 1;
  }
  return std::min(count, arguments.size());
}

struct Flags {
  std::vector<std::string> for_layer;
  bool verbose = false;
};

// Returns nothing if the words only asked for help.
std::optional<Flags> ReadFlags(std::span<char*> words) {
  Flags flags;
  CLI::App app("Runs a Vulkan program with its shaders' doubles fixed.", "spirv-fix-f64 run");
  app.footer(
      "After the options: [--] COMMAND [ARGUMENT...]\n"
      "Exit status: the command's; 127 if it is not found, 126 if it cannot be run.");
  for (const OptionRow& row : OptionTable()) {
    if (row.variable == nullptr) continue;
    AddOption(app, row, [&](const std::string& value) {
      flags.for_layer.push_back(row.value_name == nullptr ? row.flag : row.flag + ("=" + value));
    });
  }
  app.get_option("--device")->description("Fix for this --device, in place of the layer's choice");
  app.add_flag_callback(
         layer::kNoInt64Flag, [&] { flags.for_layer.emplace_back(layer::kNoInt64Flag); },
         "Do not enable shaderInt64")
      ->excludes(app.get_option("--allow-int64")
                     ->description("Enable shaderInt64 on any device that has it"));
  app.add_flag(layer::kVerboseFlag, flags.verbose,
               "Say on standard error what the layer sees and fixes");
  if (!Parse(app, {words.begin(), words.end()}, "run --help")) return std::nullopt;
  if (flags.verbose) flags.for_layer.emplace_back(layer::kVerboseFlag);
  return flags;
}

}  // namespace

int RunUnderLayer(std::span<char*> arguments) {
  // CLI11 never sees the command, whose words it would reinterpret.
  const std::span<char*> words = arguments.first(CountFlags(arguments));
  const std::optional<Flags> flags = ReadFlags(words);
  if (!flags) return 0;
  auto start = arguments.begin() + std::ssize(words);
  if (start != arguments.end() && std::string_view(*start) == "--") ++start;
  if (start == arguments.end()) throw std::runtime_error("nothing to run: give run -- COMMAND");

  EnableLayer(flags->for_layer);
  // This process becomes the command, so nothing is left to report on it afterwards.
  if (flags->verbose) {
    std::fprintf(stderr,
                 "spirv-fix-f64: starting %s; if no more lines follow from the layer, it never saw "
                 "a Vulkan instance\n",
                 Printable(*start).c_str());
  }
  Become({start, arguments.end()});
  const int cause = errno;
  std::fprintf(stderr, "spirv-fix-f64: error: cannot run %s: %s\n", Printable(*start).c_str(),
               std::strerror(cause));
  return cause == ENOENT ? 127 : 126;
}

}  // namespace spirv_fix_f64
