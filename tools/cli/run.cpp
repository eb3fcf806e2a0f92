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
#include <stdexcept>
#include <string>
#include <vector>

#include "spirv-fix-f64/text.h"
#include "tools/cli/option_rows.h"
#include "tools/layer/settings.h"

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

constexpr char kLayerName[] = "VK_LAYER_spirv_fix_f64";

#ifdef _WIN32

constexpr char kListSeparator = ';';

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

constexpr char kListSeparator = ':';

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

void PrependToVariable(const char* name, const std::string& item) {
  const char* list = std::getenv(name);
  SetVariable(name, list && *list ? item + kListSeparator + list : item);
}

// The loader skips a layer that it cannot find without a word, and the program computes garbage.
std::string LayerFile(const char* relative) {
  const auto file = (ExecutablePath().parent_path() / relative).lexically_normal();
  if (!exists(file)) {
    throw std::runtime_error(file.string() +
                             ": the Vulkan layer is missing; build and install it with the tool");
  }
  return file.string();
}

std::string Manifest() {
  LayerFile(LAYER_LIBRARY);
  std::string path = LayerFile(LAYER_MANIFEST);
  if (path.find(kListSeparator) != std::string::npos) {
    throw std::runtime_error(path + ": the Vulkan loader cannot take a path with '" +
                             kListSeparator + "' in it");
  }
  return path;
}

// First in both lists, so that the layers after it, such as validation, see the fixed code. Some
// loaders order layers as they find them, so the path is the manifest's and not its folder's.
void EnableLayer() {
  // The loader ignores the second variable when the first is set.
  PrependToVariable(std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
                    Manifest());
  PrependToVariable("VK_INSTANCE_LAYERS", kLayerName);
}

// Returns false if the flags only asked for help.
bool ApplyFlags(std::span<char*> flags) {
  CLI::App app("Runs a Vulkan program with its shaders' doubles fixed.", "spirv-fix-f64 run");
  app.footer(
      "After the options: [--] COMMAND [ARGUMENT...]\n"
      "Exit status: the command's; 127 if it is not found, 126 if it cannot be run.");
  for (const OptionRow& row : OptionTable()) {
    if (row.variable == nullptr) continue;
    AddOption(app, row, [&](const std::string& value) { SetVariable(row.variable, value); });
  }
  app.add_flag_callback(
      "--verbose", [] { SetVariable(layer::kVerboseVariable, "1"); },
      "Say on standard error what is fixed");
  try {
    app.parse(std::vector<std::string>(flags.rbegin(), flags.rend()));
    return true;
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return false;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(error.what() + std::string("; see run --help"));
  }
}

}  // namespace

int RunUnderLayer(std::span<char*> arguments) {
  // CLI11 never sees the command, whose words it would reinterpret.
  auto start = std::ranges::find_if(
      arguments, [](std::string_view word) { return word == "--" || !word.starts_with('-'); });
  if (!ApplyFlags({arguments.begin(), start})) return 0;
  if (start != arguments.end() && std::string_view(*start) == "--") ++start;
  if (start == arguments.end()) throw std::runtime_error("nothing to run: give run -- COMMAND");

  EnableLayer();
  Become({start, arguments.end()});
  const int cause = errno;
  std::fprintf(stderr, "spirv-fix-f64: error: cannot run %s: %s\n", Printable(*start).c_str(),
               std::strerror(cause));
  return cause == ENOENT ? 127 : 126;
}

}  // namespace spirv_fix_f64
